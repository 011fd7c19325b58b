"""Whether a persona is plainly written for role-play, judged from its text."""

import re

from personas.schema import Persona

READ_CHARACTERS = 4000
GREETINGS_READ = 3
MIN_PROSE_BYTES = 60

_ROLEPLAY = re.compile(
    r"(?<!not )(?<!n't )(?<!never )(?<!no )\b(?:role[- ]?play|rpg?\b|text adventure|interactive fiction"
    r"|(?:game|dungeon) ?master\b)|(?<!不要)(?:角色扮演|跑团|文字冒险|语c)",
    re.IGNORECASE,
)
_LEAVES_THEIR_PART = re.compile(
    r"(?:never|not|n't|avoid) (?:speak|writ|act|talk)[\w ,/]{0,30} (?:for|as) \{\{user"
    r"|(?:不要|不得|禁止|不能)(?:代替|替|扮演) ?\{\{user",
    re.IGNORECASE,
)
_ASSISTANT = re.compile(
    r"\b(?:ai|virtual|helpful|coding|writing|digital) assistant\b|\bassists \{\{user"
    r"|(?:ai|智能|编程|写作|翻译) ?助[手理]",
    re.IGNORECASE,
)
_ASSISTANT_TAGS = {"assistant", "utility", "tool", "helper", "助手", "工具"}
# Four words or six Chinese characters, so that neither *emphasis* nor a bare *waves* counts.
_ACTION = re.compile(
    r"(?<![*\w])\*(?![*\s])(?:[^*\s]+\s+){3}[^*]+\*(?!\*)"
    r"|(?<!\*)\*(?=[^*\n]{6})[^*\n]{0,10}[\u3400-\u9fff][^*\n]*\*(?!\*)"
    r"|(?:^|(?<=[。！？…~]))[（(](?=[^）)\n]{6})[^）)\n]{0,10}[\u3400-\u9fff][^）)\n]*[）)]",
    re.MULTILINE | re.ASCII,
)
_SPEECH = re.compile(r'["“「『][^"“”「」『』\n]*[,.!?…—~，。！？]["”」』]')
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_SETS_A_SCENE = re.compile(
    r"\W*(?:one (?:day|night|morning|evening)|it(?: is|'s| was) (?:a|an|late|midnight)\b[^.!?]*\b"
    r"(?:night|evening|when)|you (?:wake|awake|find yourself|stand|step|enter|arrive|open your eyes)"
    r"|你(?:醒来|睁开|站在|走进|推开|来到|发现自己))",
    re.IGNORECASE,
)


def is_for_roleplay(persona: Persona) -> bool:
    if persona.roleplay is not None:
        return persona.roleplay
    listed = persona.card_data.get("tags")
    tags = {str(tag).lower() for tag in listed} if isinstance(listed, list) else set()
    if any(_ROLEPLAY.search(tag) for tag in tags):
        return True
    instructions = _opening_of(persona.system_prompt, persona.post_history, persona.scenario)
    about = _opening_of(persona.voice, instructions)
    if tags & _ASSISTANT_TAGS or _ASSISTANT.search(about):
        return False
    if _ROLEPLAY.search(instructions) or _LEAVES_THEIR_PART.search(about):
        return True
    return any(narrates(greeting) for greeting in persona.greetings[:GREETINGS_READ])


def narrates(text: str) -> bool:
    """Whether it describes an action, sets a scene, or is prose around quoted speech."""
    text = _CODE.sub("", text[:READ_CHARACTERS])
    prose, speeches = _SPEECH.subn("", text)
    is_prose = speeches > 0 and len(prose.encode()) >= MIN_PROSE_BYTES
    return is_prose or bool(_ACTION.search(text) or _SETS_A_SCENE.match(text))


def _opening_of(*texts: str) -> str:
    return "\n".join(text[:READ_CHARACTERS] for text in texts)
