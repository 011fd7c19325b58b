"""The turn that adds or updates a member's own character. The row and the answer are stored together."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from bot.commands.call import RefusalError
from bot.commands.characters import limits, report
from bot.core.i18n import translate
from bot.core.markdown import escape
from bot.core.messages import TryLaterError, UndeliverableError
from bot.perception.media import Fetch
from bot.state.languages import system_language
from bot.state.own_characters import card_column, from_row, lore_column, new_id
from bot.state.records import Choice, Offer, Reply
from bot.state.steps import Composed, TurnContext
from personas.errors import PersonaError
from personas.merging import with_lore
from personas.names import fold
from personas.schema import Lorebook, Persona
from storage import characters, turn_log
from storage.database import Connection
from storage.engines.statement import Row
from storage.people import Person

if TYPE_CHECKING:
    from personas.cards import Card

AVATAR_PIXELS = 256
"""It is only shown on the mood card."""


@dataclass(frozen=True)
class UploadedCard:
    """A file's content, as it would be stored."""

    card: dict[str, Any] | None
    lore: dict[str, Any] | None
    avatar: bytes | None
    left_out: tuple[str, ...]


async def fetch_card(
    context: TurnContext, fetch: Fetch
) -> Callable[[TurnContext, Connection, Person], Awaitable[Composed]]:
    from personas.cards import read_card

    file = context.inbound.attachments[0]
    try:
        async with context.services.reading_card:  # decoding a large picture takes much memory
            content = await fetch(file, limits.MAX_FILE_BYTES)
            upload = await asyncio.to_thread(lambda: _upload_from(read_card(content, file.name)))
    except (PersonaError, UndeliverableError, TryLaterError) as error:
        return partial(_finish, error)
    return partial(_finish, upload)


def _upload_from(card: "Card") -> UploadedCard:
    from personas.avatars import make_portrait

    if card.is_sprites:
        raise PersonaError("It holds expression pictures, which only a server's characters use.")
    left_out = (*card.left_out, *(["expression pictures"] if card.portraits else []))
    avatar = make_portrait(card.avatar, AVATAR_PIXELS) if card.avatar else None
    fields = card_column(card.persona) if card.persona else None
    return UploadedCard(fields, lore_column(card.lorebook), avatar, left_out)


async def _finish(
    upload: UploadedCard | Exception, context: TurnContext, db: Connection, person: Person
) -> Composed:
    services, inbound = context.services, context.inbound
    language = system_language(person, inbound.sender)
    if isinstance(upload, Exception):
        return Composed(Reply(report.failure(services, upload, language)))
    try:
        persona, news = await _store(context, db, upload, language)
    except RefusalError as refusal:
        return Composed(Reply(str(refusal)))
    except PersonaError as error:
        return Composed(Reply(report.failure(services, error, language)))
    except ValidationError:  # of what was already stored
        return Composed(Reply(translate("That character is damaged. Remove it, and add it again.", language)))
    lines = [
        news.format(name=escape(persona.name), count=len(persona.lorebook.entries)),
        translate("To start talking, use `/persona {id}`.", language).format(id=persona.id),
        *report.shortfalls(upload.left_out, services.cut_from_prompts(persona), language),
    ]
    label = translate("Talk to {name}", language).format(name=persona.name)
    choices = (Choice(label, "persona", {"persona": persona.id}),)
    offer = Offer(inbound.sender, inbound.address, context.persona.id, None, choices)
    await turn_log.annotate(db, context.turn.id, offer=offer.stored())
    return Composed(Reply("\n".join(lines), buttons=offer.buttons(context.turn.key)))


async def _store(
    context: TurnContext, db: Connection, upload: UploadedCard, language: str
) -> tuple[Persona, str]:
    """The character as it now is, and what to say of it. Every limit is checked again, under the locks."""
    settings, (action, _, target) = context.services.settings, context.inbound.text.partition(" ")
    limits.check_allowed(settings, language)
    limits.check_entries(_entries(upload.lore), language)
    rows = await characters.of_person(db, context.owner.person_id)
    old = await characters.whole(db, context.owner.person_id, target or _namesake(rows, upload))
    if old is None and (target or action == "update" or upload.card is None):
        raise RefusalError(_whom(action, language))
    if old is None:
        limits.check_count(settings, len(rows), language)
        new = _with_card(_blank_row(context), upload)
        news = translate("**{name}** is ready, for your DMs alone.", language)
    elif upload.card is None or (action == "add" and target):
        new = _with_world_info(old, upload, keeps_earlier=action == "add")
        news = translate("**{name}** has that lore now. Entries in all: {count}.", language)
    else:
        new = _with_card(old, upload)
        news = translate("**{name}** is updated. Your scenes and the mood are as they were.", language)
        if new == old:
            news = translate("**{name}** is already here.", language)
        elif action == "add":
            text = translate(
                "You already have a {name}. To replace that card, send this with `/character update`.",
                language,
            )
            raise RefusalError(text.format(name=escape(old["name"])))

    return await _save_within_limits(db, new, language), news


async def _save_within_limits(db: Connection, row: Row, language: str) -> Persona:
    card_bytes, lore_bytes = _size(row["card"]), _size(row["lore"]) + _size(row["world_info"])
    limits.check_text(card_bytes, lore_bytes, language)
    limits.check_entries(_entries(row["lore"]) + _entries(row["world_info"]), language)
    size = card_bytes + lore_bytes + len(row["avatar"] or b"")
    if (growth := size - row["size"]) > 0:
        limits.check_total(await characters.total_size(db) + growth, language)
    persona = from_row(row)
    await characters.save(db, **row | {"size": size})
    return persona


def _whom(action: str, language: str) -> str:
    text = translate(
        "Which of your own characters is this for? Send it again with `/character {action} NAME`.", language
    )
    return text.format(action=action)


def _namesake(rows: list[Row], upload: UploadedCard) -> str:
    name = fold(upload.card["name"]) if upload.card else None
    return next((row["id"] for row in rows if fold(row["name"]) == name), "")


def _blank_row(context: TurnContext) -> Row:
    owner, now = context.owner, context.services.clock()
    whose = {"id": new_id(), "person_id": owner.person_id, "account_id": owner.account_id, "at": now}
    return whose | {"size": 0, "avatar": None, "world_info": None}


def _with_card(row: Row, upload: UploadedCard) -> Row:
    """World info that was added stays, and so does the avatar if the new card has none."""
    assert upload.card
    avatar = upload.avatar or row["avatar"]
    return row | {"name": upload.card["name"], "card": upload.card, "lore": upload.lore, "avatar": avatar}


def _with_world_info(row: Row, upload: UploadedCard, *, keeps_earlier: bool) -> Row:
    earlier = Lorebook.model_validate((keeps_earlier and row["world_info"]) or {})
    holder = Persona(id="own", name=row["name"], lorebook=earlier)
    merged = with_lore(holder, Lorebook.model_validate(upload.lore or {}))
    return row | {"world_info": lore_column(merged.lorebook)}


def _size(column: dict[str, Any] | None) -> int:
    return len(json.dumps(column, ensure_ascii=False).encode()) if column else 0


def _entries(column: dict[str, Any] | None) -> int:
    return len(column["entries"]) if column else 0
