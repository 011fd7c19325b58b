"""Guesses from a card's text: tagline, temperament, tastes and reply length."""

import re
from statistics import fmean, median

from personas.cards.dialogue import parse_examples, split_off_dialogue
from personas.cards.values import as_text
from personas.macros import expand
from personas.reply_length import asked_length
from personas.schema import Persona, Temperament

MAX_TAGLINE_LENGTH = 140
MAX_LENGTH_SCALE = 6
MAX_ASKED_SCALE = 10
"""For a card that names its length. It is the most that a persona may have."""
USUAL_REPLY_LENGTH = 300
SHORTEST_REPLY_LENGTH = 240
"""Where the tersest strategy is cut. Even there, a card gets the length that it asks for."""
READ_CHARACTERS = 6000

_ARCHETYPES = {
    "warm|kind|caring|gentle|friendly|cheerful|sweet|affectionate|compassionate|温柔|善良|开朗|热情|体贴": (
        Temperament(baseline=35, gain=1.1, loss=0.9, forgiveness=1.2, teasing=0.5, half_life_hours=60)
    ),
    "cold|aloof|tsundere|grumpy|cynical|arrogant|distant|hostile|rude|cruel|傲娇|高冷|冷漠|毒舌|傲慢": (
        Temperament(baseline=5, gain=0.7, loss=1.2, forgiveness=0.7, teasing=-1, half_life_hours=120)
    ),
    "calm|patient|wise|stoic|serene|rational|composed|冷静|沉稳|从容|耐心|理性": (
        Temperament(baseline=30, gain=0.8, loss=0.6, forgiveness=1.3, teasing=0, half_life_hours=48)
    ),
    "playful|mischievous|witty|funny|teasing|humorous|sarcastic|调皮|幽默|活泼|搞笑": (
        Temperament(baseline=30, gain=1.1, loss=0.8, forgiveness=1.1, teasing=2, half_life_hours=36)
    ),
    "shy|timid|sensitive|insecure|anxious|害羞|敏感|内向|胆小": (
        Temperament(baseline=20, gain=1, loss=1.3, forgiveness=1.1, teasing=-1.5, half_life_hours=96)
    ),
}
_INTERESTS = {
    "coffee": "coffee|espresso|latte|咖啡",
    "tea": "tea|matcha|茶",
    "cookies": "cookies?|baking|sweets|desserts?|饼干|甜点|甜食",
    "chocolates": "chocolates?|candy|巧克力",
    "book": "books?|reading|poetry|library|librarian|scholar|读书|看书|阅读|诗集",
    "rubber_duck": "coding|programming|programmer|engineer|pranks?|编程|程序员|恶作剧",
    "rose": "roses?|flowers?|gardening|玫瑰|鲜花|园艺",
    "love_song": "music|singing|singer|音乐|唱歌",
    "telescope": "astronomy|stargazing|physics|science|天文|星空|物理",
    "diamond_necklace": "jewelry|jewellery|jewels|luxury|treasure|珠宝|奢侈",
}
_CLAUSE_END = re.compile(r"[.;\n\])。；，]|\b(?:but|likes|loves|enjoys)\b|(?<!不)喜欢")
_DENIAL = re.compile(r"\b(?:hates?|dislikes?)\b|讨厌|(?:\b(?:not|never)|n't)(?: \w+)? $|不.{0,3}$")
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.!?])\s|(?<=[。！？])|\n")


def infer(persona: Persona, personality: str) -> Persona:
    about = f"{personality}\n{as_text(persona.card_data.get('tags'))}\n{persona.voice}"[:READ_CHARACTERS]
    about, _ = split_off_dialogue(about.lower(), [])
    guesses = {
        "tagline": _tagline(personality or persona.voice or persona.scenario, persona.char),
        "temperament": _temperament(about),
        "tastes": _tastes(about),
        "length_scale": _length_scale(persona),
    }
    return persona.model_copy(update=guesses)


def infer_again(stored: Persona) -> Persona:
    """From an imported persona, whose voice ends with the card's personality."""
    _, found, personality = stored.voice.rpartition("Personality: ")
    return infer(stored, personality if found else "")


def _tagline(text: str, char: str) -> str:
    text = expand(text[:1000], char=char, user="the user")
    text = re.sub(r'[\[\]{}"*#]', "", text).strip()
    text = re.sub(r"^[^\n:=]{0,60}\bpersona(lity)? ?[:=(]\s*", "", text, flags=re.IGNORECASE)
    line = " ".join(_SENTENCE_END.split(text)[0].split())
    if len(line.encode()) < 20:  # a heading or a bare name
        line = " ".join(text.split())
    if len(line) > MAX_TAGLINE_LENGTH:
        line = re.sub(r"[ ,]+[A-Za-z]*$", "", line[: MAX_TAGLINE_LENGTH - 1]) + "…"
    return line[:1].upper() + line[1:].rstrip(",")


def _temperament(about: str) -> Temperament:
    """The mean of one archetype for each trait named, and one of the default."""
    votes = [Temperament()]
    for words, archetype in _ARCHETYPES.items():
        votes += [archetype] * sum(_mentions(words, about).values())
    means = {name: fmean(getattr(vote, name) for vote in votes) for name in Temperament.model_fields}
    return Temperament(**{name: round(mean, 0 if mean > 3 else 1) for name, mean in means.items()})


def _tastes(about: str) -> dict[str, float]:
    mentions = {gift: _mentions(words, about) for gift, words in _INTERESTS.items()}
    return {gift: 0.8 if any(found.values()) else -0.8 for gift, found in mentions.items() if found}


def _mentions(words: str, about: str) -> dict[str, bool]:
    """Each word that occurs, and whether it is affirmed ("loves tea") or denied ("hates tea")."""
    found = {}
    for word in re.finditer(rf"(?<![a-z])(?:{words})(?![a-z]| of\b)", about):
        clause = _CLAUSE_END.split(about[max(word.start() - 60, 0) : word.start()])[-1]
        found[word[0]] = not _DENIAL.search(clause)
    return found


def _length_scale(persona: Persona) -> float:
    _, embedded = split_off_dialogue(persona.voice[: 10 * READ_CHARACTERS], [persona.name])
    examples = persona.examples or parse_examples(embedded, [persona.name])
    # A greeting sets the scene, and runs longer than the replies that follow it.
    lengths = [1.2 * len(example.reply) for example in examples] or [0.7 * len(g) for g in persona.greetings]
    scale = min(median(lengths or [0]) / USUAL_REPLY_LENGTH, MAX_LENGTH_SCALE)
    scale = max(scale, min(asked_length(persona) / SHORTEST_REPLY_LENGTH, MAX_ASKED_SCALE))
    return float(max(round(scale, 1), 1))
