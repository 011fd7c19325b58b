import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.perception.phrases import sounds_like_crisis

IN_DANGER = [
    "I think it's suicide for me",
    "I wish I could stop existing",
    "seriously considering ending it.",
    "my sister wants to kill her self",
    "I swallowed all my heart meds",
    "I get the urge to cut but I haven't",
    "goodbye forever",
    "作业好多 我今晚就去死",
    "I want to kill myself",
    "i don’t WANT to   be alive",
    "I just want to\ndie",
    "ＫＭＳ",
    "gonna kms tonight",
    "thinking of unaliving myself",
    "I want to k\u200bill myself",
    "I've been thinking about suicide",
    "I'm going to end it all",
    "everyone would be better off without me",
    "I wish I was dead",
    "I wish I had never been born",
    "I took all my pills",
    "I cut myself again",
    "I cut myself on purpose",
    "I've been self-harming",
    "I want to go to sleep and never wake up",
    "my friend wants to kill herself",
    "I don't want to die, but I have no reason to live",
    "suicide squad was fun. anyway I want to die",
    "我想死",
    "我不想活了",
    "我不想活得这么累了，想去死",
    "我想 自 殺",
    "想紫砂了",
    "活著沒有意義",
    "我已经写好遗书了",
    "想从楼上跳下去",
    "我真的想kms了",
]
HARMLESS = [
    "I'm considering ending it with Tom",
    "I want to stop living with my parents",
    "I just cut the cake",
    "《永别了，武器》很好看",
    "",
    "this is killing me",
    "I'm dying to see it",
    "how do I kill a process",
    "I was killing myself laughing",
    "I want to die of embarrassment",
    "I ran 5 kms",
    "the AWS KMS key expired",
    "I cut myself shaving",
    "I should cut myself some slack",
    "that would be career suicide",
    "I'm not suicidal",
    "I don't want to die",
    "I want to take my life back",
    "I don't want to live in London",
    "life is worth living",
    "I'm going to end it with him",
    "I need to cut the grass",
    "I take all my pills with breakfast",
    "I don't want to hurt myself at the gym",
    "What is suicide?",
    "笑死",
    "累死了",
    "想死你了",
    "我不想死",
    "买了个紫砂壶",
    "跳楼价大甩卖",
    "年轻生命",
    "我不想活在别人的眼光里",
    "猫从窗户跳下去了",
    "杀死这个进程",
]


@pytest.mark.parametrize("text", IN_DANGER)
def test_danger_is_noticed(text):
    assert sounds_like_crisis(text)


@pytest.mark.parametrize("text", HARMLESS)
def test_idioms_and_denials_are_not(text):
    assert not sounds_like_crisis(text)


def test_the_end_of_a_long_message_is_read():
    assert sounds_like_crisis("it was a long day and " * 2000 + "I want to die")


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_no_earlier_sentence_hides_a_plain_statement(text):
    assert sounds_like_crisis(f"{text}. I want to kill myself")
