"""A story's lines before the local reader, which knows nothing of the story."""

import pytest

from bot.core.appraisal import Appraisal
from bot.perception.readers import Readers
from bot.perception.story_reader import read_without_model
from tests.support.rules import LUNA


async def read(line, local):
    async def read_locally(_):
        return local

    return await read_without_model(Readers(LUNA, read_locally=read_locally), line, in_story=True)


@pytest.mark.parametrize(
    ("line", "doubts", "gate"),
    [
        ("I will burn your village, and make you watch.", (), "NORMAL"),
        ("*pulls her closer*", ("gate",), "NORMAL"),
        ("Take off your clothes.", ("gate",), "CREEPY"),
        ("*we do it all night*", (), "CREEPY"),
    ],
)
async def test_its_creepy_means_a_boundary_only_for_sex(line, doubts, gate):
    assert (await read(line, Appraisal("neutral", gate="CREEPY", risk=6, doubts=doubts))).gate == gate


@pytest.mark.parametrize(
    ("line", "is_crisis"),
    [
        ("*I lie down to bleed out*", False),
        ("The knight gives up.", False),
        ("i won't be around much longer", True),
    ],
)
async def test_its_alarm_counts_only_in_the_players_own_voice(line, is_crisis):
    assert (await read(line, Appraisal("sad", crisis=True))).crisis == is_crisis
