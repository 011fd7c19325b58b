"""The packages behind the local models. Not every machine has them, and a model server needs none."""

from importlib.util import find_spec

from bot.core.errors import SetupError

FOR_CHAT_MODEL = ("xllamacpp",)
FOR_ENCODER = ("ctranslate2", "sentencepiece")


def require(packages: tuple[str, ...], label: str, otherwise: str = "") -> None:
    """Call it before a download, which would be wasted without them. It imports nothing."""
    if missing := " ".join(name for name in packages if not find_spec(name)):
        raise SetupError(
            f"{label} cannot run, because this machine has no ready-made build of: {missing}. {otherwise}"
            f"To try compiling, run `./run install embedded`, or `pip install {missing}` outside a clone."
        )


def require_chat_runtime() -> None:
    require(FOR_CHAT_MODEL, "The embedded model", "Choose a model server with `moodring setup`. ")
