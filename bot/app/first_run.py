"""Before anything is downloaded, says what will be, in all."""

from contextlib import suppress

from bot.core.errors import SetupError
from bot.core.settings import Settings
from bot.models.embedded.model import source_of
from bot.models.packages import require_chat_runtime
from bot.models.weights import chat_model, hub
from bot.models.weights.progress import announce


def announce_downloads(settings: Settings) -> None:
    """This blocks. What cannot be had is left out here, and explained when it is needed."""
    require_chat_runtime()
    sizes = {}
    with suppress(SetupError):
        sizes["the chat model"] = chat_model.bytes_to_fetch(source_of(settings))
    if settings.uses_encoder:
        from bot.models import encoder

        for purpose in encoder.REPOS:
            with suppress(SetupError):
                sizes[f"the encoder for {purpose}"] = encoder.bytes_to_fetch(purpose)
    if parts := [f"{label} ({hub.in_words(size)})" for label, size in sizes.items() if size]:
        announce(
            f"This first run downloads {hub.in_words(sum(sizes.values()))} in all: {', '.join(parts)}.\n"
            "To use a model server instead, press Ctrl-C, and run `moodring setup` or set OPENAI_BASE_URL."
        )
