"""Discord's lines in `moodring doctor`."""

import discord

from adapters.discord import internals
from adapters.discord.connection import base_intents, log_in, may_read_messages, new_client, what_to_check
from adapters.discord.errors import REQUEST_ERRORS, describe
from adapters.platform import Finding
from bot.core.errors import SetupError
from bot.core.settings import Settings

# Raised when the configured URL is not Discord's API.
NOT_DISCORD = (KeyError, TypeError, ValueError)
MAX_SERVERS = 200
"""As many as Discord lists in one answer."""
MAX_NAMED_SERVERS = 3
NEEDS_CONTENT = (
    "names, follow-ups, `/channel open`, `listen` and `chatty`, and personas' own names and portraits"
)
# By discord.py's name: what Discord's settings call it, and what needs it.
NEEDED_FOR = {
    "read_messages": ("View Channels", "hearing anything, deletions included"),
    "send_messages": ("Send Messages", "answering"),
    "send_messages_in_threads": ("Send Messages in Threads", "answering in threads"),
    "read_message_history": ("Read Message History", "replies and reactions"),
    "add_reactions": ("Add Reactions", "reactions"),
    "attach_files": ("Attach Files", "the mood card and `/top`"),
    "manage_webhooks": ("Manage Webhooks", "personas' own names and portraits"),
}


async def check(settings: Settings) -> list[Finding]:
    try:
        async with new_client(settings, base_intents()) as client:
            await log_in(client, settings)
            return await _findings(client)
    except SetupError as error:
        return [Finding("problem", str(error))]
    except (*REQUEST_ERRORS, *NOT_DISCORD) as error:
        advice = what_to_check(settings, error)
        return [Finding("problem", f"Cannot reach Discord ({describe(error)}). {advice}")]


def minimum_permissions(with_webhooks: bool) -> discord.Permissions:
    return discord.Permissions(
        view_channel=True,
        send_messages=True,
        send_messages_in_threads=True,
        read_message_history=True,
        add_reactions=True,
        attach_files=True,
        manage_webhooks=with_webhooks,
    )


async def _findings(client: discord.Client) -> list[Finding]:
    assert client.application, "logging in fetches it"
    findings = [Finding("ok", f"Discord accepts the token of {client.user}.")]
    reads_messages = may_read_messages(client)
    if reads_messages:
        findings.append(
            Finding("ok", f"Discord's Message Content intent is on, as needed for {NEEDS_CONTENT}.")
        )
    else:
        advice = (
            "Discord's Message Content intent is off, so in servers the bot hears only mentions, replies "
            f"and slash commands. It is needed for {NEEDS_CONTENT}. "
            "Switch it on under Bot in the developer portal."
        )
        findings.append(Finding("warning", advice))
    if client.application.interactions_endpoint_url:
        advice = (
            "Discord sends slash commands to an Interactions Endpoint URL, so the bot never gets them. "
            "Clear that field under General Information in the developer portal."
        )
        findings.append(Finding("problem", advice))
    wanted = minimum_permissions(reads_messages)
    link = discord.utils.oauth_url(client.application.id, permissions=wanted)
    invitation = Finding("ok", f"Invite the bot to a Discord server: {link}")
    return [*findings, *await _permissions(client, wanted), invitation]


async def _permissions(client: discord.Client, wanted: discord.Permissions) -> list[Finding]:
    """What its roles grant. A channel's own settings can still take any of it away."""
    try:
        servers = await internals.server_permissions(client, MAX_SERVERS)
    except (*REQUEST_ERRORS, *NOT_DISCORD) as error:
        return [
            Finding("warning", f"Discord did not say what the bot may do in its servers ({describe(error)}).")
        ]
    findings = []
    for name, (label, purpose) in NEEDED_FOR.items():
        lacking = [server for server, has in servers if not (has.administrator or getattr(has, name))]
        if lacking and getattr(wanted, name):
            where = ", ".join(
                ascii(each) if not each.isprintable() else each for each in lacking[:MAX_NAMED_SERVERS]
            )
            more = f" and {len(lacking) - MAX_NAMED_SERVERS} more" if lacking[MAX_NAMED_SERVERS:] else ""
            text = f"The bot lacks {label}, needed for {purpose}, in {where}{more}. The link below grants it."
            findings.append(Finding("warning", text))
    granted = f"The bot's roles have every permission that it asks for (servers checked: {len(servers)}). "
    needs = (
        "Reactions need Add Reactions and Read Message History, and portraits need Manage Webhooks. "
        "A server's own emoji need nothing more, nor do deletions, which reach overheard lines."
    )
    return [*findings, Finding("ok", granted + needs if servers and not findings else needs)]
