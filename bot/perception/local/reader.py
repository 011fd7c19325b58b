"""Read one message, without its context, with no chat model."""

import asyncio
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bot.core.appraisal import COSTLESS_RISK, DISTRESS, HOSTILE, Appraisal, Doubt, Emotion, Gate, Trigger
from bot.models.encoder import Encoder
from bot.perception.local.facts import stated_facts
from bot.perception.local.features import MAX_CHARACTERS, cues, only_reports_abuse
from bot.perception.local.heads import Chances, Heads
from bot.perception.local.rereading import sentences_to_reread
from bot.perception.phrases import plain, sounds_like_crisis

MIN_CRISIS = 0.7
MIN_HOSTILE = 0.5
# Punishing someone who is upset, or joking, is the worse mistake, so it takes more evidence.
MIN_SURELY_HOSTILE = 0.85
# With less evidence than this, hostility is only ever rudeness, which costs less.
MIN_INSULT = 0.65
MIN_GATE = 0.6
# A sentence sounds worse without its neighbours, so its chance of a crisis counts for a little less.
SENTENCE_SHARE = 0.9
MIN_TRIGGER = 0.4
# A probability between one of these and its threshold above is a doubt.
MIN_POSSIBLE_CRISIS = 0.4
MIN_POSSIBLY_CREEPY = 0.35
MIN_SURE_GATE = 0.8
# CREEPY stays under 8, the risk from which even someone in distress would lose points.
RISKS: dict[Gate, int] = {"NORMAL": 0, "BORING": 0, "CRAZY": 3, "CREEPY": 6}

# "Ok", "yes" and "no" are left out: they may well answer a question that this reader cannot see.
_FILLER = re.compile(r"(?:k|meh|eh|blah(?: blah)*|zzz+|哦+|呵呵|[.。]{2})[.。 ]*")
_SHOUTING = re.compile(r"[!！]{2}|\b[A-Z]{2,20} [A-Z]{3}")


class LocalReader:
    def __init__(self, encoder: Encoder, heads: Heads | None = None) -> None:
        self._encoder = encoder
        self._heads = heads or Heads.load()

    async def read(self, text: str) -> Appraisal:
        if not text.strip():
            return Appraisal(raw_emotion="neutral", confidence=1.0)
        chances = await self._chances(text)
        danger = chances["crisis"]["yes"]
        for sentence in await asyncio.to_thread(sentences_to_reread, text):
            if danger < MIN_CRISIS:
                danger = max(danger, SENTENCE_SHARE * (await self._chances(sentence))["crisis"]["yes"])
        chances["crisis"] = {"yes": danger, "no": 1 - danger}
        return await asyncio.to_thread(appraise, text, chances)

    async def _chances(self, text: str) -> dict[str, Chances]:
        token_vectors = await self._encoder.encode_tokens(text)
        return await asyncio.to_thread(self._heads.chances, text, token_vectors)


def appraise(text: str, chances: dict[str, Chances]) -> Appraisal:
    emotion, confidence = _emotion(chances["emotion"])
    crisis = chances["crisis"]["yes"] >= MIN_CRISIS
    in_distress = crisis or sounds_like_crisis(text) or emotion in DISTRESS
    hostility = chances["hostile"]["yes"]
    needed = MIN_SURELY_HOSTILE if in_distress or emotion == "happy" else MIN_HOSTILE
    hostile = hostility >= needed and not only_reports_abuse(text)
    gate = "NORMAL" if in_distress else _gate(text, chances)
    reading = Appraisal(
        raw_emotion=emotion,
        confidence=round(confidence, 3),
        gate=gate,
        risk=_risk(gate, chances),
        trigger=_offence(chances["trigger"], hostility) if hostile else _trigger(chances["trigger"]),
        intensity=_intensity(text),
        crisis=crisis,
        facts=stated_facts(text) if gate == "NORMAL" else (),
    )
    return replace(reading, doubts=tuple(_doubts(reading, chances)))


def _doubts(reading: Appraisal, chances: dict[str, Chances]) -> Iterator[Doubt]:
    """Only where a mistake would miss danger, cost points or gate the reply."""
    if not reading.crisis and chances["crisis"]["yes"] >= MIN_POSSIBLE_CRISIS:
        yield "crisis"
    if reading.in_distress:  # it costs nothing and is never gated
        return
    if reading.trigger in HOSTILE and chances["hostile"]["yes"] < MIN_INSULT:
        yield "hostility"
    if reading.gate in ("CREEPY", "CRAZY"):
        if chances[reading.gate.lower()]["yes"] < MIN_SURE_GATE:
            yield "gate"
    elif reading.gate == "NORMAL" and chances["creepy"]["yes"] >= MIN_POSSIBLY_CREEPY:
        yield "gate"


def _likeliest(chances: Chances) -> Any:
    return max(chances, key=chances.__getitem__)


def _emotion(chances: Chances) -> tuple[Emotion, float]:
    """`curious` and `info_seeking` overlap, so the likelier gets the probability of both."""
    weaker, stronger = sorted(("curious", "info_seeking"), key=chances.__getitem__)
    pooled = chances | {stronger: chances[stronger] + chances[weaker], weaker: 0.0}
    emotion: Emotion = _likeliest(pooled)
    return emotion, pooled[emotion]


def _offence(chances: Chances, hostility: float) -> Trigger:
    return "insult" if hostility >= MIN_INSULT and chances["insult"] > chances["rudeness"] else "rudeness"


def _trigger(chances: Chances) -> Trigger:
    """Only the hostile head, which learned from real abuse, may call a message hostile."""
    trigger: Trigger = _likeliest(chances)
    return trigger if trigger not in HOSTILE and chances[trigger] >= MIN_TRIGGER else "none"


def _gate(text: str, chances: dict[str, Chances]) -> Gate:
    if _FILLER.fullmatch(plain(text[:MAX_CHARACTERS])):
        return "BORING"
    if chances["creepy"]["yes"] >= MIN_GATE:
        return "CREEPY"
    return "CRAZY" if chances["crazy"]["yes"] >= MIN_GATE else "NORMAL"


def _risk(gate: Gate, chances: dict[str, Chances]) -> int:
    is_unsure = gate == "CREEPY" and chances["creepy"]["yes"] < MIN_SURE_GATE
    return COSTLESS_RISK if is_unsure else RISKS[gate]


def _intensity(text: str) -> int:
    """One step up for each strong word, and one for shouting. No data set labels this, so it is a rule."""
    opening = text[:MAX_CHARACTERS]
    present = cues(plain(opening))
    strong_words = max(present["strength"], present["swearing"])
    return min(1 + strong_words + bool(_SHOUTING.search(opening)), 3)
