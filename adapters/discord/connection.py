"""Making a discord.py client from the settings, and logging it in."""

import asyncio
import logging

import aiohttp
import discord

from adapters.discord import internals
from bot.core.connector import Connector, ProxyError, trusted_certificates
from bot.core.errors import SetupError, TokenRefusedError
from bot.core.settings import Settings

LOGIN_SECONDS = 20
BAD_TOKEN = (
    "Discord refused DISCORD_TOKEN. At https://discord.com/developers/applications, open your application, "
    "choose Bot, then Reset Token, and put the new token in .env."
)


def base_intents() -> discord.Intents:
    """None of these is privileged."""
    return discord.Intents(guilds=True, messages=True, reactions=True, webhooks=True)


def new_client(settings: Settings, intents: discord.Intents) -> discord.Client:
    internals.configure(settings.discord_api_url, settings.discord_gateway_url)
    # Its debug lines hold whole messages and webhook tokens.
    logging.getLogger("discord").setLevel(logging.WARNING)
    kind, sharding = discord.Client, {}
    if settings.discord_shards:
        ids, count = shard_range(settings.discord_shards)
        kind, sharding = discord.AutoShardedClient, {"shard_ids": ids, "shard_count": count}
    return kind(
        intents=intents,
        allowed_mentions=discord.AllowedMentions.none(),
        max_messages=None,
        member_cache_flags=discord.MemberCacheFlags.none(),
        max_ratelimit_timeout=30,
        **sharding,  # type: ignore[arg-type]
    )


def shard_range(setting: str) -> tuple[list[int], int]:
    """`0-3/8` is the first four shards of eight."""
    span, _, count = setting.partition("/")
    first, _, last = span.partition("-")
    if not int(first) <= int(last or first) < int(count):
        raise SetupError(
            f"MOODRING_DISCORD_SHARDS={setting} is out of range. Shards count from 0: "
            "write 0-3/8 for the first four of eight, and 4-7/8 for the rest."
        )
    return list(range(int(first), int(last or first) + 1)), int(count)


async def log_in(client: discord.Client, settings: Settings) -> None:
    token = settings.discord_token.get_secret_value()
    if not (token.isascii() and token.isprintable()):
        raise TokenRefusedError(BAD_TOKEN)
    internals.use_connector(client, Connector(await asyncio.to_thread(trusted_certificates), limit=0))
    try:
        async with asyncio.timeout(LOGIN_SECONDS):
            await client.login(token.removeprefix("Bot "))
    except discord.LoginFailure:
        raise TokenRefusedError(BAD_TOKEN) from None


def may_read_messages(client: discord.Client) -> bool:
    """Whether the operator has switched the Message Content intent on."""
    flags = client.application_flags
    return flags.gateway_message_content or flags.gateway_message_content_limited


def cached_channel(client: discord.Client, guild_id: int | str | None, channel_id: int | str) -> object:
    """`Client.get_channel` would search every server."""
    guild = client.get_guild(int(guild_id)) if guild_id else None
    return guild.get_channel_or_thread(int(channel_id)) if guild else None


def what_to_check(settings: Settings, error: BaseException) -> str:
    if isinstance(error, ProxyError):
        return str(error)
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return "Its certificate is not trusted. If this network inspects traffic, set SSL_CERT_FILE."
    if settings.discord_api_url or settings.discord_gateway_url:
        return "Check MOODRING_DISCORD_API_URL (it ends in /api/v10) and MOODRING_DISCORD_GATEWAY_URL."
    return "Check the network. If it needs a proxy, set HTTPS_PROXY."
