"""YAML that people write by hand: read forgivingly, with errors that name the file, line, field and fix."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from personas.errors import PersonaError
from personas.text import decode, without_code_fence

MAX_YAML_BYTES = 32 * 2**20
MAX_DEPTH = 64
MAX_VALUES = 500_000
"""An alias counts as all that it stands for."""
MAX_MISTAKES = 20

Model = TypeVar("Model", bound=BaseModel)
Location = tuple[str, ...]

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_CONSTANTS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,99})")
_DECIMAL = re.compile(r"[-+]?[0-9]+\.[0-9]*([eE][-+][0-9]+)?")
_SYNTAX_FIX = "Indent with spaces, and put quotes round text that holds ': ' or starts with a symbol."


@dataclass(frozen=True)
class Mistake:
    line: int
    message: str


class YamlError(PersonaError):
    """Its message tells of the first mistake. One that concerns the whole file is put at line 1."""

    def __init__(self, message: str, mistakes: Sequence[Mistake] = ()) -> None:
        super().__init__(message)
        self.mistakes = tuple(mistakes) or (Mistake(1, message),)


def _error_in(name: str, *mistakes: Mistake) -> YamlError:
    return YamlError(f"{name}, line {mistakes[0].line}: {mistakes[0].message}", mistakes)


@dataclass(frozen=True)
class Document:
    name: str
    data: Any
    """An empty file gives an empty mapping."""
    lines: Mapping[Location, int]

    def validate(self, model: type[Model], data: Any = None) -> Model:
        """`data` is checked in place of the document's own, for instance after merging in defaults."""
        try:
            return model.model_validate(self.data if data is None else data)
        except ValidationError as error:
            problems = _causes(error.errors())[:MAX_MISTAKES]
            raise _error_in(self.name, *(self._explained(each, model) for each in problems)) from None

    def error(self, location: Location, message: str) -> YamlError:
        return _error_in(self.name, self._mistake(location, message))

    def _explained(self, problem: Mapping[str, Any], model: type[BaseModel]) -> Mistake:
        location = tuple(str(part) for part in problem["loc"] if part != "[key]")
        return self._mistake(location, _explain(problem, model, location))

    def _mistake(self, location: Location, message: str) -> Mistake:
        prefixes = (location[:end] for end in range(len(location), 0, -1))
        line = next((self.lines[prefix] for prefix in prefixes if prefix in self.lines), 1)
        field = f"{'.'.join(location)[:120]}: " if location else ""
        return Mistake(line, field + message)


def _causes(problems: Sequence[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """Unknown keys first. A misspelt key also shows up as a missing one, and is the cause of that."""
    unknown = [each for each in problems if each["type"] == "extra_forbidden"]
    misspelt_in = {each["loc"][:-1] for each in unknown}
    return unknown + [
        each
        for each in problems
        if each["type"] != "extra_forbidden"
        and not (each["type"] == "missing" and each["loc"][:-1] in misspelt_in)
    ]


def read_yaml(path: Path) -> Document:
    try:
        with path.open("rb") as file:
            return parse_yaml(file.read(MAX_YAML_BYTES + 1), str(path))
    except OSError as error:
        raise YamlError(
            f"Cannot read {path}: {error.strerror}. Check the path and its permissions."
        ) from None


def parse_yaml(source: str | bytes, name: str) -> Document:
    if len(source) > MAX_YAML_BYTES:
        raise YamlError(f"{name} is larger than {MAX_YAML_BYTES // 2**20} MiB. Shorten it.")
    try:
        text = without_code_fence(decode(source)) if isinstance(source, bytes) else source.lstrip("\ufeff")
        return _Builder(yaml.parse(text, _LOADER), name).document()
    except UnicodeError:
        raise YamlError(f"{name} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        raise _error_in(name, _explain_syntax(error, text)) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(text.find(chr(error.character)), 0)) + 1
        message = f"the control character U+{error.character:04X} is not allowed. Delete it."
        raise _error_in(name, Mistake(line, message)) from None


class _Builder:
    """Builds values from parser events, so that limits apply before anything large exists.

    Scalars follow YAML 1.2: `no`, `22:00` and `007` stay text, and the model decides what they mean.
    """

    def __init__(self, events: Iterator[Any], name: str) -> None:
        self._events = events
        self._name = name
        self._lines: dict[Location, int] = {}
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._count = 0
        self._deepest = 0

    def document(self) -> Document:
        data = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                value = self._value(event, ())
                if data is not None and value is not None:
                    raise self._error(event, "a second document starts here. Remove the '---' above it.")
                data = data if value is None else value
        return Document(self._name, {} if data is None else data, self._lines)

    def _value(self, event: Any, location: Location) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, location)
        count, deepest = self._count, self._deepest
        self._deepest = 0
        self._spend(event, 1, len(location))
        if isinstance(event, yaml.ScalarEvent):
            self._spend(event, len(event.value) // 100, len(location))
            value = _scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._sequence(location)
        else:
            value = self._mapping(location)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._count - count, self._deepest - len(location))
        self._deepest = max(deepest, self._deepest)
        return value

    def _alias(self, event: Any, location: Location) -> Any:
        if event.anchor not in self._anchors:
            raise self._error(event, "text that starts with '*' is read as an alias. Put quotes round it.")
        value, count, height = self._anchors[event.anchor]
        self._spend(event, count, len(location) + height)
        return value

    def _sequence(self, location: Location) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            here = (*location, str(len(items)))
            self._lines[here] = event.start_mark.line + 1
            items.append(self._value(event, here))
        return items

    def _mapping(self, location: Location) -> dict[Any, Any]:
        items: dict[Any, Any] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            line = event.start_mark.line + 1
            if not isinstance(event, yaml.ScalarEvent):
                raise self._error(event, "text that starts with '{' or '[' needs quotes round it.")
            key = _scalar(event)
            here = (*location, str(key))
            if key in items:
                raise self._error(event, f'"{key}" is already set on line {self._lines[here]}. Keep one.')
            self._lines[here] = line
            items[key] = self._value(next(self._events), here)
        return {**items.pop("<<"), **items} if isinstance(items.get("<<"), dict) else items

    def _spend(self, event: Any, count: int, depth: int) -> None:
        self._count += count
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise self._error(event, f"nested more than {MAX_DEPTH} levels deep. Flatten it.")
        if self._count > MAX_VALUES:
            raise self._error(event, f"more than {MAX_VALUES:,} values, counting aliases. Shorten it.")

    def _error(self, event: Any, message: str) -> YamlError:
        return _error_in(self._name, Mistake(event.start_mark.line + 1, message))


def _scalar(event: yaml.ScalarEvent) -> Any:
    text = event.value
    if event.style or event.tag == "tag:yaml.org,2002:str":
        return text
    if text.lower() in _CONSTANTS and (text.islower() or text.isupper() or text == text.title()):
        return _CONSTANTS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _DECIMAL.fullmatch(text) else text


def _explain_syntax(error: yaml.MarkedYAMLError, text: str) -> Mistake:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    start = error.context_mark.line + 1 if error.context_mark else line
    for number, content in list(enumerate(text.splitlines(), 1))[max(start - 2, 0) : line]:
        if re.match(r" *\t", content):
            return Mistake(number, "indented with a tab. Use spaces.")
        if re.match(r"[ -]*(\w+:)?[\xa0\u3000]|[ -]*\w+：", content):
            return Mistake(number, "has a no-break space, or a full-width space or colon. Type a plain one.")
    context = f" ({error.context} from line {start})" if error.context and start != line else ""
    return Mistake(line, f"{error.problem}{context}. {_SYNTAX_FIX}")


def _explain(problem: Mapping[str, Any], model: type[BaseModel], location: Location) -> str:
    kind, given = problem["type"], problem["input"]
    if kind == "extra_forbidden":
        return "unknown key. " + _suggest(location[-1], _keys_at(model, location[:-1]))
    if kind == "missing":
        return "this is required. Add it."
    if kind in ("literal_error", "enum") and (choices := re.findall(r"'(.*?)'", problem["ctx"]["expected"])):
        return f'"{str(given)[:60]}" is not known. ' + _suggest(str(given), choices)
    if kind in ("model_type", "dict_type"):
        return "expected 'key: value' lines here. Check the colons and the indentation."
    if kind in ("tuple_type", "list_type"):
        return "expected a list. Start each item with '- '."
    if kind == "string_type":
        return "expected text. Put quotes round it."
    message = str(problem["msg"]).removeprefix("Value error, ").removeprefix("Input ").rstrip(".")
    shown = kind != "value_error" and isinstance(given, str | int | float)
    return f"{message} (found {repr(given)[:60]})." if shown else f"{message}."


def _suggest(word: str, choices: list[str]) -> str:
    nearest = get_close_matches(word[:60].lower(), [choice.lower() for choice in choices], n=1)
    if nearest:
        return f'Did you mean "{next(choice for choice in choices if choice.lower() == nearest[0])}"?'
    return f"Use one of: {', '.join(choices)}."


def _keys_at(model: type[BaseModel], location: Location) -> list[str]:
    for part in location:
        if part in model.model_fields:
            model = _model_in(model.model_fields[part].annotation) or model
    return [field.alias or name for name, field in model.model_fields.items()]


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def represent_text(self, text: str) -> yaml.ScalarNode:
        style = "|" if "\n" in text else None
        if re.search("[\x85\u2028\u2029]", text):  # line breaks to YAML, which survive only as escapes
            style = '"'
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def dump_yaml(data: Any) -> str:
    return yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=110)
