import ast
import re
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from bot.core.i18n import LANGUAGES, LOCALES, language_of_text

ROOT = Path(__file__).parents[3]
TRANSLATORS = ("mark", "translate", "call.text", "call.refusal", "self.text", "self.refusal")


def messages_in_source():
    for path in (*ROOT.glob("bot/**/*.py"), *ROOT.glob("adapters/**/*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            is_translated = isinstance(node, ast.Call) and ast.unparse(node.func) in TRANSLATORS
            if is_translated and isinstance(node.args[0], ast.Constant):
                yield node.args[0].value


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_the_catalogue_holds_every_message_with_its_placeholders_and_no_others(language):
    with (LOCALES / language / "LC_MESSAGES" / "messages.po").open("rb") as file:
        catalogue = {entry.id: entry.string for entry in read_po(file) if entry.id}
    assert set(catalogue) == set(messages_in_source())
    for message, translation in catalogue.items():
        assert translation
        assert sorted(re.findall(r"\{\w+\}", translation)) == sorted(re.findall(r"\{\w+\}", message))


@pytest.mark.parametrize(
    ("text", "language"),
    [("今天好累", "zh"), ("我在学 Python", "zh"), ("what does 你好 mean in English", "en"), ("ok", None)],
)
def test_the_language_of_a_text(text, language):
    assert language_of_text(text) == language


async def test_commands_follow_the_locale_then_the_writing_and_a_choice_beats_both(world):
    assert "亲密度" in (await world.member("Ann", locale="zh-CN").says("/mood")).text
    sam = world.member("Sam")
    await sam.says("今天好累")
    assert "亲密度" in (await sam.says("/mood")).text
    await sam.says("/style language en")
    assert "Intimacy" in (await sam.says("/mood")).text
