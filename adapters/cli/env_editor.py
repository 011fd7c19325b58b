"""Changing a few settings in `.env`, and keeping every other byte of it."""

import io
import json
import os
import re
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from dotenv.parser import parse_stream

from bot.core.env_file import read_lines
from bot.core.errors import SetupError

HEADER = "# Moodring's settings. Keep this file private. .env.example explains every setting."

_PLAIN = re.compile(r"[\w.:/@+=,%?&-]*", re.ASCII)
_NEWLINE = re.compile(r"\r\n|\n|\r")
_ENTRY = re.compile(
    r"""(?P<before>[^=]*=(?:[^\S\r\n]*(?=[^\s#]))?)
    (?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^\r\n]*?)
    (?P<after>(?:(?:[^\S\r\n]+|(?<=['"]))\#[^\r\n]*)?\s*)""",
    re.VERBOSE | re.DOTALL,
)


class EnvEditor:
    """Every method reads the file afresh, and raises `SetupError`."""

    def __init__(self, path: Path) -> None:
        self.path = Path(os.path.realpath(path))  # so that a link stays a link

    def values(self) -> dict[str, str]:
        return {line.name: line.value for line in read_lines(self.path) if line.value}

    def check_usable(self) -> None:
        self._read()
        with self._explained():
            tempfile.TemporaryFile(dir=self.path.parent).close()

    def update(self, changes: Mapping[str, str]) -> None:
        """An empty value makes the setting's line a comment, since a key is hard to get back."""
        text, encoding = self._read()
        for name, value in changes.items():
            text = _with_setting(text or f"{HEADER}\n", name, value)
        with self._explained():
            self._replace(text.encode(encoding, _errors(encoding)))

    def _read(self) -> tuple[str, str]:
        raw = b""
        with self._explained(), suppress(FileNotFoundError):
            raw = self.path.read_bytes()
        encoding = json.detect_encoding(raw)
        try:
            return raw.decode(encoding, _errors(encoding)), encoding
        except UnicodeDecodeError:
            raise SetupError(f"{self.path} is damaged. Open it in an editor, and save it as UTF-8.") from None

    def _replace(self, content: bytes) -> None:
        descriptor, name = tempfile.mkstemp(prefix=".env.", dir=self.path.parent)  # for its owner alone
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(descriptor)
            if sys.platform != "win32":
                with suppress(OSError):  # under sudo, the file stays its owner's
                    status = self.path.stat()
                    os.chown(name, status.st_uid, status.st_gid)
            Path(name).replace(self.path)
        finally:
            Path(name).unlink(missing_ok=True)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SetupError(
                f"Cannot save settings in {self.path}: {error.strerror}. Nothing in it has changed. "
                "Check its permissions and the free space, or run this in another folder."
            ) from None


def _errors(encoding: str) -> str:
    """A comment in a legacy code page goes back as the bytes that it came from."""
    return "surrogateescape" if encoding.startswith("utf-8") else "surrogatepass"


def _with_setting(text: str, name: str, value: str) -> str:
    """The first line for `name` gets the value. Later ones would compete with it, so they become comments."""
    parts, is_pending = [], bool(value)
    for entry in parse_stream(io.StringIO(text, newline="")):
        source = entry.original.string
        if (entry.key or "").upper() != name or not (match := _ENTRY.fullmatch(source)):
            parts.append(source)
        elif is_pending:
            parts.append(f"{match['before']}{_quoted(value)}{_spaced(match['after'])}")
            is_pending = False
        elif value or entry.value:
            parts.append(re.sub(r"[^\r\n]*\S[^\r\n]*", r"#\g<0>", source))
        else:
            parts.append(source)
    text = "".join(parts)
    if is_pending:
        newline = found[0] if (found := _NEWLINE.search(text)) else "\n"
        gap = "" if text.endswith(("\n", "\r")) else newline
        text += f"{gap}{name}={_quoted(value)}{newline}"
    return text


def _spaced(after: str) -> str:
    """Without a space, a comment would become part of an unquoted value."""
    return f" {after}" if after.startswith("#") else after


def _quoted(value: str) -> str:
    """In single quotes, Docker Compose takes a `$` as it is."""
    return value if _PLAIN.fullmatch(value) else "'{}'".format(re.sub(r"[\\']", r"\\\g<0>", value))
