"""A reset cancels talk in flight, but not the helplines and the alert that a cry for help is owed."""

from bot.care.alerts import queue_alert
from bot.care.resources import crisis_resources
from bot.harness.queueing import enqueue
from bot.harness.records import Reply, load
from bot.i18n import language_of_text
from bot.messages import Inbound
from bot.perception.crisis_phrases import sounds_like_crisis
from bot.services import Services
from storage import turns
from storage.database import Connection
from storage.history import Owner


async def answer_before_erasing(
    services: Services,
    db: Connection,
    person_id: int,
    *,
    persona_id: str | None = None,
    place: str | None = None,
) -> None:
    for turn in await turns.in_flight(db, person_id):
        if persona_id not in (None, turn.persona_id) or place not in (None, turn.place):
            continue
        said = load(Inbound, turn.inbound)
        if turn.route == "crisis" or sounds_like_crisis(said.text):
            language = language_of_text(said.text) or "en"
            owner = Owner(person_id, turn.account_id, turn.persona_id, turn.place)
            lane = turns.command_lane_of(person_id)
            wordless = Inbound(said.address, f"helplines {said.message_id}", said.sender)
            reply = Reply(crisis_resources(services.settings, language), address=said.address)
            await enqueue(
                services, db, wordless, "notice", owner, lane, [reply], person_id=None, route="crisis"
            )
            await queue_alert(services, db, said, owner, lane, language)
            return
