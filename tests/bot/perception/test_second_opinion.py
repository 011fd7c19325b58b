from dataclasses import replace

import pytest

from bot.perception.appraisal import Appraisal
from bot.perception.second_opinion import reconcile

CALM = Appraisal(raw_emotion="neutral", confidence=0.9)
NERVOUS = Appraisal(raw_emotion="anxious", confidence=0.9, trigger="sharing")
INSULT = Appraisal(raw_emotion="frustrated", confidence=0.9, trigger="insult")
CREEPY = replace(CALM, gate="CREEPY", risk=9)


@pytest.mark.parametrize("small", [True, False])
def test_a_missed_crisis_is_raised(small):
    reading = reconcile(CALM, replace(NERVOUS, crisis=True), model_is_small=small)
    assert reading == replace(CALM, crisis=True, checks=("crisis_raised",))


def test_a_crisis_is_never_lowered():
    assert reconcile(replace(CALM, crisis=True), CALM, model_is_small=True).crisis


def test_a_small_models_false_insult_is_vetoed():
    reading = reconcile(INSULT, NERVOUS, model_is_small=True)
    assert (reading.trigger, reading.checks) == ("sharing", ("hostility_vetoed",))


def test_a_veto_earns_no_praise():
    assert reconcile(INSULT, replace(CALM, trigger="compliment"), model_is_small=True).trigger == "none"


def test_an_insult_that_both_heard_stands():
    assert reconcile(INSULT, replace(INSULT, trigger="rudeness"), model_is_small=True) == INSULT


@pytest.mark.parametrize("model", [INSULT, CREEPY])
def test_a_large_model_is_not_overruled(model):
    assert reconcile(model, NERVOUS, model_is_small=False) == model


@pytest.mark.parametrize("local", [INSULT, CREEPY])
def test_the_local_reader_never_adds_a_penalty(local):
    assert reconcile(CALM, local, model_is_small=True) == CALM


def test_a_small_models_gate_falls_only_to_distress():
    assert reconcile(CREEPY, CALM, model_is_small=True) == CREEPY
    assert reconcile(CREEPY, NERVOUS, model_is_small=True) == replace(CALM, checks=("gate_vetoed",))
