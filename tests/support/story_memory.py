"""Playing a story until its first lines have left the window."""

import pytest

from storage.tables import summaries


@pytest.fixture
async def world(make_world, database_url):
    """A short window, so that lines leave it after a few turns."""
    return await make_world(database_url=database_url, history_tokens=200, retention_days=30)


@pytest.fixture
async def sam(world):
    sam = world.member("Sam")
    await sam.says("/story on")
    return sam


async def narrated(player, said, reply, reading=None):
    player.world.model.replies.append(reply)
    return await player.says(said, reading)


async def wander(player, turns=4):
    """Two such turns fill the window."""
    for mile in range(turns):
        await player.says(f"Onward, mile {mile}. " + "Mud, mud, mud. " * 18)


async def prompt_for(player, said, reading=None):
    await player.says(said, reading)
    return player.world.model.prompts()[-1]


def summary_prompts(world):
    calls = (call for call in world.model.requests if call.is_background)
    return ["\n".join(each.text for each in call.messages) for call in calls]


async def stored_summaries(world):
    return [row["text"] for row in await world.rows(summaries.select()) if row["text"]]
