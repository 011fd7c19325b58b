"""The private line for slang, through a loopback Telegram and the real library."""

from tests.support.fakes import appraisal
from tests.support.telegram_server import BOT_NAME

SAM, GROUP = 7, -100


async def test_it_goes_to_their_dm_once_the_bot_may_write_there(telegram, world, settled):
    for has_started_the_bot in (False, True):
        world.model.appraisals.append(appraisal("sad", crisis=False))
        if not has_started_the_bot:
            refusal = "Forbidden: bot can't initiate conversation with a user"
            telegram.fail("sendMessage", 403, refusal, after=1)
        telegram.says(SAM, f"@{BOT_NAME} 今天加班累得想死", chat=GROUP)
        assert ["12356" in each.text for each in await settled(GROUP)] == [False]
        assert ["12356" in each.text for each in await settled(SAM)] == [True] * has_started_the_bot
        assert await settled(GROUP) == []
