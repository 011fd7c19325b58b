import asyncio
import json
import re

import pytest

from adapters.telegram.doctor import check
from adapters.telegram.outlet import REACTIONS
from bot.core.messages import Address, Attachment, Button, Outbound, Reaction, Upload
from bot.core.settings import Settings
from tests.support.telegram_server import free_port

SCALARS = {"Integer": int, "String": str, "Boolean": bool, "InputFile": tuple}


def conforms(specification, value, kind):
    if kind in SCALARS:
        return type(value) is SCALARS[kind]
    if kind.startswith("Array of "):
        inner = kind.removeprefix("Array of ")
        return isinstance(value, list) and all(conforms(specification, item, inner) for item in value)
    declared = specification["types"][kind]
    if "subtypes" in declared:
        return any(conforms(specification, value, subtype) for subtype in declared["subtypes"])
    return isinstance(value, dict) and has_fields(specification, value, declared)


def has_fields(specification, given, declared):
    fields = {field["name"]: field for field in declared.get("fields", [])}
    required = {name for name, field in fields.items() if field["required"]}
    return required <= set(given) <= set(fields) and all(
        any(conforms(specification, value, kind) for kind in fields[name]["types"])
        for name, value in given.items()
    )


@pytest.mark.shared
def test_the_reactions_are_those_that_the_bot_api_lists(shared):
    specification = json.loads((shared / "specs/telegram-bot-api.json").read_text())
    listed = specification["types"]["ReactionTypeEmoji"]["fields"][1]["description"]
    assert set(re.findall('"(.+?)"', listed)) == REACTIONS


@pytest.mark.shared
async def test_every_request_follows_the_bot_api(shared, telegram, recorder, start):
    specification = json.loads((shared / "specs/telegram-bot-api.json").read_text())
    telegram.webhook = {"url": telegram.url + "/old"}
    await start()
    await telegram.until(lambda: len(telegram.called("setMyCommands")) == 4 and not telegram.webhook)
    topic = Address("telegram", "-100", "40", "-100")
    buttons = (Button("Yes", "a"), Button("Open", "b", opens_dm=True))
    typing = asyncio.create_task(recorder.outlet.keep_typing(topic))
    for upload in (None, Upload("a.png", b"png"), Upload("a.json", b"{}")):
        await recorder.send(Outbound(topic, "*Hi*", "key", answers="5", buttons=buttons, upload=upload))
    assert await recorder.outlet.react(topic, "5", Reaction(("👍",)))
    draft = Outbound(Address("telegram", "7"), "*Hi*", "key")
    await recorder.outlet.show_draft(draft)
    await recorder.outlet.withdraw_draft(draft)
    telegram.presses(7, await telegram.heard(-100))
    shown = tuple(map(str, telegram.messages))
    recorder.editable = "Hi"
    controls = (Button("Edit", "c", edits="Hi", stays=True),)
    ids = await recorder.send(Outbound(topic, "Ho", "key", buttons=controls, replaces=shown[:2]))
    telegram.presses(7, telegram.messages[int(ids[0])])
    await recorder.outlet.fetch(Attachment("file", telegram.file(b"x")["file_id"]), 1)
    await telegram.all_confirmed()
    typing.cancel()
    await check(Settings(**telegram.settings()))
    await start(
        telegram_webhook_url=telegram.url, telegram_webhook_secret="s", telegram_webhook_port=free_port()
    )
    await telegram.until(lambda: telegram.called("setWebhook"))

    assert len({method for method, _ in telegram.calls}) == 18
    for method, fields in telegram.calls:
        assert has_fields(specification, fields, specification["methods"][method]), (method, fields)
