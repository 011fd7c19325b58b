"""`/server` and `/usage`, and what `/channel` shares with them."""

import re
from collections.abc import Callable
from dataclasses import replace

from bot.commands.call import Answer, Call, RefusalError
from bot.commands.declaration import Command, Option
from bot.commands.keywords import is_keyword, keyword
from bot.core.clock import day_of
from bot.core.i18n import mark, number
from bot.core.markdown import escape
from bot.expression.budget import Budget
from bot.models.tokens import count_tokens
from bot.state.cast import Cast, who_answers
from bot.state.server_settings import (
    MAIN_CHAT,
    Alerts,
    ServerSettings,
    lock_server,
    save_server,
)
from bot.state.services import DEFAULT_PERSONA
from storage import usage

OFF = ("off", "none", "all")
USAGE_DAYS = 7
MAX_NOTE_LENGTH = 800
"""Shown back with every character escaped, it still fits one Discord message."""

Change = Callable[[Call], None]


def value_of(call: Call) -> str:
    """Empty for any word that switches a setting off."""
    if not (value := call.option("value")):
        raise call.refusal("That needs a value, or `off`.")
    return "" if is_keyword(value, *OFF) else value


def _default_persona(call: Call) -> None:
    call.server.default_persona = (name := value_of(call)) and call.find_persona(name).id


def _allowed_personas(call: Call) -> None:
    everyone, value = Cast.at(call.services.personas, call.address, ServerSettings()), value_of(call)
    names = (
        [name.strip() for name in re.split("[,，、]", value)]
        if re.search("[,，、]", value)
        else value.split()
    )
    call.server.allowed_personas = [call.find_persona(name, everyone).id for name in names if name]


def _moderator_role(call: Call) -> None:
    if not call.sender.is_moderator:
        raise call.refusal("Holding the moderator role is not enough to change it.")
    role = re.fullmatch(r"<@&(\d+)>|(\d*)", value_of(call))
    if role is None or call.address.chat == call.address.server:
        raise call.refusal("Mention a Discord role, or give its id. On Telegram, admins are the moderators.")
    call.server.moderator_role = role[1] or role[2]


def _alerts(call: Call) -> None:
    address, value = call.address, keyword(value_of(call), "here", "me")
    here = Alerts(chat=MAIN_CHAT if address.chat == address.server else address.chat, thread=address.thread)
    choices = {"here": here, "": None} | (
        {} if call.sender.is_anonymous else {"me": Alerts(member=call.sender.id)}
    )
    if value not in choices:
        raise call.refusal("Use `/server alerts here` in the channel for them, `me` for your DMs, or `off`.")
    call.server.alerts = choices[value]


def _ignore(call: Call) -> None:
    if (target := call.inbound.target) is None:
        raise call.refusal("Name the member. On Telegram, send this as a reply to their message.")
    call.server.ignored[target.id] = target.name


def _unignore(call: Call) -> None:
    member_id = call.inbound.target.id if call.inbound.target else call.option("value")
    if call.server.ignored.pop(member_id, None) is None:
        raise call.refusal("Name a member whom I ignore, or give their id. `/server` lists them.")


def _note(call: Call) -> None:
    """A Discord option cannot hold a line break, so `\\n` stands for one."""
    lines = call.option("value").replace("\\n", "\n").splitlines()
    note = "\n".join(filter(None, (line.strip() for line in lines)))
    if len(note) > MAX_NOTE_LENGTH:
        raise RefusalError(
            call.plural(
                "That note has {count} character, and the most is {limit}. Nothing has changed.",
                "That note has {count} characters, and the most is {limit}. Nothing has changed.",
                len(note),
                limit=MAX_NOTE_LENGTH,
            )
        )
    call.server.note = "" if is_keyword(note, "off") else note


SERVER_CHANGES: dict[str, Change] = {
    "persona": _default_persona,
    "personas": _allowed_personas,
    "role": _moderator_role,
    "alerts": _alerts,
    "note": _note,
    "ignore": _ignore,
    "unignore": _unignore,
}


async def changed(call: Call, changes: dict[str, Change]) -> Call:
    if not (action := call.option("action")):
        return call
    call = replace(call, server=await lock_server(call.db, call.address))
    changes[action](call)
    await save_server(call.db, call.address, call.server)
    await call.audit(f"{call.inbound.command} {action}")
    return call


async def configure_server(call: Call) -> Answer:
    if call.option("action") == "note":
        return _show_note(await changed(call, SERVER_CHANGES) if call.option("value") else call)
    call = await changed(call, SERVER_CHANGES)
    server, none = call.server, call.text("none")
    cast, alerts = Cast.at(call.services.personas, call.address, server), server.alerts
    if alerts is None:
        alerts_go_to = none
    else:
        alerts_go_to = (
            call.text("a moderator's DMs")
            if alerts.member
            else channel_names(call, [alerts.thread or alerts.chat])
        )
    ignored = call.listed(f"{escape(name)} ({member_id})" for member_id, name in server.ignored.items())
    default = await who_answers(call.db, cast, addressed=server.default_persona or DEFAULT_PERSONA)
    lines = [
        call.text("Default persona: {name}", name=escape(cast.shared_label(default))),
        call.text(
            "Allowed personas: {names}",
            names=escape(call.listed(map(cast.shared_label, cast.personas.values())), 1000),
        ),
        call.text("Allowed channels: {channels}", channels=channel_names(call, server.allowed_channels)),
        call.text(
            "Open channels: {channels}",
            channels=channel_names(call, server.open_channels) if server.open_channels else none,
        ),
        call.text(
            "Listening in: {channels}",
            channels=channel_names(call, list(server.listening)) if server.listening else none,
        ),
        call.text(
            "Moderator role: {role}", role=f"<@&{server.moderator_role}>" if server.moderator_role else none
        ),
        call.text("Crisis alerts: {where}", where=alerts_go_to),
        call.text("Note: {note}", note=escape(server.note, 80) or none),
        call.text("Ignored: {names}", names=ignored or none),
    ]
    return Answer("\n".join(f"- {line}" for line in lines))


def _show_note(call: Call) -> Answer:
    if not (note := call.server.note):
        return Answer(call.text("There is no note. `/server note TEXT` tells every persona here something."))
    lines = [call.text("Every persona here knows this, and may repeat it to anyone here:")]
    lines += [escape(line, MAX_NOTE_LENGTH) for line in note.splitlines()]
    if count_tokens(note) > Budget(call.services.meter.model.profile.context_tokens).server_note:
        lines += ["", call.text("That is too long for my model, which will miss the middle. Shorten it.")]
    return Answer("\n".join(lines))


def channel_names(call: Call, keys: list[str]) -> str:
    if call.address.chat != call.address.server:
        names = [f"<#{key}>" for key in keys]
    else:
        names = [
            call.text("the main chat") if key == MAIN_CHAT else call.text("topic {id}", id=key)
            for key in keys
        ]
    return call.listed(names) or call.text("all")


async def show_usage(call: Call) -> Answer:
    today = day_of(call.now)
    days = await usage.since(call.db, today - USAGE_DAYS + 1, call.place.key)
    limit = call.services.settings.server_daily_token_limit

    def totals(first_day: int) -> dict[str, str]:
        tokens, calls = (
            sum(day[key] for day in days if day["day"] >= first_day) for key in ("tokens", "calls")
        )
        return {
            "tokens": call.plural(
                "{count} token", "{count} tokens", tokens, count=number(tokens, call.language)
            ),
            "calls": call.plural(
                "{count} model call", "{count} model calls", calls, count=number(calls, call.language)
            ),
        }

    lines = [
        call.text("Today (UTC): {tokens} in {calls}", **totals(today)),
        call.text("Last seven days: {tokens} in {calls}", **totals(0)),
        call.text(
            "This server's daily limit: {limit}",
            limit=number(limit, call.language) if limit else call.text("none"),
        ),
    ]
    return Answer("\n".join(f"- {line}" for line in lines))


COMMANDS = (
    Command(
        "server",
        mark("See or change personas, their note, the moderator role, alerts and ignored members"),
        configure_server,
        (
            Option("action", mark("What to change"), choices=tuple(SERVER_CHANGES)),
            Option("value", mark("Personas' names; the note; a role; for alerts, here or me; or off")),
            Option("member", mark("Whom to ignore or unignore"), kind="member"),
        ),
        audience="quiet",
        for_moderators=True,
        prose_actions=("note",),
    ),
    Command("usage", mark("See this server's token use"), show_usage, audience="quiet", for_moderators=True),
)
