"""Telling "remind me at 6 to call mum" from "remind me what I said", by each language's `reminders.txt`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse, islice
from typing import Literal

from bot.core.languages import REGISTRY
from bot.core.sentences import split_sentences
from bot.core.word_lists import word_lists, word_pattern
from bot.rules.time_phrases import EDGE, Fields, names_a_day
from bot.rules.when import READ, UNREAD, When, find_time

MAX_CHARACTERS = 2000
"""Of a message. A request that stands further on is not looked for."""
MAX_REQUESTS = 5
MAX_CUES = 2
"""Tried in one sentence, for each list."""
_MARKS = " \t\n,，、:：;；.。!！?？¿¡…~～—"
_CLAUSE_END = re.compile(r"[,，、;；:：—](?!\d)|\s-\s")
_QUOTATION = re.compile(r'"[^"]*"|“[^”]*”|«[^»]*»|「[^」]*」|`[^`]*`|^>.*', re.MULTILINE)
_IN_DOUBT = {"sure": "no"}
_ASKS = ("asks", "asks with a time", "asks last", "asks last with a time")


@dataclass(frozen=True)
class Request:
    action: Literal["set", "list", "cancel"]
    words: str = ""
    """What to be reminded of, as they wrote it, or which reminder to cancel."""
    time: Fields | None = None
    is_again: bool = False
    """They ask for the last reminder once more. `words` is then the whole message."""
    plain_form: "Request | None" = None
    """What `/remind cancel the gym` means if no reminder has those words."""


def may_ask(text: str) -> bool:
    """A quick test, which spares most messages the rest."""
    return bool(_pattern(None, *_ASKS, "lists", "cancels").search(text[:MAX_CHARACTERS]))


def hints_at_a_reminder(text: str) -> bool:
    return bool(_pattern(None, "hints").search(text[:MAX_CHARACTERS]))


def requests_in(text: str, now: float, names: Sequence[str] = ()) -> list[Request]:
    """In an ordinary message, one for each sentence at most. `names` are those of the personas."""
    sentences = islice(filter(may_ask, split_sentences(text[:MAX_CHARACTERS])), MAX_REQUESTS)
    found = (_request_in(sentence.strip(), text.strip(), now, names) for sentence in sentences)
    return [request for request in found if request]


def read_command(typed: str, now: float, language: str) -> Request:
    """What follows `/remind`."""
    if not typed or _is_all("list word", typed):
        return Request("list")
    languages = in_order(language)
    text = re.sub(r"(?i)^me\b ?", "", typed)
    times = ((find_time(text, now, None, each), each) for each in languages)
    when, spoken = max(times, key=lambda pair: len(pair[0].said) if pair[0] else 0)
    words = _words_beside(when, text, spoken if when else None)
    request = _to_set(when, words or text, text)
    if when or not (cancel := _pattern(None, "cancel word").match(typed)):
        return request
    return Request("cancel", typed[cancel.end() :].strip(), plain_form=request)


def in_order(language: str) -> list[str]:
    """Every language, with this one first. People do not always write in the one that their app is set to."""
    return list(dict.fromkeys((language, *REGISTRY)))


def means(meaning: Literal["all", "never mind", "yes", "no"], text: str) -> bool:
    return _is_all(meaning, text) or _is_all(meaning, bare_answer(text))


def bare_answer(text: str, names: Sequence[str] = ()) -> str:
    """Gives "Berlin" for "I'm in Berlin, thanks"."""
    around = "|".join([_pattern(None, "around an answer").pattern, *map(re.escape, names)])
    return _trimmed(text, around, around)


def which_one(words: str) -> str:
    """Gives "call mum" for "to call mum, please"."""
    return _tidied(words, None)


def _request_in(sentence: str, message: str, now: float, names: Sequence[str]) -> Request | None:
    unquoted = _QUOTATION.sub(lambda found: "_" * len(found[0]), sentence)
    told = " ".join(filterfalse(may_ask, split_sentences(message[:MAX_CHARACTERS])))
    for language in REGISTRY:
        reader = _Reader(language, now, names)
        for heading in _ASKS:
            for cue in islice(_pattern(language, heading).finditer(unquoted), MAX_CUES):
                before, after = sentence[: cue.start()], sentence[cue.end() :]
                read = _asked_last if "last" in heading else _asked_first
                request = read(before, cue[0], after, reader)
                if request and (request.time or "time" not in heading):
                    request = _with_day_told_apart(request, f"{told} {before}", reader)
                    is_vague = not request.words or _is_all("vague", request.words)
                    is_again = bool(_pattern(language, "again").search(sentence))
                    return replace(request, words=message, is_again=is_again) if is_vague else request
        if request := _about_reminders(sentence, reader):
            return request
    return None


@dataclass(frozen=True)
class _Reader:
    language: str
    now: float
    names: Sequence[str]

    def time_in(self, text: str) -> When | None:
        return find_time(text.strip(_MARKS), self.now, None, self.language)

    def without_politeness(self, text: str) -> str:
        names = (f"{EDGE}@?{re.escape(name)}{EDGE}" for name in self.names)
        return _trimmed(text, "|".join([_pattern(self.language, "polite").pattern, *names]), "(?!)")

    def opens(self, heading: str, text: str) -> bool:
        return bool(_pattern(self.language, heading).match(text.lstrip(_MARKS)))


def _asked_first(before: str, cue: str, after: str, reader: _Reader) -> Request | None:
    """Only a time, a name and politeness may stand before the cue in its clause."""
    if reader.opens("not a request", after):
        return None
    clause = _pattern(reader.language, "joins").split(_CLAUSE_END.split(before)[-1])[-1]
    for lead in (before, clause):
        early = reader.time_in(lead)
        if not reader.without_politeness(early.rest if early else lead):
            break
    else:
        return None
    # "For" makes a time only after "timer", so the cue is read along with it.
    when = reader.time_in(f"{early.said if early else ''} {after}") or reader.time_in(f"{cue}{after}")
    rest = when.rest.removeprefix(cue) if when else after
    is_task = reader.opens("tasks", reader.without_politeness(rest))
    is_past = when and when.moments and max(when.moments) < reader.now and when.fields.get("days") != "0"
    if not is_task and (not when or is_past):
        return None
    words = _words_beside(when and replace(when, rest=rest), after, reader.language)
    return _to_set(when, words, _tidied(after, reader.language))


def _asked_last(before: str, cue: str, after: str, reader: _Reader) -> Request | None:
    if after.strip(_MARKS):
        return None
    when = reader.time_in(text := reader.without_politeness(before))
    return _to_set(when, _words_beside(when, text, reader.language), text)


def _to_set(when: When | None, words: str, whole: str) -> Request:
    """A time is in doubt if words beside it may change it, as in "an hour before 5pm". Then all are kept."""
    if not when:
        return Request("set", words)
    is_whole = when.has_day and when.has_time and not when.is_rough
    # In "on payday at 9am move money", what stands before the hour may be a day that no pattern knows.
    is_inside = not when.has_day and READ in _tidied(when.outline, None)[1:-1]
    has_rival = UNREAD in when.outline and not is_whole
    if is_inside or has_rival or word_pattern("reminders", "doubts").search(when.outline):
        return Request("set", whole, when.fields | _IN_DOUBT)
    return Request("set", words, when.fields)


def _with_day_told_apart(request: Request, others: str, reader: _Reader) -> Request:
    """In "my exam is on Friday, remind me at 8am", the next 8am may not be the one."""
    if not request.time or names_a_day(request.time):
        return request
    told = reader.time_in(others)
    is_later = told and told.has_day and int(told.fields.get("days", 1)) > 0
    return replace(request, time=request.time | _IN_DOUBT) if is_later else request


def _about_reminders(sentence: str, reader: _Reader) -> Request | None:
    text = reader.without_politeness(sentence)
    for candidate in (_trimmed(text, "(?!)", _pattern(reader.language, "endings").pattern), text):
        if _pattern(reader.language, "lists").fullmatch(candidate):
            return Request("list")
        for entry in word_lists("reminders", reader.language).get("cancels", ()):
            if found := re.fullmatch(entry, candidate, re.IGNORECASE):
                return Request("cancel", found["which"] or "")
    return None


def _words_beside(when: When | None, text: str, language: str | None) -> str:
    """A time is taken off either end. One in the middle stays, since "the 9pm show" needs it."""
    words = _tidied(when.rest if when else text, language)
    return words if words in text else _tidied(text, language)


def _tidied(words: str, language: str | None) -> str:
    """Only the ends are touched, and at the start only the one word that joined them to the request."""
    words = words.strip(_MARKS)
    if opening := _pattern(language, "openings").match(words):
        words = words[opening.end() :]
    return _trimmed(words, "(?!)", _pattern(language, "endings").pattern)


def _trimmed(text: str, starts: str, ends: str) -> str:
    edges = re.compile(f"^(?:{starts}){EDGE}|{EDGE}(?:{ends})$", re.IGNORECASE)
    while (shorter := edges.sub("", text.strip(_MARKS))) != text:
        text = shorter
    return text


def _is_all(heading: str, text: str) -> bool:
    return bool(_pattern(None, heading).fullmatch(text.strip(_MARKS)))


def _pattern(language: str | None, *headings: str) -> re.Pattern[str]:
    return word_pattern("reminders", *headings, language=language, edge=EDGE)
