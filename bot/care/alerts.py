"""Telling a human that someone may be in danger. An alert never holds what they wrote."""

from dataclasses import replace

from bot.clock import HOUR
from bot.harness.queueing import enqueue
from bot.harness.records import Reply, account_digest
from bot.i18n import translate
from bot.messages import Address, Inbound
from bot.server_settings import MAIN_CHAT, load_server
from bot.services import Services
from bot.text import escape
from storage import cooldowns
from storage.database import Connection
from storage.history import Owner

ALERT_COOLDOWN = 6 * HOUR


async def queue_alert(
    services: Services, db: Connection, inbound: Inbound, owner: Owner, lane: str, language: str
) -> None:
    """A turn of its own, behind the reply. Its second message goes out only if the alert has arrived."""
    replies = await (
        _in_server(db, inbound, language) if inbound.address.in_group else _in_dm(services, inbound, language)
    )
    now = services.clock()
    if replies and await cooldowns.claim(db, _cooldown(inbound), now, now + ALERT_COOLDOWN):
        alert = Inbound(inbound.address, f"alert {inbound.message_id}", inbound.sender)
        # With no person, a `/reset` or a `/forget` cannot call it back.
        await enqueue(services, db, alert, "alert", owner, lane, replies, person_id=None)


async def allow_another_alert(db: Connection, inbound: Inbound) -> None:
    """One that never arrived does not use up the cooldown."""
    await cooldowns.release(db, _cooldown(inbound))


def _cooldown(inbound: Inbound) -> str:
    return f"alert {account_digest(inbound)} {inbound.address.place}"


async def _in_server(db: Connection, inbound: Inbound, language: str) -> list[Reply]:
    address, alerts = inbound.address, (await load_server(db, inbound.address)).alerts
    if alerts is None:
        return []
    if alerts.member:
        destination = Address(address.platform, "")
    else:
        destination = replace(
            address, chat=address.server if alerts.chat == MAIN_CHAT else alerts.chat, thread=alerts.thread
        )
    text = translate(
        "⚠️ {name} (id {id}) may be in crisis in {where}. They were given crisis resources.", language
    )
    where = (
        f"<#{address.thread or address.chat}>"
        if address.chat != address.server
        else translate("your group", language)
    )
    return [
        Reply(
            text.format(name=escape(inbound.sender.name), id=inbound.sender.id, where=where),
            destination,
            alerts.member,
        ),
        Reply(translate("I've let the moderators here know that you may need support.", language), address),
    ]


async def _in_dm(services: Services, inbound: Inbound, language: str) -> list[Reply]:
    platform, _, contact = services.settings.crisis_contact.partition(":")
    if not contact:
        return []
    sender = inbound.sender
    text = (
        f"⚠️ {escape(sender.name)} ({inbound.address.platform} id {escape(sender.id)}) "
        "may be in crisis in a DM. They were given crisis resources."
    )
    told = translate(
        "I've told the person who runs this bot that you may need support, but not what you wrote.",
        language,
    )
    return [Reply(text, Address(platform, ""), contact), Reply(told, inbound.address)]
