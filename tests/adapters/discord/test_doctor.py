from urllib.parse import parse_qs, urlsplit

import discord
import pytest
from aiohttp import web

from adapters.discord.doctor import check
from tests.support.discord_server import BOT_ID


def invited_with(findings):
    query = parse_qs(urlsplit(findings[-1].text.split()[-1]).query)
    assert (query["client_id"], query["scope"]) == ([str(BOT_ID)], ["bot applications.commands"])
    return {name for name, is_on in discord.Permissions(int(query["permissions"][0])) if is_on}


async def test_without_the_intent_it_warns_and_does_not_ask_for_webhooks(server):
    findings = await check(server.settings())
    assert [each.verdict for each in findings] == ["ok", "warning", "ok"]
    assert "Message Content" in findings[1].text
    assert invited_with(findings) == {
        "read_messages", "send_messages", "send_messages_in_threads", "read_message_history", "attach_files",
        "add_reactions",
    }  # fmt: skip


async def test_with_the_intent_it_asks_for_webhooks(server):
    server.application["flags"] = discord.ApplicationFlags(gateway_message_content=True).value
    findings = await check(server.settings())
    assert {each.verdict for each in findings} == {"ok"}
    assert "manage_webhooks" in invited_with(findings)


async def test_an_interactions_endpoint_is_a_problem(server):
    server.application["interactions_endpoint_url"] = f"http://{server.host}/elsewhere"
    [problem] = [each for each in await check(server.settings()) if each.verdict == "problem"]
    assert "Interactions Endpoint URL" in problem.text


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"discord_token": "wrong.secret"}, "DISCORD_TOKEN"),
        ({"discord_shards": "8/8"}, "MOODRING_DISCORD_SHARDS"),
    ],
)
async def test_a_bad_setting_is_named(server, change, named):
    [finding] = await check(server.settings(**change))
    assert finding.verdict == "problem"
    assert named in finding.text
    assert "secret" not in finding.text


async def test_an_address_that_is_not_discord_or_is_down_is_a_problem(server):
    server.faults["@me"] = [web.Response(text="<html>Welcome</html>")]
    findings = await check(server.settings())
    await server.stop()
    findings += await check(server.settings())
    assert [each.verdict for each in findings] == ["problem", "problem"]
    assert all("MOODRING_DISCORD_API_URL" in each.text for each in findings)
