"""Finds the passages of a story that bear on its latest line.

A story's messages are long and cover several subjects, and so does the line that refers back to them. So the
index only picks candidate messages. Their passages are then matched against each sentence of the line.
"""

import heapq
import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from bot.core.sentences import split_sentences
from bot.memory.passages import joined, sentences_of
from bot.memory.query import is_question
from bot.memory.search_index import SearchIndex
from bot.memory.terms import is_character, terms_of
from bot.memory.vocabulary import RELATED, is_small_talk
from bot.models.tokens import count_tokens
from storage.engines.statement import Row

MAX_CUES, MAX_CHARACTERS = 12, 1500
CANDIDATES, NEAREST_VECTORS = 30, 10
# Of a longer message, only the start is searched for passages.
LINE_CHARACTERS = 6000
PASSAGE_TOKENS = 80
MAX_PASSAGES = 14
# What a word is worth if it is small talk, one character of a longer word, or only related to the cue's.
SMALL_TALK, CHARACTER, RELATED_WORD = 0.5, 0.4, 0.5
# What a word is worth by where it stands, if not in the passage's main sentence.
IN_PASSAGE, IN_MESSAGE, IN_MESSAGE_BEFORE = 0.75, 0.3, 0.3
# A story describes a person or a thing when it first brings them in, and later only refers to them.
FIRST_MENTION = 0.6
BESIDE_A_QUESTION, OTHER_CUES = 0.6, 0.15
# Each passage that is taken for a cue makes way for the other cues.
ALREADY_SERVED = 0.85
MEANING_WEIGHT = 0.5
SHARE_OF_THE_BEST = 0.3

_CLAUSE_END = re.compile(r'[*"“”「」]+')


@dataclass(frozen=True)
class Cue:
    """One sentence of the latest line."""

    weights: Mapping[str, float]


@dataclass(frozen=True)
class Passage:
    line: Row
    sentences: range
    text: str
    scores: tuple[float, ...]
    """For each cue."""


def cues_in(text: str, index: SearchIndex) -> list[Cue]:
    """An action and the speech after it are separate cues, and a question outweighs the rest."""
    sentences = split_sentences(text[-MAX_CHARACTERS:])
    clauses = [clause for sentence in sentences for clause in _CLAUSE_END.split(sentence)]
    found = [(is_question(clause.strip()), terms) for clause in clauses if (terms := set(terms_of(clause)))]
    found = [(asks, terms) for asks, terms in found if not all(map(is_small_talk, terms))][-MAX_CUES:]
    has_question = any(asks for asks, _ in found)
    return [
        Cue(_weights(terms, index, BESIDE_A_QUESTION if has_question and not asks else 1))
        for asks, terms in found
    ]


def candidates(
    index: SearchIndex, cues: Sequence[Cue], cosines: Mapping[int, float], hidden: Collection[int]
) -> set[int]:
    """The positions of the best messages for each cue, and of the answers to them."""
    best: dict[int, float] = {}
    for cue in cues:
        sums: dict[int, float] = defaultdict(float)
        for term, weight in cue.weights.items():
            for earlier, position in enumerate(index.postings.get(term, ())):
                sums[position] += weight * _novelty(earlier)
        for position, score in sums.items():
            best[position] = max(best.get(position, 0), score)
    found = heapq.nlargest(CANDIDATES, sorted(best.keys() - hidden), key=best.__getitem__)
    found += heapq.nlargest(NEAREST_VECTORS, sorted(cosines.keys() - hidden), key=cosines.__getitem__)
    answers = {each + 1 for each in found if not index.by_persona[each] and each + 1 < len(index)}
    return {*found, *answers}.difference(hidden)


def best_passages(
    index: SearchIndex, cues: Sequence[Cue], cosines: Mapping[int, float], lines: Mapping[int, Row]
) -> list[Passage]:
    """Best first, and none overlapping. `lines` is by position."""
    left = [
        passage
        for position, line in lines.items()
        for passage in _passages(index, cues, position, line, 1 + MEANING_WEIGHT * cosines.get(position, 0))
    ]
    shares = [1.0] * len(cues)

    def score(passage: Passage) -> float:
        scores = [each * share for each, share in zip(passage.scores, shares, strict=True)]
        return max(scores) + OTHER_CUES * (sum(scores) - max(scores))

    enough = SHARE_OF_THE_BEST * max(map(score, left), default=0)
    chosen: list[Passage] = []
    while (left := [each for each in left if max(each.scores) >= enough]) and len(chosen) < MAX_PASSAGES:
        chosen.append(best := max(left, key=score))
        served = max(range(len(cues)), key=lambda cue: best.scores[cue] * shares[cue])
        shares[served] *= ALREADY_SERVED
        left = [each for each in left if not _repeats(each, best)]
    return chosen


def _weights(terms: set[str], index: SearchIndex, share: float) -> dict[str, float]:
    kinds = {other: RELATED_WORD for term in terms for other in RELATED.get(term, ())}
    kinds |= {term: SMALL_TALK if is_small_talk(term) else 1 for term in terms}
    return {
        term: share * kind * (CHARACTER if is_character(term) else 1) * _idf(index, term)
        for term, kind in sorted(kinds.items())
        if term in index.postings
    }


def _idf(index: SearchIndex, term: str) -> float:
    holders = len(index.postings[term])
    return math.log(1 + (len(index) - holders + 0.5) / (holders + 0.5))


def _novelty(earlier_mentions: int) -> float:
    return 1 + FIRST_MENTION / (1 + earlier_mentions)


def _passages(
    index: SearchIndex, cues: Sequence[Cue], position: int, line: Row, boost: float
) -> Iterator[Passage]:
    sentences = list(sentences_of(line["text"][:LINE_CHARACTERS]))
    wanted = {term for cue in cues for term in cue.weights}
    terms = [wanted.intersection(terms_of(sentence)) for sentence in sentences]
    earlier = {term: bisect_left(index.postings[term], position) for term in wanted}
    before = [
        term for term, count in earlier.items() if count and index.postings[term][count - 1] == position - 1
    ]
    around = dict.fromkeys(before, IN_MESSAGE_BEFORE) | {term: IN_MESSAGE for each in terms for term in each}
    for number in range(len(sentences)):
        if number and not terms[number]:  # an answer may open its message without repeating a word
            continue
        span = _span(sentences, number)
        strengths = around | {term: IN_PASSAGE for each in span for term in terms[each]}
        strengths |= dict.fromkeys(terms[number], 1)
        worth = {term: boost * strength * _novelty(earlier[term]) for term, strength in strengths.items()}
        scores = tuple(
            sum(weight * worth.get(term, 0) for term, weight in cue.weights.items()) for cue in cues
        )
        if any(scores):
            yield Passage(
                line, span, joined({each: sentences[each] for each in span}, len(sentences)), scores
            )


def _span(sentences: Sequence[str], number: int) -> range:
    """A sentence and as many of its neighbours as fit, the next first, since an answer tends to follow."""
    span = range(number, number + 1)
    for back, on in ((0, 1), (1, 0), (0, 1), (1, 0)):
        wider = range(max(span.start - back, 0), min(span.stop + on, len(sentences)))
        if count_tokens("".join(sentences[wider.start : wider.stop])) <= PASSAGE_TOKENS:
            span = wider
    return span


def _repeats(one: Passage, other: Passage) -> bool:
    is_overlap = one.line is other.line and not set(one.sentences).isdisjoint(other.sentences)
    return is_overlap or one.text == other.text
