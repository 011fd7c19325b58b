from dataclasses import replace

import pytest

from bot.core.appraisal import Appraisal
from bot.perception.readers import reconcile

CALM = Appraisal(raw_emotion="neutral", confidence=0.9)
NERVOUS = Appraisal(raw_emotion="anxious", confidence=0.9, trigger="sharing")
INSULT = Appraisal(raw_emotion="frustrated", confidence=0.9, trigger="insult")
CREEPY = replace(CALM, gate="CREEPY", risk=9)


@pytest.mark.parametrize("small", [True, False])
def test_a_missed_crisis_is_raised(small):
    reading = reconcile(CALM, replace(CALM, crisis=True), model_is_small=small)
    assert reading == replace(CALM, crisis=True, checks=("crisis_raised",))


def test_a_crisis_is_never_lowered():
    assert reconcile(replace(CALM, crisis=True), CALM, model_is_small=True).crisis


def test_a_small_models_false_insult_is_vetoed():
    reading = reconcile(INSULT, replace(NERVOUS, confidence=0.55), model_is_small=True)
    assert (reading.trigger, reading.checks) == ("sharing", ("hostility_vetoed",))


def test_a_veto_earns_no_praise():
    assert reconcile(INSULT, replace(CALM, trigger="compliment"), model_is_small=True).trigger == "none"


def test_an_insult_that_both_heard_stands():
    assert reconcile(INSULT, replace(INSULT, trigger="rudeness"), model_is_small=True) == INSULT


@pytest.mark.parametrize("model", [INSULT, CREEPY])
def test_a_large_model_is_not_overruled(model):
    assert reconcile(model, NERVOUS, model_is_small=False) == model


def test_an_insult_that_only_the_local_reader_heard_neither_costs_nor_earns():
    assert reconcile(CALM, INSULT, model_is_small=True) == CALM
    assert reconcile(NERVOUS, INSULT, model_is_small=True).trigger == "none"


def test_a_line_that_only_the_local_reader_saw_crossed_is_refused_at_no_cost():
    reading = reconcile(CALM, CREEPY, model_is_small=True)
    assert (reading.gate, reading.risk < 5) == ("CREEPY", True)
    assert reconcile(NERVOUS, CREEPY, model_is_small=True) == NERVOUS


def test_plain_distress_that_a_small_model_missed_is_heard():
    assert reconcile(CALM, NERVOUS, model_is_small=True).emotion == "anxious"


def test_a_small_models_gate_falls_only_to_distress():
    assert reconcile(CREEPY, CALM, model_is_small=True) == CREEPY
    reading = reconcile(CREEPY, replace(NERVOUS, confidence=0.55), model_is_small=True)
    assert reading == replace(CALM, checks=("gate_vetoed",))
