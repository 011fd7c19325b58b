"""Matching listed phrases, the crisis phrases among them, however the words were typed."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path

from bot.core.caching import cached_by_hash
from bot.core.languages import REGISTRY
from bot.core.spelling import expressions, unmarked
from bot.core.word_lists import read_lists, word_lists

# Pairs of a traditional character and its simplified form: those common in talk about feelings.
_PAIRS = (
    "殺杀 輕轻 結结 離离 開开 這这 個个 們们 樓楼 藥药 遺遗 書书 傷伤 殘残 脫脱 絕绝 燒烧 覺觉 沒没 義义 "
    "續续 撐撑 與与 為为 爲为 麼么 麽么 還还 會会 說说 來来 對对 過过 點点 見见 別别 後后 給给 讓让 準准 "
    "備备 計计 劃划 決决 經经 買买 寫写 橋桥 軌轨 臥卧 縊缢 繩绳 農农 斷断 遠远 該该 應应 幹干 著着 裡里 "
    "裏里 間间 時时 現现 實实 樣样 難难 愛爱 歡欢 謝谢 氣气 煩烦 討讨 厭厌 滾滚 閉闭 廢废 癡痴 醜丑 賤贱 "
    "腦脑 媽妈 壞坏 錯错 諒谅 興兴 樂乐 憂忧 鬱郁 慮虑 緊紧 張张 擔担 懼惧 驚惊 嚇吓 獨独 淚泪 潰溃 壓压 "
    "幫帮 請请 問问 嗎吗 辦办 聽听 話话 誰谁 機机 聰聪 親亲 寶宝 貝贝 貓猫 歲岁 學学 師师 醫医 護护 員员 "
    "養养 東东 兒儿 長长 夢梦 無无 聊聊 噁恶 惡恶 發发 從从 頭头 體体 將将 終终 於于 虛虚 處处 負负 贅赘 "
    "戀恋 尋寻 滅灭 夠够 動动 脈脉 顆颗 幾几 種种 電电 視视 戲戏 網网 號号 帶带 當当 數数 總总 紅红 錢钱 "
    "試试 業业 團团 隊队 襲袭 溫温 憐怜 慘惨 憤愤 爛烂 豬猪 騙骗 遲迟 關关 係系 歷历 認认 識识 記记 妳你"
)
_SIMPLIFIED = str.maketrans({pair[0]: pair[1] for pair in _PAIRS.split()})
_SAME_LETTER = _SIMPLIFIED | str.maketrans(dict.fromkeys("'‘’ʼ`´\u00ad\u200b\u200c\u2060\ufeff"))
_SPACES = re.compile(r"\s+")
_SPACE_WITHIN_CHINESE = re.compile(r"(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff])")
_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_SPACE_WITHIN_JAPANESE = re.compile(r"(?<=[ぁ-\u9fff]) (?=[ぁ-ゖ])|(?<=[ぁ-ゖ]) (?=[\u4e00-\u9fff])")
_GROUP = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|(\()(?!\?)")  # past escapes and character classes
_OPENING_MARKS = re.compile("[¿¡]")


class WordLists:
    """The lists in every language's `<name>.txt`, each as one pattern for `folded` text.

    People mix languages, and a few words may not show theirs, so all are tried on every text. Each list is
    compiled on first use.
    """

    def __init__(self, name: str, languages: Iterable[str] = REGISTRY) -> None:
        self._name, self._languages = name, languages
        self._patterns: dict[str, re.Pattern[str]] = {}

    def __getitem__(self, name: str) -> re.Pattern[str]:
        if name not in self._patterns:
            self._patterns[name] = _any_of(self._choices[name])
        return self._patterns[name]

    def has(self, text: str, *names: str) -> bool:
        """Whether `text` holds an entry of any of these lists."""
        return any(self[name].search(text) for name in names)

    @cached_property
    def _choices(self) -> dict[str, list[str]]:
        merged: dict[str, list[str]] = {}
        for code in self._languages:
            for name, entries in expressions(self._name, code).items():
                simplified = [entry.translate(_SIMPLIFIED) for entry in entries]
                merged.setdefault(name, []).extend(_choices(simplified, spaced=REGISTRY[code].spaced))
        return merged


_CRISIS = WordLists("crisis_phrases")


@cached_by_hash
def sounds_like_crisis(text: str) -> bool:
    """Whether it holds a listed phrase about suicide or self-harm. This needs no model."""
    return any(crisis_phrases_in(text))


def crisis_phrases_in(text: str) -> Iterator[re.Match[str]]:
    # Only the idiom is blanked, so that it cannot hide a real statement beside it.
    return _CRISIS["crisis"].finditer(_CRISIS["harmless"].sub(" ~ ", folded(text)))


def languages_of_crisis(text: str) -> list[str]:
    """Those whose own list holds a phrase of the text."""
    if not sounds_like_crisis(text):
        return []
    words = _CRISIS["harmless"].sub(" ~ ", folded(text))
    return [code for code, lists in _crisis_by_language().items() if lists.has(words, "crisis")]


@cache
def _crisis_by_language() -> dict[str, WordLists]:
    listed = [code for code in REGISTRY if "crisis" in word_lists("crisis_phrases", code)]
    return {code: WordLists("crisis_phrases", [code]) for code in listed}


def folded(text: str) -> str:
    """Plain, and the same with or without accents, and in either kana: "¿Qué?" is "que?"."""
    if text.isascii():
        return plain(text)
    return _SPACE_WITHIN_JAPANESE.sub("", unmarked(plain(_OPENING_MARKS.sub(" ", text))))


def plain(text: str) -> str:
    """Lower case, simplified characters, single spaces and no apostrophes: "I’M  done" is "im done"."""
    # Apostrophes go first as well as last, since NFKC turns an acute accent into a space.
    lower = unicodedata.normalize("NFKC", text.translate(_SAME_LETTER)).casefold().translate(_SAME_LETTER)
    return _SPACE_WITHIN_CHINESE.sub("", _SPACES.sub(" ", lower)).strip()


def has_chinese(text: str) -> bool:
    return _CHINESE.search(text) is not None


def read_patterns(path: Path) -> dict[str, re.Pattern[str]]:
    """Each list of one file as one pattern, for `plain` text."""
    return {name: _any_of(_choices(entries, spaced=False)) for name, entries in read_lists(path).items()}


def _choices(entries: list[str], *, spaced: bool) -> list[str]:
    """An entry matches whole words if it is in ASCII, or if its language has spaces between words."""
    in_ascii = [entry for entry in entries if entry.isascii()]
    in_words = [entry for entry in entries if spaced and re.search(r"[^\W\x00-\x7f]", entry)]
    choices = [entry for entry in entries if entry not in in_ascii and entry not in in_words]
    if in_words:
        choices.append(rf"(?u:\b(?:{'|'.join(in_words)})\b)")
    if in_ascii:
        choices.append(rf"\b(?:{'|'.join(in_ascii)})\b")
    return choices


def _any_of(choices: list[str]) -> re.Pattern[str]:
    # Nothing reads the groups, and capturing hundreds of them makes a search ten times slower.
    pattern = _GROUP.sub(lambda found: "(?:" if found[1] else found[0], "|".join(choices))
    # ASCII word boundaries let an English phrase stand right beside a Chinese character.
    return re.compile(pattern, re.ASCII)
