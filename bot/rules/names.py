"""Whether a name is spoken to, as in "thanks luna", or only spoken of, as in "Luna Snow is broken".

A name is spoken to when the sentence is complete without it. English and Chinese are judged by the words on
either side, which `names.txt` lists. Other languages are judged by punctuation alone. Each name is judged
from a fixed number of characters around it, so the time taken is linear.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path

from bot.core.word_lists import read_lists

NEARBY = 120
"""Characters on each side of a name."""
MAX_PLACES = 30
"""Only this many places in one message are judged."""

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W{_UNSPACED}]"
_NOT_SAID = (
    r"```.*?(?:```|\Z)|`[^`\n]*`|^>>> .*|^> [^\n]*|https?://\S+|(?<!\w):\w{1,32}:"
    r"|\"[^\"\n]*\"|“[^“”]*”|「[^「」]*」|«[^«»]*»|(?<!\w)'[^'\n]{1,200}'(?!\w)"
)
_BREAK = r"([,，、]|[.!?;:\n…()。！？；：~～—–¿¡،؟]+|\s-+\s)"
_COMMAS = (",", "，", "、")
_AND = r"(?:,? (?:and|or|&|\+) | ?[,，、/和跟与] ?| (?=@))"
_SAME = str.maketrans("妳謝嗎麼幫請講說們覺對見別給個來", "你谢吗么帮请讲说们觉对见别给个来", "'’")


@dataclass(frozen=True)
class _Side:
    """What stands on one side of a name, nearest first."""

    words: str
    """The rest of the name's own clause."""
    mark: str
    """The punctuation that ends that clause."""
    clauses: tuple[str, ...]
    """The further clauses that are joined to it by commas."""
    last_mark: str


def called(text: str, names: Mapping[str, str]) -> tuple[str, ...]:
    """Who is spoken to, in the order named. `names` gives the owner of each name, in lower case."""
    if not (present := _present(text, names)):
        return ()
    one, several = _name_patterns(present)
    text = without_quotations(text)
    found: list[str] = []
    for run in islice(several.finditer(text), MAX_PLACES):
        before, after = text[max(run.start() - NEARBY, 0) : run.start()], text[run.end() : run.end() + NEARBY]
        each = list(one.finditer(run[0]))
        # In "do you agree with Luna, Thorn?" and "Luna, Thorn is rude", the comma joins no list.
        for first, last in ((0, len(each)), (0, 1), (len(each) - 1, len(each)))[: 3 if each[1:] else 1]:
            left, right = run[0][: each[first].start()], run[0][each[last - 1].end() :]
            is_set_off = not (left or right) or left.rstrip().endswith(_COMMAS) or right.startswith(_COMMAS)
            if is_set_off and _is_spoken_to(before + left, each[first][0], right + after):
                found += [names[present[(name.lastindex or 1) - 1]] for name in each[first:last]]
                break
    return tuple(dict.fromkeys(found))


def named(text: str, names: Mapping[str, str]) -> str:
    """The first who is named at all, or nobody."""
    present = _present(text, names)
    found = _name_patterns(present)[0].search(text) if present else None
    return names[present[(found.lastindex or 1) - 1]] if found else ""


def without_quotations(text: str) -> str:
    """Code, links and other people's words are each replaced by a plain word."""
    return re.sub(_NOT_SAID, " that ", text, flags=re.DOTALL | re.MULTILINE)


def words_of(text: str) -> str:
    """As `names.txt` expects them: in lower case, with single spaces, and without punctuation or emoji."""
    return " ".join(re.findall(r"[^\W_]+", text.lower().translate(_SAME)))


def matches(template: str, words: str) -> bool:
    """Search with a pattern in which `<name>` stands for any entry of that list in `names.txt`."""
    return _compiled(template).search(words) is not None


def _opens_a_sentence(words: str) -> bool:
    return matches(r"^(?:<filler> ?){0,3}(?:<you>|<question>|<request>|<statement>|<greeting>)", words)


def _is_spoken_to(text_before: str, name: str, text_after: str) -> bool:
    if re.search(r"[#/\\=]$|\w[-.@]$", text_before[-2:]) or re.match(r"['’]s\b|[-./@=]\w|\(\)", text_after):
        return False  # part of an address, a file's name or a longer word
    if name.startswith("@"):
        return True
    before, after = _side(text_before, step=-1), _side(text_after, step=1)
    is_question = "?" in after.mark or "？" in after.mark
    is_first = matches(r"^(?:<filler> ?){0,3}$", before.words)
    is_greeted = matches(r"^(?:(?:<filler>|<greeting>) ?){0,3}<greeting>$", before.words)
    if matches(r"^(?:<trailing> ?){0,3}$", after.words):
        if is_first:
            return bool(before.words) or not _is_listed_or_explained(before, after)
        return is_greeted or _is_complete_remark(before.words)
    goes_on = _opens_a_sentence(after.words) or (is_question and matches("^<maybe_question>", after.words))
    if matches("^(?:and|or) ", after.words) or (matches("^<about>", after.words) and not goes_on):
        return False
    if is_greeted:
        return goes_on or not re.match(r" [A-Z][a-z]", text_after)  # a surname
    if is_first or before.words == "no":
        is_half_a_noun = matches("^<request> (?:is|was|are) ", after.words)  # as in "cap rate is low"
        return (goes_on and not is_half_a_noun) or matches("^<remark>$|yes or no$", after.words)
    return _is_complete_remark(before.words) and matches("^(?:<you>|<question>|<statement>)", after.words)


def _is_complete_remark(words: str) -> bool:
    """Whether it is said to someone, and has no room left for the name as its object."""
    if matches(r"^(?:<filler> ?){0,3}<remark>$", words):
        return True
    if re.search(f"[{_UNSPACED}]$", words):
        return matches("<you>", words) and matches("<particle>$", words)
    if matches("<open_ending>$", words):
        return True
    if matches("<takes_object>$", words):
        return False
    # Any unknown word may be a verb with the name as its object.
    if matches("<you_and_a_verb>$", words):
        return matches("<needs_no_object>$", words)
    is_request = matches(r"^(?:<filler> ?){0,3}(?:<greeting> for|<request> (?:me|us|it))", words)
    return is_request or matches("<you>", words) or (_opens_a_sentence(words) and matches("<ending>$", words))


def _is_listed_or_explained(before: _Side, after: _Side) -> bool:
    """As in "parsley, sage, rosemary" and "my sister, Luna, is visiting"."""
    if before.clauses and matches("^<introduction>$", before.clauses[0]):
        return not (after.clauses and _opens_a_sentence(after.clauses[0]))
    if re.search("[?？!！]", after.last_mark):
        return False
    if before.clauses and after.clauses and matches("^<about>", after.clauses[0]):
        return not _opens_a_sentence(after.clauses[0])
    # The ends of a list run into the sentence around it, so only the items between them are short.
    inner = (*before.clauses[:-1], *after.clauses[:-1])
    ends_a_list = bool(after.clauses and re.match(r"(?:\w+ ){0,2}(?:and|or) \w", after.clauses[-1]))
    neighbours = (*before.clauses[:1], *after.clauses[:1])
    if any(_opens_a_sentence(each) or matches("^(?:<filler>|<remark>)$", each) for each in neighbours):
        return False
    is_among_words = len(before.clauses + after.clauses) > 1 and all(
        " " not in each for each in after.clauses
    )
    is_among_words = is_among_words and all(" " not in each for each in neighbours)
    return all(each.count(" ") < 2 for each in inner) and (ends_a_list or is_among_words)


def _side(text: str, step: int) -> _Side:
    pieces = [*re.split(_BREAK, text)[::step], ""]
    clauses, marks = pieces[::2], pieces[1::2]
    joined = next(index for index, mark in enumerate(marks) if mark not in _COMMAS)
    further = tuple(filter(None, map(words_of, clauses[1 : joined + 1])))
    return _Side(words_of(clauses[0]), marks[0], further, marks[joined])


def _present(text: str, names: Mapping[str, str]) -> tuple[str, ...]:
    """Longest first. Most messages hold no name, and cost no more than this."""
    lowered = text.lower()
    return tuple(sorted((name for name in names if name and name in lowered), key=len, reverse=True))


@lru_cache(maxsize=256)
def _name_patterns(names: tuple[str, ...]) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """One name, in a group of its own, and several in a row. The last letter may be drawn out."""
    each = (
        (f"(?<!{_LETTER})" if re.match(_LETTER, name) else "")
        + re.escape(name)
        + (f"(?:{re.escape(name[-1])}{{2,20}})?(?!{_LETTER})" if re.match(_LETTER, name[-1]) else "")
        for name in names
    )
    one = "@?(?:{})".format("|".join(f"({pattern})" for pattern in each))
    return re.compile(one, re.IGNORECASE), re.compile(f"{one}(?:{_AND}{one}){{0,9}}", re.IGNORECASE)


@cache
def _compiled(template: str) -> re.Pattern[str]:
    """On first use, to keep start-up quick."""

    def any_entry(name: re.Match[str]) -> str:
        entries = (rf"\b(?:{entry})\b" if entry.isascii() else entry for entry in _lists()[name[1]])
        return f"(?:{'|'.join(entries)})"

    # With ASCII word boundaries, an English word may stand right beside a Chinese character.
    return re.compile(re.sub(r"<(\w+)>", any_entry, template), re.ASCII)


@cache
def _lists() -> dict[str, list[str]]:
    return read_lists(Path(__file__).with_name("names.txt"))
