"""What becomes of whatever arrives: it is answered, overheard or dropped."""

from collections.abc import Callable

from bot.commands.feedback import react
from bot.core.messages import Inbound
from bot.intake.addressing import Addressed, find_addressee, server_if_allowed
from bot.intake.albums import HeldParts
from bot.intake.follow_ups import FollowUps
from bot.intake.joining import heed_hush, note_message, note_reaction
from bot.intake.overhearing import overhear
from bot.state.services import Services


class Sorter:
    def __init__(self, services: Services, held_parts: HeldParts, wake: Callable[[str], None]) -> None:
        self._services = services
        self._held_parts = held_parts
        self._wake = wake
        self._follow_ups = FollowUps(services)

    async def sort(self, inbound: Inbound) -> Addressed | None:
        """Who is to answer. None if nobody is, and then it has been dealt with here."""
        services = self._services
        if inbound.reaction:
            await react(services, inbound)
            await note_reaction(services, inbound)
            return None

        async with services.database.read() as db:
            if (server := await server_if_allowed(services.settings, db, inbound)) is None:
                return None
            following = await self._follow_ups.check(db, inbound, server)
            addressed = await find_addressee(services, db, inbound, server, following.persona_id)
            if addressed and await self._follow_ups.is_filler_for_others(db, inbound, server):
                addressed = None
        await self._follow_ups.close(inbound, following)

        is_addressed = bool(addressed or following.is_hush)
        if await heed_hush(services, inbound, server, self._wake, is_addressed=is_addressed):
            return None
        if addressed:
            await note_message(services, inbound, server, is_addressed=True)
            return addressed

        if inbound.album:
            self._held_parts.hold(inbound, services.clock())
        line = await overhear(services, inbound, server)
        await note_message(services, inbound, server, is_overheard=line is not None)
        return None
