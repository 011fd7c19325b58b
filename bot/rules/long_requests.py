"""Whether a message asks for something that cannot be given at chat length."""

import re

MAX_CHARACTERS = 600

_THING = (
    r"(?:recipe|story|stories|tale|poem|sonnet|song|lyrics|essay|letter|e-?mail|speech|toast|article|report"
    r"|itinerary|plan|schedule|routine|list|guide|tutorial|instructions|steps|outline|code|function|script"
    r"|program|query|regex|chapter)s?\b"
)
_DETERMINER = r"(?:an?|the|some|another|your|my)"
_ADJECTIVES = r"(?:(?!(?:about|to|and|but|of|my|that|how|what|why|if)\b)[\w'+#-]+ ){0,4}"
_ORDER = (
    r"(?:^|[.!?,:;\n] *|\b(?:(?:can|could|would|will) (?:you|u)|you to|please|pls|now|help me) )"
    r"(?:write|tell|give|gimme|send|share|show|make|draft|compose|create|generate|suggest|plan|read|teach)"
    r"(?: me| us| up| out)? "
)
_WISH = r"\b(?:i (?:need|want|would like)|i'd like|(?:can|could|may) i (?:have|get)) (?=(?:an?|some) )"
_IN_ENGLISH = (
    rf"{_ORDER}(?:{_DETERMINER} )?{_ADJECTIVES}{_THING}|{_WISH}\w+ {_ADJECTIVES}{_THING}",
    r"\b(?:explain|describe|tell|show|teach)\b[^.!?\n]{0,60}"
    r"\b(?:step[- ]by[- ]step|in (?:\w+ )?(?:detail|depth))",
    r"\bstep[- ]by[- ]step (?:guide|instructions|please)\b|\bwalk me through\b",
    r"\bwrite\b.{0,40}\b\d{3,}[- ]word",
    r"^(?:\w+ ){0,3}recipes?\W*$|^(?:an? )?recipes? for\b|\brecipes? (?:please|pls)\b",
    r"\brecipes?\b[^.!?\n]{0,50}\?",
    r"\b(?:know|got|have) any (?:\w+ )?(?:recipes|stories)\b",
    r"\bhow (?:do (?:i|you)|to|can i) (?:make|cook|bake|build|install|set up|implement|write)\b"
    r"(?! (?:it|him|her|them|my|myself|people|someone|this|that|friends|up|sure)\b)",
)
_IN_OTHER_LANGUAGES = (
    r"(?:(?:^|[，。！？请請你]|帮我|幫我|给我|給我|能不能|可以)[写寫讲講编編列](?![了过過完])|(?:^|[，。！？请請你能])[给給教]我|来[个一])"
    r"[^，。！？]{0,16}?(?:故事|诗|詩|文章|作文|封.{0,4}信|邮件|代码|代碼|程序|函数|脚本|食谱|食譜|菜谱|做法|步骤|计划|清单|攻略|行程)",
    r"(?<![该該道要我能])怎[么麼]做\W*$|详细[说讲解介]",
    r"\b(?:dame|escr[ií]be(?:me)?|cu[eé]ntame|donne|[ée]cris|raconte|schreib|erz[äa]hl|gib)\b[^.!?\n]{0,40}?"
    r"\b(?:receta|cuento|historia|poema|c[oó]digo|recette|histoire|po[eè]me|rezept|geschichte|gedicht)",
)
_REQUEST = re.compile("|".join((*_IN_ENGLISH, *_IN_OTHER_LANGUAGES)))


def asks_for_much(text: str) -> bool:
    """Reads the start and the end of a long message, where people put a request."""
    ends = {text[:MAX_CHARACTERS], text[-MAX_CHARACTERS:]}
    return any(_REQUEST.search(each.casefold().replace("’", "'")) for each in ends)
