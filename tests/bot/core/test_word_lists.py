import pytest

from bot.core.languages import REGISTRY
from bot.core.spelling import expressions
from bot.core.word_lists import languages_listing, word_pattern
from bot.perception.phrases import WordLists


def test_plain_ascii_rules_out_the_languages_of_other_scripts():
    assert set(languages_listing("events", "my exam is on friday")) == {"en", "es"}
    assert set(languages_listing("events", "exam 明天")) == {"en", "es", "ja", "ru", "zh"}


def test_one_language_may_lack_a_heading_but_not_all():
    assert not word_pattern("events", "question", language="de").search("what is it?")
    with pytest.raises(KeyError):
        word_pattern("events", "qestion")


def test_entries_may_share_a_groups_name_or_refer_back_to_it():
    assert word_pattern("reminders", "cancels").search("cancel my reminder")
    assert word_pattern("events", "question", language="zh").search("去不去")


@pytest.mark.parametrize(
    "name", ["crisis_phrases", "crisis_wording", "room_talk", "sexual_wording", "story_wording"]
)
def test_every_list_that_waits_for_its_first_use_compiles(name):
    lists = WordLists(name)
    assert all(lists[heading].pattern for code in REGISTRY for heading in expressions(name, code))
