"""An edit to a persona: what `PATCH` saves, and what the previews and the Playground try unsaved."""

from copy import copy
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidatorFunctionWrapHandler, create_model, field_validator
from pydantic.fields import FieldInfo

from personas.names import clean_name
from personas.schema import MAX_TEXT_LENGTH, Persona, Section

FIXED = ("format", "id", "server", "card_data", "provenance")


def _editable_fields() -> dict[str, Any]:
    """The persona's own fields with their limits, so that the two cannot drift apart."""
    fields: dict[str, FieldInfo] = {
        name: copy(field) for name, field in Persona.model_fields.items() if name not in FIXED
    }
    fields["name"].default = ""
    return {name: (field.annotation, field) for name, field in fields.items()}


_CONFIG = ConfigDict(extra="forbid", allow_inf_nan=False, str_max_length=MAX_TEXT_LENGTH)
_Editable: type[BaseModel] = create_model("Editable", __config__=_CONFIG, **_editable_fields())


class Edit(_Editable):  # type: ignore[valid-type,misc]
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


def edited(persona: Persona, edit: Edit) -> Persona:
    changes = _given(edit)
    changes.pop("revision", None)
    for name, value in changes.items():
        if isinstance(value, Section):
            changes[name] = getattr(persona, name).model_copy(update=_given(value))
    return persona.model_copy(update=changes)


def _given(model: BaseModel) -> dict[str, Any]:
    return {name: getattr(model, name) for name in model.model_fields_set}
