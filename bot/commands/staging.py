"""What the commands about scenes share: who may change one, beginning one, and showing where one stood."""

from collections.abc import Iterable
from datetime import datetime

from bot.commands.call import Answer, Call, RefusalError
from bot.core.languages import ENGLISH
from bot.core.markdown import escape
from bot.rules.schema import Tables
from bot.state.languages import name_of
from personas.macros import expand
from personas.schema import Persona
from storage import history, people, scenes
from storage.scenes import StoredScene

MAX_SCENES = 50
"""In one chat, for stories and for everyday talk each."""
RECAP_LENGTH = 600


def is_in_charge(call: Call) -> bool:
    return not call.address.in_group or call.server.is_moderator(call.sender)


async def is_player_or_in_charge(call: Call, history_key: str) -> bool:
    return is_in_charge(call) or call.person.id in await scenes.players(call.db, history_key)


async def scene_to_change(call: Call) -> StoredScene:
    """The current scene, which nobody else can change until this command is done."""
    if not is_in_charge(call):
        raise call.refusal("Only a moderator can do that.")
    await scenes.lock(call.db, call.chat_key)
    return await call.scene()


async def record(call: Call, action: str) -> None:
    """In a DM, the persona whose scene it is answers from now on, since a button may be another's."""
    if call.address.in_group:
        await call.audit(action)
    else:
        await people.choose_persona(call.db, call.person.id, call.place.key, call.persona.id)
    await people.mark_talked(call.db, call.person.id, call.place.key)


async def begin(call: Call, *, is_story: bool) -> StoredScene:
    if len(await scenes.of_kind(call.db, call.chat_key, is_story=is_story)) >= MAX_SCENES:
        raise RefusalError(
            call.plural(
                "There is room for {count} scene here, and it is full. `/scenes delete NUMBER` makes some.",
                "There is room for {count} scenes here, and it is full. `/scenes delete NUMBER` makes some.",
                MAX_SCENES,
            )
        )
    return await scenes.begin(
        call.db, call.owner, call.chat_key, call.now, is_story=is_story, is_shared=call.address.in_group
    )


async def set_storyteller(call: Call) -> None:
    """In a group's story, the call's persona answers every player from now on."""
    if call.address.in_group and is_in_charge(call):
        await scenes.set_storyteller(call.db, call.chat_key, call.persona.id)


def greetings_of(call: Call) -> list[str]:
    """The card's own, filled in. A stock "hi, I'm Luna" sets no scene, so it is not among them."""
    persona = call.persona
    user = escape(name_of(call.person, call.sender, call.place))
    written = (*persona.group_greetings, *persona.greetings) if call.address.in_group else persona.greetings
    return filled_greetings(persona, written, user, datetime.fromtimestamp(call.now, call.preferences.zone))


def filled_greetings(persona: Persona, written: Iterable[str], user: str, now: datetime) -> list[str]:
    seed = str(now.timestamp())
    filled = (expand(each, char=persona.char, user=user, seed=seed, now=now) for each in written)
    return [each.strip() for each in filled if each.strip()]


def opening(call: Call, heading: str, greeting: str) -> Answer:
    """A story's first message. Without a greeting, the player is asked to set the scene."""
    if greeting:
        text = f"{heading}\n\n{greeting}".strip()
        return Answer(text, speaker=call.persona, greeting=greeting)
    invitation = call.text(
        "Set the scene, and {name} will play along. For example: "
        "*Rain hammers the inn as I push the door open.*",
        name=escape(call.persona.name),
    )
    return Answer(f"{heading}\n\n{invitation}".strip())


async def resuming(call: Call, heading: str) -> Answer:
    """The current scene's last two lines, or its opening if it has none."""
    scene = await call.scene()
    lines = (await history.recent(call.db, call.chat_key + scene.suffix))[-2:]
    if not lines:
        await set_storyteller(call)
        return (
            opening(call, heading, next(iter(greetings_of(call)), "")) if scene.is_story else Answer(heading)
        )
    quoted = [f"**{escape(line['speaker'])}:** {_ending_of(_as_shown(call, line['text']))}" for line in lines]
    return Answer("\n\n".join([heading, call.text("This is where it stood:"), *quoted]))


def gift_line(persona: Persona, gift_id: str, tables: Tables) -> str:
    """How the giving reads in the history, which is in English for the model."""
    return f"*gives {persona.name} {tables.gift_name(gift_id)}*"


def _as_shown(call: Call, line: str) -> str:
    tables = call.services.tables
    given = (each for each in tables.gifts if line == gift_line(call.persona, each, tables))
    if call.language != ENGLISH and (gift_id := next(given, "")):
        return tables.gift_label(gift_id, call.language)
    return line


def _ending_of(text: str) -> str:
    text = " ".join(text.replace("*", "").split())
    return escape(text if len(text) <= RECAP_LENGTH else f"…{text[1 - RECAP_LENGTH :]}", RECAP_LENGTH)


def preview(text: str, length: int) -> str:
    """One line of plain words, which still need escaping."""
    line = " ".join(text.replace("*", "").split())
    return line if len(line) <= length else f"{line[: length - 1]}…"


def number_in(text: str) -> int | None:
    """Also in full-width digits, and after a `#`."""
    digits = text.removeprefix("#")
    return int(digits) if digits.isdecimal() and len(digits) < 10 else None
