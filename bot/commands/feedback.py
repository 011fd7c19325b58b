"""Thumbs on a reply, and `/retry`, each move a person's learned preferences by one small step."""

from bot.core.messages import Inbound
from bot.rules.preferences import Preferences
from bot.state.queue import post_key
from bot.state.records import Why, load
from bot.state.services import Services
from storage import people, scenes, turn_log
from storage.database import Connection
from storage.engines.statement import Row
from storage.people import Person

LIKED, DISLIKED, RETRIED = 1, -1, -2
VOTES = {"👍": LIKED, "👎": DISLIKED}


async def react(services: Services, inbound: Inbound) -> None:
    """Only the reply's recipient can rate it."""
    address = inbound.address
    if (vote := VOTES.get(inbound.reaction[:1])) is None:  # a skin tone follows the first character
        return
    post = post_key(address.conversation, inbound.reply_to)
    async with services.database.read() as db:
        if await turn_log.by_post(db, post) is None:  # most thumbs in a server are not for us
            return
    async with services.database.write() as db:
        visitor = await people.find(db, address.platform, inbound.sender.id, address.place.key, lock=True)
        turn = await turn_log.by_post(db, post)
        if visitor and turn and turn["why"] and turn["person_id"] == visitor.person.id:
            await record_feedback(db, visitor.person, turn, vote)


async def record_feedback(db: Connection, person: Person, turn: Row, vote: int) -> None:
    """A reply counts once: a changed vote takes the first one back. A story's reply never counts."""
    if scenes.is_story(turn["scene"]):
        return
    earlier, why = turn["feedback"] or 0, load(Why, turn["why"])
    await turn_log.annotate(db, turn["id"], feedback=vote)
    step = max(vote, DISLIKED) - max(earlier, DISLIKED)
    # A refusal or a stock line says nothing about how someone likes to be answered.
    if step and why.appraisal and why.decision.route == "normal" and why.reply_length:
        learned = Preferences.model_validate(person.preferences).after_feedback(
            step, why.reply_length, why.asked_question
        )
        person.preferences = learned.model_dump(exclude_defaults=True)
        await people.save(db, person)
