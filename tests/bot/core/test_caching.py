from inspect import getclosurevars
from unittest.mock import Mock

from bot.core import caching
from bot.core.caching import cached_by_hash


def test_each_text_is_worked_out_once_even_if_its_result_is_false():
    compute = Mock(side_effect=str.isupper)
    is_shouted = cached_by_hash(compute)
    assert [is_shouted(text) for text in ("HI", "hi", "HI", "hi")] == [True, False, True, False]
    assert compute.call_count == 2


def test_the_cache_is_bounded_and_holds_no_words(monkeypatch):
    monkeypatch.setattr(caching, "MAX_CACHED", 8)
    length = cached_by_hash(len)
    assert [length("secret" * count) for count in range(20)] == list(range(0, 120, 6))
    kept = getclosurevars(length).nonlocals["results"]
    assert 0 < len(kept) <= 8
    assert "secret" not in repr(kept)
