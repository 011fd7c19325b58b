import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.memory.passages import passage
from bot.memory.query import read_query
from bot.models.tokens import count_tokens

ENGLISH = "The corridor winds on past another dusty shelf. "
CHINESE = "走廊两边都是落满灰尘的书架。"
RUSSIAN = "Коридор тянется мимо пыльных полок. "


def answer(text, question):
    found = passage(text, read_query(question))
    assert count_tokens(found) < 100
    return found


@pytest.mark.parametrize(
    ("filler", "middle", "question"),
    [
        (ENGLISH, "The password is marzipan. ", "what was the password?"),
        (ENGLISH, "You will need the password. It is marzipan. ", "what was the password?"),
        (ENGLISH, "Say marzipan. That is the password. ", "what was the password?"),
        (ENGLISH, "A kitten sleeps here. ", "was there a pet?"),
        (ENGLISH, "The key is under the last shelf. ", "which shelf in the corridor had the key?"),
        (CHINESE, "你需要一个密码。就是桂花糕。", "密码是什么来着？"),
        (RUSSIAN, "Тебе нужен пароль. Это марципан. ", "какой был пароль?"),
    ],
)
def test_the_answer_is_kept_in_whole_sentences(filler, middle, question):
    found = answer(filler * 20 + middle + filler * 20, question)
    assert middle.strip() in found
    assert found.replace(middle.strip(), "").replace(filler.strip(), "").split() == ["…", "…"]


def test_every_mention_is_kept_if_there_is_room():
    text = f"First, the password. {ENGLISH * 20}The password is marzipan. {ENGLISH * 20}"
    assert "The password is marzipan." in answer(text, "what was the password?")


def test_a_long_sentence_after_the_match_is_kept_in_part():
    text = (
        f"{ENGLISH * 9}Here is the password. Say marzipan, {'and then wait a while, ' * 13}and go. {ENGLISH}"
    )
    assert answer(text, "the password?").startswith("… Here is the password. Say marzipan, and then")


@pytest.mark.parametrize(
    ("filler", "middle"), [("and on it goes ", "the password is marzipan "), ("走廊很长", "密码是桂花糕")]
)
def test_text_without_sentence_ends_is_cut_around_the_match(filler, middle):
    assert middle in answer(filler * 60 + middle + filler * 60, "password 密码?")


def test_a_short_message_is_whole_and_one_with_no_match_gives_its_opening():
    assert answer(ENGLISH * 3, "password?") == ENGLISH * 3
    assert answer(f"Once upon a time. {ENGLISH * 20}", "password?") == f"Once upon a time. {ENGLISH * 6}…"


@given(
    st.lists(
        st.sampled_from(["key ", "x" * 90, ". ", "\n", "密码", "。", "👩‍👩‍👧", "é" + "\u0301" * 70, "…"])
    )
)
def test_any_text_gives_a_passage_within_the_limit(parts):
    assert answer("Start " + "".join(parts) * 5, "key 密码?").strip("… ")
