import runpy
from pathlib import Path

import pytest

BENCHMARK = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "busy_evening.py"))


@pytest.mark.parametrize("name", ["busy.txt", "tuning.txt"])
async def test_at_its_chattiest_it_joins_in_a_little_and_never_where_it_is_unwanted(name):
    lines = BENCHMARK["read_evening"](BENCHMARK["EVENINGS"] / name)
    figures = BENCHMARK["figures"](lines, await BENCHMARK["replay"](lines, "high"))
    assert figures["remarks"] >= 2
    assert figures["remarks_where_unwanted"] == 0
    assert figures["share"] < 0.1


async def test_each_level_takes_up_more_of_what_one_person_says_in_a_silent_room():
    lines = BENCHMARK["read_evening"](BENCHMARK["EVENINGS"] / "alone.txt")
    low, medium, high = [
        len((await BENCHMARK["replay"](lines, each)).sent) for each in ("low", "medium", "high")
    ]
    assert 10 <= low < 30 <= medium < high
