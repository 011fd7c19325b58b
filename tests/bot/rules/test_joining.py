from dataclasses import replace

import pytest

from bot.rules.joining import Said, Talk, next_opening
from bot.rules.rulebook import Rulebook, bundled_tables
from personas.yaml_files import YamlError

RULES = bundled_tables().joining
NOW = 100_000
MOON = Said(NOW, "Sam", "moon", interest="moon", score=30, tone="light")
QUESTION = Said(NOW, "Sam", "asked", "question", score=30)


def opening(*lines, level="high", now=NOW, **talk):
    return next_opening(Talk(lines, **talk), RULES.levels[level], RULES, now)


def by(speaker, seconds, form="statement"):
    return Said(NOW + seconds, speaker, speaker and f"{speaker} {seconds}", form)


@pytest.mark.parametrize(
    ("line", "waits"),
    [
        (by("Sam", 0), [None, None, None]),
        (QUESTION, [60, 45, 30]),
        (MOON, [30, 20, 15]),
        (by("Sam", 0, "advice"), [None, 45, 30]),
        (replace(MOON, tone="plain"), [None, 45, 30]),
        (by("Sam", 0, "good_news"), [None, None, 15]),
    ],
)
def test_each_level_is_drawn_by_more_and_waits_less(line, waits):
    found = [opening(line, level=level) for level in ("low", "medium", "high")]
    assert [each and each.due - NOW for each in found] == waits


@pytest.mark.parametrize(
    ("later", "stays_open"),
    [
        (by("Kim", 5), False),
        (by("Kim", 5, "filler"), False),
        (by("", 5), False),
        (by("Sam", 5, "personal"), False),
        (by("Kim", 5, "shrug"), True),
        (by("Kim", 5, "room_question"), True),
        (by("Sam", 5), True),
    ],
)
def test_a_question_is_open_until_it_may_have_been_answered(later, stays_open):
    found = opening(QUESTION, later, now=NOW + 30)
    assert bool(found and found.key == QUESTION.key) == stays_open


def test_a_plain_line_draws_nothing_beside_what_may_be_bad_news():
    plain = replace(MOON, tone="plain")
    assert opening(replace(MOON, tone="wary")) is None
    assert opening(replace(by("Kim", -5), tone="wary"), plain) is None
    assert opening(plain, replace(by("Kim", 5), tone="wary")) is None
    assert opening(by("Sam", -40), by("Kim", -20, "filler"), plain) is None
    assert opening(replace(by("Sam", -40), tone="light"), plain)
    assert opening(replace(by("Kim", -500), tone="wary"), plain)
    assert opening(plain, replace(by("Kim", 5), tone="light"), level="low")


def test_the_moment_passes():
    assert opening(MOON, now=NOW + 200) is None
    assert opening(MOON, by("Kim", 1), by("Ali", 2))
    assert opening(MOON, by("Kim", 1), by("Ali", 2), by("Bo", 3)) is None
    assert opening(QUESTION, *(by("Sam", seconds, "filler") for seconds in range(1, 5)))


def test_two_people_are_left_to_it_unless_one_asks_the_room():
    exchange = (by("Sam", -40, "personal"), by("Kim", -30), by("Kim", -20))
    assert opening(*exchange, MOON) is None
    assert opening(MOON, by("Kim", 2, "personal"), by("Sam", 4)) is None
    assert opening(by("Sam", -40, "aside"), MOON) is None
    assert opening(*exchange, by("Ali", -10), MOON)
    assert opening(by("Sam", -600, "aside"), by("Kim", -500), MOON)
    assert opening(*exchange, replace(QUESTION, form="room_question"))


def test_two_people_who_only_take_turns_are_a_small_room():
    assert opening(by("Kim", -60), by("Sam", -40), by("Kim", -20), MOON)
    assert opening(by("Sam", -20, "personal"), MOON)


def test_a_line_from_a_quiet_spell_draws_nothing_even_after_it():
    assert opening(MOON, quiet_until=NOW + 1, now=NOW + 8) is None


def test_the_mood_toward_the_speaker_counts():
    assert opening(replace(MOON, score=-19))
    assert opening(replace(MOON, score=-20)) is None
    assert opening(MOON, tried=[NOW - 150]) is None
    assert opening(replace(MOON, score=60), tried=[NOW - 150])


def test_each_ignored_remark_lengthens_the_gap_up_to_a_point():
    def gap(ignored):
        return next(ago for ago in range(3600) if opening(MOON, tried=[NOW - ago], ignored=ignored))

    assert gap(0) < gap(1) < gap(2) < gap(3) < gap(4) == gap(40)


def test_the_hourly_cap():
    assert opening(MOON, level="low", tried=[NOW - 3000, NOW - 1500]) is None
    assert opening(MOON, level="low", tried=[NOW - 3700, NOW - 1500])


def test_its_share_of_the_talk_and_its_last_reply():
    others = [by(name, -400 + number) for number, name in enumerate("ABCDEF")]
    replies = [by("", seconds) for seconds in (-700, -600, -500)]
    assert opening(*replies, *others, MOON)
    assert opening(*replies, *others, MOON, level="medium") is None
    assert opening(replies[0], MOON, level="low")
    assert opening(*others, by("", -30), MOON) is None


def test_an_operator_can_change_one_number_but_not_to_nonsense(tmp_path):
    path = tmp_path / "rules.yaml"
    path.write_text("joining: {levels: {low: {per_hour: 1}}}")
    assert Rulebook(path).tables.joining.levels["low"] == RULES.levels["low"].model_copy(
        update={"per_hour": 1}
    )
    path.write_text("joining: {levels: {low: {share: 5}}}")
    with pytest.raises(YamlError, match="share"):
        Rulebook(path)
