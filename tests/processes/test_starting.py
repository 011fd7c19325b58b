"""What an operator sees when `serve` starts, or cannot."""

import asyncio

import pytest
from discord.utils import time_snowflake, utcnow

from tests.support import discord_server
from tests.support.dashboard import TOKEN, free_port
from tests.support.discord_server import DiscordServer
from tests.support.echo_model import tags_in
from tests.support.processes import PATIENCE

WRONG_TOKEN = "4242:this-is-not-the-token"


@pytest.fixture
async def discord(deployment):
    async with DiscordServer() as server:
        settings = server.settings()
        deployment.environment |= {
            "DISCORD_TOKEN": discord_server.TOKEN,
            "MOODRING_DISCORD_API_URL": settings.discord_api_url,
            "MOODRING_DISCORD_GATEWAY_URL": settings.discord_gateway_url,
        }
        yield server


async def refusal(deployment, **environment):
    process = await deployment.start("serve", **environment)
    assert await process.ended() == 1
    (line,) = process.log.splitlines()
    return line


async def discord_reply(discord, text):
    message = discord._message(discord_server.SAM_ID, text)
    # An id holds its time, and an old message gets no answer.
    await discord.dispatch("MESSAGE_CREATE", message | {"id": str(time_snowflake(utcnow()))})
    async with asyncio.timeout(PATIENCE):
        while not (tags := tags_in((await discord.posted.get())["content"])):
            pass
    return tags


async def test_no_token(deployment):
    line = await refusal(deployment, TELEGRAM_TOKEN="")
    assert "moodring setup" in line
    assert "DISCORD_TOKEN or TELEGRAM_TOKEN" in line


async def test_a_wrong_token(deployment):
    line = await refusal(deployment, TELEGRAM_TOKEN=WRONG_TOKEN)
    assert "TELEGRAM_TOKEN" in line
    assert WRONG_TOKEN not in line


async def test_an_unwritable_data_folder(deployment, tmp_path):
    (tmp_path / "file").touch()  # unlike a permission, this stops root too
    line = await refusal(deployment, MOODRING_DATA_DIR=str(tmp_path / "file" / "data"))
    assert str(tmp_path / "file" / "data") in line
    assert "MOODRING_DATA_DIR" in line


@pytest.mark.parametrize("name", ["personas/broken.yaml", "rules.yaml"])
async def test_a_broken_file(deployment, name):
    path = deployment.data_dir / name
    path.parent.mkdir(exist_ok=True)
    path.write_text("name: [never closed\n")
    assert path.name in await refusal(deployment)


async def test_the_dashboard_starts_with_broken_rules_so_that_they_can_be_mended(deployment):
    deployment.data_dir.mkdir(exist_ok=True)
    (deployment.data_dir / "rules.yaml").write_text("scoring:\n  daily_cpa: 5\n")
    process = await deployment.start(
        "dashboard", MOODRING_ADMIN_TOKEN=TOKEN, MOODRING_ADMIN_PORT=str(free_port())
    )
    await process.logged("rules.yaml, line 2")
    await process.logged("http://127.0.0.1")


async def test_both_platforms_in_one_process(deployment, discord):
    process = await deployment.serve()
    await process.logged("Connected to Discord")
    deployment.telegram.says(1, "thanks tag1")
    assert await discord_reply(discord, "thanks tag2") == ["tag2"]
    assert tags_in(await deployment.reply(1)) == ["tag1"]


async def test_a_wrong_discord_token_does_not_stop_telegram(deployment, discord):
    process = await deployment.serve(DISCORD_TOKEN="not.the.token")
    await process.logged("Discord refused DISCORD_TOKEN")
    deployment.telegram.says(1, "thanks tag1")
    assert tags_in(await deployment.reply(1)) == ["tag1"]


async def test_a_wrong_telegram_token_does_not_stop_discord(deployment, discord):
    process = await deployment.start("serve", TELEGRAM_TOKEN=WRONG_TOKEN)
    await process.logged("Telegram refused the token")
    await process.logged("Connected to Discord")
    assert await discord_reply(discord, "thanks tag1") == ["tag1"]
