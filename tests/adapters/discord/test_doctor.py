from urllib.parse import parse_qs, urlsplit

import discord
import pytest
from aiohttp import web

from adapters.discord.doctor import check, minimum_permissions
from tests.support.discord_server import BOT_ID, answer


def invited_with(findings):
    query = parse_qs(urlsplit(findings[-1].text.split()[-1]).query)
    assert (query["client_id"], query["scope"]) == ([str(BOT_ID)], ["bot applications.commands"])
    return {name for name, is_on in discord.Permissions(int(query["permissions"][0])) if is_on}


async def test_without_the_intent_it_warns_and_does_not_ask_for_webhooks(server):
    findings = await check(server.settings())
    assert [each.verdict for each in findings] == ["ok", "warning", "ok", "ok"]
    assert all(each in findings[1].text for each in ("Message Content", "follow-ups", "listen", "chatty"))
    assert invited_with(findings) == {
        "read_messages", "send_messages", "send_messages_in_threads", "read_message_history", "attach_files",
        "add_reactions",
    }  # fmt: skip


async def test_with_the_intent_it_asks_for_webhooks(server):
    server.application["flags"] = discord.ApplicationFlags(gateway_message_content=True).value
    findings = await check(server.settings())
    assert {each.verdict for each in findings} == {"ok"}
    assert "manage_webhooks" in invited_with(findings)


async def permission_findings(server, **servers):
    listed = [{"id": "1", "name": name, "permissions": str(has.value)} for name, has in servers.items()]
    server.faults["guilds"] = [answer(listed)]
    return (await check(server.settings()))[2:-1]


async def test_a_permission_that_a_server_never_granted_is_named_with_what_needs_it(server):
    before_reactions = minimum_permissions(with_webhooks=False)
    before_reactions.add_reactions = False
    warning, _ = await permission_findings(
        server, Den=before_reactions, Attic=discord.Permissions(administrator=True)
    )
    assert warning.verdict == "warning"
    assert "lacks Add Reactions, needed for reactions, in Den." in warning.text


async def test_every_permission_in_the_link_is_checked(server):
    server.application["flags"] = discord.ApplicationFlags(gateway_message_content=True).value
    wanted = minimum_permissions(with_webhooks=True)
    (granted,) = await permission_findings(server, Den=wanted)
    assert "every permission" in granted.text
    *warnings, _ = await permission_findings(server, **dict.fromkeys("ABCDE", discord.Permissions.none()))
    assert len(warnings) == wanted.value.bit_count()
    assert all("in A, B, C and 2 more." in each.text for each in warnings)


async def test_servers_that_cannot_be_listed_leave_the_link(server):
    server.faults["guilds"] = [answer({"message": "Missing Access", "code": 50001}, 403)]
    findings = await check(server.settings())
    assert "did not say" in findings[2].text
    assert invited_with(findings)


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
