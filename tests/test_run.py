"""The launcher, with shell scripts in place of Python and pip."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PYTHON = """#!/bin/sh
case "$1 $2" in
"-c "*) exec {python} -c "import sys; sys.version_info = (3, {minor}); exec(sys.argv[1])" "$2" ;;
"-m venv") mkdir -p "$3/bin"; cp "$0" "$3/bin/python"
    printf '#!/bin/sh\\necho on 3.{minor}' >"$3/bin/moodring"; chmod +x "$3/bin/moodring" ;;
"-m pip") for each; do if [ -f "$each" ]; then cat "$each"; else echo "$each"; fi; done >"$0.asked"
    ! grep -q "^$NO_WHEEL==" "$0.asked" && cat "$0.asked" >>"$0.installed" ;;
esac
"""


@pytest.fixture
def run(tmp_path):
    (tools := tmp_path / "bin").mkdir()
    for name in ("cat", "chmod", "cksum", "cp", "dirname", "grep", "mkdir", "rm", "sed"):
        (tools / name).symlink_to(shutil.which(name))

    def ran(pythons, *arguments, no_wheel="nothing"):
        for name, minor in pythons.items():
            (tools / name).write_text(PYTHON.format(python=sys.executable, minor=minor))
            (tools / name).chmod(0o755)
        environment = {"PATH": str(tools), "MOODRING_VENV": str(tmp_path / "venv"), "NO_WHEEL": no_wheel}
        return subprocess.run([ROOT / "run", *arguments], env=environment, capture_output=True, text=True)

    return ran


@pytest.mark.parametrize(
    ("pythons", "chosen"),
    [
        ({"python3": 12, "python3.14": 14}, 12),
        ({"python3": 15, "python3.13": 13}, 13),
        ({"python3": 9, "python3.14": 14}, 14),
        ({"python3": 15}, 15),
    ],
)
def test_it_prefers_a_python_with_wheels_for_everything(run, pythons, chosen):
    assert run(pythons).stdout == f"on 3.{chosen}\n"


def test_an_old_python_is_explained(run):
    assert "needs Python 3.11" in run({"python3": 10}).stderr


def test_after_failing_on_too_new_a_python_it_chooses_again(run):
    assert "no wheel after Python" in run({"python3": 15}, no_wheel="numpy").stderr
    assert run({"python3.14": 14}).stdout == "on 3.14\n"


@pytest.mark.parametrize("missing", ["xllamacpp", "sentencepiece", "ctranslate2"])
def test_a_missing_wheel_for_a_local_model_stops_nothing_else(run, tmp_path, missing):
    def absent():
        installed = (tmp_path / "venv/bin/python.installed").read_text()
        return {
            name for name in ("openai", "xllamacpp", "sentencepiece", "ctranslate2") if name not in installed
        }

    ran = run({"python3": 12}, no_wheel=missing)
    assert (ran.stdout, f"Could not install {missing}" in ran.stderr, absent()) == (
        "on 3.12\n",
        True,
        {missing},
    )
    assert (run({}, "install", "embedded").returncode, absent()) == (0, set())
