from typing import get_args

import numpy as np
import pytest

from bot.core.appraisal import Emotion, Trigger
from bot.perception.local.features import terms
from bot.perception.local.heads import Heads


@pytest.fixture(scope="module")
def heads():
    return Heads.load()


def test_the_shipped_heads_reach_every_label(heads):
    assert set(heads.by_name["emotion"].labels) == set(get_args(Emotion)) - {"unknown"}
    assert set(heads.by_name["trigger"].labels) == set(get_args(Trigger))


def test_heads_survive_saving(heads, tmp_path):
    heads.save(tmp_path / "heads.npz")
    vector = np.full((2, 768), 768**-0.5, dtype=np.float32)
    chances = Heads.load(tmp_path / "heads.npz").chances("谢谢, thanks", vector)
    assert chances == heads.chances("谢谢, thanks", vector)
    assert sum(chances["emotion"].values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("so SAD", "sadness"),
        ("好難過", "sadness"),
        ("I'm not very happy", "not joy"),
        ("you idiot", "slur at you"),
        ("you know, my boss is an idiot", "slur at others"),
        ("我真蠢", "slur at me"),
    ],
)
def test_cues_cross_languages_and_heed_negation_and_aim(text, cue):
    assert f"cue:{cue}" in terms(text)
