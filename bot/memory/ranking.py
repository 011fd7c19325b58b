"""Ranks earlier messages and facts against a query.

Words are weighed as in BM25. In chat an answer rarely repeats the words of its question, so a message also
earns a share of what its neighbours match. Cosine similarity is added if there is an encoder.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bot.memory.query import Query
from bot.memory.search_index import SearchIndex
from bot.memory.terms import is_pair
from bot.memory.vocabulary import RELATED
from storage.engines.statement import Row

CANDIDATES = 50
# The share that a message earns from a match this many messages before it.
NEIGHBOURS = {0: 1.0, 1: 0.7, -1: 0.5, 2: 0.5, -2: 0.4}
RELATED_WORD = 0.7
SMALL_TALK_WEIGHT = 0.6
LENGTH_PENALTY = 0.05
SPEAKER_BOOST = 1.15
MEANING_WEIGHT = 0.5
MEANING_OF_NEIGHBOURS = 0.5
# Finding candidates reads at most this many postings, the rarest words first.
MAX_POSTINGS = 6000

# A remark needs a closer match than a question does, and recalls fewer lines.
ENOUGH_OF_A_QUESTION, ENOUGH_OF_A_REMARK = 0.23, 0.45
COSINE_FOR_A_QUESTION, COSINE_FOR_A_REMARK = 0.43, 0.55
LINES_FOR_A_QUESTION, LINES_FOR_A_REMARK = 10, 3
UNRELATED_COSINE = 0.25
SHARE_OF_THE_BEST = 0.35

MAX_FACTS, MAX_FACTS_WHEN_ASKED = 5, 20

Scores = dict[int, float]


@dataclass(frozen=True)
class _Word:
    term: str
    weight: float
    postings: Sequence[int]
    related: Sequence[int]


def rank(index: SearchIndex, query: Query, cosines: Mapping[int, float], hidden: set[int]) -> list[int]:
    """Positions, best first. Empty unless some message matches well enough."""
    named = [who for who, name in index.names.items() if name and name < query.terms]
    names = {term for who in named for term in index.names[who]}
    words = [_word(index, query, term) for term in sorted(query.terms - names)]
    words = [word for word in words if word.postings or word.related or not is_pair(word.term)]
    cosines = {position: cosine for position, cosine in cosines.items() if position not in hidden}
    window = {near for each in (*_candidates(words, hidden), *cosines) for near, _ in _around(index, each)}
    matches = {word.term: _matches(index, word, window - hidden) for word in words}

    scores: Scores = {}
    if _words_suffice(query, words, matches):
        scores = _by_words(words, matches)
    elif max(cosines.values(), default=0) < _min_cosine(query):
        return []
    for position, score in _by_meaning(index, cosines):
        scores[position] = scores.get(position, 0) + score

    speaker = named[0] if query.by_persona is None and len(named) == 1 else query.by_persona
    for position in scores:
        if index.by_persona[position] == speaker:
            scores[position] *= SPEAKER_BOOST
    return _best(index, scores, hidden)[: LINES_FOR_A_QUESTION if query.is_question else LINES_FOR_A_REMARK]


def rank_facts(known: list[Row], query: Query, cosines: Mapping[int, float]) -> list[Row]:
    wanted = query.topics.union(*(RELATED.get(term, ()) for term in query.topics))

    def score(fact: Row) -> float:
        cosine = cosines.get(fact["id"], 0)
        return len(wanted.intersection(fact["terms"].split())) + cosine * (cosine >= _min_cosine(query))

    ranked = sorted(known, key=lambda fact: (score(fact), fact["pinned"], fact["id"]), reverse=True)
    if query.asks_about_me:
        return ranked[:MAX_FACTS_WHEN_ASKED]
    return [fact for fact in ranked[:MAX_FACTS] if score(fact)]


def _min_cosine(query: Query) -> float:
    return COSINE_FOR_A_QUESTION if query.is_question else COSINE_FOR_A_REMARK


def _word(index: SearchIndex, query: Query, term: str) -> _Word:
    postings = index.postings.get(term, ())
    related = [position for other in RELATED.get(term, ()) for position in index.postings.get(other, ())]
    holders = min(len(postings) or len(related), len(index))
    idf = math.log(1 + (len(index) - holders + 0.5) / (max(holders, 1) + 0.5))
    return _Word(term, idf * (1 if term in query.topics else SMALL_TALK_WEIGHT), postings, related)


def _candidates(words: list[_Word], hidden: set[int]) -> list[int]:
    sums: Scores = defaultdict(float)
    allowance = MAX_POSTINGS
    for word in sorted(words, key=lambda word: -word.weight):
        for postings, weight in ((word.postings, word.weight), (word.related, word.weight * RELATED_WORD)):
            newest = postings[max(0, len(postings) - allowance) :]
            allowance -= len(newest)
            for position in newest:
                sums[position] += weight
    return heapq.nlargest(CANDIDATES, sorted(sums.keys() - hidden, reverse=True), key=sums.__getitem__)


def _around(index: SearchIndex, position: int) -> Iterator[tuple[int, float]]:
    sessions = index.sessions
    for step, share in NEIGHBOURS.items():
        if 0 <= position + step < len(sessions) and sessions[position + step] == sessions[position]:
            yield position + step, share


def _matches(index: SearchIndex, word: _Word, window: set[int]) -> Scores:
    """How well each message matches one word: about 1 if it holds it, less if a neighbour does."""
    holders = dict.fromkeys(window.intersection(word.related), RELATED_WORD)
    holders |= dict.fromkeys(window.intersection(word.postings), 1)
    matches: Scores = {}
    for position, strength in holders.items():
        relative_length = index.lengths[position] * len(index) / index.total_length
        strength /= 1 + LENGTH_PENALTY * (min(relative_length, 4) - 1)
        for near, share in _around(index, position):
            if strength * share > matches.get(near, 0):
                matches[near] = strength * share
    return matches


def _words_suffice(query: Query, words: list[_Word], matches: dict[str, Scores]) -> bool:
    """Whether some message covers enough of one of the query's sentences, small talk aside."""
    enough = ENOUGH_OF_A_QUESTION if query.is_question else ENOUGH_OF_A_REMARK
    for sentence in query.sentences:
        topics = [word for word in words if word.term in sentence and word.term in query.topics]
        covered = max(_sums(topics, matches).values(), default=0)
        if covered > enough * sum(word.weight for word in topics):
            return True
    return False


def _sums(words: list[_Word], matches: dict[str, Scores]) -> Scores:
    sums: Scores = defaultdict(float)
    for word in words:
        for position, strength in matches[word.term].items():
            sums[position] += word.weight * strength
    return sums


def _by_words(words: list[_Word], matches: dict[str, Scores]) -> Scores:
    sums = _sums(words, matches)
    best = max(sums.values())
    return {position: score / best for position, score in sums.items()}


def _by_meaning(index: SearchIndex, cosines: Mapping[int, float]) -> Iterator[tuple[int, float]]:
    if not cosines:
        return
    floor = max(UNRELATED_COSINE, min(cosines.values()) if len(index) > CANDIDATES else 0) - 0.01
    best = max(COSINE_FOR_A_REMARK, *cosines.values())
    for position, cosine in cosines.items():
        if cosine > floor:
            score = MEANING_WEIGHT * (cosine - floor) / (best - floor)
            for near, share in _around(index, position):
                yield near, score if near == position else score * share * MEANING_OF_NEIGHBOURS


def _best(index: SearchIndex, scores: Scores, hidden: set[int]) -> list[int]:
    """Newer wins a tie, and what was said many times counts once."""
    ranked = sorted(scores.keys() - hidden, key=lambda position: (scores[position], position), reverse=True)
    distinct: dict[int, int] = {}
    for position in ranked:
        if scores[position] >= SHARE_OF_THE_BEST * scores[ranked[0]] and index.lengths[position]:
            distinct.setdefault(index.hashes[position], position)
    return list(distinct.values())
