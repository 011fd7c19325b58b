"""What each fault means to an operator: its name in plain words, what to do, and how grave it is."""

from dataclasses import dataclass

from bot.core.clock import DAY, MINUTE
from bot.core.faults import FaultCode

RECENT_SECONDS = 15 * MINUTE


@dataclass(frozen=True)
class Kind:
    title: str
    """`{platform}` stands for a platform's name. Settings and commands are in backticks."""
    advice: str
    is_outage: bool = False
    """It stops everyone's replies, and not one person's or one server's."""
    lasts: float = RECENT_SECONDS
    """How long it counts as happening, unless a success ends it. 0 if the present state tells instead."""
    loses_reply: bool = False
    """Each time, someone goes without a reply. A stock line is counted apart from this."""


def _outage(title: str, advice: str, lasts: float = DAY) -> Kind:
    """It stands until something works, however quiet the night."""
    return Kind(title, advice, is_outage=True, lasts=lasts)


def _loss(title: str, advice: str) -> Kind:
    return Kind(title, advice, loses_reply=True)


KINDS: dict[FaultCode, Kind] = {
    # The model
    "unreachable": _outage(
        "The model server cannot be reached",
        "Check that it is running, and check `OPENAI_BASE_URL`. `moodring doctor` tests the connection.",
    ),
    "timeout": _outage(
        "The model does not answer in time", "Use a faster model, or raise `MOODRING_TURN_SECONDS`."
    ),
    "key_refused": _outage("The model server refuses the key", "Correct `OPENAI_API_KEY`, and restart."),
    "out_of_credit": _outage("The model's account is out of credit", "Top it up with the provider."),
    "no_such_model": _outage(
        "The model server has no such model",
        "Check `MOODRING_MODEL`, any persona's own model, and `OPENAI_BASE_URL`, which usually ends in /v1.",
    ),
    "provider_limit": _outage(
        "The model's provider is limiting requests",
        "Wait, ask the provider for a higher rate limit, or set `MOODRING_FALLBACK_MODEL`.",
    ),
    "loading": _outage("The model is still loading", "This passes once its server has loaded it."),
    "not_started": _outage(
        "The built-in model cannot start", "The log says why. It may be short of memory or disk space."
    ),
    "server_error": _outage("The model server is failing", "Look at its log, or its provider's status page."),
    "bad_answer": _outage(
        "The model server does not answer as the OpenAI API does",
        "Check `OPENAI_BASE_URL`, which usually ends in /v1.",
    ),
    "rejected": _outage(
        "The model server rejects the requests",
        "Check `MOODRING_MODEL` and `MOODRING_EXTRA_BODY`. `moodring doctor` says more.",
    ),
    "too_long": _outage("The prompt is too long for the model", "Lower `MOODRING_CONTEXT_TOKENS`."),
    "unusable": Kind(
        "The model wrote a reply that could not be used",
        "It was empty, repeated or out of bounds. If it happens often, try the persona in the Playground.",
    ),
    "nothing_usable": _outage(
        "The model writes nothing usable",
        "Reply after reply is empty, repeated or out of bounds. The Playground shows what it writes.",
        RECENT_SECONDS,
    ),
    "slow_reminder": Kind(
        "The model was too slow to word a reminder", "It was sent all the same, with a stock line."
    ),
    "filtered": Kind(
        "The provider's content filter blocked the model",
        "If it happens often, look at the persona's card, or use another provider.",
    ),
    "malformed": Kind(
        "The model's reading of a message was malformed",
        "The message is still answered. If it happens often, set `MOODRING_READER=local`.",
    ),
    "fallback": Kind(
        "The fallback model is standing in",
        "People still get real replies. The log says why the first model fails.",
    ),
    "on_and_off": Kind(
        "The model fails on and off",
        "Some replies are real and some are stock lines.",
    ),
    # Limits
    "token_limit": _outage(
        "The daily token limit has been reached",
        "It resets at midnight UTC. To talk sooner, raise `MOODRING_DAILY_TOKEN_LIMIT`, and restart.",
    ),
    "server_token_limit": _loss(
        "A server has reached its daily token limit",
        "It resets at midnight UTC. To allow more, raise `MOODRING_SERVER_DAILY_TOKEN_LIMIT`, and restart.",
    ),
    "rate_limit": _loss(
        "Someone is past the rate limit",
        "They are asked to wait a minute. To allow more, raise `MOODRING_USER_MESSAGES_PER_MINUTE`.",
    ),
    "flood": _loss(
        "Someone is flooding the bot",
        "Their queue is full, so their new messages are dropped.",
    ),
    "crowded": _loss(
        "A group asks for more replies than its platform allows",
        "Replies that could not be in time are dropped. DMs are not affected.",
    ),
    # Platforms
    "send_refused": _loss(
        "{platform} refused a message", "Usually the person has blocked the bot, or the chat is gone."
    ),
    "no_permission": _loss(
        "The bot lacks a permission on {platform}",
        "A moderator must let it see the channel and send messages there. `moodring doctor` says more.",
    ),
    "send_failed": _outage(
        "Messages cannot be sent to {platform}",
        "Each is retried for ten minutes. Check the network, and the platform's status page.",
    ),
    "platform_limit": Kind("{platform} is slowing the bot down", "Replies wait, and are then sent."),
    "token_refused": _outage(
        "{platform} refuses the bot's token", "Put a new token in .env with `moodring setup`, and restart."
    ),
    "token_in_use": _outage(
        "Another program receives the bot's {platform} messages", "Stop it, or give each its own token.", 0
    ),
    "disconnected": _outage(
        "The bot is cut off from {platform}",
        "It keeps trying. Check the network, `HTTPS_PROXY` and the platform's status page.",
        0,
    ),
    "misconfigured": _outage(
        "A setting keeps the bot off {platform}", "The log and `moodring doctor` name it.", 0
    ),
    # The bot itself
    "not_running": _outage(
        "No bot is running for {platform}",
        "Start `moodring serve`. If it runs, it is still starting, or cannot write to the database.",
        0,
    ),
    "backlog": Kind(
        "Messages are piling up",
        "They have waited over two minutes. The model may be too slow for this many people.",
        lasts=0,
    ),
    "late": _loss(
        "A message was too old to answer",
        "After ten minutes it gets no reply. The bot was down or behind, or the clock is wrong.",
    ),
    "set_aside": _loss(
        "A message kept failing, and was set aside", "This is a bug in Moodring. The log has the traceback."
    ),
}
