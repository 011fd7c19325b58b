"""An edit to a persona: what `PATCH` saves, and what the previews and the Playground try unsaved."""

import json
from copy import copy
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, Field, ValidatorFunctionWrapHandler, create_model, field_validator
from pydantic.fields import FieldInfo

from personas.names import clean_name
from personas.schema import MAX_TEXT_LENGTH, Entry, Lorebook, Persona, Section
from personas.text import encodable
from personas.yaml_files import MAX_DEPTH

FIXED = ("format", "id", "server", "card_data", "provenance")
MAX_CARD_DATA_DEPTH = MAX_DEPTH - 4
"""An entry's is four levels into the file."""


def _editable_fields() -> dict[str, Any]:
    """The persona's own fields with their limits, so that the two cannot drift apart."""
    fields: dict[str, FieldInfo] = {
        name: copy(field) for name, field in Persona.model_fields.items() if name not in FIXED
    }
    fields["name"].default = ""
    return {name: (field.annotation, field) for name, field in fields.items()}


_CONFIG = ConfigDict(extra="forbid", allow_inf_nan=False, str_max_length=MAX_TEXT_LENGTH)
if TYPE_CHECKING:  # mypy cannot see the fields of a model that is made at run time
    _Editable = Persona
else:
    _Editable = create_model("Editable", __config__=_CONFIG, **_editable_fields())


class Edit(_Editable):
    """Whatever is left out stays, within `temperament`, `reactions`, `speech`, `life`, `sampler` and
    `lorebook` too. Lists and tables, such as `moods` and `lorebook.entries`, are replaced whole.
    """

    revision: str | None = Field(None, description="As last read. If it is stale, the save is a conflict.")

    @field_validator("name")
    @classmethod
    def _name_is_one_line(cls, name: str) -> str:
        if not clean_name(name):
            raise ValueError("a persona needs a name")
        return clean_name(name)

    @field_validator("sampler", "lorebook", mode="wrap")
    @classmethod
    def _null_clears(cls, sent: Any, validate: ValidatorFunctionWrapHandler) -> Section:
        """A section takes null for "left out", which would leave no way to unset a number."""
        section: Section = validate(sent)
        optional = (name for name, field in type(section).model_fields.items() if field.default is None)
        return section.model_copy(update={name: getattr(section, name) for name in optional if name in sent})

    @field_validator("lorebook")
    @classmethod
    def _card_data_can_be_stored(cls, book: Lorebook) -> Lorebook:
        """The schema takes anything there, but a file does not."""
        all_data = [book.card_data, *(entry.card_data for entry in book.entries)]
        if not all(_is_storable(data, MAX_CARD_DATA_DEPTH) for data in all_data):
            raise ValueError("its card_data is nested too deeply, or is not valid Unicode")
        return book


def edited(persona: Persona, edit: Edit) -> Persona:
    changes = _given(edit)
    changes.pop("revision", None)
    for name, value in changes.items():
        if isinstance(value, Section):
            changes[name] = getattr(persona, name).model_copy(update=_given(value))
    if "entries" in edit.lorebook.model_fields_set:
        changes["lorebook"] = _with_exact_numbers(changes["lorebook"], persona.lorebook)
    return persona.model_copy(update=changes)


def _with_exact_numbers(sent: Lorebook, stored: Lorebook) -> Lorebook:
    """JavaScript rounds a long whole number, such as an id in an entry's `card_data`, on its way through."""

    def marks(entry: Entry) -> list[tuple[object, ...]]:
        """Two ids can round to the same number, so the entry's text or keys tell them apart."""
        rounded = json.dumps(json.loads(json.dumps(entry.card_data), parse_int=float), sort_keys=True)
        return [
            (rounded, entry.content, entry.keys),
            (rounded, entry.content),
            (rounded, entry.keys),
            (rounded,),
        ]

    def restored(entry: Entry) -> Entry:
        card_data = next((exact[mark] for mark in marks(entry) if mark in exact), entry.card_data)
        return entry.model_copy(update={"card_data": card_data})

    exact = {mark: entry.card_data for entry in stored.entries for mark in marks(entry)}
    return sent.model_copy(update={"entries": tuple(map(restored, sent.entries))})


def _is_storable(value: Any, depth: int) -> bool:
    if isinstance(value, dict | list):
        inner = [*value, *value.values()] if isinstance(value, dict) else value
        return depth > 0 and all(_is_storable(each, depth - 1) for each in inner)
    return not isinstance(value, str) or encodable(value) == value


def _given(model: BaseModel) -> dict[str, Any]:
    return {name: getattr(model, name) for name in model.model_fields_set}
