"""What a server's moderators have chosen."""

from pydantic import BaseModel

from bot.core.messages import Address, Member
from storage import servers
from storage.database import Connection

MAIN_CHAT = "main"


class Alerts(BaseModel):
    """A channel of the server, or else one moderator's DM."""

    chat: str = ""
    thread: str = ""
    member: str = ""


class ServerSettings(BaseModel):
    allowed_channels: list[str] = []
    """Empty allows them all; so does `allowed_personas`."""
    open_channels: list[str] = []
    channel_personas: dict[str, str] = {}
    default_persona: str = ""
    allowed_personas: list[str] = []
    moderator_role: str = ""
    ignored: dict[str, str] = {}
    """Names by member id."""
    alerts: Alerts | None = None

    def allows(self, address: Address) -> bool:
        return not self.allowed_channels or any(key in self.allowed_channels for key in channel_keys(address))

    def is_open(self, address: Address) -> bool:
        return any(key in self.open_channels for key in channel_keys(address))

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
    await servers.save_settings(db, address.place.key, server.model_dump(exclude_defaults=True))
