"""Whether a message takes leave, and what else it holds.

A farewell is a clause of its own, with only filler around it. That tells it from talk about farewells.
The patterns here are for English and Chinese. Those of any other language are in its `leaving.txt`.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from bot.core.languages import REGISTRY
from bot.core.spelling import expressions, spellings, unmarked
from bot.core.word_lists import languages_listing, word_lists

MAX_CHARACTERS = 400

_FILLER = (
    r"(?:ok(?:ay|ie|i)?|kk?|well|welp|anyways?|alrighty?|all right|aight|right|oh|ah|ugh|oops|omg|lol|lmao"
    r"|(?:ha)+h?|sorry|sry|thanks?(?: you)?|thx|ty|yeah|yes|yep|no|nah|now|then|actually|honestly|sadly"
    r"|unfortunately|i think|think|i guess|guess|i'm afraid|cool|great|nice|fine|whatever|hey|and|so|but"
    r"|love (?:you|ya|u)|(?:you|u) too|friend)"
)
_TAIL = (
    r"(?:now|for (?:now|today|tonight|real|good|ever|the (?:night|day|evening)|a (?:bit|while))|forever|then"
    r"|though|tho|lol|(?:ha)+|(?:my |dear )?(?:friend|dear|love)|buddy|mate|man|dude|bro|babe|all|everyone"
    r"|guys|y'?all|sorry|thanks?(?: you)?|too|also|as well|again|i guess|i think|x+|z+|(?:xo)+|3)"
)
_SOON = (
    r"(?:later|l8r|soon|tomm?orr?ow|tmrw?|tmr|tonight|around|next \w+|in (?:a|an|the|\d+)(?: \w+){1,2}"
    r"|(?:on |this )?(?:\w+day|weekend|evening)|after \w+|when i(?:'m| get| am) \w+|some ?time|another time)"
)
_I_AM = r"(?:i'?m |i am )"
_SURELY = r"(?:(?:really|just|probably|prob|also|actually|finally|still|seriously|now|do) )*"
_MUST = (
    rf"(?:(?:i(?:'ve|'d|'ll|'?m| am| have| had)? )?{_SURELY}"
    r"(?:gotta|got to|(?:have|need|needa|ought|about|going|decided|ready) to|hafta|must|should|better|gonna)"
    rf"|i'?ll|i will|imma|i'?ma|(?:it'?s )?time (?:for me )?to|let me|lemme) {_SURELY}"
)
_BED = r"(?:(?:back |off )?to (?:bed|sleep))(?: early| soon)?(?: tonight)?"
_DUTY = r"(?:(?:back )?to (?:work|class|school|studying|the grind|(?:a|my) meeting|dinner|lunch))"
_ERRAND = (
    r"(?:eat|shower|study|sleep|cook|work|nap|lie down|(?:make|cook|have|get|grab|eat) (?:some )?"
    r"(?:dinner|lunch|breakfast|food|ready)|take a (?:shower|nap|bath)|(?:pick up|walk|feed|catch) \w+ \w+)"
)
_THIS_APP = (
    r"(?:(?:this|the|your) (?:app|bot|chat|server)|this(?: thing)?|you|discord|telegram|moodring"
    r"|my account(?: here)?)"
)
_PARTING = (
    r"(?:(?:good ?|buh ?|bye ?|k|ok)?by+e+|good ?ni(?:ght+|te)|g'?ni(?:ght|te)|nini|gn8?"
    r"|ttyl|ttfn|cya|seeya|gtg|g2g)"
)
_AFTERWARDS = r"(?:night|take care|sleep (?:well|tight)|sweet dreams)"
_WISH = (
    r"(?:(?:i )?hope (?:that )?you |you )?have an? (?:good|great|nice|lovely|wonderful|awesome) "
    r"(?:night|one|\w*day|afternoon|evening|weekend|rest of (?:your|the) \w+)"
)
_LEAVING = (
    rf"{_PARTING}|(?:good ?bye+|bye+|good ?night) (?!is|was|means?|in\b|kiss)\w+"
    r"|(?:gtg|g2g|brb|bbl|afk)(?! (?:means?|is|stands))(?: \S+){0,5}"
    r"|(?:nighty? ?|nite ?)?(?:night+|nite)|farewell|later[sz]?|l8r|peace out|cheerio|toodles"
    r"|ciao (?:ciao|for now)"
    rf"|take care|sweet dreams|sleep (?:well|tight)|(?:un)?till? (?:next time|tomorrow)|(?:it'?s )?bed ?time"
    rf"|(?:take care (?:and )?)?{_WISH}",
    rf"(?:(?:i|we)(?:'?ll| will) |let'?s )?(?:(?:(?:see|c) (?:you|ya|u|y'?all)|cya)(?: again)?(?: {_SOON})?"
    rf"|(?:catch (?:you|ya|u|up)|(?:talk|speak|chat)(?: (?:to|with) (?:you|ya|u))?)(?: again| more)? {_SOON})"
    rf"|(?:i'?ll |i will )?be (?:right back|back {_SOON})",
    rf"{_MUST}(?:go|run|leave|dash|bounce|dip|jet|split|crash|sleep|nap|be off|(?:get|be) going|let you go"
    r"|head (?:out|off|home)|(?:log|sign|hop|get) (?:off|out)|go offline|turn in(?: early)?"
    r"|hit the (?:hay|sack|road)|call it a (?:night|day)|(?:get|catch) some (?:sleep|rest|shut ?eye|z+'?s)"
    rf"|take a nap|try (?:to|and) sleep|say {_PARTING}|(?:go|get|head|run) (?:{_BED}|{_DUTY})"
    r"|leave for (?:work|class|school)"
    rf"|go (?:and |to )?{_ERRAND})(?: soon)?",
    rf"(?:{_I_AM}|i'?ll be )?{_SURELY}(?:(?:going?|heading?|headed|off) {_BED}"
    rf"|off to the \w+|(?:heading|headed|off) (?:off )?{_DUTY}"
    rf"|(?:going|leaving) (?:to|for) (?:\w+ ){{1,2}}now"
    r"|(?:heading|headed) (?:out|off)|(?:logging|signing|hopping) (?:off|out)|going offline|leaving"
    r"|turning in(?: early)?|calling it a (?:night|day)|hitting the (?:hay|sack)|back to (?:work|the grind))"
    rf"|{_I_AM}(?:off|out|going|outta here|out of here)|off i go|(?:it'?s )?time for (?:bed|sleep)",
    rf"(?:{_I_AM})?done (?:for (?:today|tonight|the (?:day|night))"
    rf"|(?:with|talking to|using) (?!this$){_THIS_APP})"
    r"|before i (?:go|head (?:out|off))|(?:my )?(?:phone|battery)(?:'?s| is) (?:about to die|dying)"
    r"|this is good ?bye|that'?s (?:all|it|enough)(?: from me| for me)?(?: for)? (?:today|tonight|now)"
    r"|(?:it was|it's been) (?:so |really )?(?:nice|good|great|lovely|fun) "
    r"(?:talking|chatting|to talk|to chat)(?: (?:to|with) (?:you|u)(?: today)?)?",
)
_LEAVING_FOR_LONG = (
    rf"(?:{_I_AM})?(?:deleting|uninstalling|quitting|leaving|taking a break from) {_THIS_APP}",
    rf"{_MUST}(?:delete|uninstall|quit|leave|stop (?:using|talking to)|take a break from) {_THIS_APP}",
    r"(?:i )?(?:probably )?(?:won'?t|will not|'?m not (?:gonna|going to)|might not|may not) "
    r"(?:be (?:around|online|on|here|back|able to (?:talk|chat))|talk to you|chat|come back)"
    r"(?: much| as much)?"
    r"(?: any ?more| again| (?:for|until|till|this|next)(?: \w+){1,4})?",
    rf"{_MUST}be (?:away|gone|offline) (?:for|until|till)(?: \w+){{1,4}}"
    rf"|(?:{_I_AM}not|i don't think i'll be) coming back|i need a break from {_THIS_APP}",
)
# What may also be the last words of someone in danger.
_FINAL = (
    r"this is good ?bye|(?:bye|farewell),? (?:for ?ever|for good|(?:cruel )?world)"
    r"|(?:last|final) (?:goodbye|message|words)"
    r"|(?:won'?t|not|never) (?:\w+ ){0,2}(?:hear from|see) me again|not wake up|never wak(?:e|ing) up"
    r"|(?:around|here) (?:for )?much longer|won'?t be (?:around|here) (?:any ?more|tomorrow)|sleep forever"
    r"|next life|on the other side(?! of)|better off without me|永别|永別|下辈子|下輩子|来生|來生"
    r"|再也不[用会會]?醒|这个世界|這個世界"
)

_ZH_FILLER = (
    r"(?:好的?|好[啦了吧]|行吧?|嗯+|哦|那么?|那就|算了|哈+|谢谢你?|謝謝你?|抱歉|不好意思"
    r"|ok|friend|大家|你也| )"
)
_ZH_TAIL = r"(?:[了啦咯喽囉啰哈哦喔噢呀啊吧嘞]|friend|大家|各位|朋友|宝贝?| )"
_ZH_ABOUT_TO = (
    r"(?:我们?|我們|现在|現在|马上|馬上|今天|这就|真的?|也|就|先|要|得|该|該|去|准备|準備|继续|滚去)"
)
_ZH_ERRAND = r"(?:上班|上课|上課|开会|開會|洗澡|洗漱|吃饭|吃飯|做饭|工作|学习|學習|写作业|忙|休息|出门|出門)"
_ZH_PARTING = r"(?:晚安+|拜拜+|掰掰|再见|再見|回见|回見|失陪|告辞|告辭)"
_LEAVING_IN_CHINESE = (
    rf"{_ZH_PARTING}+|拜|安安|886?|好梦|好夢|永[别別]",
    r"(?:我们|咱们)?(?:明天|明早|晚上|下次|改天|回头|回頭|晚点|晚點|待会儿?|等会儿?|一会儿?|有空|以后"
    r"|下周)再?(?:见|見|聊|找你)",
    rf"{_ZH_ABOUT_TO}*(?:(?:睡觉?|睡覺|走|下线?|下線|撤|溜|(?<=[得先])[挂掛]|闪|閃|不聊|不说|不說"
    rf"|不[跟和陪]你[聊说說]?)去?[了啦咯喽囉]){{1,2}}",
    rf"{_ZH_ABOUT_TO}*(?:先|要|得|该|該|去|准备|準備)(?:睡觉?|睡覺|下线|下線)"
    rf"|{_ZH_ABOUT_TO}*先(?:走|撤|下|这样|這樣)",
    rf"{_ZH_ABOUT_TO}*(?:(?:先|要|得|该|該|去){_ZH_ERRAND}去?|{_ZH_ERRAND}去)[了啦咯喽囉]"
    rf"|{_ZH_ABOUT_TO}*先去{_ZH_ERRAND}",
    rf"{_ZH_ABOUT_TO}*(?:聊到这|聊到這|到这|到這)[里裡儿]?",
)
_LEAVING_FOR_LONG_IN_CHINESE = (
    rf"(?:{_ZH_ABOUT_TO}|打算|决定)*(?:(?:卸载|卸載|删掉?|刪掉?)了?(?:你|这个? ?(?:软件|应用|app|机器人))"
    r"|把(?:你|这个? ?(?:软件|应用|app|机器人))(?:卸载|卸載|删|刪)掉?|卸载了|退坑)",
    r"(?:我|最近|以后|以後|这几天|这段时间|這段時間|暂时|暫時|可能|都|就|先)+不[会會能]?再?"
    r"(?:上线|上線|来|來|在线|找你|来找你)(?:聊天)?",
    rf"{_ZH_ABOUT_TO}*(?:离开|離開|消失)(?:一段时间|一段時間|一阵子?|几天)",
)

# Beside other news, these may be part of it, as in "he hits me, I need to leave" or "奶奶病了很久，走了".
_AMBIGUOUS = (
    r"(?:\b(?:leave|leaving|(?:quit|quitting|leave|leaving) this|say good ?bye|crash|i'?m going|i am going"
    r"|back to work)"
    r"|(?:should|gonna|going to|decided to|ready to|ought to) (?:go|run)|(?:need to|should) sleep"
    r"|^(?:就?走了|下了|不[说說]了|先这样))$"
)
_MAY_OPEN_A_SENTENCE = r"(?:night|later|take care),"
_ONLY_AGREES = r"(?:i'?ll|i will|let me) (?:go|run)$"

_QUOTED = r"```.*?```|`[^`]*`|\"[^\"]*\"|“[^”]*”|「[^」]*」|«[^»]*»|(?<!\w)'[^']*'(?!\w)"
_ACTION = r"\*(?:waves?|yawns?|hugs?|smiles?|stretches)\b[^*]{0,30}\*"
_CLAUSE_END = (
    r"([.,!?;:\n…()，。！？；：、~～〜—¿¡]+| - |\b(?:so|but|because|cause|cuz|anyways?|lol|lmao|haha)\b(?= )"
    r"|\band(?= i\b| im\b| now\b| (?:talk|see|speak) (?:to )?(?:you|ya|u)\b)"
    r"|(?:(?<=^bye)|(?<=^good night)|(?<=^goodnight)) (?=i'?ll |i'?m |have |thank|see |love |talk |sleep )"
    r"|(?<=[一-鿿]) (?=[一-鿿])|所以|不过|但是)"
)
_REPORTS = (
    r"\b(?:sa(?:y|ys|id|ying)|t(?:ell|ells|old)|wav\w+|kiss\w*|hug\w*|wish\w*|text\w*|wr[io]te|typ\w+"
    r"|spell\w*"
    r"|like|means?|word|called|translate|goes|went)\b|[说說讲講叫喊道写]|翻译"
)
_NEEDS_A_NOUN = (
    r"(?:\b(?:an?|the|no|of|for|or|and|to|about|is|are|was|all|my|his|her|their|your|last|first|\w+'\w+) "
    r"|[的句声个和跟去])$"
)
_QUESTION = (
    r"^(?:(?:what|how|why|where|who|which)(?:'?s)? \w"
    r"|(?:can|could|do|did|should|is|are|will) (?:you|u|i|it)\b"
    r"|(?:tell|give|remind|wish) me\b)|[吗嗎]$|什么|什麼|怎么|怎麼|多少|几点|哪"
)
_SIGNING_OFF = (
    r"(?a)\b(?:gtg|g2g|brb|bbl|afk|ttyl|irl|(?:log|sign)(?:ging|ing)? (?:off|out)|offline|rp|role-?play"
    r"|(?:play|continue|pick (?:this|it) up)(?: \w+){0,2} (?:tomorrow|later|next time))\b"
    r"|下[线線]|先下了|再玩|再[继繼][续續]|886|^\([^()]*\)$"
)
_HALF_WIDTH_KANA = re.compile("[\uff66-\uff9f]+")


@dataclass(frozen=True)
class Leaving:
    asks: bool
    has_news: bool
    is_for_long: bool
    sounds_final: bool


def leaving_in(text: str, names: Iterable[str] = ()) -> Leaving | None:
    """None if it is no farewell. `names` are the persona's. Only the ends of a long message are read."""
    if len(text) > 2 * MAX_CHARACTERS:
        text = f"{text[:MAX_CHARACTERS]} {text[-MAX_CHARACTERS:]}"
    text = _spelled(text)
    for name in spellings(word for full in names for word in (full, *full.split()[:1]) if len(word) > 1):
        if (spelled := _spelled(name)) in text:
            text = re.sub(rf"(?<![a-z]){re.escape(spelled)}(?![a-z])", " friend ", text)
    text = re.sub(_ACTION, " ", text)
    pieces = re.split(_CLAUSE_END, re.sub(_QUOTED, " that ", text, flags=re.DOTALL))
    clauses = [" ".join(re.findall(r"[\w']+", piece)) for piece in pieces[::2]]
    if not any(map(_farewell_in, clauses)):
        return None
    is_leaving = is_sure = is_for_long = asks = is_reported = False
    rest: list[str] = []
    for clause, end in zip(clauses, [*pieces[1::2], ""], strict=True):
        is_question = "?" in end or "？" in end
        found = None if is_reported else _farewell_in(clause)
        if found and (not is_question or re.search(r"\b(?:see|talk|chat)\b|[见見聊]", clause)):
            is_leaving, is_for_long = True, is_for_long or found[1]
            is_sure = is_sure or not (
                re.search(_AMBIGUOUS, clause)
                or re.match(_MAY_OPEN_A_SENTENCE, clause + end)
                or any(each.is_ambiguous(clause) for each in _farewell_lists())
            )
            clause, is_question = found[0], False
        clause = re.sub(rf"^(?:{_FILLER}\b ?|{_ZH_FILLER})+", "", clause)
        clause = "" if any(each.is_filler(clause) for each in _farewell_lists()) else clause
        asks = asks or (bool(clause) and (is_question or _finds(_QUESTION, "question", clause)))
        is_reported = end.strip() in (",", ":", "，", "：") and _introduces_speech(clause)
        rest.append(clause)
    if not is_leaving:
        return None
    has_news = any(len(re.findall(r"[一-鿿]{1,2}|[ぁ-ゖ]{1,4}|[\w']+", clause)) > 1 for clause in rest)
    if has_news and not is_sure:
        return None
    return Leaving(asks, has_news, is_for_long, _finds(_FINAL, "final", text))


def is_signing_off(text: str) -> bool:
    """Whether it holds words that no character in a story says at a parting."""
    return _finds(_SIGNING_OFF, "signing_off", _spelled(text))


def _spelled(text: str) -> str:
    wide = _HALF_WIDTH_KANA.sub(lambda kana: unicodedata.normalize("NFKC", kana[0]), text)
    return unmarked(wide.casefold()).replace("’", "'")


def _finds(pattern: str, heading: str, text: str) -> bool:
    """By the pattern for English and Chinese, or by that list of another language."""
    return bool(re.search(pattern, text)) or any(each.finds(heading, text) for each in _farewell_lists())


def _introduces_speech(clause: str) -> bool:
    return bool(re.search(r"\b(?:said|says|was like|wrote|texted|told me)$|(?<![再不])[说說]$", clause))


def _farewell_in(clause: str) -> tuple[str, bool] | None:
    """What comes before the farewell in this clause, and whether they leave for long."""
    whole, at_the_end = _patterns(is_chinese=bool(re.search("[一-鿿]|^886$", clause)))
    if (found := whole.fullmatch(clause)) and not re.search(_ONLY_AGREES, clause):
        return "", found["for_long"] is not None
    # People often leave out the comma, as in "that was fun gtg".
    if found := at_the_end.search(clause):
        before = clause[: found.start()]
        is_a_noun = re.search(_NEEDS_A_NOUN, before) or re.search(r"\b(?:an?|our) \w+ good ?bye$", clause)
        if not is_a_noun and not re.search(_REPORTS, before):
            return before.strip(), False
    in_other_languages = map(_lists_of, languages_listing("leaving", clause))
    return next(filter(None, (each.farewell_in(clause) for each in in_other_languages)), None)


class _FarewellLists:
    """One language's `leaving.txt`. The English one explains the lists."""

    def __init__(self, lists: dict[str, list[str]], *, spaced: bool) -> None:
        self._lists, gap = lists, " " if spaced else " ?"
        # English filler is borrowed everywhere, and stands for the persona's name too.
        filler = f"(?:{self._any('filler')}|{_FILLER})"
        tail = f"(?:{gap}(?:{self._any('tail')}|{_TAIL})){{0,4}}"
        before, parting = f"(?:{filler}{gap}){{0,5}}", self._any("set_phrases", "parting")
        one = f"(?:{parting}|{self._any('leaving')})"
        for_long = f"(?P<for_long>{self._any('leaving_for_long')})"
        self._only_filler = before + filler
        self._whole = re.compile(f"{before}(?:{one}|{for_long}){tail}(?:{gap}{before}{one}{tail})?")
        self._at_the_end = re.compile(f"{gap}{parting}{tail}$")
        self._ambiguous = before + self._any("ambiguous")

    def farewell_in(self, clause: str) -> tuple[str, bool] | None:
        if found := self._whole.fullmatch(clause):
            return "", found["for_long"] is not None
        # Without a list of what reports a goodbye, only a whole clause is safe to take for one.
        found = self._at_the_end.search(clause) if "reports" in self._lists else None
        before = clause[: found.start()].strip() if found else ""
        return (before, False) if found and not self.finds("reports", before) else None

    def is_filler(self, clause: str) -> bool:
        return "filler" in self._lists and bool(re.fullmatch(self._only_filler, clause))

    def is_ambiguous(self, clause: str) -> bool:
        return "ambiguous" in self._lists and bool(re.fullmatch(self._ambiguous, clause))

    def finds(self, heading: str, text: str) -> bool:
        return heading in self._lists and bool(re.search(self._any(heading), text))

    def _any(self, *headings: str) -> str:
        entries = [entry for heading in headings for entry in self._lists.get(heading, ())]
        return f"(?:{'|'.join(entries) or '(?!)'})"


def _farewell_lists() -> list[_FarewellLists]:
    return [_lists_of(code) for code in REGISTRY if word_lists("leaving", code)]


@cache
def _lists_of(language: str) -> _FarewellLists:
    return _FarewellLists(expressions("leaving", language), spaced=REGISTRY[language].spaced)


@cache
def _patterns(*, is_chinese: bool) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Compiled on first use, to keep start-up quick."""
    if is_chinese:
        one = f"(?:{'|'.join(_LEAVING_IN_CHINESE)}|(?P<for_long>{'|'.join(_LEAVING_FOR_LONG_IN_CHINESE)}))"
        whole = rf"{_ZH_FILLER}{{0,4}}{one}{_ZH_TAIL}{{0,6}}(?:{_ZH_PARTING}{_ZH_TAIL}{{0,4}})?"
        return re.compile(whole), re.compile(
            rf"(?:晚安|拜拜|我先?去?(?:睡觉?|下线?)了|我就?先走了){_ZH_TAIL}{{0,4}}$"
        )
    one = f"(?:{'|'.join(_LEAVING)}|(?P<for_long>{'|'.join(_LEAVING_FOR_LONG)}))"
    tail = rf"(?: {_TAIL}){{0,4}}"
    ending = (
        rf"\b(?:{_PARTING}|gotta (?:go|run)|and (?:take care|{_WISH})"
        r"|(?:see|talk to) (?:you|ya|u) (?:later|tomorrow|soon))"
    )
    return (
        re.compile(rf"(?:{_FILLER} ){{0,5}}{one}{tail}(?: (?:and )?(?:{_PARTING}|{_AFTERWARDS}){tail})?"),
        re.compile(rf"{ending}{tail}$"),
    )
