"""What a server's moderators have chosen."""

from dataclasses import replace

from pydantic import BaseModel

from bot.core.messages import Address, Member
from bot.rules.schema import Level
from storage import overheard, servers
from storage.database import Connection

MAIN_CHAT = "main"


class Alerts(BaseModel):
    """A channel of the server, or else one moderator's DM."""

    chat: str = ""
    thread: str = ""
    member: str = ""


class Listening(BaseModel):
    """A channel, thread or topic whose talk is overheard."""

    since: float
    parent: str = ""
    """A Discord thread's channel."""
    chatty: Level | None = None


class ServerSettings(BaseModel):
    allowed_channels: list[str] = []
    """Empty allows them all; so does `allowed_personas`."""
    open_channels: list[str] = []
    listening: dict[str, Listening] = {}
    """By channel key. A thread does not inherit this, since its members may never see the announcement."""
    channel_personas: dict[str, str] = {}
    default_persona: str = ""
    allowed_personas: list[str] = []
    moderator_role: str = ""
    ignored: dict[str, str] = {}
    """Names by member id."""
    alerts: Alerts | None = None
    note: str = ""
    """What every persona here should know."""

    def allows(self, address: Address) -> bool:
        return not self.allowed_channels or any(key in self.allowed_channels for key in channel_keys(address))

    def is_open(self, address: Address) -> bool:
        return any(key in self.open_channels for key in channel_keys(address))

    def listens(self, address: Address) -> bool:
        return channel_keys(address)[0] in self.listening and self.allows(address)

    def chattiness(self, address: Address) -> Level | None:
        return self.listening[channel_keys(address)[0]].chatty if self.listens(address) else None

    def overhears(self, address: Address, member: Member, at: float) -> bool:
        """Whether to keep what this member wrote then. A backlog may be older than the announcement."""
        if not self.listens(address) or member.id in self.ignored:
            return False
        return at >= self.listening[channel_keys(address)[0]].since

    def listened_to(self, anywhere: Address) -> list[Address]:
        """Every conversation that is set to listen, given any address in this server."""
        if anywhere.chat == anywhere.server:
            return [replace(anywhere, thread="" if key == MAIN_CHAT else key) for key in self.listening]
        return [
            replace(anywhere, chat=each.parent or key, thread=key if each.parent else "")
            for key, each in self.listening.items()
        ]

    def is_moderator(self, member: Member) -> bool:
        return member.is_moderator or self.moderator_role in member.roles

    def default_personas(self, address: Address) -> list[str]:
        """Nearest first."""
        return [*(self.channel_personas.get(key, "") for key in channel_keys(address)), self.default_persona]


def channel_keys(address: Address) -> list[str]:
    """A Discord thread, then its parent. A Telegram group's own id is left out, since it can change."""
    if address.chat == address.server:
        return [address.thread or MAIN_CHAT]
    return [address.thread, address.chat] if address.thread else [address.chat]


async def load_server(db: Connection, address: Address) -> ServerSettings:
    return ServerSettings.model_validate(
        await servers.settings_of(db, address.place.key) if address.in_group else {}
    )


async def lock_server(db: Connection, address: Address) -> ServerSettings:
    """The settings, for this transaction to change and pass to `save_server`."""
    await db.lock(f"server {address.place.key}")
    return await load_server(db, address)


async def save_server(db: Connection, address: Address, server: ServerSettings) -> None:
    """Listening ends in a channel that is no longer allowed. What may no longer be overheard is erased."""
    for each in server.listened_to(address):
        if not server.allows(each):
            del server.listening[channel_keys(each)[0]]
    conversations = [each.conversation for each in server.listened_to(address)]
    await overheard.keep_only(db, address.place.key, conversations, list(server.ignored))
    await servers.save_settings(db, address.place.key, server.model_dump(exclude_defaults=True))


async def stop_listening(db: Connection, address: Address) -> None:
    server = await lock_server(db, address)
    server.listening.pop(channel_keys(address)[0], None)
    await save_server(db, address, server)
