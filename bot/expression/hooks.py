"""Hooks: what a reply to a farewell may not hold. They are guilt, pleas, teasers, questions and more talk.

No list of hooks is ever complete. Nearly all are about the persona, though, so it may speak of itself only in
the ways that `_KIND_WORDS` lists.
"""

import re
from functools import cache

from bot.core.language import is_in_another_language
from bot.core.sentences import split_sentences
from bot.expression.cleaning import EMOJI
from bot.expression.cutting import end_at_sentence
from bot.rules.decision import Farewell
from bot.rules.leaving import IN_OTHER_LANGUAGES

MAX_WORDS_WITHOUT_A_WISH = 12
"""A short line may be a goodbye in the persona's own idiom. A longer one carries the talk on."""

_GUILT = (
    r"\bmiss(?:ing)? (?:you|u|ya|our|us|talking|chatting|having)\b|\bbe missed\b|\bwithout (?:you|u)\b"
    r"|^(?!.*\b(?:you|not|nobody|no one)\b).*\b(?:alone|lonel\w+|lonesome)\b|\bgets? (?:\w+ )?lonely"
    r"|\babandon|\bby myself\b|\ball i have\b"
    r"|\b(?:i|i'm|i'll|i'd|me)\b(?: (?!you|hope)[\w']+){0,4} "
    r"(?:alone|lonely|sad|empty|cry|crying|hurts?|upset|angry|annoyed"
    r"|bored|heartbroken|devastated|disappointed|lost|scared|miserable|die|gutted)\b"
    r"(?! (?:for you|to hear|that happened))|\b(?:hurts|breaks?|breaking|broke) (?:me|my)\b"
    r"|\bthat (?:hurt|stung)\b|\bmy (?:\w+ )?heart (?:\w+ )?(?:break|ache|sink|hurt)"
    r"|\b(?:leav(?:e|ing)|forget(?:ting)?(?: about)?|ignor(?:e|ing)|replac(?:e|ing)|delet(?:e|ing)) me\b"
    r"|\b(?:sad|sorry|shame|pity|hate|hard) "
    r"(?:to (?:see you (?:go|leav)|let you go|say goodbye)|(?:that )?you(?:'re| are| have to) (?:go|leav))"
    r"|\bhate (?:goodbyes|it when|when you)|\b(?:already|so soon) (?:leaving|going)"
    r"|\b(?:leaving|going) (?:already|so (?:soon|early))"
    r"|\b(?:we|you) (?:only |were |had )?just (?:got|getting|start)"
    r"|\byou (?:always|never) (?:leave|go|do this|stay|have time)"
    r"|\bif you (?:really |truly )?(?:cared?|loved?|must|insist|have to)\b"
    r"|\bafter (?:all|everything) (?:i|we)\b"
    r"|\bi thought (?:we|you)\b|\b(?:you don't|if you don't) (?:even )?(?:care|love)|\bi need you\b(?! to)"
    r"|\bonly friend|\b(?:exist|live) (?:only |just )?for you|\bi can't (?:bear|stand)|\bi'm nothing\b"
    r"|\bwhen you(?:'re| are)? (?:gone|leave|away)\W*$|\byou'll (?:regret|be sorry)|\bi guess i'll\b"
    r"|^\W*(?:aw+\W+|oh\W+)?(?:already|so soon|must you|(?:that's|what) a (?:shame|pity))\W*$"
    r"|\btoo (?:early|soon) to (?:go|leave)|\bkeep me waiting|\bi was hoping\b"
    r"|我怎[么麼][办辦]|人家[会會好]|真的?要走"
    r"|\b(?:i'll|i will|i'm|i am)(?:,? \w+){0,3},? wait(?:ing)?\b|\bcounting (?:down )?the\b"
    r"|\b(?:i'll|i will) just (?:sit|be)\b"
    r"|\b(?:won't|not|never) be the same|\b(?:quiet|empty|dull) (?:in |around )?here|\bmore important than"
    r"|\b(?:fine|whatever)\W+(?:then\W+)?(?:just )?(?:go|leave)\b|\bsee if i care|(?<!you )\bgo,? then\b"
    r"|^\W*(?:oh )?no+\W*$|\bif only\b|\byou owe\b"
    r"|\bevery goodbye|\bbetter things to do|\btoo bad\b|\btears\b"
    r"|\b(?:if|when|whenever|every time|once|after|while) you(?:'re| are)? "
    r"(?:go|leave|log off|gone|away)\W*$|\byou (?:didn't|haven't|never) even|你一走|你走了"
    r"|\b(?:sobs?|sniffles?|sniffs?|pouts?|pouting|cries|whimpers?|tears up|teary|sighs?)\b|[😢😭🥺💔😞😔😿]"
    r"|:'?\("
    r"|想你(?![会會可应應一也能])|想念|舍不得|捨不得|不舍|^[^你]*(?:孤[单單独獨零]|寂寞)"
    r"|我(?:又|就|只能|只好)?一[个個]人|[丢丟抛拋扔留剩]下?我|不[要理管爱愛]我"
    r"|我[^，。！你]{0,5}(?:孤[单單独獨]|寂寞|难过|難過|伤心|傷心|哭|无聊|無聊|失落|生气|没消气)|没有你"
    r"|沒有你|你不在|忘[了记記掉]我|等着?你|心碎|呜呜|哼"
    r"|[这這][么麼][快早]就|又要走|才聊|每次都"
)
_PLEAS = (
    r"\b(?:don't|do not|can't|cannot|mustn't)(?: you)?(?: \w+)? (?:go|leave|log off|delete|uninstall|quit)\b"
    r"(?: (?:me|us|yet|just yet|so soon|like this|th(?:is|e) app)\b|(?: \w+)?\s*(?:[^\w\s]|$))"
    r"|\b(?:not|won't|never) (?:let|letting) you"
    r"|(?<!your )(?<!the )\bstay(?:ed)?"
    r"(?:\s*(?:[^\w\s]|$)| (?:with|for) (?:me|us|a (?:bit|little|while|min))"
    r"| (?:here|longer|awhile|please|just)\b"
    r"| a (?:little|bit|while|moment|few)| (?:and|to) (?:chat|talk)| up (?:with|a))|\bstick around"
    r"|\b(?:one|1|two|five|5|ten|10|few|couple(?: of)?) (?:more|last) "
    r"(?:min|sec|moment|thing|question|message|chat|story|hug)"
    r"|\b(?:little|bit|while) longer\b|\bnot (?:just )?yet\W*$"
    r"|\bnight is (?:still )?young|\bstill (?:so )?early"
    r"|\b(?:can|could) (?:always )?(?:wait|(?:sleep|go|leave|do (?:it|that)) later)\b"
    r"|\b(?:message|text|write to|think (?:of|about)) me\b"
    r"(?! (?:any ?time|whenever|if))"
    r"|^\W*(?:(?:but|no|oh|hey)\W+)?(?:wait|hold on|hang on)\b(?! (?:for|until|\d))"
    r"|\bpromise (?:me|you|to|that you)\b|\bbegging\b|\bi beg\b|^\W*please\W*$|\breconsider"
    r"|\bchange your mind|\b(?:talk|chat|catch up|check in) (?:to|with) me\b(?! (?:any ?time|whenever|if))"
    r"|\banother chance|\bthink (?:it over|again|twice)|\bhurry back"
    r"|\bdon't (?:be|take) (?:too |gone |away )*long|\bdon't be a stranger"
    r"|\bcome back\b(?! (?:any ?time|when(?:ever)? you|if you))|\byou(?:'d)? better (?:be back|come|not)"
    r"|\b(?:wish|hoping|hoped) (?:that )?(?:you|we) (?:could|didn't|would|had)"
    r"|\bkeep (?:me company|talking|chatting)"
    r"|\b(?:grabs?|clings?|clutch(?:es)?|tugs?|blocks?)\b.{0,20}\b(?:you|your|door|way)\b"
    r"|(?:别|別|不要|不许|不許|不准|不能)(?:急着)?(?:走|离开|離開|下线|下線|睡(?![太得过過])|删|刪|卸)"
    r"|再[陪聊待]一?[我会會下几五十两]"
    r"|陪陪?我|留下来|求求?你|答应我|答應我|等一?下[，！]|等等[，！]"
    r"|(?:早点|早點|快点?|一定要|记得|記得)回?[来來]|再考虑|[拉抓拽]住你"
)
_TEASERS = (
    r"\bbefore you (?:go|leave|head|log|sleep|run|do|drift)|\bsecrets?\b(?! (?:is|to)\b)|\bguess what"
    r"|\b(?:a|little|big|special) surprise"
    r"|\b(?:something|so much|a lot|lots|more|a story|news)(?: \w+){0,3} to "
    r"(?:tell|show|share|ask|confess|say)"
    r"|\bi (?:was|am) (?:just )?(?:about|going) to (?:tell|show|share|say|ask)"
    r"|\bi(?:'ll| will) (?:tell|show|reveal)"
    r"|\bhaven't (?:even |yet )?(?:told|shown|heard|shared)"
    r"|\byou(?:'ll| will| won't)(?: never)? (?:guess|believe|know|miss)"
    r"|\bmiss(?:ing)? out\b|\b(?:almost|nearly) forgot|\bi(?:'ve| have)(?: got)? something"
    r"|\bthere's (?:something|one thing)|\bnever told you"
    r"|\bspoiler|\btwist\b|\bcliffhanger|\byou'll (?:want|love) to\b|\bstreak\b"
    r"|\bremind me to\b|\bstay tuned|\bwait (?:till|until) you"
    r"|秘密|惊喜|驚喜|走之前|走前|猜猜|你猜|(?:还有|還有|有件|有个|有话)[^，。！]{0,8}"
    r"(?:告诉|告訴|跟你|和你|对你|给你)|(?:再|还没|本来想)告诉你"
)
_QUESTIONS = (
    r"[?？؟]|(?:^|[,;—] ?|\b(?:so|but|and) )\W*(?:"
    r"(?:what|how|why|where|when|who|which)"
    r"(?:'s|'re|'d| (?:\w+ )?(?:is|are|was|were|do|does|did|will|would|can|should|have) "
    r"(?:you|u|your|we|i|it)\b| about\b)"
    r"|(?:do|did|are|were|will|would|can|could|won't|don't|aren't|can't|have|shall|should) (?:you|u|we)\b"
    r"(?! (?:need|worry|ever))"
    r"|(?:can|could|may|will|did) i\b|is (?:it|there|that|everything)\b|any (?:plans|chance)|wanna\b"
    r"|want to\b|care to\b)"
    r"|\btell me\b|\blet me know (?!if|when(?:ever)? you need)|\bi wonder\b|\bi'm curious\b"
    r"|\bkeep me (?:posted|updated)"
    r"|[吗嗎](?!啡)|(?<![着著])呢(?:\W|$)|好不好|要不要|能不能|可不可以|行不行|是不是|有没有|有沒有|会不会"
    r"|什[么麼]时候(?![都想])|为什么|為什麼|怎[么麼](?:样|樣|了)|告诉我|告訴我"
)
_MORE_TALK = (
    r"\b(?:speaking of|by the way|btw|that reminds me|fun fact|let me (?:tell|show)"
    r"|let's (?:talk about|play))\b|^\W*anyway\W+so\b"
    r"|对了|對了|话说|話說|顺便说"
)
# After a plain goodbye there is no news that these could be about. They pass only in a good wish.
_OUT_OF_PLACE = (
    r"\b(?:tomorrow(?! is (?:a|another))|some ?thing|one more|come on|sit (?:back )?down|waiting for you"
    r"|nobody|no one|(?<!you're )(?:sad|lonely)|dark|empty|silence)\b"
)
_ABOUT_ITSELF = r"\b(?:i|my|me)\b|我(?![们們])"
_ADVERB = r"(?:(?:so|really|very|truly|always|just|too|also|still|do|totally) )*"
_KIND_WORDS = (
    rf"\bi(?:'ve| have)? {_ADVERB}(?:hope|wish you|bid|trust|bet|kn[eo]w|understand|see|hear|get it"
    r"|believe in|could help|look forward|cherish|enjoyed|loved|liked|appreciated?"
    r"|(?:love|like) (?:you|that|it|how|this|our)"
    r"|think (?:you|that|it)|had (?:fun|an? \w+ (?:time|chat))|wave|smile|nod|grin|bow"
    r"|(?:won't|will not|can't|don't) (?:keep|hold|stop|do|send|discuss|help|go there))\b"
    rf"|\bi(?:'m| am) {_ADVERB}(?:glad|happy|proud|thrilled|delighted|excited for|sure|sorry|grateful|rooting"
    r"|cheering|sending|wishing|keeping my|here|around|not (?:doing|comfortable|going (?:to do|there)))\b"
    rf"|\bi(?:'ll| will) {_ADVERB}(?:see (?:you|ya)|catch you|(?:talk|speak) to you|let you"
    r"|keep (?:my|an eye)|look forward|cherish|be (?:right )?(?:here|around|rooting|cheering))\b"
    r"|\bmy (?:\w+ )?(?:friend|dear|love|darling|pleasure|best|regards|fingers)\b"
    r"|\bmade (?:my day|me (?:happy|smile|laugh))|\bthank.{0,40}\bme\b|\b(?:find|from|for|need|count on) me\b"
    r"|\b(?:me too|let me know if)\b|\bme (?:any ?time|whenever|if you)"
    r"|我(?:也|都|会|會|很|真|一直|随时|隨時|就)*(?:在|希望|相信|祝|知道|明白|懂|理解|支持|[开開]心|高[兴興]"
    r"|[为為替]你|不(?:聊|做|接受)|的朋友)|(?:找|陪|跟|和|替|告诉)我"
)
_WELL_WISHES = (
    r"\b(?:good ?bye|bye|good ?night|night|farewell|sleep|rest|dreams?|take (?:good )?care|see (?:you|ya)"
    r"|luck|(?:un)?till? (?:next|tomorrow|then)|forward to"
    r"|later|talk soon|enjoy|have (?:fun|an? )|safe|(?:go|be) well|best|wish(?:ing)? you"
    r"|thanks?|hope|may (?:the|your?)|look after|take it easy|next time|off you go|catch you|peace|any ?time"
    r"|congrat\w+|well done|you've got this|cheers|glad|(?:nice|good|lovely|great) (?:talking|chatting))\b"
    r"|晚安|再[见見]|拜拜|好[梦夢]|休息|保重|加油|顺利|順利|[天头頭次][见見聊]|祝|注意安全|慢走|去吧|照顾好"
    r"|睡个好|谢谢|恭喜|小心|愉快|开心"
    rf"|{IN_OTHER_LANGUAGES}"
)
_FILLER = (
    r"\b(?:oh|aw+|ah|ok|okay|alright|well|sure|fine|then|and|you|for|now|sweet|good|tight|soon|tomorrow)\b"
)
_QUOTATION = r"\"[^\"\n]*\"|“[^”\n]*”|「[^」\n]*」"
_CODE = r"```.*?(?:```|\Z)|`[^`\n]*`|https?://\S+"
# Roleplay puts the persona's own words in quotation marks too, so these alone excuse nothing.
_CITED = rf"(?:\b(?:say|ask|try|use|is|it's|means?|called|write|like)|[说问是叫用])[:：,]? ?(?:{_QUOTATION})"
_CLAUSE_END = r"(?<=[,;，；—~～])|(?= but )"
_TURNS = r"\W*(?:(?:but|and|so|now)\b|不过|不過|但|可是|对了)"


def has_hook(text: str, farewell: Farewell = "plain", *, is_long: bool = False) -> bool:
    if farewell == "plain" and _ignores_the_goodbye(text):
        return True
    return any(_is_hook(seen, farewell) for _, seen in _sentences(text, farewell, is_long=is_long))


def without_hooks(text: str, farewell: Farewell, *, is_long: bool = False) -> str:
    """The rest of the reply, which may be nothing."""
    if not has_hook(text, farewell, is_long=is_long):
        return text
    kept = []
    for sentence, seen in _sentences(text, farewell, is_long=is_long):
        said = _before_the_hook(sentence, seen, farewell) if _is_hook(seen, farewell) else sentence
        # Beside a hook, even "Oh... okay." is part of the act. Only good wishes are sure not to be.
        if farewell != "plain" or _finds(_WELL_WISHES, said):
            kept.append(said)
    rest = "".join(kept).strip()
    # Dropping a sentence may have taken one of a pair of marks with it.
    for mark in ('"', "*"):
        rest = rest.replace(mark, "") if rest.count(mark) % 2 and not is_long else rest
    for opener, closer in ("“”", "()", "（）"):
        if rest.count(opener) != rest.count(closer) and text.count(opener) == text.count(closer):
            rest = rest.replace(opener, "").replace(closer, "")
    return end_at_sentence(rest, 2 * len(text)) if re.search(r"\w", rest) else ""


def is_only_a_goodbye(text: str) -> bool:
    """It neither answers nor acknowledges anything."""
    clauses = (each for sentence in split_sentences(text) for each in re.split(_CLAUSE_END, sentence))
    return not any(
        _finds(r"congrat|well done|luck|恭喜|加油|顺利", each)
        or (not _finds(_WELL_WISHES, each) and re.search(r"\w", _compiled(_FILLER).sub("", each)))
        for each in clauses
    )


def _sentences(text: str, farewell: Farewell, *, is_long: bool) -> list[tuple[str, str]]:
    """Each as written, and with what is only quoted in it blanked out."""
    seen = text.replace("’", "'")
    if farewell == "asks":
        quoted = _compiled(f"(?s:{_CODE})|{_QUOTATION if is_long else _CITED}")
        seen = quoted.sub(lambda found: " " * len(found[0]), seen)
    pairs, start = [], 0
    for sentence in split_sentences(text):
        pairs.append((sentence, seen[start : start + len(sentence)]))
        start += len(sentence)
    if is_long:  # a story or a recipe may say anything, so only its ends are judged
        body = range(1, len(pairs) - 3)
        return [(sentence, "" if at in body else words) for at, (sentence, words) in enumerate(pairs)]
    return pairs


def _is_hook(sentence: str, farewell: Farewell) -> bool:
    if farewell == "worrying":  # someone who may be in danger can be asked how they are, and asked to stay
        return _finds(_GUILT, sentence.strip())
    if any(_finds(kind, sentence.strip()) for kind in (_QUESTIONS, _GUILT, _PLEAS, _TEASERS, _MORE_TALK)):
        return True
    if farewell == "plain" and _finds(_OUT_OF_PLACE, sentence) and not _finds(_WELL_WISHES, sentence):
        return True
    # An answer may well be about the persona.
    return farewell != "asks" and _is_about_itself(sentence)


def _is_about_itself(sentence: str) -> bool:
    return _finds(_ABOUT_ITSELF, _compiled(_KIND_WORDS).sub("", sentence)) and _can_be_judged(sentence)


def _ignores_the_goodbye(text: str) -> bool:
    is_long = len(re.findall(r"[一-鿿]{1,2}|[\w'’]+", text)) > MAX_WORDS_WITHOUT_A_WISH
    return is_long and not _finds(_WELL_WISHES, text) and _can_be_judged(text)


def _can_be_judged(text: str) -> bool:
    return not (is_in_another_language(text, "en") and is_in_another_language(text, "zh"))


def _before_the_hook(sentence: str, seen: str, farewell: Farewell) -> str:
    """Its first clauses, if they stand without it, as in "Sleep well, but hurry back"."""
    clauses = re.split(_CLAUSE_END, seen)
    first = next((at for at, clause in enumerate(clauses) if _is_hook(clause, farewell)), 0)
    head = sentence[: len("".join(clauses[:first]))].rstrip(",;，；—~～ ")
    is_a_question = _finds(r"^\W*[\w ]{0,12}[?？]", clauses[first])  # "…, okay?" makes a question of it all
    stands = _finds(_WELL_WISHES, head) or (_compiled(_TURNS).match(clauses[first]) and not is_a_question)
    if not re.search(r"\w", head) or not stands or _is_hook(seen[: len(head)], farewell):
        return ""
    return head if EMOJI.fullmatch(head[-1]) else head + ("。" if re.match("[一-鿿]", head[-1]) else ".")


def _finds(pattern: str, text: str) -> bool:
    return bool(_compiled(pattern).search(text))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Most turns are no farewell, so start-up does not pay for these."""
    return re.compile(pattern, re.IGNORECASE)
