import asyncio
import json
import signal

import pytest

from tests.support.model_server import ModelServer, answer, appraisal_json, failure
from tests.support.processes import MOODRING
from tests.support.telegram_server import TelegramServer


@pytest.fixture
async def model():
    async with ModelServer() as server:
        yield server


@pytest.fixture
def start(model, data_dir):
    async def started(*arguments, **environment):
        settings = {"OPENAI_BASE_URL": model.url, "MOODRING_MODEL": "m", "MOODRING_DATA_DIR": str(data_dir)}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
        return await asyncio.create_subprocess_exec(
            MOODRING, *arguments, cwd=data_dir, env=settings | environment, **pipes
        )

    return started


@pytest.fixture
def moodring(start):
    async def run(*arguments, typed=b"", **environment):
        child = await start(*arguments, **environment)
        out, err = await child.communicate(typed)
        return child.returncode, out.decode(), err.decode()

    return run


async def test_json_gives_one_object_for_each_line_and_the_score_outlives_the_process(model, moodring):
    model.appraisal = appraisal_json("sad", "sharing", intensity=2)
    typed = "\ufeffrough day\r\n/mood\n\n/gift COFFEE\n/nonsense\n/persona thorn\n/reset\n".encode() + b"\xff"
    status, out, err = await moodring("chat", "--json", typed=typed)
    lines = [json.loads(line) for line in out.splitlines()]
    assert (status, "I'm an AI" in err, "I'm an AI" in out) == (0, True, False)
    assert [line["score"] for line in lines] == [32, 32, 32, 48, 48, 5, 5, 6]
    assert all(line["reply"] and line["mood"] for line in lines)
    assert set(lines[0]) == {
        "reply",
        "score",
        "mood",
        "delta",
        "emotion",
        "gate",
        "route",
        "strategy",
        "rules",
    }
    assert list(lines[0]["strategy"].values()) == ["empathetic", 400, True, False, "casual", False]
    assert json.loads((await moodring("chat", "--json", typed=b"/mood"))[1])["score"] == 48
    assert json.loads((await moodring("chat", "--json", "--user", "Ann", typed=b"/mood"))[1])["score"] == 30


async def test_a_number_presses_a_button_and_a_reply_cannot_steer_the_terminal(model, moodring):
    model.script.append(answer("Thanks \x1b[2J[bold]pal[/bold] <3"))
    _, out, _ = await moodring("chat", "--persona", "ZIGGY", typed=b"/gift\n1\n/quit\nunread")
    assert "[1] ☕ Coffee (3)" in out
    assert "[bold]pal[/bold] <3" in out
    assert ("\x1b" in out, len(model.requests)) == (False, 1)


async def test_a_card_is_added_by_its_path(moodring, tmp_path):
    (card := tmp_path / "my mira.json").write_text('{"name": "Mira", "first_mes": "The lamp is lit."}')
    typed = f'/character add nowhere.png\n/character add "{card}"\n1\n'.encode()
    _, out, _ = await moodring("chat", typed=typed, MOODRING_MEMBER_CHARACTERS="1")
    assert "There is no file at" in out
    assert "Mira: The lamp is lit." in out


async def test_an_unknown_persona_gets_the_nearest_names(moodring):
    status, _, err = await moodring("chat", "--persona", "lunar")
    assert (status, err.count("\n"), "Luna" in err) == (1, 1, True)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
async def test_a_signal_while_waiting_for_input_stops_it_cleanly(start, number):
    child = await start("chat", "--json")
    child.stdin.write(b"/help\n")
    await child.stdout.readline()
    child.send_signal(number)
    assert await child.wait() == 0
    assert b"Traceback" not in await child.stderr.read()


async def test_doctor_passes_a_sound_setup_and_counts_malformed_appraisals(model, moodring):
    model.appraisal = "I would rather not."
    await moodring("chat", "--json", typed=b"hello")
    async with TelegramServer() as telegram:
        status, out, _ = await moodring("doctor", **telegram.environment(), MOODRING_MODLE="x")
    assert status == 0
    assert all(text in out for text in ("1 of 1 (100%)", "Did you mean MOODRING_MODEL?", "Model: m answers"))


async def test_doctor_says_what_is_cut_from_a_persona(model, moodring, data_dir):
    (data_dir / "personas").mkdir(exist_ok=True)
    (data_dir / "personas" / "big.yaml").write_text(f"name: Big\nvoice: {'word ' * 2000}")
    _, out, _ = await moodring("doctor", MOODRING_CONTEXT_TOKENS="4096")
    assert "warn  Cut from the prompts of big: 60% of the description." in out
    assert "Cut from" not in (await moodring("doctor"))[1]


async def test_doctor_reports_every_problem_and_no_secret(model, moodring, data_dir):
    model.refuse = lambda _: failure(401, "Incorrect API key: sk-hunter2")
    (data_dir / "rules.yaml").write_text("scoring: {daily_cap: lots}")
    status, out, err = await moodring(
        "doctor", OPENAI_API_KEY="sk-hunter2", TELEGRAM_TOKEN="hunter2", MOODRING_ADMIN_TOKEN="x"
    )
    assert (status, out.count("FAIL"), "hunter2" in out + err) == (1, 4, False)


async def test_json_carries_an_export_and_keeps_the_persona_after_forgetting(moodring):
    typed = b"I keep bees\n/export\n/forget confirm\n/mood"
    _, out, _ = await moodring("chat", "--json", "--persona", "thorn", typed=typed)
    _, export, _, mood = map(json.loads, out.splitlines())
    assert ("I keep bees" in json.dumps(export["data"]), mood["score"]) == (True, 5)


async def test_json_keeps_its_fields_past_the_rate_limit(moodring):
    _, out, _ = await moodring("chat", "--json", typed=b"one\ntwo", MOODRING_USER_MESSAGES_PER_MINUTE="1")
    within, past = map(json.loads, out.splitlines())
    assert (set(past), past["route"]) == (set(within), None)


async def test_a_loss_is_appealed_once_from_a_later_process(model, moodring):
    model.appraisal = appraisal_json("frustrated", "insult", intensity=2)
    await moodring("chat", "--json", typed=b"you absolute menace\n")
    _, out, _ = await moodring("chat", "--json", typed=b"/why\n/appeal\n/appeal\n")
    why, granted, refused = map(json.loads, out.splitlines())
    assert [line["score"] for line in (why, granted, refused)] == [18, 30, 30]
    assert ("/appeal" in why["reply"], granted["rules"], round(granted["delta"])) == (True, ["appeal"], 12)
    assert "already" in refused["reply"]


async def test_several_personas_share_one_json_object_and_are_printed_in_turn(moodring):
    typed = b"Thorn and Luna, who wins?\n/mood"
    both, mood = map(json.loads, (await moodring("chat", "--json", typed=typed))[1].splitlines())
    (luna,) = both.pop("others")
    assert (luna.pop("persona"), set(luna), "others" in mood) == ("luna", set(both), False)
    assert both["score"] < 20 < luna["score"]
    out = (await moodring("chat", "--user", "Ann", typed=typed))[1]
    assert out.index("Thorn: ") < out.index("Luna: ")


async def test_doctor_names_a_hand_off_to_nobody(moodring, data_dir):
    (data_dir / "rules.yaml").write_text("overlays: {study: {hand_to: sgae}}")
    status, out, _ = await moodring("doctor")
    assert (status, "study in rules.yaml has `hand_to: sgae`, but no persona" in out) == (1, True)


async def test_the_offer_of_a_story_is_no_line_of_its_own_and_a_number_takes_it(moodring, data_dir):
    (data_dir / "personas").mkdir(exist_ok=True)
    (data_dir / "personas/vex.yaml").write_text("name: Vex\nroleplay: true\ngreetings: Sit.")
    _, out, _ = await moodring("chat", "--json", "--persona", "vex", typed=b"/start\nhello")
    greeted, answered = map(json.loads, out.splitlines())
    assert (greeted["reply"], "others" in answered) == ("Sit.", False)
    assert "/story on" in greeted["others"][0]["reply"]
    _, out, _ = await moodring("chat", "--persona", "vex", "--user", "Ann", typed=b"/start\n1")
    assert "Story mode is on" in out


async def test_a_story_shows_no_buttons_and_a_number_is_one_of_its_lines(model, moodring):
    replies = iter(("How many?", "*She counts.*", "She frowns."))
    model.reply = lambda _: next(replies)
    _, out, err = await moodring("chat", typed=b"/story on\nI pay.\n1\n/retry\n/edit She nods.\n/undo")
    assert ("Retry" in out, "taken back “1”" in out) == (False, True)
    assert "In place of the last reply:\nLuna: She frowns." in out
    assert "In place of the last reply:\nLuna: She nods." in out
    assert (out + err).count("How many?") == 1


async def test_json_gives_one_object_for_each_of_a_storys_controls(moodring):
    typed = ["/story on", "I knock", "/edit *It groans.*", "/retry", "/retry back", "I go in", "/undo"]
    _, out, _ = await moodring("chat", "--json", typed="\n".join(typed).encode())
    _, first, edited, retried, back, _, undone = (json.loads(line) for line in out.splitlines())
    assert edited["reply"] == back["reply"] == "*It groans.*"
    assert retried["reply"] not in (first["reply"], edited["reply"])
    assert (undone["reply"], "others" in undone) == ("I've taken back “I go in” and my reply.", False)
