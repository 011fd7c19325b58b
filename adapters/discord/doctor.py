"""Discord's lines in `moodring doctor`."""

import discord

from adapters.discord.connection import base_intents, log_in, may_read_messages, new_client, what_to_check
from adapters.discord.errors import REQUEST_ERRORS, describe
from adapters.platform import Finding
from bot.core.errors import SetupError
from bot.core.settings import Settings

# Raised when the configured URL is not Discord's API.
NOT_DISCORD = (KeyError, TypeError, ValueError)


async def check(settings: Settings) -> list[Finding]:
    try:
        async with new_client(settings, base_intents()) as client:
            await log_in(client, settings)
            return _findings(client)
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


def _findings(client: discord.Client) -> list[Finding]:
    assert client.application, "logging in fetches it"
    findings = [Finding("ok", f"Discord accepts the token of {client.user}.")]
    reads_messages = may_read_messages(client)
    if reads_messages:
        findings.append(Finding("ok", "Discord's Message Content intent is on."))
    else:
        advice = (
            "Discord's Message Content intent is off, so in servers the bot hears only mentions, replies "
            "and slash commands, and personas cannot use their own names and avatars. "
            "To change that, switch it on under Bot in the developer portal."
        )
        findings.append(Finding("warning", advice))
    if client.application.interactions_endpoint_url:
        advice = (
            "Discord sends slash commands to an Interactions Endpoint URL, so the bot never gets them. "
            "Clear that field under General Information in the developer portal."
        )
        findings.append(Finding("problem", advice))
    link = discord.utils.oauth_url(client.application.id, permissions=minimum_permissions(reads_messages))
    return [*findings, Finding("ok", f"Invite the bot to a Discord server: {link}")]
