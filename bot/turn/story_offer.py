"""On first contact in a DM, a card that is written for role-play offers story mode."""

from bot.core.clock import DAY
from bot.core.i18n import translate
from bot.core.markdown import escape
from bot.core.messages import Inbound
from bot.state.languages import system_language
from bot.state.queue import enqueue, message_key
from bot.state.records import Choice, Offer, Reply
from bot.state.steps import TurnContext
from personas.roleplay import is_for_roleplay
from storage import cooldowns, history, scenes, turn_log, turns
from storage.database import Connection
from storage.people import Person


async def offer_story(context: TurnContext, db: Connection, person: Person) -> None:
    """Call it before the persona's line is added. The offer is a turn of its own, behind this one."""
    services, turn, persona, said = context.services, context.turn, context.persona, context.inbound
    if not (context.place.is_dm and not turn.scene and is_for_roleplay(persona)):
        return
    now, chat = services.clock(), context.history_key
    has_spoken = any(line["by_persona"] for line in await history.recent(db, chat))
    if has_spoken or await scenes.of_kind(db, chat, is_story=True):
        return
    if await turn_log.had_crisis(db, person.id, turn.place, now - DAY):
        return
    # `/undo` can make the next reply a first one again. `/forget` finds the key by how it ends.
    if not await cooldowns.claim(db, f"story offer {persona.id} {turn.conversation}", now, now + DAY):
        return
    language = system_language(person, said.sender)
    text = translate(
        "{name} is written for role-play. In story mode, all that happens is fiction and costs you no "
        "points. `/story on` starts it.",
        language,
    ).format(name=escape(persona.name))
    choices = (Choice(translate("Start the story", language), "story", {"mode": "on"}),)
    offer = Offer(said.sender, said.address, persona.id, None, choices)
    key = message_key(turn.conversation, f"story offer {said.message_id}")
    await enqueue(
        services,
        db,
        Inbound(said.address, said.message_id, said.sender),
        "notice",
        context.owner,
        turns.command_lane_of(person.id),
        [Reply(text, buttons=offer.buttons(key))],
        key=key,
        offer=offer.stored(),
    )
