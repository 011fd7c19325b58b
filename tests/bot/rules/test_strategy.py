from typing import get_args

import pytest

from bot.core.appraisal import Emotion
from bot.core.clock import HOUR
from bot.core.place import DM, Place
from bot.rules.arc import trend_of
from bot.rules.preferences import Preferences
from bot.rules.rulebook import Rulebook
from personas.yaml_files import YamlError
from tests.support.rules import NOW, PERSONAS, TABLES, decide, read


def test_the_labels_and_their_categories():
    by_category = {}
    for emotion in get_args(Emotion):
        by_category.setdefault(read(emotion).category, set()).add(emotion)
    assert by_category == {
        "neutral": {"neutral", "unknown"},
        "positive": {"happy", "excited", "grateful", "curious"},
        "negative": {"sad", "anxious", "frustrated", "confused"},
        "seeking": {"help_seeking", "info_seeking", "validation_seeking"},
    }


def test_confidence_below_a_half_is_neutral():
    assert [read("happy", confidence=sure).emotion for sure in (0.49, 0.5)] == ["neutral", "happy"]


@pytest.mark.parametrize(
    ("emotion", "row"),
    [
        ("neutral", ("professional", 300, True, False)),
        ("unknown", ("professional", 300, True, False)),
        ("sad", ("empathetic", 400, True, False)),
        ("help_seeking", ("helpful", 600, True, True)),
    ],
)
def test_the_fixed_rows(emotion, row):
    assert tuple(vars(decide(read(emotion)).strategy).values())[:4] == row


@pytest.mark.parametrize("persona", PERSONAS, ids=lambda persona: persona.id)
@pytest.mark.parametrize("place", [DM, Place("discord", "1")])
def test_no_overlay_changes_a_new_persons_strategy(persona, place):
    for emotion, row in TABLES.strategies.items():
        for trigger in ("none", "compliment", "insult"):
            reading = read(emotion, trigger, intensity=3)
            decision = decide(reading, persona.temperament.baseline, persona=persona, place=place)
            assert vars(decision.strategy) == vars(row)


@pytest.mark.parametrize(
    ("reading", "score", "route"),
    [
        (read(), 30, "normal"),
        (read(gate="CREEPY"), 30, "boundary"),
        (read(gate="CRAZY"), 30, "confusion"),
        (read(gate="KY"), 30, "cool"),
        (read(gate="BORING"), 30, "cool"),
        (read(gate="CRAZY"), -80, "cold_war"),
        (read(gate="CREEPY"), -80, "boundary"),
        (read(gate="CREEPY", crisis=True), -80, "crisis"),
        (read("anxious", gate="CRAZY", confidence=0.2), -80, "normal"),
    ],
)
def test_routes_and_their_precedence(reading, score, route):
    assert decide(reading, score).route == route


def test_the_mood_warms_and_cools_the_reply_and_says_which_rule_did():
    warm, cold = decide(read(), 50), decide(read(), -20)
    assert (warm.strategy.tone, cold.strategy.tone) == ("warm", "reserved")
    assert cold.strategy.max_length < 300 < warm.strategy.max_length
    assert cold.rules == ("strategy:neutral", "colder")


@pytest.mark.parametrize(
    ("valences", "trend"),
    [
        ([-0.7, -0.7], "steady"),
        ([0.7, 0, -0.45], "sinking"),
        ([-0.7, -0.5, -0.7], "sinking"),
        ([-0.7, -0.7, -0.7, 0], "sinking"),
        ([0, 0, -0.7], "steady"),
        ([-0.7, -0.7, -0.7, 0.7], "steady"),
        ([-0.7, 0, 0.7], "rising"),
    ],
)
def test_the_trend(valences, trend):
    assert trend_of(valences) == trend


def test_someone_sinking_is_supported_even_in_a_cold_war_unless_they_attack():
    sinking = {"score": -80, "valences": (-0.5, -0.7, -0.9)}
    decision = decide(read(gate="BORING"), **sinking)
    assert (decision.route, decision.strategy.tone) == ("normal", "supportive")
    assert decide(read("frustrated", "insult"), **sinking).route == "cold_war"


def test_stated_and_learned_preferences_shape_the_reply():
    preferences = Preferences(length="brief", support="listening", length_lean=-2, question_lean=2)
    decision = decide(read("frustrated"), preferences=preferences)
    assert (decision.strategy.max_length, decision.strategy.proactive_question) == (144, True)
    assert "Give no advice" in " ".join(decision.instructions)


def tables_with(tmp_path, text):
    (tmp_path / "rules.yaml").write_text(text, encoding="utf-8")
    return Rulebook(tmp_path / "rules.yaml").tables


@pytest.mark.parametrize(
    ("when", "matching", "other"),
    [
        ("{emotion: happy}", {}, {"appraisal": read()}),
        ("{valence: {min: 0.5}}", {}, {"appraisal": read("happy", intensity=1)}),
        ("{arousal: {max: 0.4}}", {}, {"appraisal": read("excited")}),
        ("{trend: rising}", {"valences": (-0.5, 0.1)}, {}),
        ("{mood: [content, happy]}", {}, {"score": 0}),
        (
            "{hour: {from: 22, to: 6}}",
            {"preferences": Preferences(time_zone="Asia/Tokyo"), "now": NOW + 2 * HOUR},
            {},
        ),
        ("{place: group}", {"place": Place("discord", "1")}, {}),
        ("{keywords: [exam, 考试]}", {"text": "my EXAM!"}, {"text": "for example"}),
        ("{keywords: [exam, 考试]}", {"text": "明天考试了"}, {"text": "明天"}),
    ],
)
def test_an_operators_overlay_fires_on_its_condition_alone(tmp_path, when, matching, other):
    tables = tables_with(tmp_path, f"overlays:\n  mine:\n    when: {when}\n    instruction: Hum.\n")
    fired = decide(**{"appraisal": read("happy"), "tables": tables, **matching})
    assert ("mine" in fired.rules, "Hum." in fired.instructions) == (True, True)
    assert "mine" not in decide(**{"appraisal": read("happy"), "tables": tables, **other}).rules


def test_no_rule_touches_a_crisis_or_makes_distress_cold(tmp_path):
    tables = tables_with(tmp_path, "overlays:\n  harsh: {set: {tone: curt, max_length: 20}}\n")
    assert decide(read(crisis=True), tables=tables) == decide(read(crisis=True))
    assert decide(read("sad"), tables=tables).strategy.tone == "empathetic"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("overlays:\n  x:\n    when:\n      emotion: sadd\n", 'line 4.*Did you mean "sad"'),
        ("overlays:\n  x:\n    when: {route: crisis}\n", "line 3"),
        ("routes:\n  crisis: {instruction: shrug}\n", "line 2"),
        ("gifts:\n  coffee: {value: 90}\n", "line 2.*10 to 25"),
        ("scoring:\n\tdaily_cap: 5\n", "line 2"),
        ("- a list\n", "line 1"),
    ],
)
def test_a_broken_rule_file_names_its_line(tmp_path, text, complaint):
    with pytest.raises(YamlError, match=complaint):
        tables_with(tmp_path, text)


def test_an_edit_is_picked_up_and_a_broken_one_keeps_the_last_good_rules(tmp_path):
    path = tmp_path / "rules.yaml"
    rulebook = Rulebook(path)
    path.write_text("scoring: {daily_cap: 5}")
    assert rulebook.refresh() == []
    path.write_text("scoring: {daily_cap: lots}")
    assert [len(rulebook.refresh()), len(rulebook.refresh())] == [1, 0]
    assert (rulebook.tables.scoring.daily_cap, rulebook.tables.scoring.largest_step) == (5, 20)
