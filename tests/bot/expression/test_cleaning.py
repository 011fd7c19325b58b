import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.appraisal import Appraisal
from bot.core.scene import Line
from bot.core.sentences import cut_to, split_sentences
from bot.expression.cleaning import clean_reply, repeats
from bot.expression.cutting import cut
from bot.models.base import Completion
from tests.support.scenes import decision, scene

GROUP = scene(in_group=True, history=(Line("Kim", "hi"), Line("Thorn", "Hm.", "thorn")))


def cleaned(text, *, is_cut=False, thought="", **changes):
    draft = clean_reply(
        Completion(text, is_cut=is_cut), GROUP, decision(**changes), Appraisal(thought=thought)
    )
    return draft and draft.text


@pytest.mark.parametrize(
    ("said", "seen"),
    [
        ("<THINK>plan\nmore</THINK>\n\nMorning!", "Morning!"),
        ("plan</thinking>Morning!", "Morning!"),
        ("Morning! \ufffd\ufffd\ufffd Coffee?", "Morning! Coffee?"),
        ("Morning!<think>and now", "Morning!"),
        ("<|channel|>analysis<|message|>plan<|channel|>final<|message|>Morning!<|return|>", "Morning!"),
        ("Morning!<|im_end|>\n<|im_start|>user\nhi", "Morning!"),
        ("**Luna:** Morning!", "Morning!"),
        ("**LUNA**: Luna: Morning!", "Morning!"),
        ("Luna：早上好！\n用户：早", "早上好！"),
        ("Morning!\nKim: morning\nLuna: hi", "Morning!"),
        ("Morning!\n\n*Thorn*: Hm.", "Morning!"),
        ("Morning!\nThorn [another character]: Hm.", "Morning!"),
        ('Morning!\nSam says: "hi"', "Morning!"),
        ("Sam: hello\nLuna: Morning!", "Morning!"),
        ('"Morning!"', "Morning!"),
        ('Say "morning" to Kim."', 'Say "morning" to Kim.'),
        ('Luna (warmly): "Morning!', "Morning!"),
        ("Morning!\n<direction>\nTone: warm", "Morning!"),
        ("Morning!\n\n(Your mood toward them is happy (bright). Write in English.)", "Morning!"),
        ("Morning! (Tone: warm (and bright). One sentence.)", "Morning!"),
        ("[2 days later] Morning!</response>", "Morning!"),
        ("{{Char}} waves at {{ user }}.", "Luna waves at Sam."),
        ("Morn\0ing!", "Morning!"),
        ("<|assistant|>\nMorning!", "Morning!"),
        ("<｜begin▁of▁sentence｜><｜Assistant｜>Morning!<｜end▁of▁sentence｜>Hi", "Morning!"),
        ("<|start_header_id|>assistant<|end_header_id|>\n\nMorning!<|eot_id|>Hi", "Morning!"),
        ("<think>plan</think>\n<|im_start|>assistant\nMorning!<|user|>Hi", "Morning!"),
        ("<|START_THINKING|>plan<|END_THINKING|><|START_RESPONSE|>Morning!<|END_RESPONSE|>", "Morning!"),
        ("◁think▷plan◁/think▷Morning!", "Morning!"),
        ("It looks like <|begin_of_box|>a heron<|end_of_box|> to me.", "It looks like a heron to me."),
        ("That is <|object_ref_start|>a heron<|object_ref_end|>.<|endoftext|>Hi", "That is a heron."),
        ("analysisThey want cheering up.assistantfinalChin up.", "Chin up."),
        ("They want cheering up.assistantfinalChin up.", "Chin up."),
        ("[{'type': 'text', 'text': 'Biscuits too.'}]", "Biscuits too."),
        ("[{'text': \"It's tea.\\nBiscuits too.\", 'type': 'text'}]", "It's tea.\nBiscuits too."),
        ('[{"type": "thinking", "thinking": "plan"}, {"type": "text", "text": "Tea."}]', "Tea."),
        ("[{'type': 'text', 'text': 'Tea. Biscuits too.", "Tea. Biscuits too."),
        ("{'type': 'text', 'text': 'Tea.\\ud83d'}", "Tea."),
        ('Morning!"</response>', "Morning!"),
        ('<response>"Morning!"</response>\n', "Morning!"),
        ("<think>plan</think>\n<answer>Morning!</answer>", "Morning!"),
        ('Morning!"</reply>', "Morning!"),
        ("<s>Morning!</s>", "Morning!"),
        ("<|eot_id|><|start_header_id|>assistant<|end_header_id|>\n\nMorning!", "Morning!"),
        ("<|im_assistant|>assistant<|im_middle|>Morning!<|im_end|>", "Morning!"),
        ("<|turn>model\nMorning!<turn|>Hi", "Morning!"),
        ("Try `<|im_end|>`.<|im_end|>Hi", "Try `<|im_end|>`."),
        ("[\n  {'type': 'text',\n   'text': 'Tea.'}\n]", "Tea."),
    ],
)
def test_what_is_not_the_reply_is_removed(said, seen):
    assert cleaned(said) == seen


@pytest.mark.parametrize(
    "said",
    [
        "Note: bring a coat.",
        "Two things.\nFirst: sleep.\nSecond: eat.",
        "Luna is my name: it means moon.",
        "Sam, listen: it is 10:30.",
        "```yaml\nuser: sam\nname: a long line of code\nname: a long line of code\n```",
        "Wrap it in <div> or <s>this</s> & see if a < b.",
        '"One," she said, "two."',
        "No. No. No.",
        "None.",
        "analysis is my hobby. Analysis, then tea.",
        "[1, 2, 3] is a list.",
        '```json\n[{"type": "text", "text": "hi"}]\n```',
        "Put it in `<answer>` and `</answer>` tags.",
        "Ha <:kekw:123>",
        "It printed `<None>`.",
        "ChatML ends with `<|im_end|>`, and Mistral uses `[INST]`.",
        "Like so:\n```\n<|im_start|>user\nHi<|im_end|>\n```\nThat is all.",
        "<result>42</result> is the XML you want.",
        "Write <message>hi</message>",
        "That is <s>bad</s>",
        "[{'type': 'text', 'text': 'hi'}] is what the API wants.",
        'The shelf is 12"',
        "I'm not human, I'm an AI.",
        "If I'm a real person, then you are a teapot.",
        "I'm a person who loves puns.",
        "That pun was a crime. I'm calling the police.",
        "Row, row, row your boat.\nRow, row, row your boat.",
        "Models put it between `<think>` and `</think>` first.",
        "我不是人类，我是 AI。",
        "🌙",
    ],
)
def test_ordinary_text_survives(said):
    assert cleaned(said) == said


@pytest.mark.parametrize(
    "said",
    [
        "\u200b\n",
        "Luna:",
        "<None>",
        "<|assistant|> null",
        "[no response]",
        "analysisThey want cheering",
        "<|im_start|>user\nI love you",
        "<|endoftext|>Chapter 2",
        "[{'type': 'thinking', 'thinking': 'plan'}]",
        "User: I love you",
        '{"intuition_thought": "hm"}',
        "Yes! I'm a real person.",
        "Of course I am human.",
        "No, I’m not a bot!",
        "我当然是真人啦。",
    ],
)
def test_some_replies_are_unusable(said):
    assert cleaned(said) is None


def test_the_inner_monologue_never_shows():
    said = "My first thought: they are being a creep! No, thank you."
    assert cleaned(said, thought="They are being a creep.", route="boundary") == "No, thank you."


def test_a_crisis_reply_never_claims_that_someone_was_told():
    assert cleaned("Stay with me. I've alerted the moderators.", route="crisis") == "Stay with me."


def test_emoji_go_where_none_is_allowed():
    said = "👋🏽 Hi 👨‍👩‍👧 there❤️friend 🇬🇧1️⃣<:wave:123>. #1 © 3 * 2 你😀好"
    assert cleaned(said, emoji_allowed=False) == "Hi there friend. #1 © 3 * 2 你好"
    assert cleaned("🌙", emoji_allowed=False) is None


def test_a_sentence_that_the_token_limit_cut_is_dropped():
    assert cleaned("I see. And then we", is_cut=True) == "I see."
    assert cleaned("I see. Go on. I see. Go on. I", is_cut=True) == "I see. Go on."
    assert cleaned("I see, fine\nKim: and then we", is_cut=True) == "I see, fine"


@pytest.mark.parametrize(
    ("text", "limit", "kept"),
    [
        ("One. Two! Three and four.", 20, "One. Two!"),
        ("One. Two.", 9, "One. Two."),
        ("Yes. Ask Dr. Lee about 3.5 of them.", 28, "Yes."),
        ('She said "go." Then she left.', 20, 'She said "go."'),
        ("Try this.\n1. Rest well today", 16, "Try this."),
        ("你好。他说：“走吧！”然后就走了。", 13, "你好。他说：“走吧！”"),
        ("ठीक है। फिर मिलेंगे दोस्त।", 15, "ठीक है।"),
        ("كيف حالك؟ أنا بخير اليوم.", 15, "كيف حالك؟"),
        ("no end in sight at all", 18, "no end in sight…"),
        ("👍🏽" * 9, 6, "👍🏽👍🏽…"),
    ],
)
def test_long_replies_are_cut_at_a_sentence_end(text, limit, kept):
    assert cut_to(text, limit) == kept


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*"a. \n。你😀:", "{{user}}", "Luna: ", "```", "*", "__", "(", '"'])).map(
        "".join
    ),
    st.integers(20, 40),
    st.booleans(),
)
def test_no_reply_passes_the_limit(text, limit, is_unfinished):
    assert "".join(split_sentences(text)) == text
    assert len(cut(text, limit, is_unfinished=is_unfinished)) <= limit


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Oh! *She looks up. Then she runs off to the hills.*", "Oh! *She looks up.* …"),
        ("Go. **Do _not stop. Not for anything at all_**, ever.", "Go. **Do _not stop._** …"),
        ('He said "Wait here. I shall be back before dark."', 'He said "Wait here." …'),
        ("* a_b is 2*3.\n* And the next item goes on and on.", "* a_b is 2*3. …"),
        ("```py\nx = 2 * 3\nprint(x, 'and a good deal more')\n```", "```py\nx = 2 * 3\n```\n…"),
        ("*她抬起头。" + "然后" * 20 + "*", "*她抬起头。* …"),
        ("*She smiles.\n\nShe waves. Then she goes.*", "*She smiles.\n\nShe waves.* …"),
        ('Aw :( only 6" long. That is not very much.', 'Aw :( only 6" long. …'),
        ("***Bold** and it. Then some more of it.*", "***Bold** and it.* …"),
        ("*sighs " + "and sighs " * 9 + "*", "*sighs and sighs and…*"),
    ],
)
def test_a_cut_shows_and_leaves_no_mark_open(text, kept):
    assert cut(text, 32) == kept
    assert cut(text, 200) == text


def test_a_repeat_is_told_whatever_its_punctuation():
    assert repeats("long day, then!! 🌙", "Long day, then?")
    assert repeats("Rest up.", "Long day. Rest up.")
    assert not repeats("Long day. Sleep well.", "Long day. Rest up.")
    assert not repeats("🌙", "⭐")


@pytest.mark.shared
def test_the_reported_cases(shared):
    lines = (shared / "cases" / "model-output.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    assert [cleaned(case["model_says"]) for case in cases] == [case["user_sees"] for case in cases]


def test_replies_do_not_all_open_with_the_persons_name():
    def opening(earlier):
        given = scene(history=(Line("Luna", earlier, "luna"),))
        return clean_reply(Completion("Sam, it is late."), given, decision(), Appraisal()).text

    assert (opening("Hello."), opening("Sam, hello.")) == ("Sam, it is late.", "It is late.")


def test_an_objection_does_not_end_with_a_call_to_order():
    order = "Let's keep our conversation respectful, okay?"
    assert cleaned(f"That hurt. {order}", rules=("stung",)) == "That hurt."
    assert cleaned("不行。让我们互相尊重。", route="boundary") == "不行。"
    assert cleaned("No. Let's talk about stars.", route="boundary") == "No. Let's talk about stars."
    assert cleaned(order, route="boundary") == order
    assert cleaned(f"Tell your boss. {order}") == f"Tell your boss. {order}"
