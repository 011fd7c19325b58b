"""How a message speaks of an event, by the lists in each language's `events.txt`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.core.appraisal import EventKind
from bot.core.caching import cached_by_hash
from bot.core.languages import REGISTRY
from bot.core.sentences import split_sentences
from bot.core.word_lists import languages_listing, word_lists, word_pattern

MAX_CHARACTERS = 1000
KINDS: tuple[EventKind, ...] = ("hard", "birthday", "challenge", "treat")
"""Of two names that start together, the earlier kind wins."""

# Other people's words, actions in a story, and code.
_NOT_THEIR_OWN = re.compile(r'"[^"]*"|“[^”]*”|«[^»]*»|「[^」]*」|\*[^*]*\*|`[^`]*`|^>.*', re.MULTILINE)
_PAUSE = r"[，、;；]|,(?! ?\d)|:(?!\d)| [-–] |—|(?=¿)"
_EDGE = r"(?:(?<!\w)|(?!\w))"
_ASKS = re.compile(r"^¿|[?？]")


@dataclass(frozen=True)
class Name:
    text: str
    """With any detail: "job interview"."""
    head: str
    """Without it: "interview"."""
    kind: EventKind


@dataclass(frozen=True)
class Wording:
    language: str

    def __getitem__(self, name: str) -> re.Pattern[str]:
        edge = _EDGE if REGISTRY[self.language].spaced else ""
        return word_pattern("events", name, language=self.language, edge=edge)

    def has(self, text: str, *lists: str) -> bool:
        return any(self[name].search(text) for name in lists)

    def name_in(self, text: str) -> Name | None:
        found = [(match, kind) for kind in KINDS if (match := self[kind].search(text))]
        if not found:
            return None
        match, kind = min(found, key=lambda each: each[0].start())
        details = (each for each in self["detail"].finditer(text) if 0 <= match.start() - each.end() < 2)
        words = text[next(details, match).start() : match.end()]
        for pattern, _, noun in (
            each.partition(" = ") for each in word_lists("events", self.language).get("called", ())
        ):
            if re.fullmatch(pattern, words, re.IGNORECASE):
                return Name(noun, noun, kind)
        return Name(words if words.isupper() else words[0].lower() + words[1:], match[0], kind)


@dataclass(frozen=True)
class Clause:
    text: str
    before: str
    """What precedes it in its sentence."""
    sentence: str
    wording: Wording

    def has(self, *lists: str) -> bool:
        return self.wording.has(self.wording["harmless"].sub("", self.text).strip(), *lists)

    def names(self, name: str) -> bool:
        found = self.wording.name_in(self.text)
        return holds(self.text, name) or bool(found and found.text == name)

    @property
    def is_in_earnest(self) -> bool:
        """It is no question, supposition, joke or request."""
        words = self.wording
        asks = self.has("question") or _ASKS.search(self.text)
        return not (
            (asks and not self.has("presupposes"))
            or words.has(f"{self.before} {self.text}".lstrip(), "supposing")
            or words.has(words["harmless"].sub("", self.sentence), "not_news")
        )

    @property
    def is_settled(self) -> bool:
        """What it tells of is still to come, happens once, and is not in doubt."""
        return not self.has("unsettled")

    @property
    def is_grave(self) -> bool:
        """Its sentence tells of illness or a death, so a test calls for no luck and a flight is no treat."""
        return self.wording.has(self.sentence, "grave")

    @property
    def is_their_own(self) -> bool:
        """A clause that names nobody has the subject of the one before it."""
        words = self.wording
        strangers = ("others",) if self.has("shared") else ("others", "relatives")
        about = self.text if self.has("self", *strangers) else f"{self.before} {self.text}"
        return not words.has(words["company"].sub(" ", words["harmless"].sub("", about)), *strangers)

    @property
    def new_date(self) -> str:
        """The words for the date that it moves something to."""
        moved = self.wording["moved"].search(self.text)
        return next(filter(None, moved.groups()), "") if moved else ""


def clauses_of(text: str) -> list[Clause]:
    own = _NOT_THEIR_OWN.sub(" ", text[:MAX_CHARACTERS].replace("’", "'"))
    wording = wording_of(own)
    return [clause for each in split_sentences(own) for clause in _clauses(" ".join(each.split()), wording)]


@cached_by_hash
def wording_of(text: str) -> Wording:
    """That of the language with the most lists that match. A detector cannot tell from three words."""
    return max(_wordings(text), key=lambda wording: _lists_matching(wording, text))


def name_in(text: str) -> Name | None:
    return next(filter(None, (wording.name_in(text) for wording in _wordings(text))), None)


def may_tell_of_events(text: str) -> bool:
    """A quick look, which most messages fail."""
    opening = text[:MAX_CHARACTERS]
    return any(
        wording.has(opening, *KINDS, "moved", "cancelled", "it_is_over") for wording in _wordings(text)
    )


def holds(text: str, words: str) -> bool:
    return bool(words) and " ".join(words.casefold().replace("’", "'").split()) in text.casefold()


def _clauses(sentence: str, wording: Wording) -> Iterator[Clause]:
    before = ""
    for piece in re.split(f"{_PAUSE}|{wording['joining'].pattern}", sentence, flags=re.IGNORECASE):
        if text := piece.strip(" .!¡。！~…"):
            yield Clause(text, before, sentence, wording)
            before = f"{before} {text}".strip()


def _lists_matching(wording: Wording, text: str) -> int:
    return sum(wording.has(text, name) for name in word_lists("events", wording.language))


def _wordings(text: str) -> list[Wording]:
    """Those that the text could be in."""
    return [Wording(code) for code in languages_listing("events", text)]
