"""Every kind of request that the adapter makes, checked against Discord's OpenAPI file."""

import json
import re
from dataclasses import replace

import jsonschema
import pytest

from bot.core.messages import Address, Button, Outbound, Reaction, Speaker, Upload
from tests.support.cards import picture
from tests.support.discord_guild import THREAD, DiscordGuild
from tests.support.discord_sim import NotingHarness

pytestmark = pytest.mark.shared

LUNA = Speaker("luna", "Luna", b"\x89PNG\r\n\x1a\nmoon")
CONTROLS = (Button("Edit", "e", edits="Old.", stays=True), Button("▶", "n", stays=True))
EXTRAS = {"buttons": (Button("Yes", "token"),), "upload": Upload("mood.png", b"picture", "A gauge")}


async def tour(sim):
    thread = sim.thread()
    hello = await sim.sam.send(thread, "hello")
    await sim.outlet.react(sim.address(thread=thread), str(hello.id), Reaction(("👍",)))
    await sim.answer("By webhook.", speaker=LUNA, upload=EXTRAS["upload"])
    for speaker in (LUNA, None):
        draft = await sim.draft("One.", speaker=speaker)
        await sim.draft("One. Two.", speaker=speaker, draft=draft)
        await sim.draft("", speaker=speaker, draft=draft)
    await sim.answer("In a mood.", speaker=replace(LUNA, portrait=picture()))
    await sim.answer("With a new face.", speaker=Speaker("luna", "Luna"))
    await sim.answer("As a reply.", key="k" * 23, **EXTRAS)
    await sim.sam.click(thread.last_message, label="Yes")
    await sim.answer("To a press.", is_private=True, **EXTRAS)
    await sim.sam.autocomplete(sim.general, "gift", "gift", "cof")
    await sim.sam.slash(sim.general, "chat", text="hello")
    await sim.answer("In the deferred message.", **EXTRAS)
    await sim.sam.slash(sim.general, "chat", text="hello")
    await sim.answer("Hidden.", is_private=True)
    earlier = await sim.send("Old.", buttons=CONTROLS)
    sim.harness.editable = "Old."
    await sim.sam.submit_modal(await sim.sam.click(sim.general.last_message, label="Edit"), {"text": "New."})
    await sim.answer("New.", replaces=tuple(earlier), buttons=CONTROLS)
    await sim.outlet.remove_buttons(sim.address(), earlier[0])
    await sim.send("By DM.", Address("discord", ""), recipient=str(sim.sam.id))


def operation_of(request, specification):
    # Fixed words such as `@original` win over parameters.
    for template in sorted(specification["paths"], key=lambda path: path.count("{")):
        if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), request.path):
            return specification["paths"][template][request.method.lower()]
    raise AssertionError(f"Discord has no {request.path}")


def with_ids_as_text(value, key=""):
    """discord.py sends ids as numbers, which Discord takes although its file does not say so."""
    if isinstance(value, dict):
        return {name: with_ids_as_text(each, name) for name, each in value.items()}
    if isinstance(value, list):
        return [with_ids_as_text(each) for each in value]
    return str(value) if key == "id" or key.endswith("_id") else value


def checked(requests, shared):
    """The names of the operations that they use."""
    specification = json.loads((shared / "specs" / "discord-openapi.json").read_text(encoding="utf-8"))
    used = set()
    for request in requests:
        operation = operation_of(request, specification)
        used.add(operation["operationId"])
        assert set(request.params) <= {each["name"] for each in operation.get("parameters", [])}, request
        if request.json is not None:
            schema = operation["requestBody"]["content"]["application/json"]["schema"]
            validator = jsonschema.Draft202012Validator(schema | {"components": specification["components"]})
            validator.validate(with_ids_as_text(request.json))
    return used


async def test_buttons_on_a_webhooks_post_follow_the_specification(shared):
    async with DiscordGuild(THREAD) as guild, guild.connected(NotingHarness()) as outlet:
        message = Outbound(guild.address, "Old.", "key", speaker=LUNA, buttons=CONTROLS)
        ids = tuple([each async for each in outlet.send(message)])
        assert tuple([each async for each in outlet.send(replace(message, replaces=ids))]) == ids
        await outlet.remove_buttons(guild.address, ids[0])
    assert checked(guild.requests, shared) >= {"execute_webhook", "get_message", "update_webhook_message"}


async def test_requests_follow_the_specification(open_sim, shared, unpaced):
    open_sim.harness.suggestions = [("Coffee", "coffee")]
    await tour(open_sim)
    assert checked(open_sim.env.http_requests, shared) >= {
        "bulk_set_application_commands", "create_dm", "create_interaction_response", "create_message",
        "create_webhook", "execute_webhook", "update_original_webhook_message",
        "update_message", "delete_message", "update_webhook_message", "delete_webhook_message",
        "list_guild_emojis", "add_my_message_reaction", "create_application_emoji",
    }  # fmt: skip
