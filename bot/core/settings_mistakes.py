"""Mistakes in the settings that do not stop a start. No warning quotes a value, which may be a secret."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches

from bot.core.env_file import PASSED_ON, Line, is_passed_on
from bot.core.errors import SetupError
from bot.core.proxies import PROXY_VARIABLES, parse_proxy

PREFIX = "MOODRING_"
_FOR_COMPOSE = re.compile(r"COMPOSE_\w+|POSTGRES_PASSWORD|WEBHOOK_DOMAIN")
_FOR_SCRIPTS = re.compile(r"MOODRING_(VENV|TEST_\w+)")
# Most of the environment belongs to other programs. Under Docker, though, all of `.env` arrives in it.
_PERHAPS_OURS = re.compile(r"MO+D?R|DISC|TELE|OPEN_?AI|ALLOWED_(USER|SERVER)|.*DAILY_TOKEN")
_HUB_VARIABLES = ("HF_ENDPOINT", "HF_TOKEN")
_ELSEWHERE_CALLED = {
    "OPENAI_API_BASE": "OPENAI_BASE_URL",
    "OPENAI_MODEL": "MOODRING_MODEL",
    "TOKEN": "DISCORD_TOKEN or TELEGRAM_TOKEN",
    "BOT_TOKEN": "DISCORD_TOKEN or TELEGRAM_TOKEN",
    "PROXY": "ALL_PROXY",
    "SOCKS_PROXY": "ALL_PROXY",
}


def unknown_in_file(lines: Sequence[Line], known: Collection[str]) -> Iterator[str]:
    for line in lines:
        if line.name in known or _FOR_COMPOSE.fullmatch(line.name):
            continue
        if is_passed_on(line.name):
            # The hub has too many variables to list, so only a near miss of the usual ones is caught.
            if line.name not in _HUB_VARIABLES and (meant := _nearest(line.name, _HUB_VARIABLES, 0.85)):
                yield _not_a_setting(line.name, meant)
        elif meant := _nearest(line.name, _HUB_VARIABLES, 0.85) or _nearest(line.name, (*known, *PASSED_ON)):
            yield _not_a_setting(line.name, meant)
        elif re.fullmatch(r"[A-Z_]+|[a-z_]+", line.spelling):
            yield _not_a_setting(line.name, None)
        else:  # It may be a key that ends in `=`, pasted on a line of its own.
            yield _not_a_setting(f"Line {line.number} of .env", None)


def unknown_in_environment(
    environment: Mapping[str, str], given: Mapping[str, str], known: Collection[str]
) -> Iterator[str]:
    for spelling in sorted(environment):
        name = spelling.upper()
        if spelling in known or _FOR_SCRIPTS.fullmatch(name) or not _PERHAPS_OURS.match(name):
            continue
        if name.startswith(PREFIX):
            yield _not_a_setting(spelling, _nearest(name, known))
        elif (meant := _nearest(name, known, 0.85)) and not given.get(meant):
            yield _not_a_setting(spelling, meant)


def contradictions(lines: Sequence[Line]) -> Iterator[str]:
    last = {line.name: line for line in lines if line.value}
    for line in lines:
        if line.value and line.value != (used := last[line.name]).value:
            yield (
                f"{line.name} has different values on lines {line.number} and {used.number} of .env. "
                f"Line {line.number} is ignored."
            )


def cut_contact(lines: Sequence[Line]) -> Iterator[str]:
    """A contact often names a channel, whose `#` starts a comment."""
    for line in lines:
        if line.name == "MOODRING_CONTACT" and re.search(rf"{re.escape(line.value)}\s+#\w", line.source):
            yield f"{line.name} ends at the # on line {line.number} of .env. Put its value in single quotes."


def bad_proxies(given: Mapping[str, str]) -> Iterator[str]:
    """Only a warning, since everything on this machine still works."""
    for name, value in given.items():
        if name.upper() in PROXY_VARIABLES and value.strip():
            try:
                parse_proxy(name, value)
            except SetupError as error:
                yield str(error)


def _nearest(name: str, known: Collection[str], likeness: float = 0.7) -> str | None:
    """Compared without the prefix, which would make all names look alike."""
    if name in _ELSEWHERE_CALLED:
        return _ELSEWHERE_CALLED[name]
    by_stem = {each.removeprefix(PREFIX): each for each in known}
    stem = re.sub(r"^MO+D?R[A-Z]*_", "", re.sub(r"[-.]", "_", name))
    return next((by_stem[each] for each in get_close_matches(stem, by_stem, 1, likeness)), None)


def _not_a_setting(name: str, meant: str | None) -> str:
    return f"{name} is not a setting." + (f" Did you mean {meant}?" if meant else "")
