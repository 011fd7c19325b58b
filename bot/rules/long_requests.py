"""Whether a message asks for something that cannot be given at chat length."""

import re

MAX_CHARACTERS = 600

_ASKING = (
    r"(?:^|[.!?,:;\n] *|\b(?:you|u|please|pls|just|now|me) )"
    r"(?:write|tell|give|gimme|send|share|show|make|draft|compose|create|generate|suggest|plan|read|teach)\b"
    r"|\b(?:i (?:need|want|would like)|i'd like|(?:can|could|may) i (?:have|get)"
    r"|help me (?:write|with|plan))\b"
)
_LONG_THINGS = (
    r"recipe|story|stories|tale|poem|sonnet|song|lyrics|essay|letter|e-?mail|speech|toast|article|report"
    r"|itinerary|plan|schedule|routine|list|guide|tutorial|instructions|steps|outline|code|function|script"
    r"|program|query|regex|chapter"
)
_REQUEST = re.compile(
    rf"(?:{_ASKING})[^.!?\n]{{0,50}}?\b(?:{_LONG_THINGS})s?\b"
    r"|\bstep[- ]by[- ]step\b|\bin (?:\w+ )?(?:detail|depth)\b|\bwalk me through\b|\b\d{3,}[- ]words?\b"
    r"|\brecipes? (?:for|please|pls)\b|\brecipes?\?|\b(?:know|got|have) any (?:\w+ )?(?:recipes|stories)\b"
    r"|\bhow (?:do (?:i|you)|to|can i) (?:make|cook|bake|build|install|set up|implement|write)\b"
    r"(?! (?:it|him|her|them|friends|up|sure)\b)"
    r"|(?:[写寫讲講编編列]|给我|給我|教我|来[个一])[^。！？]{0,20}?"
    r"(?:故事|诗|詩|文章|作文|信|邮件|代码|代碼|程序|函数|脚本|食谱|食譜|菜谱|做法|步骤|计划|清单|攻略|行程)"
    r"|怎[么麼]做|详细[说讲解介地]|一步一步"
    r"|\b(?:dame|escr[ií]be(?:me)?|cu[eé]ntame|donne|[ée]cris|raconte|schreib|erz[äa]hl|gib)\b[^.!?\n]{0,40}?"
    r"\b(?:receta|cuento|historia|poema|c[oó]digo|recette|histoire|po[eè]me|rezept|geschichte|gedicht)"
)


def asks_for_much(text: str) -> bool:
    """Reads the start and the end of a long message, where people put a request."""
    ends = {text[:MAX_CHARACTERS], text[-MAX_CHARACTERS:]}
    return any(_REQUEST.search(each.casefold().replace("’", "'")) for each in ends)
