from dataclasses import replace

import pytest

from bot.app import startup
from bot.core.appraisal import COSTLESS_RISK, Appraisal
from bot.core.errors import SetupError
from bot.core.settings import Settings
from bot.models.base import ModelError
from bot.perception.local import reader as local_reader
from bot.perception.readers import Readers
from bot.perception.second_opinion import SecondOpinion, settle
from tests.support.fakes import FakeModel, appraisal
from tests.support.scenes import LUNA, scene

CALM = Appraisal("neutral", 0.9)
RUDE = Appraisal("frustrated", 0.9, trigger="rudeness")
CREEPY = replace(CALM, gate="CREEPY", risk=6)


def chances_of(emotion="neutral", **yes):
    return {
        "emotion": {"curious": 0, "info_seeking": 0, emotion: 0.9},
        "trigger": {"none": 0.5, "insult": 0.3, "rudeness": 0.2},
        **{head: {"yes": yes.get(head, 0.0)} for head in ("crisis", "hostile", "creepy", "crazy")},
    }


@pytest.mark.parametrize(
    ("chances", "doubts"),
    [
        ({}, ()),
        ({"crisis": 0.5}, ("crisis",)),
        ({"crisis": 0.5, "emotion": "sad"}, ("crisis",)),
        ({"crisis": 0.8, "hostile": 0.5, "creepy": 0.4}, ()),
        ({"hostile": 0.4}, ()),
        ({"hostile": 0.5}, ("hostility",)),
        ({"hostile": 0.9}, ()),
        ({"hostile": 0.5, "creepy": 0.4, "emotion": "sad"}, ()),
        ({"creepy": 0.4}, ("gate",)),
        ({"crazy": 0.65}, ("gate",)),
        ({"creepy": 0.9}, ()),
    ],
)
def test_only_a_close_call_that_matters_is_a_doubt(chances, doubts):
    assert local_reader.appraise("some words", chances_of(**chances)).doubts == doubts


def test_an_unsure_refusal_costs_nothing():
    unsure, sure = (local_reader.appraise("some words", chances_of(creepy=each)) for each in (0.6, 0.9))
    assert (unsure.gate, unsure.risk) == ("CREEPY", COSTLESS_RISK)
    assert (sure.gate, sure.risk) == ("CREEPY", 6)


@pytest.mark.parametrize(
    ("romance", "doubts", "gate"),
    [(True, ("gate",), "NORMAL"), (True, (), "CREEPY"), (False, ("gate",), "CREEPY")],
)
async def test_with_romance_on_only_sure_harassment_is_refused(romance, doubts, gate):
    async def read_locally(text):
        return replace(CREEPY, doubts=doubts)

    reading = await Readers(LUNA, None, read_locally).appraise(FakeModel(), scene(romance=romance))
    assert reading.gate == gate


def test_doubtful_rudeness_costs_only_if_both_hear_it():
    unsure = replace(RUDE, doubts=("hostility",))
    assert settle(unsure, replace(RUDE, trigger="insult")).trigger == "rudeness"
    assert settle(unsure, replace(CALM, trigger="compliment")).trigger == "none"
    assert settle(unsure, replace(RUDE, raw_emotion="sad")).trigger == "none"


@pytest.mark.parametrize(
    ("local", "model", "settled"),
    [
        (CALM, replace(CREEPY, risk=10), ("CREEPY", 6)),
        (CALM, replace(CALM, gate="KY"), ("NORMAL", 0)),
        (CREEPY, CALM, ("CREEPY", 4)),
        (replace(CALM, gate="CRAZY", risk=3), CALM, ("NORMAL", 0)),
        (CREEPY, Appraisal(), ("CREEPY", 6)),
    ],
)
def test_a_doubtful_gate(local, model, settled):
    reading = settle(replace(local, doubts=("gate",)), model)
    assert (reading.gate, reading.risk) == settled


def test_the_model_settles_nothing_else_but_danger():
    unsure = replace(CALM, doubts=("crisis",), facts=("lives in Leeds",))
    assert settle(unsure, replace(CREEPY, trigger="insult")) == replace(unsure, checks=("second_opinion",))
    assert settle(replace(RUDE, doubts=("hostility",)), Appraisal(crisis=True)).crisis


def readers_that_read(local, model):
    async def read_locally(text):
        return local

    return Readers(LUNA, None, read_locally, SecondOpinion(model))


async def test_a_sure_reading_makes_no_call():
    model = FakeModel()
    assert await readers_that_read(RUDE, model).appraise(model, scene()) == RUDE
    assert model.requests == []


async def test_the_embedded_reader_is_warmed_once_on_first_need():
    model = FakeModel()
    model.profile = replace(model.profile, is_embedded=True)
    model.appraisals += ["", appraisal(crisis=True)]
    readers = readers_that_read(replace(CALM, doubts=("crisis",)), model)
    assert [(await readers.appraise(model, scene())).crisis for _ in range(2)] == [True, False]
    assert [request.is_warm_up for request in model.requests] == [True, False, False]


async def test_the_local_reading_stands_when_the_model_fails():
    model = FakeModel()
    model.error = ModelError("down")
    reading = await readers_that_read(replace(RUDE, doubts=("hostility",)), model).appraise(model, scene())
    assert (reading.trigger, reading.checks) == ("rudeness", ("local_fallback",))


@pytest.mark.model
@pytest.mark.parametrize(
    ("settings", "calls"), [({}, 0), ({"reader": "llm"}, 1), ({"openai_base_url": "http://127.0.0.1:9"}, 1)]
)
async def test_who_reads_by_default(make_world, settings, calls):
    world = await make_world(encoder=True, **settings)
    await world.member().says("I just moved to Leeds")
    assert len(world.model.prompts(appraisals=True)) == calls


@pytest.mark.model
async def test_the_default_start_warms_only_the_persona_and_facts_are_noted(data_dir):
    model = FakeModel()
    model.profile = replace(model.profile, is_embedded=True)
    async with startup.open_services(Settings(data_dir=data_dir), model=model) as services:
        reading = await services.readers.appraise(model, scene("I just moved to Leeds"))
    assert reading.facts == ("lives in Leeds",)
    assert not any(request.schema for request in model.requests)


async def test_without_the_encoder_the_chat_model_reads_unless_it_was_asked_for(make_world, monkeypatch):
    async def refuse(purpose):
        raise SetupError("The encoder cannot be downloaded.")

    monkeypatch.setattr("bot.models.encoder.load_encoder", refuse)
    sam = (await make_world(encoder=None)).member()
    await sam.insults()
    assert await sam.score() < 30
    for explicit in ({"encoder": True}, {"encoder": None, "reader": "local"}):
        with pytest.raises(SetupError):
            await make_world(**explicit)
