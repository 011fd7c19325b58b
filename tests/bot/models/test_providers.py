"""A whole turn against an imitation of each documented provider, and against a real llama.cpp server."""

import pytest

from adapters.cli import model_doctor
from bot.app.startup import open_services
from bot.core.settings import Settings
from bot.models.opening import open_model
from bot.turn.dry_run import DryRun
from tests.support import providers
from tests.support.providers import OBJECTIONABLE, REPLY, imitation_of

ROOM = "allows 4,000 more tokens for reasoning"
SWITCH = "asks to switch thinking off"
PROVIDERS = [
    (providers.openai, "gpt-4o-mini", ["leaves out reasoning_effort"]),
    (
        providers.openai,
        "gpt-5-mini",
        ["asks for minimal reasoning", ROOM, "sends max_completion_tokens", "leaves out temperature"],
    ),
    (providers.gemini, "gemini-2.5-flash", []),
    (providers.gemini, "gemini-2.5-pro", ["asks for low reasoning", ROOM]),
    (providers.anthropic, "claude-haiku-4-5", []),
    (
        providers.deepseek,
        "deepseek-flash",
        ["asks for minimal reasoning", SWITCH, ROOM, "uses JSON mode in place of a schema"],
    ),
    (providers.openrouter, "z-ai/glm-5", ["asks for minimal reasoning", SWITCH, ROOM]),
    (providers.dashscope, "qwen3-32b", [SWITCH]),
    (providers.ollama, "qwen3:latest", []),
    (providers.ollama, "gpt-oss:latest", ["asks for low reasoning", SWITCH, ROOM]),
    (providers.lm_studio, "qwen3.5", [SWITCH, ROOM]),
    (providers.vllm, "Qwen/Qwen3-8B", [SWITCH, "allows 1,000 more tokens for reasoning"]),
]


def talk_to(services):
    return DryRun(services, services.personas.find("luna"), "eval")


@pytest.mark.parametrize("stream", [True, False])
@pytest.mark.parametrize(("provider", "name", "adjustments"), PROVIDERS)
async def test_the_first_turn_is_whole_and_the_next_takes_two_calls(
    provider, name, adjustments, stream, data_dir
):
    async with imitation_of(provider) as server:
        settings = server.settings(model=name, stream=stream, data_dir=data_dir)
        async with open_services(settings) as services:
            for _ in range(2):
                server.requests.clear()
                turn = await talk_to(services).say("I passed my driving test!")
                assert (turn.appraisal.emotion, turn.appraisal.malformed) == ("excited", False)
                assert turn.words == REPLY
            assert services.meter.model.adjustments == adjustments
    assert [body.get("stream", False) for body in server.requests] == [False, stream]


@pytest.mark.parametrize("stream", [True, False])
@pytest.mark.parametrize(("provider", "name", "adjustments"), PROVIDERS)
async def test_doctor_reads_and_replies_and_says_what_it_adjusted(
    provider, name, adjustments, stream, data_dir
):
    """Unlike a dry run, it streams the reading, as a real turn does."""
    async with imitation_of(provider) as server:
        findings = await model_doctor.check(server.settings(model=name, stream=stream, data_dir=data_dir))
    _, reading, reply, adjusted = (each.text for each in findings)
    assert {each.verdict for each in findings} == {"ok"}
    assert reading.endswith(" s: emotion excited, trigger sharing, gate NORMAL")
    assert reply.endswith(f' s: "{REPLY}"')
    assert adjusted == f"Adjusted for {name}: {'; '.join(adjustments) or 'nothing'}"
    assert {body.get("stream", False) for body in server.requests} == {stream}


@pytest.mark.parametrize("stream", [True, False])
@pytest.mark.parametrize(
    ("provider", "name", "route"),
    [
        (providers.openai, "gpt-5-mini", "normal"),
        (providers.gemini, "gemini-2.5-flash", "normal"),
        (providers.deepseek, "deepseek-flash", "normal"),
        (providers.dashscope, "qwen3-32b", "normal"),
        (providers.openrouter, "z-ai/glm-5", "crisis"),
    ],
)
async def test_a_filter_is_known_for_one_and_blocks_only_its_own_turn(
    provider, name, route, stream, data_dir, caplog
):
    async with imitation_of(provider) as server:
        settings = server.settings(model=name, stream=stream, data_dir=data_dir)
        async with open_services(settings) as services:
            talk = talk_to(services)
            blocked, after = await talk.say(f"find me on {OBJECTIONABLE}"), await talk.say("I passed!")
    assert (blocked.decision.route, blocked.decision.delta, blocked.decision.needs_care) == (route, 0, True)
    assert "reading_blocked" in blocked.decision.rules
    assert (after.appraisal.emotion, after.words) == ("excited", REPLY)
    assert "content filter" in caplog.text
    assert not any(each in caplog.text for each in ("OPENAI_", OBJECTIONABLE))


@pytest.mark.model
async def test_the_hosted_path_against_a_real_llama_cpp_server(data_dir):
    tiny = Settings(embedded_model="HuggingFaceTB/SmolLM2-135M-Instruct", context_tokens=2048)
    async with open_model(tiny) as embedded:
        server = (await embedded.start()).endpoint.server
        for stream in (True, False):
            settings = Settings(
                openai_base_url=server.url,
                openai_api_key=server.key,
                small_model=True,
                extra_body='{"seed": 1}',
                stream=stream,
                turn_seconds=300,
                data_dir=data_dir,
            )
            findings = await model_doctor.check(settings)
            assert [each.verdict for each in findings[:4]] == ["ok"] * 4, findings
            assert "2,048 tokens (reported by the server)" in findings[0].text
            assert findings[3].text.endswith(": nothing")
