"""Hooks: what a reply to a farewell may not hold. They are guilt, pleas, teasers and questions."""

import re
from functools import cache

from bot.core.sentences import split_sentences
from bot.expression.cleaning import EMOJI
from bot.expression.cutting import end_at_sentence
from bot.rules.decision import Farewell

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
    r"|\b(?:i'll|i will|i'm|i am)(?: \w+){0,3} wait(?:ing)?\b|\bcounting (?:down )?the\b"
    r"|\b(?:i'll|i will) just (?:sit|be)\b"
    r"|\b(?:won't|not|never) be the same|\b(?:quiet|empty|dull) (?:in |around )?here|\bmore important than"
    r"|\b(?:fine|whatever)\W+(?:then\W+)?(?:just )?(?:go|leave)\b|\bsee if i care|\bgo,? then\b"
    r"|^\W*(?:oh )?no+\W*$"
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
    r"|\b(?:little|bit|while) longer\b|^\W*(?:no\W+)?not (?:just )?yet\W*$"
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
_WELL_WISHES = (
    r"\b(?:good ?bye|bye|good ?night|night|farewell|sleep|rest|dreams?|take (?:good )?care|see (?:you|ya)"
    r"|luck|until next|later|talk soon|enjoy|have (?:fun|an? )|safe|(?:go|be) well|best|wish(?:ing)? you"
    r"|thanks?"
    r"|congrat\w+|well done|you've got this|cheers|glad|(?:nice|good|lovely|great) (?:talking|chatting))\b"
    r"|晚安|再[见見]|拜拜|好[梦夢]|休息|保重|加油|顺利|順利|[天头頭次][见見聊]|祝|注意安全|慢走|去吧|照顾好"
    r"|睡个好|谢谢|恭喜"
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
    # Someone who may be in danger can be asked how they are, and asked to stay.
    kinds = (_GUILT,) if farewell == "worrying" else (_QUESTIONS, _GUILT, _PLEAS, _TEASERS)
    return any(_finds(kind, sentence.strip()) for kind in kinds)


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
