"""A persona's own model and sampler values, through a real client and a loopback server."""

from contextlib import AsyncExitStack

import pytest
from sqlalchemy import select

from adapters.cli import model_doctor
from bot.app.startup import open_services
from personas.cards import export_card, read_card
from personas.errors import PersonaError
from personas.library import PersonaLibrary
from storage.tables import usage
from tests.support import providers
from tests.support.fakes import FakeClock
from tests.support.model_server import ModelServer, appraisal_json, failure
from tests.support.providers import imitation_of, is_reading
from tests.support.world import World


@pytest.fixture
def mira(data_dir):
    def write(more):
        (data_dir / "personas").mkdir(exist_ok=True)
        (data_dir / "personas/mira.yaml").write_text(f"name: Mira\nvoice: You are Mira.\n{more}")

    return write


@pytest.fixture
async def talk_through(data_dir):
    async with AsyncExitStack() as stack:

        async def start(server, **settings):
            await stack.enter_async_context(server)
            clock, settings = FakeClock(), server.settings(data_dir=data_dir, **settings)
            world = World(await stack.enter_async_context(open_services(settings, clock=clock)), None, clock)
            stack.push_async_callback(world.harness.close, 0)
            world.harness.attach(world.outlets["discord"])
            return world.member("Sam")

        yield start


def replies_asked_of(server):
    return [body for body in server.requests if not is_reading(body)]


async def test_her_model_writes_for_her_alone_and_the_usual_one_reads(mira, talk_through):
    mira("model: grand")
    sam = await talk_through(server := ModelServer())
    await sam.says("Mira, tell me about your day")
    await sam.says("Luna, tell me about yours")
    assert [body["model"] for body in server.requests] == ["test-model", "grand", "test-model", "test-model"]
    assert [(row["calls"], row["tokens"]) for row in await sam.world.rows(select(usage))] == [(4, 80)]


async def test_her_prompt_fits_her_models_context(mira, talk_through):
    mira("model: narrow")
    server = ModelServer()
    server.pages["/v1/models"] = {"data": [{"id": "narrow", "max_model_len": 2048}, {"id": "test-model"}]}
    sam = await talk_through(server)
    await sam.says("Mira, " + "the rain kept on and on. " * 400)
    (reply,) = replies_asked_of(server)
    assert sum(len(each["content"]) for each in reply["messages"]) < 2048 * 4


async def test_the_usual_model_stands_in_for_a_misspelt_one(mira, talk_through, caplog):
    mira("model: grnad")
    server = ModelServer()
    server.refuse = lambda body: (
        failure(404, "The model does not exist") if body["model"] == "grnad" else None
    )
    answer = await (await talk_through(server)).says("Mira, hello there")
    assert not answer.is_stock_line
    assert "`model: grnad`" in caplog.text


async def test_her_values_reach_replies_but_not_readings_or_a_crisis(mira, talk_through):
    mira("sampler: {temperature: 1.3, top_k: 40, repetition_penalty: 1.1, min_p: 0.1}")
    sam = await talk_through(server := ModelServer(), extra_body='{"top_k": 5, "min_p": null}')
    await sam.says("Mira, hello there")
    server.appraisal = appraisal_json("sad", crisis=True)
    await sam.says("Mira, I want to end it all")
    reading, reply, _, in_crisis = server.requests
    assert (reply["temperature"], reply["top_k"], reply["repeat_penalty"]) == (1.3, 40, 1.1)
    assert "min_p" not in reply
    for body in (reading, in_crisis):
        assert (body["temperature"] < 1, body["top_k"], "repeat_penalty" in body) == (True, 5, False)


@pytest.mark.parametrize(
    ("error", "kept"),
    [("Unknown name topK", {"min_p": 0.1, "top_p": 0.9}), ("Bad request", {"top_p": 0.9})],
)
async def test_a_refused_value_is_left_out_from_then_on(error, kept, mira, talk_through):
    mira("sampler: {top_k: 40, min_p: 0.1, top_p: 0.9}")
    server = ModelServer()
    server.refuse = lambda body: failure(400, error) if "top_k" in body else None
    sam = await talk_through(server)
    await sam.says("Mira, hello there")
    server.requests.clear()
    await sam.says("Mira, how is the garden?")
    (reply,) = replies_asked_of(server)
    assert {name: reply[name] for name in ("top_k", "min_p", "top_p") if name in reply} == kept
    assert reply["stream"]


async def test_one_personas_refused_temperature_changes_nobody_elses_requests(mira, talk_through):
    mira("sampler: {temperature: 1.8}")
    server = ModelServer()
    server.refuse = lambda body: failure(400, "temperature: 0..1") if body["temperature"] > 1 else None
    sam = await talk_through(server)
    assert not (await sam.says("Mira, hello there")).is_stock_line
    await sam.says("Luna, hello there")
    assert server.requests[-1]["temperature"] == 0.8


async def test_doctor_tries_her_model_and_names_what_is_refused(mira, data_dir):
    mira("model: gpt-5-mini\nsampler: {temperature: 1.2, top_k: 40}")
    async with imitation_of(providers.openai) as server:
        findings = await model_doctor.check(server.settings(model="gpt-4o-mini", data_dir=data_dir))
    assert any(each.text.startswith("Model of mira: gpt-5-mini answers") for each in findings)
    assert findings[-1].text == "The server refuses these values of mira: temperature, top_k."


def test_a_card_carries_the_sampler_but_never_the_model(mira, data_dir):
    mira("model: costly\nsampler: {top_p: 0.9}")
    exported = export_card(PersonaLibrary(data_dir / "personas").get("mira"), None)
    from_file = read_card((data_dir / "personas/mira.yaml").read_bytes(), "mira.yaml")
    forged = b'{"name": "M", "description": "A cat.", "extensions": {"moodring": {"model": "costly"}}}'
    for card in (read_card(exported, "mira.png"), from_file):
        assert (card.persona.model, card.persona.sampler.top_p) == ("", 0.9)
    assert read_card(forged, "m.json").persona.model == ""
    assert "its model" in from_file.left_out[0]


def test_a_value_out_of_range_is_named(mira, data_dir):
    mira("sampler: {temperature: 9}")
    with pytest.raises(PersonaError, match="temperature"):
        PersonaLibrary(data_dir / "personas")


async def test_her_model_writes_her_storys_summary(mira, talk_through):
    mira("model: narrow")
    server = ModelServer()
    server.pages["/v1/models"] = {"data": [{"id": "narrow", "max_model_len": 2048}, {"id": "test-model"}]}
    sam = await talk_through(server)
    await sam.says("/persona Mira")
    await sam.says("/story on")
    for mile in range(10):
        await sam.says(f"We pass milestone {mile}. " + "The rain keeps on and on. " * 20)
    await sam.world.harness.lanes.settle()
    summaries = [body for body in server.requests if "You keep the notes" in body["messages"][0]["content"]]
    assert {body["model"] for body in summaries} == {"narrow"}
