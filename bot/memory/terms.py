"""Text as search terms: stems for spaced scripts, characters and their pairs for the others."""

import re
import unicodedata
from collections.abc import Iterator

try:
    from Stemmer import Stemmer

    _stem = Stemmer("english").stemWord
except ImportError:  # it has no wheel for the newest Python
    import snowballstemmer

    def _stem(word: str) -> str:
        """The same stems, more slowly. A stemmer holds its word, so threads cannot share one."""
        return str(snowballstemmer.stemmer("english").stemWord(word))


MAX_CHARACTERS = 4000
MAX_INDEXED_CHARACTERS = 20_000
MAX_WORD_LENGTH = 30

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: none marks off its stems with spaces.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
)
# `\w` leaves out the vowel signs of the Indic scripts.
LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0970-\u0dff])"
_RUNS = re.compile(rf"([{_UNSPACED}]+)|({LETTER}+(?:'{LETTER}+)?)")
_PAIR = re.compile(f"[{_UNSPACED}]{{2}}")
_ACCENTS = re.compile("[\u0300-\u036f]")

_STOP_WORD_LIST = """
a about above after again all also am an and any anything are aren't as at be because been before being both
but by can can't cannot could couldn't did didn't do does doesn't doing don't during each else ever for from
had hadn't has hasn't have haven't having he her here hers herself him himself his how i if im in into is
isn't it its itself just me might mine more most much must my myself no nor not of off oh on once only or
other our ours ourselves out over really same shall she should shouldn't so some something such than that
the their theirs them themselves then there these they this those through to too u until up us very was
wasn't we were weren't what when where which while who whom whose why will with won't would wouldn't you
your yours yourself
"""
_STOP_WORDS = frozenset(_STOP_WORD_LIST.split())
_STOP_CHARACTERS = frozenset(
    "的了是我你您他她它们們在有和与與也就都而及着著吗嗎呢吧啊呀哦嗯啦这這那哪什么麼怎很不没沒个個一还還又把被给給得のはがをにでともへかねよすま"
)
_IRREGULAR_LIST = """
ate:eat became:become began:begin bought:buy broke:break broken:break brought:bring built:build came:come
caught:catch children:child chose:choose drank:drink drew:draw driven:drive drove:drive eaten:eat fell:fall
felt:feel flew:fly forgot:forget found:find gave:give given:give goes:go gone:go got:get grew:grow
heard:hear kept:keep knew:know left:leave lost:lose made:make met:meet paid:pay ran:run rode:ride said:say
sang:sing saw:see seen:see sent:send slept:sleep sold:sell spent:spend spoke:speak swam:swim taken:take
taught:teach thought:think told:tell took:take went:go won:win wore:wear written:write wrote:write
"""
_IRREGULAR = dict(pair.split(":") for pair in _IRREGULAR_LIST.split())


def terms_of(text: str) -> list[str]:
    return list(_terms(plain(text[:MAX_INDEXED_CHARACTERS])))


def is_pair(term: str) -> bool:
    """Two characters of an unspaced script. They may be a word, or the halves of two."""
    return bool(_PAIR.fullmatch(term))


def is_character(term: str) -> bool:
    """One character of an unspaced script, which is more often part of a word than a word."""
    return is_pair(term * 2)


def plain(text: str) -> str:
    """Without case, accents or width."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold().replace("’", "'")


def _terms(text: str) -> Iterator[str]:
    for run, word in _RUNS.findall(text):
        if run:
            yield from (each for each in run if each not in _STOP_CHARACTERS)
            pairs = (run[at : at + 2] for at in range(len(run) - 1))
            yield from (pair for pair in pairs if _STOP_CHARACTERS.isdisjoint(pair))
        elif word not in _STOP_WORDS and (bare := word.partition("'")[0]) not in _STOP_WORDS:
            yield _stem(_IRREGULAR.get(bare, bare[:MAX_WORD_LENGTH]))
