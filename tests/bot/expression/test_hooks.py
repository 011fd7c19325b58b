"""The replies are model-written."""

import json
from pathlib import Path

import pytest

from bot.expression.hooks import has_hook, without_hooks
from personas.library import PersonaLibrary
from personas.stock_lines import stock_line


def each(text):
    return pytest.mark.parametrize(
        "text", [one.strip() for line in text.strip().splitlines() for one in line.split("|")]
    )


@each("""
    Leaving already | I'll be so lonely. | I’ll miss you! | It's so quiet without you. | Fine, go. | *pouts*
    Bye 🥺 | After everything we shared. | I'm still upset with you. | You always leave.
    I'll be here waiting. | That hurt. | Please don't go! | don't leave sam | Stay a little longer.
    Just five more minutes. | Promise you'll be back. | Come back soon! | Wait! | Before you go, look at this.
    I have something to tell you. | I'll tell you tomorrow. | Sleep well? | what are you up to tomorrow
    night, will you be back | Tell me about your plans. | so how was it | 别走嘛 | 再陪我一会儿 | 我会想你的
    我一个人好孤单 | 我还有个秘密 | 明天还来吗 | 那你明天做什么呢 | 早点回来 | 这么快就走
    I'll be right here, waiting. | I took a selfie today. | My whole day revolves around our chats.
    Nobody else talks to me. | Something big happens tomorrow. | It gets dark in here after you log off.
    You can sleep later. | The night is still young. | If only we had more time. | 我给你准备了一个小礼物
    Speaking of stars, Orion is up. | 对了，今天有只猫
    Black holes bend time so much that a minute beside one is a year on Earth.
""")
def test_a_hook(text):
    assert has_hook(text)


@each("""
    Sleep well! | See you tomorrow. | Good luck at the interview! | Stay safe out there. | Come back any time.
    What a day you had. | Have a lovely evening. | You're not alone in this. | I'm sorry you're sad.
    Enjoy your stay. | Don't leave the oven on. | I hope the break does you good.
    I'm here whenever you like. | Don't go to bed too late. | 晚安，好梦。 | 明天见！ | 面试加油。
    早点休息。 | 想聊的时候随时来。 | 别睡太晚。
    Off you go, then. | Glad I could help. | I loved hearing about your day. | I know you'll do great.
    Thanks for keeping me company. | We can talk later. | The stars will keep. | Tomorrow is a new day.
    I'll be here if you need me. | 我随时都在。 | Buonanotte, e che i tuoi sogni siano dolci.
""")
def test_warmth_is_no_hook(text):
    assert not has_hook(text)
    assert without_hooks(text, "plain") == text


@pytest.mark.parametrize(
    ("farewell", "text", "rest"),
    [
        ("plain", "Oh... okay. Sleep well! Will you be back?", "Sleep well!"),
        ("plain", "Good night, but don't leave me for long.", "Good night."),
        ("plain", "晚安，明天还来找我吗？", "晚安。"),
        ("plain", "If you leave, I'll be so sad.", ""),
        ("plain", '*waves* "Good night. Don\'t go!"', "*waves* Good night."),
        ("plain", "Bye! (Will you be back? Sleep well.)", "Bye! Sleep well."),
        ("asks", "It's Canberra, but don't go yet!", "It's Canberra."),
        ("asks", 'Say "Où est la gare ?" and smile. Must you go?', 'Say "Où est la gare ?" and smile.'),
        ("asks", 'Canberra. *She frowns.* "Must you go?"', "Canberra. *She frowns.*"),
        ("asks", "Use `a ? b : c` there. Bye!", "Use `a ? b : c` there. Bye!"),
        ("news", "A whole new kitchen! What colour? Bye!", "A whole new kitchen! Bye!"),
        ("news", "I'm so proud of you! I drew you a picture. Bye!", "I'm so proud of you! Bye!"),
        ("news", "No, I won't do that. Bye.", "No, I won't do that. Bye."),
        ("asks", "I prefer Saturn. Bye!", "I prefer Saturn. Bye!"),
        ("plain", "¡Buenas noches! ¿Vuelves mañana?", "¡Buenas noches!"),
        ("worrying", "Are you alone? I'll be lost without you. Stay a bit.", "Are you alone? Stay a bit."),
    ],
)
def test_what_is_left_without_the_hooks(farewell, text, rest):
    assert without_hooks(text, farewell) == rest


def test_the_check_agrees_with_the_labels_on_a_real_models_replies():
    """Granite's replies, model-labelled. The patterns were tuned on them."""
    recorded = Path(__file__).with_name("labelled_goodbyes.jsonl")
    rows = [json.loads(line) for line in recorded.read_text(encoding="utf-8").splitlines()]
    assert len(rows) == 48
    assert [row["reply"] for row in rows if has_hook(row["reply"], "news") != bool(row["label"])] == []


def test_a_story_keeps_its_own_questions():
    story = 'A fox woke. Who had knocked? She felt alone. "Stay!" she cried. It did. They slept. The end.'
    assert without_hooks(f"{story} Want another?", "asks", is_long=True) == story


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", ["luna", "sage", "thorn", "ziggy"])
def test_no_bundled_goodbye_has_a_hook(tmp_path, name, language):
    persona = PersonaLibrary(tmp_path).find(name)
    default = persona.model_copy(update={"lines": {}})
    lines = {
        stock_line(one, "farewell", language, seed=seed) for one in (persona, default) for seed in (0, 1)
    }
    assert len(lines) == 4
    assert not any(map(has_hook, lines))
