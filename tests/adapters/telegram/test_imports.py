import subprocess
import sys


def test_polling_loads_nothing_that_it_does_not_use():
    script = "import sys, adapters.telegram.platform; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {"telegram", "aiohttp"} <= set(loaded.split())
    assert not {"aiohttp.web", "telegram.ext", "httpcore"} & set(loaded.split())
    assert not {"rich", "pygments", "sqlalchemy.dialects.postgresql"} & set(loaded.split())
