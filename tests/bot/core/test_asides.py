import time

import pytest

from bot.core.asides import split_asides


@pytest.mark.parametrize(
    ("text", "fiction", "aside"),
    [
        ("*bows* (OOC: back soon)", "*bows*", "back soon"),
        ("(ooc back soon) *bows*", "*bows*", "back soon"),
        ("*bows* ((back soon)) Sire.", "*bows* Sire.", "back soon"),
        ("((OOC: back soon))", "", "back soon"),
        ("[OOC: back soon]", "", "back soon"),
        ("*bows*\nOOC: back soon\n*leaves*", "*bows* *leaves*", "back soon"),
        ("**OOC:** back soon", "", "back soon"),
        ("(OOC) back soon", "", "back soon"),
        ("*(Out of character - back soon)*", "", "back soon"),
        ("行礼（ＯＯＣ：马上回来）", "行礼", "马上回来"),
        ("行礼【场外：马上回来】", "行礼", "马上回来"),
        ("皮下：马上回来", "", "马上回来"),
        ("(OOC: the duke (the old one) is dull) *yawns*", "*yawns*", "the duke (the old one) is dull"),
        ("(OOC: thanks :) more please) *bows*", "*bows*", "thanks :) more please"),
        ("(OOC: long day :( sorry) *bows*", "*bows*", "long day :( sorry"),
        ("(OOC: back soon\n*bows (low)*", "*bows (low)*", "back soon"),
        ("(OOC: one\ntwo) *bows* (OOC: three)", "*bows*", "one\ntwo\nthree"),
        ("ooc back soon", "", "back soon"),
        ("OOC; back soon", "", "back soon"),
        ("OOC马上回来", "", "马上回来"),
        ("*bows*\nback soon (ooc)", "*bows*", "back soon"),
        ("*bows* // back soon", "*bows*", "back soon"),
        ("*bows* [[back soon]]", "*bows*", "back soon"),
        ("<OOC: back soon> *bows*", "*bows*", "back soon"),
        ("（题外话：马上回来）", "", "马上回来"),
        ("(OOC:) *bows*", "*bows*", ""),
    ],
)
def test_an_aside_is_found_however_it_is_typed(text, fiction, aside):
    assert split_asides(text) == (fiction, aside)


@pytest.mark.parametrize(
    "text",
    [
        "*bows (low)*",
        "(oocyte)",
        "a mooc: history",
        "https://example.org",
        "Oochi bows",
        "（皮下出血）",
        "场外的观众在欢呼",
    ],
)
def test_other_brackets_are_fiction(text):
    assert split_asides(text) == (text, "")


@pytest.mark.parametrize(
    "piece", ["(", "(OOC:\n", "(ooc)", "(ooc ", "((\n", "*", " ", "(ooc:(\n)", "a (ooc)\n", " //"]
)
def test_a_huge_message_is_split_quickly(piece):
    started = time.process_time()
    split_asides(piece * 50_000 + ")" * 50_000)
    assert time.process_time() - started < 2
