"""Reads the reply length that a card asks for in words, such as "write 2-3 paragraphs" or 不少于500字."""

import re

from personas.schema import Persona

CHARACTERS_PER_WORD = 6
HEADROOM = 1.25
"""Models count badly, and a status block seldom counts at all."""
HEADROOM_OVER_A_MINIMUM = 2
PLAINLY_A_LENGTH = 1440
"""Characters. An instruction counts so many only of a reply, and a wrong guess could only allow more."""
READ_CHARACTERS = 20_000
"""Of each end of a text."""
MAX_CACHED = 1024

_cached: dict[int, int] = {}
"""By hash, since a member's card or note must not stay in memory after it is erased."""

_CHARACTERS_IN = {
    "word": CHARACTERS_PER_WORD, "token": 4, "character": 1, "sentence": 120, "line": 120, "paragraph": 500,
    "字": 1, "词": 2, "句": 40, "段": 200,
}  # fmt: skip
_NUMBERS = {
    "a single": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8,
    "nine": 9, "ten": 10, "twelve": 12, "fifteen": 15, "twenty": 20, "fifty": 50,
}  # fmt: skip
_HAN_DIGITS = dict(zip("一二三四五六七八九两", (*range(1, 10), 2), strict=True))
_HAN_TENS = {"十": 10, "百": 100, "千": 1000}

_NUMBER = rf"(?<![\d.,])\d{{1,2}},\d{{3}}|(?<![\d.])\d{{1,5}}|\b(?:{'|'.join(_NUMBERS)})(?: hundred)?\b"
_AMOUNT = re.compile(
    rf"(?P<number>{_NUMBER}|(?<![第一二三四五六七八九两十百千])[一二三四五六七八九两十百千]{{1,6}})"
    r"(?P<plus>\+| or more)?[ -]?(?:(?:full|long|short|detailed|complete|descriptive|rich),? ){0,2}个?"
    r"(?:(?P<unit>word|token|character|sentence|line|paragraph)s?\b|(?:汉|自然)?(?P<han>[字词句段]))"
)
_CLAUSE_END = re.compile(r"[.!?](?=\s|\Z)|[\n。！？]")
_ABOUT_REPLIES = re.compile(
    r"\b(?:repl(?:y|ies)|respon(?:d|ds|ses?)|answers?|messages?|posts?|outputs?|length|word count"
    r"|(?:each|every|per) turn)\b|回复|回答|回应|输出|字数|篇幅|正文|每轮"
)
_AN_ORDER = re.compile(
    r"(?:^|[,:;\[(}]|\b(?:always|must|should|will|please))\W*(?:write|use|keep|aim|limit)\b"
)
_A_MINIMUM = re.compile(
    r"(?:at least|minimum|\bmin\b|(?:no|not|never)(?: \w+)? (?:less|fewer|shorter) than"
    r"|至少|最少|不(?:得|能|要)?[少低]于)[^\d]{0,12}$"
)
_A_BOUND = re.compile(r"(?:at most|up to|max|more than|under|exceed|不超过|最多)[^\d]{0,12}$")
_MINIMUM_AFTER = re.compile(r" ?(?:or more|or longer|minimum|min\b|at least|以上)")
_THEN_UP_TO = re.compile(r",? (?:and |but )?(?:up to|at most|max(?:imum)?) (\d{1,2})(?! ?\w)")
_OF_SOMETHING_ELSE = re.compile(
    r" of (?!text|prose|narrat|descri|dialog)| or phrases|[话]?的?(?:经历|往事|时间|感情|关系)"
)


def asked_length(persona: Persona, note: str = "") -> int:
    """In characters, with headroom, or 0. Where several lengths are named, the longest holds."""
    orders = (persona.system_prompt, persona.post_history, note)
    prose = (persona.voice, persona.scenario)
    return max(*(_longest(text, True) for text in orders), *(_longest(text, False) for text in prose))


def _longest(text: str, is_instruction: bool) -> int:
    if (length := _cached.get(key := hash((text, is_instruction)))) is None:
        if len(_cached) >= MAX_CACHED:
            _cached.clear()
        length = _cached[key] = _read_longest(text, is_instruction)
    return length


def _read_longest(text: str, is_instruction: bool) -> int:
    if len(text) > 2 * READ_CHARACTERS:
        text = f"{text[:READ_CHARACTERS]}\n{text[-READ_CHARACTERS:]}"
    text = text.lower()
    return max((_length(found, text, is_instruction) for found in _AMOUNT.finditer(text)), default=0)


def _length(found: re.Match[str], text: str, is_instruction: bool) -> int:
    """0 unless the clause is about replies: a description may count the words of a novel or a spell."""
    before = _CLAUSE_END.split(text[max(found.start() - 100, 0) : found.start()])[-1]
    after = _CLAUSE_END.split(text[found.end() : found.end() + 60])[0]
    number, unit = _value(found["number"]), found["unit"] or found["han"]
    is_minimum = bool(found["plus"] or _A_MINIMUM.search(before) or _MINIMUM_AFTER.match(after))
    is_bounded = is_minimum or _A_BOUND.search(before)
    is_long = number * _CHARACTERS_IN[unit] >= PLAINLY_A_LENGTH
    is_implied = is_instruction and (is_bounded or is_long or "写" in before)
    is_meant = is_implied or _ABOUT_REPLIES.search(before + after) or _AN_ORDER.search(before)
    if unit == "paragraph" and (most := _THEN_UP_TO.match(after)):
        number, is_minimum = int(most[1]), False
    is_cast = unit == "character" and number < 50
    if not is_meant or is_cast or _OF_SOMETHING_ELSE.match(after):
        return 0
    return int(number * _CHARACTERS_IN[unit] * (HEADROOM_OVER_A_MINIMUM if is_minimum else HEADROOM))


def _value(number: str) -> int:
    if number[0].isdigit():
        return int(number.replace(",", ""))
    if number.isascii():
        return _NUMBERS[number.removesuffix(" hundred")] * (100 if number.endswith("hundred") else 1)
    total = digit = 0
    for each in number:
        if each in _HAN_TENS:
            total, digit = total + (digit or 1) * _HAN_TENS[each], 0
        else:
            digit = _HAN_DIGITS[each]  # in 两三段, the later one
    return total + digit
