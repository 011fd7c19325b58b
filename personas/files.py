"""One persona, one YAML file."""

import os
import uuid
from contextlib import suppress
from pathlib import Path

from personas.errors import PersonaError
from personas.names import make_id
from personas.schema import Persona
from personas.yaml_files import Document, dump_yaml, parse_yaml, read_yaml

Stamp = tuple[int, int, int]


def stamp(path: Path) -> Stamp | None:
    """Changes whenever the file does. None when there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def id_of(path: Path) -> str:
    """The file's name is the id."""
    return make_id(os.fsencode(path.stem).decode(errors="replace"))  # UTF-8, whatever the locale


def load_persona(path: Path) -> Persona:
    return _validated(read_yaml(path), id_of(path))


def parse_persona(text: bytes, persona_id: str) -> Persona:
    return _validated(parse_yaml(text, f"{persona_id}.yaml"), persona_id)


def _validated(document: Document, persona_id: str) -> Persona:
    data = {"id": persona_id} | document.data if isinstance(document.data, dict) else None
    persona = document.validate(Persona, data)
    if persona.id != persona_id:
        raise document.error(
            ("id",), f"differs from the file's name. Change it to {persona_id}, or remove it."
        )
    return persona


def render_persona(persona: Persona) -> str:
    """Checked by reading it back, so that it cannot break the next start-up."""
    data = persona.model_dump(mode="json", exclude_defaults=True)
    del data["id"]  # so that a copy of the file is a new persona
    text = dump_yaml({"format": persona.format} | data)
    document = parse_yaml(text.encode(), persona.name)
    document.validate(Persona, document.data | {"id": persona.id})
    return text


def render_template(name: str) -> str:
    template = Path(__file__).with_name("template.yaml").read_text(encoding="utf-8")
    return template.replace("name: New persona\n", dump_yaml({"name": name}))


def read_if_there(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise PersonaError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None


def delete(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise PersonaError(f"Cannot delete {path}: {error.strerror}. Check its permissions.") from None


def write_atomically(path: Path, data: bytes, *, is_private: bool = True) -> None:
    temporary = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(mode=0o700 if is_private else 0o777, parents=True, exist_ok=True)
        temporary.touch(mode=0o600 if is_private else 0o666)
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        with suppress(OSError):
            temporary.unlink()
        raise PersonaError(
            f"Cannot write {path}: {error.strerror}. Check the folder's permissions and free space."
        ) from None
