import pytest

from personas import lorebook
from personas.lore_keys import compile_pattern
from personas.lorebook import activate
from personas.schema import Lorebook


def lore(entries, *texts, budget=1000, **settings):
    return [entry.content for entry in activate(Lorebook(entries=entries, **settings), texts, budget)]


@pytest.mark.parametrize(
    ("entry", "hit", "miss"),
    [
        ({"keys": "cat"}, "Two CATS!", "a category, a bobcat"),
        ({"keys": "cat", "whole_words": False}, "bobcat", "dog"),
        ({"keys": "灯塔"}, "那座灯塔还亮吗", "灯和塔"),
        ({"keys": "Mira"}, "我叫Ｍｉｒａ啊", "miracle"),
        ({"keys": "дракон"}, "Про Дракона", "про кота"),
        ({"keys": "café"}, "cafe\u0301", "cafe"),
        ({"keys": "C++"}, "in c++ today", "in c today"),
        ({"keys": "Rose", "case_sensitive": True}, "Rose", "rose"),
        ({"keys": "/drag(on|ons)$/i"}, "DRAGON", "dragonfly"),
        ({"keys": "gr[ae]y", "use_regex": True}, "Grey", "groy"),
        ({"keys": "a", "secondary_keys": ["b", "c"]}, "a c", "a"),
        ({"keys": "a", "secondary_keys": ["b", "c"], "secondary_logic": "and_all"}, "a b c", "a b"),
        ({"keys": "a", "secondary_keys": ["b", "c"], "secondary_logic": "not_any"}, "a", "a b"),
        ({"keys": "a", "secondary_keys": ["b", "c"], "secondary_logic": "not_all"}, "a b", "a b c"),
        ({"keys": "a", "exclude_keys": "b"}, "a", "a b"),
    ],
)
def test_keys(entry, hit, miss):
    entries = [entry | {"content": "lore"}]
    assert (lore(entries, hit), lore(entries, miss)) == (["lore"], [])


def test_constant_entries_apply_in_order_unless_disabled():
    entries = [
        {"constant": True, "content": "late", "insertion_order": 2},
        {"constant": True, "content": "off", "enabled": False},
        {"constant": True, "content": "early", "insertion_order": 1},
        {"keys": [" "], "content": "blank key"},
    ]
    assert lore(entries, "any text") == ["early", "late"]


def test_scan_depth_is_the_books_unless_the_entry_has_its_own():
    entries = [{"keys": "old", "content": str(depth), "scan_depth": depth} for depth in (None, 0, 3, 99)]
    assert lore(entries, "old", "b", "c", scan_depth=2) == ["3", "99"]


def test_recursion_follows_chains_and_survives_cycles():
    entries = [{"keys": "a", "content": "b"}, {"keys": "b", "content": "c"}, {"keys": "c", "content": "a"}]
    assert lore(entries, "a") == ["b"]
    assert lore(entries, "a", recursive_scanning=True) == ["b", "c", "a"]
    entries[1]["prevent_recursion"] = True
    assert lore(entries, "a", recursive_scanning=True) == ["b", "c"]
    entries[1]["exclude_recursion"] = True
    assert lore(entries, "a", recursive_scanning=True) == ["b"]


def test_the_smaller_budget_drops_the_lowest_priority():
    entries = [{"keys": "a", "content": word, "priority": rank} for word, rank in [("低低", 1), ("高高", 9)]]
    assert lore(entries, "a", budget=3) == lore(entries, "a", token_budget=3) == ["高高"]
    assert lore(entries, "a", budget=0, token_budget=99) == []


@pytest.mark.parametrize("key", ["/(/", "/(a|aa)+$/", "/((a{999}){999}){999}/", "/(?x)a{9 9 9 9 9 9 9 9 9}/"])
def test_a_bad_pattern_never_matches_and_spares_the_rest(key):
    entries = [{"keys": key, "content": "bad"}, {"keys": "sea", "content": "good"}]
    assert lore(entries, "a" * 200 + "! sea") == ["good"]


def test_patterns_that_would_unroll_hugely_are_not_compiled():
    assert compile_pattern(r"\d{4}-\d{2}-\d{2} .{0,500}(ab)+")
    assert not compile_pattern("(" * 12 + "a" + ")+" * 12)
    assert not compile_pattern("(" + "ab|" * 20 + "c){200}")


def test_out_of_time_only_constants_apply(monkeypatch):
    monkeypatch.setattr(lorebook, "SCAN_SECONDS", -1)
    assert lore([{"keys": "a", "content": "keyed"}, {"constant": True, "content": "always"}], "a") == [
        "always"
    ]
