"""Reading `.env`, and passing on the variables in it that libraries read for themselves."""

import io
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from dotenv.parser import parse_stream

from bot.core.errors import SetupError
from bot.core.proxies import PROXY_VARIABLES
from personas.text import decode

PATH_VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR")
PASSED_ON = (*PROXY_VARIABLES, "NO_PROXY", *PATH_VARIABLES)


@dataclass(frozen=True)
class Line:
    number: int
    spelling: str
    value: str = field(repr=False)
    source: str = field(repr=False)

    @property
    def name(self) -> str:
        return self.spelling.upper()


def read_lines(path: Path) -> list[Line]:
    try:
        raw = path.read_bytes()
    except (FileNotFoundError, IsADirectoryError):
        return []
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None
    lines = []
    for entry in parse_stream(io.StringIO(decode(raw, errors="replace"), newline=None)):
        source = entry.original.string
        number = entry.original.line + source[: -len(source.lstrip())].count("\n")
        if entry.error or (entry.key and entry.value is None):
            advice = " Put JSON on one line, in single quotes." if '":' in source else ""
            raise SetupError(f"{path}, line {number}: expected NAME=value, with any quotes closed.{advice}")
        if entry.key and entry.value is not None:
            lines.append(Line(number, entry.key, _as_meant(entry.value, source), source))
    return lines


def _as_meant(value: str, source: str) -> str:
    # Windows copies a path in double quotes, in which dotenv reads `\n` and `\t` as escapes.
    if not value.isprintable() and (path := re.search(r'=\s*"([A-Za-z]:\\[^"\n]*)"', source)):
        return path[1]
    return value.strip().strip("“”‘’").strip()


def read_variables(environment: Mapping[str, str], path: Path) -> dict[str, str]:
    """The environment wins over the file. In the file, the last line that has a value wins."""
    in_environment = {name.upper() for name in environment if is_passed_on(name)}
    lines = (line for line in read_lines(path) if line.value and line.name not in in_environment)
    return {line.name: line.value for line in lines} | dict(environment)


def is_passed_on(name: str) -> bool:
    return name.upper() in PASSED_ON or name.startswith("HF_")


def pass_on(variables: Mapping[str, str]) -> None:
    """Libraries and child processes look only at the process's environment."""
    for name, value in variables.items():
        if not is_passed_on(name):
            continue
        if "\0" in value:
            raise SetupError(f"{name} holds a character that cannot be used. Type its line in .env again.")
        if name.startswith("HF_") and not value:  # The hub would not take it to mean the default.
            os.environ.pop(name, None)
        elif name in PATH_VARIABLES and value.startswith("~"):
            os.environ[name] = os.path.expanduser(value)  # noqa: PTH111 (`Path` raises for an unknown user)
        else:
            os.environ[name] = value
    if variables.get("SSL_CERT_FILE") and not _holds_certificates(Path(os.environ["SSL_CERT_FILE"])):
        raise SetupError("SSL_CERT_FILE should be the path of a readable file of PEM certificates.")


def _holds_certificates(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return any(b"CERTIFICATE-----" in line for line in file)
    except OSError:
        return False
