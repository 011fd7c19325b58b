from typing import get_args

import pytest

from adapters.telegram.outlet import allowed_reactions
from bot.rules.filler import Filler, Kind
from bot.rules.reacting import reaction_for
from tests.support.rules import PERSONAS, decide, read, situation

CLUB = -100


@pytest.fixture
async def joke(ask):
    return await ask(7, "luna, tell me a joke", chat=CLUB)


async def test_laughter_gets_a_reaction_that_telegram_allows(world, telegram, settled, joke):
    calls, typed = len(world.model.requests), len(telegram.called("sendChatAction"))
    laugh = telegram.says(7, "哈哈哈", chat=CLUB, reply_to=joke)
    assert await settled(CLUB) == []
    assert telegram.reactions == {laugh["message_id"]: "🤣"}
    assert (len(world.model.requests), len(telegram.called("sendChatAction"))) == (calls, typed)


async def test_a_sticker_gets_one_too(telegram, ask, joke):
    shape = {"type": "regular", "width": 9, "height": 9, "is_animated": True, "is_video": False}
    sticker = telegram.file(b"", emoji="😂", **shape)
    assert await ask(7, "", chat=CLUB, reply_to=joke, sticker=sticker) is None
    assert list(telegram.reactions.values()) == ["🤣"]


async def test_a_group_may_allow_few_reactions_or_none(telegram, ask, joke):
    telegram.allowed_reactions = {"👍"}
    assert await ask(7, "lol", chat=CLUB, reply_to=joke) is None
    assert list(telegram.reactions.values()) == ["👍"]
    telegram.allowed_reactions = set()
    assert (await ask(7, "nice", chat=CLUB, reply_to=joke)).text in ("Luna\n✨", "Luna\n🤩")


async def test_a_lost_connection_is_tried_again(telegram, ask, joke):
    telegram.drop("setMessageReaction")
    assert await ask(7, "lol", chat=CLUB, reply_to=joke) is None
    assert len(telegram.reactions) == 1


async def test_a_deleted_message_gets_nothing(telegram, ask, joke):
    telegram.fail("setMessageReaction", 400, "Bad Request: message to react not found")
    assert await ask(7, "lol", chat=CLUB, reply_to=joke) is None
    assert telegram.reactions == {}


@pytest.mark.parametrize("score", [-40, 30, 80])
def test_every_bundled_persona_has_an_allowed_emoji_besides_the_last_resort(score):
    for persona in PERSONAS:
        for kind in get_args(Kind):
            aside = Filler(frozenset({kind}))
            reaction = reaction_for(aside, decide(read(), score), situation(persona=persona), 0)
            assert len(allowed_reactions(reaction)) > 1, (persona.id, kind)
