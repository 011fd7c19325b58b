"""Appraise: read the message, with any fragments that have joined it. No transaction is open."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from bot.care.notice import without_notice
from bot.core.appraisal import Appraisal
from bot.core.messages import Attachment, Inbound, Outlet, Quotation
from bot.core.scene import Enclosure, Scene
from bot.perception.cache import is_troubled, key_for
from bot.perception.media import Fetch, Perceived, as_enclosure, joined, with_voice
from bot.perception.readers import with_enclosures
from bot.perception.story_reader import read_story
from bot.rules.arc import AFTERCARE_SECONDS
from bot.rules.filler import Filler
from bot.rules.reacting import stock_reading
from bot.rules.reminder_wording import Request
from bot.state.own_characters import persona_for
from bot.state.queue import post_key
from bot.state.records import load
from bot.state.steps import TurnContext
from bot.state.usage import MeteredModel
from bot.turn.reacting import mere_filler
from bot.turn.reminders import requests_of
from bot.turn.scenes import LoadedScene, load_scene
from storage import history, turn_log, turns
from storage.turns import Turn

MAX_FRAGMENTS = 8
MAX_JOINED_LENGTH = 800
"""In characters. It is short enough that no prompt has to cut a fragment out."""
CALM_MESSAGES = 3
MAX_ALBUM_PARTS = 10
ALBUM_SECONDS = 1.0
"""An album arrives as separate messages, and nothing marks the last. It is whole after this much quiet."""


@dataclass(frozen=True)
class Fragment:
    turn: Turn
    """As it was when read. An edit may have changed it since."""
    perceived: Perceived


@dataclass(frozen=True)
class Reading:
    text: str
    appraisal: Appraisal
    picture_files: tuple[Attachment, ...] = ()
    """Stored in place of the pictures, to fetch them again after a restart."""
    missed: str = ""
    enclosures: tuple[Enclosure, ...] = ()
    fragments: Mapping[int, Fragment] = field(default_factory=dict)
    """By turn id, in order."""
    loaded: LoadedScene | None = None
    """What `load_scene` gave, so that composing need not load it again."""
    rest: asyncio.Task[Appraisal] | None = None
    """Gives the whole appraisal, when `appraisal` is only as much as the rules need."""
    filler: Filler | None = None
    """Set if a reaction may be answer enough."""
    requests: Sequence[Request] = ()
    """What it asks about reminders."""

    def covers(self, fragments: list[Turn]) -> bool:
        """False if a message has arrived, been edited or been deleted since."""
        read = [(each.turn.id, each.turn.inbound) for each in self.fragments.values()]
        return read == [(turn.id, turn.inbound) for turn in fragments]


def fragments_in(queue: list[Turn]) -> list[Turn]:
    """The first turn, and the plain messages straight behind it that one reply can cover."""
    head = queue[0]
    fragments, length = [head], len(head.inbound.get("text", ""))
    for turn in queue[1:]:
        length += len(turn.inbound.get("text", ""))
        is_plain = turn.kind == "message" and not turn.inbound.get("command")
        has_room = length <= MAX_JOINED_LENGTH and len(fragments) < MAX_FRAGMENTS
        fits = has_room or _in_one_album(turn, fragments[-1])
        if not is_plain or (turn.conversation, turn.scene) != (head.conversation, head.scene) or not fits:
            break
        fragments.append(turn)
    return fragments


async def appraise(
    context: TurnContext,
    queue: list[Turn],
    model: MeteredModel,
    outlet: Outlet | None,
    fetch: Fetch,
    earlier: Reading | None,
) -> Reading:
    """Files that an `earlier` reading fetched or transcribed are not fetched again."""
    known = earlier.fragments if earlier else {}
    fragments: dict[int, Fragment] = {}
    for turn in await _with_whole_album(context, fragments_in(queue)):
        if turn.id in known and known[turn.id].turn.inbound == turn.inbound:
            fragments[turn.id] = known[turn.id]
            continue
        album = [each.turn for each in fragments.values() if _in_one_album(each.turn, turn)]
        fragments[turn.id] = Fragment(turn, await _perceive(context, turn, album, model, fetch))
    whole = joined([each.perceived for each in fragments.values()])
    appraisal, loaded, rest, filler = Appraisal("neutral", confidence=1), None, None, None
    if whole.text or whole.pictures or whole.enclosures:
        pictures = whole.pictures + whole.quoted_pictures
        loaded = await load_scene(
            context, whole.text, pictures, whole.enclosures, answered_turn=context.turn.id
        )
    if loaded and context.in_story:
        own = replace(loaded.scene, pictures=whole.pictures)
        appraisal = await read_story(context.services.readers, model, own)
    elif loaded:
        filler = await mere_filler(context, outlet, [each.turn for each in fragments.values()], loaded.rows)
        if whole.text or whole.pictures:
            own = replace(loaded.scene, pictures=whole.pictures)
            appraisal, rest = await _read(context, model, own, filler)
            appraisal = with_voice(appraisal, whole)
        appraisal = await context.services.readers.with_own_enclosures(appraisal, model, loaded.scene)
        if whole.enclosures:  # a file is long enough to hold up other people's turns
            appraisal = await asyncio.to_thread(with_enclosures, appraisal, whole.enclosures)
    return Reading(
        whole.text,
        appraisal,
        whole.picture_files,
        whole.missed,
        whole.enclosures,
        fragments,
        loaded,
        rest,
        filler,
        await requests_of(
            context, whole.text, has_reminder_question=bool(loaded and loaded.has_reminder_question)
        ),
    )


async def _read(
    context: TurnContext, model: MeteredModel, scene: Scene, filler: Filler | None
) -> tuple[Appraisal, asyncio.Task[Appraisal] | None]:
    readers = context.services.readers
    # Laughter says nothing about what they last told the persona, as a flat "ok" might.
    if filler and (stock := stock_reading(filler)) and await _is_calm(context, filler.kinds == {"laughter"}):
        return stock, None
    if readers.model is None or scene.enclosures:  # with more to read, there is no starting early
        return await readers.appraise(model, scene), None
    if (key := key_for(scene)) is None or not await _is_calm(context):
        return await readers.appraise_early(model, scene)
    if cached := readers.cache.get(key):
        return cached, None
    appraisal, rest = await readers.appraise_early(model, scene)
    readers.cache.add(key, appraisal)
    return appraisal, rest


async def _is_calm(context: TurnContext, despite_sharing: bool = False) -> bool:
    """Whether nothing in this person's recent messages could give a stock phrase another meaning."""
    owner, since = context.owner, context.services.clock() - AFTERCARE_SECONDS
    async with context.services.database.read() as db:
        if await turn_log.had_crisis(db, owner.person_id, owner.place, since):
            return False
        recent = await turn_log.readings(db, owner, CALM_MESSAGES)
    readings = (load(Appraisal, row["why"]["appraisal"]) for row in recent)
    return not any(is_troubled(each, despite_sharing=despite_sharing) for each in readings)


def _in_one_album(one: Turn, other: Turn) -> bool:
    return "album" in one.inbound and one.inbound["album"] == other.inbound.get("album")


async def _with_whole_album(context: TurnContext, fragments: list[Turn]) -> list[Turn]:
    while 0 < sum(_in_one_album(each, fragments[-1]) for each in fragments) < MAX_ALBUM_PARTS:
        await asyncio.sleep(ALBUM_SECONDS)
        async with context.services.database.read() as db:
            queue = await turns.in_lane(db, context.turn.lane)
        if not queue or queue[0].id != context.turn.id or len(now := fragments_in(queue)) <= len(fragments):
            break
        fragments = now
    return fragments


async def _perceive(
    context: TurnContext, turn: Turn, album: Sequence[Turn], model: MeteredModel, fetch: Fetch
) -> Perceived:
    """`album` holds the earlier parts of this message's album, which share its limits and its quote."""
    inbound, before = load(Inbound, turn.inbound), [load(Inbound, each.inbound) for each in album]
    after = [file for each in before for file in (each.forward or each).attachments]
    read = partial(context.services.media.read, fetch=fetch, can_see=model.profile.can_see, spend=model.spend)
    parts = []
    if not album and (quote := await _quote_to_show(context, inbound)):
        parts.append(as_enclosure("quote", quote, await read(quote.text, quote.attachments)))
    if forward := inbound.forward:
        parts.append(
            as_enclosure("forward", forward, await read(forward.text, forward.attachments, after=after))
        )
    return joined([*parts, await read(inbound.text, inbound.attachments, after=after)])


async def _quote_to_show(context: TurnContext, inbound: Inbound) -> Quotation | None:
    """A persona's message goes under the persona's name. The history's last line needs no quoting."""
    if not (inbound.quote and inbound.reply_to):
        return inbound.quote
    async with context.services.database.read() as db:
        post = await turn_log.by_post(db, post_key(context.turn.conversation, inbound.reply_to))
        recent = await history.recent(db, context.history_key) if post else []
        persona = post and await persona_for(
            context.services, db, context.owner.person_id, post["persona_id"]
        )
    if not (post and persona):
        return inbound.quote
    line = next((row for row in reversed(recent) if row["by_persona"] and row["turn_id"] == post["id"]), None)
    if line and line is recent[-1] and not inbound.quote.is_excerpt:
        return None
    if line and any(file.kind == "voice" for file in inbound.quote.attachments):
        return Quotation(persona.name, line["text"])  # its own voice note needs no transcribing
    # The adapter may have put the name above the words.
    heading, _, rest = inbound.quote.text.partition("\n")
    text = rest if rest and heading.strip("*") == persona.name else inbound.quote.text
    return replace(inbound.quote, author=persona.name, text=without_notice(text))
