"""Probability, inclusion groups, timers, macros and recursion, as SillyTavern applies them."""

import gc
import time
from collections import Counter

import pytest

from personas.lore_timers import Timers
from personas.lorebook import SCAN_SECONDS, activate
from personas.macros import Macros
from personas.schema import Lorebook

NAMES = Macros(char="Mira", user="Sam")


def lore(entries, *texts, budget=1000, macros=NAMES, seed="", **settings):
    book = Lorebook(entries=entries, **settings)
    return [entry.content for entry in activate(book, texts, budget, macros=macros, seed=seed)]


def draws(entries, *texts, **settings):
    """How often each set of entries comes up in 400 turns."""
    return Counter(" ".join(lore(entries, *texts, seed=str(turn), **settings)) for turn in range(400))


def play(entries, *said):
    """What each of a player's messages brings in. A reply follows each."""
    book, timers, prompts = Lorebook(entries=entries, scan_depth=1), Timers(), []
    for number, text in enumerate(said):
        timers = timers.at(2 * number + 1, book)
        active = activate(book, [text], 1000, timers=timers, seed=str(number))
        timers = timers.started_by(active)
        prompts.append("".join(entry.content for entry in active) or "-")
    return "".join(prompts)


def test_probability_is_drawn_on_each_turn_and_repeats_for_the_same_one():
    entries = [
        {"keys": "a", "content": "x", "probability": 25},
        {"keys": "a", "content": "y", "probability": 0},
    ]
    assert set(draws(entries, "a")) == {"", "x"}
    assert 70 < draws(entries, "a")["x"] < 130
    assert draws(entries, "a") == draws(entries, "a")


def test_recursion_gives_a_lost_draw_no_second_try():
    chain = [{"keys": f"k{number}", "content": f"k{number + 1}"} for number in range(6)]
    counts = draws([{"keys": "k0", "content": "x", "probability": 25}, *chain], "k0", recursive_scanning=True)
    assert 70 < sum(count for found, count in counts.items() if "x" in found) < 130


def rival(content, groups="weather", **fields):
    return {"keys": "sky", "content": content, "groups": groups} | fields


def test_a_group_draws_one_entry_by_weight():
    counts = draws([rival("sun", group_weight=300), rival("rain"), rival("frogs", group_weight=0)], "sky")
    assert set(counts) == {"sun", "rain"}
    assert 270 < counts["sun"] < 330
    assert set(draws([rival("a", group_weight=0), rival("b", group_weight=0)], "sky")) == {"a", "b"}


def test_an_entry_in_two_groups_must_win_both():
    counts = draws([rival("storm", ["wind", "wet"]), rival("breeze", "wind"), rival("rain", "wet")], "sky")
    assert set(counts) == {"storm", "breeze rain", "rain"}


def test_an_override_beats_the_draw_and_the_highest_order_beats_another():
    entries = [rival(str(order), group_override=True, insertion_order=order) for order in (1, 3, 2)]
    assert set(draws([*entries, rival("plain", insertion_order=9)], "sky")) == {"3"}


def test_group_scoring_prefers_more_matching_keys():
    entries = [rival("any", group_scoring=True), rival("night", keys=["sky", "stars"], group_scoring=True)]
    assert set(draws(entries, "stars in the sky")) == {"night"}
    assert set(draws(entries, "sky")) == {"any", "night"}


def test_recursion_adds_no_second_entry_of_a_group():
    entries = [rival("clouds"), rival("rain", keys="clouds")]
    assert lore(entries, "sky", recursive_scanning=True) == ["clouds"]


@pytest.mark.parametrize(
    ("timing", "said", "expected"),
    [
        ({"sticky": 5}, "a....", "xxx--"),
        ({"sticky": 4}, "aa..", "xx--"),
        ({"cooldown": 5}, "aaaaa", "x--x-"),
        ({"sticky": 3, "cooldown": 4}, "a.aaa", "xx--x"),
        ({"delay": 5}, "aaaa", "--xx"),
        ({"constant": True, "cooldown": 4}, ".....", "x-x-x"),
    ],
)
def test_timers_count_both_sides_messages(timing, said, expected):
    assert play([{"keys": "a", "content": "x"} | timing], *said) == expected


def test_a_sticky_entry_keeps_its_group_and_is_not_drawn_again():
    entries = [rival(content, sticky=99, probability=50) for content in "abc"]
    assert len(set(play(entries, *["sky"] * 20).lstrip("-"))) == 1


@pytest.mark.parametrize(
    ("entry", "hit", "miss"),
    [
        ({"keys": "{{char}}"}, "hi, dr. (x)!", "hi char"),
        ({"keys": "<USER>'s sword"}, "Sam's sword", "Max's sword"),
        ({"keys": "{{user}}", "use_regex": True}, "sam", "samba"),
        ({"keys": r"/^{{char}} \w+s$/"}, "Dr. (X) sings", "Drs X sings"),
        ({"keys": "a", "secondary_keys": "{{user}}"}, "a Sam", "a"),
        ({"keys": "a", "exclude_keys": "{{user}}"}, "a", "a Sam"),
    ],
)
def test_macros_in_keys(entry, hit, miss):
    entries, names = [entry | {"content": "x"}], Macros(char="Dr. (X)", user="Sam")
    assert (lore(entries, hit, macros=names), lore(entries, miss, macros=names)) == (["x"], [])


def test_recursion_reads_filled_macros_and_hidden_keys_but_no_comments():
    entries = [{"keys": key, "content": key.upper()} for key in ("Mira", "reef", "todo")]
    first = {"keys": "a", "content": "{{char}} sails. {{hidden_key:reef}}{{// todo}}"}
    settings = {"recursive_scanning": True, "macros_in_recursion": True}
    assert lore([*entries, first], "a", **settings)[:-1] == ["MIRA", "REEF"]


def test_an_entry_can_wait_for_recursion_level_by_level():
    entries = [
        {"keys": "b", "content": "second", "delay_until_recursion": 2, "groups": "g", "group_override": True},
        {"keys": "b", "content": "first", "delay_until_recursion": 1, "groups": "g"},
        {"keys": "b", "content": "third", "delay_until_recursion": 3},
        {"keys": "a", "content": "b"},
    ]
    assert lore(entries, "b", recursive_scanning=True) == []
    assert lore(entries, "a", recursive_scanning=True) == ["first", "third", "b"]


def test_nearest_first_spends_the_budget_on_what_was_named():
    entries = [
        {"keys": "reef", "content": "far!", "insertion_order": 200},
        {"keys": "old", "content": "old!"},
        {"keys": "new", "content": "reef"},
    ]
    settings = {"budget": 1, "recursive_scanning": True}
    assert lore(entries, "old", "new", nearest_first=True, **settings) == ["reef"]
    assert lore(entries, "old", "new", **settings) == ["old!"]
    assert lore(entries, "new", **settings) == ["far!"]


def test_ten_thousand_entries_with_every_setting_stay_near_the_time_limit():
    settings = {"probability": 90, "sticky": 4, "cooldown": 4, "group_scoring": True}
    entries = [
        {"keys": ["sea", f"{{{{char}}}} {n}"], "content": f"{{{{char}}}} {n + 1}", "groups": f"g{n % 50}"}
        | settings
        for n in range(10_000)
    ]
    book = Lorebook(entries=entries, recursive_scanning=True, macros_in_recursion=True, nearest_first=True)
    gc.collect()
    timers, started = Timers(1).started_by(book.entries[:3]), time.thread_time()
    active = activate(book, ["the sea"], 1000, macros=NAMES, timers=timers)
    assert time.thread_time() - started < 5 * SCAN_SECONDS
    assert active[:3] == list(book.entries[:3])
    assert len({entry.groups for entry in active}) == len(active) > 30


def test_a_pause_to_collect_garbage_does_not_cost_a_scan_its_lore(monkeypatch):
    readings = iter([0])

    def clock():
        if next(readings, None) is None:
            gc.collect()
            monkeypatch.setattr(time, "thread_time", lambda: 5)
            return 5
        return 0

    monkeypatch.setattr(time, "thread_time", clock)
    assert lore([{"keys": "a", "content": "x"}], "a") == ["x"]
