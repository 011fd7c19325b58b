"""An elizaOS character file, as a card's fields."""

import re
from typing import Any

from personas.cards.character import SPELLINGS
from personas.cards.values import Fields, as_fields, as_list, as_text, as_texts, first

_OWN_KEYS = ("bio", "system", "lore", "messageExamples", "adjectives", "style", "topics", "knowledge")
_READ = {name for names in SPELLINGS.values() for name in names} | {"avatar"}
# `settings` and `secrets` hold API keys, so they must not be stored, where an export would pass them on.
_DROPPED = ("postExamples", "plugins", "clients", "settings", "secrets", "templates")
_AGENT = re.compile(r"\{\{agent(?:Name)?\}\}", re.IGNORECASE)
_USER = re.compile(r"\{\{(?:user|name)\d\}\}", re.IGNORECASE)


def is_eliza(fields: Fields) -> bool:
    is_card = "spec" in fields or any(name in fields for name in SPELLINGS["first_mes"])
    if is_card or not first(fields, *_OWN_KEYS):
        return False
    return bool(first(fields, "bio", "messageExamples") or not first(fields, *SPELLINGS["description"]))


def as_card(fields: Fields) -> tuple[Fields, list[str]]:
    """The card's fields, and what was left out."""
    style, topics = fields.get("style"), as_texts(fields.get("topics"))
    manner = [style.get("all"), style.get("chat")] if isinstance(style, dict) else [style]
    knowledge = as_list(fields.get("knowledge"))
    facts = [_text(each) for each in knowledge if isinstance(each, str)]
    description = [
        first(fields, *SPELLINGS["description"]),
        fields.get("bio"),
        _headed("Background:\n", as_text(fields.get("lore"))),
        _headed("Interests: ", ", ".join(topics)),
        _headed("Style:\n", as_text(manner)),
    ]
    chats = (_dialogue(chat, as_text(fields.get("name"))) for chat in as_list(fields.get("messageExamples")))
    made = {
        "description": _text("\n\n".join(as_texts(description))),
        "personality": ", ".join(as_texts(fields.get("adjectives"))),
        "system_prompt": _text(fields.get("system")),
        "mes_example": _text("\n<START>\n".join(filter(None, chats))),
        "character_book": facts and {"entries": [{"constant": True, "content": fact} for fact in facts]},
        "tags": list(topics),
    }
    card = {name: fields[name] for name in fields if name in _READ} | {
        key: made[key] for key in made if made[key]
    }
    dropped = [name for name in _DROPPED if fields.get(name)]
    if len(facts) < len(knowledge):
        dropped.append("knowledge that is kept in other files")
    return card, [f"elizaOS's {', '.join(dropped)}"] if dropped else []


def _dialogue(chat: Any, name: str) -> str:
    """Examples may call the character by a short name. If it is never named, it is whoever speaks second."""
    messages = map(as_fields, as_list(as_fields(chat).get("examples", chat)))
    said = [
        (as_text(first(each, "name", "user")).casefold(), as_fields(content).get("text", content))
        for each in messages
        if (content := first(each, "content", "text"))
    ]
    speakers = list(dict.fromkeys(speaker for speaker, _ in said))
    own = [each for each in speakers if each == name.casefold() or _AGENT.fullmatch(each)] or speakers[1:2]
    return "\n".join(
        f"{'{{char}}' if speaker in own else '{{user}}'}: {text}"
        for speaker, text in said
        if isinstance(text, str) and text.strip()
    )


def _headed(heading: str, text: str) -> str:
    return text and heading + text


def _text(value: Any) -> str:
    return _USER.sub("{{user}}", _AGENT.sub("{{char}}", as_text(value)))
