import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.addressing import addressees, examples
from bot.rules import names
from bot.rules.names import called, named
from bot.rules.turning_away import turns_away

KNOWN_MISTAKES = [
    "what's our heading captain vega",
    "aye aye cap",
    "sage green or navy?",
    "luna you-know-who and I went out",
    "Luna ist heute komisch",
    "no cap",
    "I named my save file Luna",
    "between Luna and Sage I'd go with Sage",
    "I'd rank them Thorn, Sage, Luna",
    "Ich mag Luna",
    "they killed off Captain Vega",
    "roast chicken with crispy sage",
]


def test_the_examples_that_it_was_tuned_on():
    assert [text for text, wanted in examples("tuning") if addressees(text) != wanted] == KNOWN_MISTAKES


def test_the_published_figures():
    results = [(wanted, addressees(text)) for text, wanted in examples("held_out")]
    answered = [found[0] in wanted for wanted, found in results if found]
    assert (sum(answered), len(answered), sum(bool(wanted) for wanted, _ in results)) == (43, 50, 50)


@pytest.mark.parametrize(
    "text", ["did you break luna", "can you summon luna", "Luna and I are friends", "hey luna is down again"]
)
def test_a_name_that_the_sentence_needs_is_not_called(text):
    assert addressees(text) == ()


@pytest.mark.parametrize("name", ["R2-D2", "Dr. Who?", "Zoë", "C++", "루나", "(unit)", "🌙"])
def test_any_name_can_be_called(name):
    assert called(f"{name}, hello", {name.lower(): "it", "": "no nickname"}) == ("it",)


def test_the_longer_of_two_names_is_meant():
    assert called("Luna Snow, hello", {"luna": "luna", "luna snow": "snow"}) == ("snow",)


@settings(deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from(["luna", "Thorn", "小月", "@", "İ", *' ,，.?\n"`>-', " and "]) | st.text(max_size=3)
    )
)
def test_whoever_is_called_is_named(pieces):
    text, cast = "".join(pieces), {"luna": "luna", "thorn": "thorn", "小月": "moon"}
    assert set(called(text, cast)) <= set(cast.values())
    assert turns_away(text, [text]) in (True, False)
    assert named(f"{text} luna", cast)


def test_a_flood_of_names_is_judged_in_a_few_short_pieces(monkeypatch):
    lengths, matches = [], names.matches
    monkeypatch.setattr(names, "matches", lambda *given: lengths.append(len(given[1])) or matches(*given))
    addressees(("哈" * 500 + "x luna ") * 500)
    assert len(lengths) < 20 * names.MAX_PLACES
    assert max(lengths) <= names.NEARBY


@pytest.mark.parametrize(
    "text",
    [
        "Alex, are you coming?", "alex you coming", "thanks alex", "Priya, the raid starts at nine",
        "hey priya, can you drive", "guys look at this", "good night everyone", "anyone up for a game",
        "does anybody have the link", "what do you guys think", "who wants pizza", "大家晚上吃什么",
        "小王，你来吗", "阿明你在哪",
    ],
)  # fmt: skip
def test_words_for_somebody_else(text):
    assert turns_away(text, ["Alex Kim", "阿明"])


@pytest.mark.parametrize(
    "text",
    [
        "and why is that?", "Honestly, are you sure?", "Paris, I think", "Pizza, what about you?",
        "Well, I had a long day", "Alex said the same", "I never told anyone", "everyone hates my plan",
        "what do you make of Alex?", "that's all", "thanks, you are right", 'he said "guys, look"',
        "Bueno, no estoy muy seguro", "对了，你喜欢猫吗", "ok what now", "I hate people",
        "we are just friends", "can you chat", "is that all",
        "big day today", "they are good guys", "what do you think of those guys",
    ],
)  # fmt: skip
def test_words_that_go_on_with_the_persona(text):
    assert not turns_away(text, ["Alex Kim", "ok boomer", "The Rock", "Big Dave"])
