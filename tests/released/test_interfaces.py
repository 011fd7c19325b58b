"""A program written against a release keeps working.

Each test describes one part of today's bot as a tree, and compares it with each release's `interfaces.yaml`.
"""

import asyncio
import inspect
import json
import os
import re
import sys
from pathlib import Path

import httpx
import pytest
import typer
import yaml
from fastapi import FastAPI
from prometheus_client.parser import text_string_to_metric_families

import personas.cards
from adapters.cli.main import app as command_line
from adapters.web import editor_page, pages, persona_list, relationship_pages, rules_page, sign_in
from adapters.web.app import create_app
from bot.commands.table import COMMANDS
from bot.core.settings import load_settings
from tests.support.dashboard import API, TOKEN
from tests.support.fakes import appraisal
from tests.support.model_server import ModelServer, appraisal_json
from tests.support.releases import RELEASES

INTERFACES = [yaml.safe_load((folder / "interfaces.yaml").read_bytes()) for folder in RELEASES.values()]
CARD = RELEASES["73a2c2a"] / "card.png"
TYPES = {str: "string", bool: "boolean", int: "number", float: "number", type(None): None}


def released(part):
    """Each name in that part of any release, with what the latest such release says of it."""
    return {name: tree for interfaces in INTERFACES for name, tree in interfaces.get(part, {}).items()}


def paths(tree, start=()):
    """Every key and every leaf, as the way that leads to it. A null leaf says nothing."""
    if isinstance(tree, dict):
        for key, branch in tree.items():
            yield (*start, key)
            yield from paths(branch, (*start, key))
    elif isinstance(tree, list):
        for branch in tree:
            yield (*start, "[]")
            yield from paths(branch, (*start, "[]"))
    elif tree is not None:
        yield (*start, tree)


def assert_kept(part, name, today):
    """Anything may be added, but what a `required` list names may only be dropped from it."""
    promises, new = [each[part][name] for each in INTERFACES if name in each[part]], set(paths(today))
    assert promises, f"no release has {name}"
    for promise in promises:
        old = set(paths(promise))
        gone = [path for path in old - new if "required" not in path]
        demanded = [
            path for path in new - old if path[-3:-1] == ("required", "[]") and path[:-3] in {(), *old}
        ]
        assert not gone, f"{name} has lost {sorted(gone, key=str)}"
        assert not demanded, f"{name} now requires {sorted(demanded, key=str)}"


def shape(value):
    """JSON with each value replaced by its type."""
    if isinstance(value, dict):
        return {key: shape(each) for key, each in value.items()}
    return [shape(each) for each in value] if isinstance(value, list) else TYPES[type(value)]


def schema_shape(schema, document, *, is_request):
    """The same, from a JSON Schema."""

    def of(inner):
        return schema_shape(inner, document, is_request=is_request)

    if "$ref" in schema:
        return of(document["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
    if "anyOf" in schema:
        kinds = [of(each) for each in schema["anyOf"] if each.get("type") != "null"]
        return kinds[0] if len(kinds) == 1 else {"any of": kinds}
    if "properties" in schema:
        required = {"required": schema.get("required", [])} if is_request else {}
        return {name: of(each) for name, each in schema["properties"].items()} | required
    if isinstance(schema.get("additionalProperties"), dict):
        return {"*": of(schema["additionalProperties"])}
    if "enum" in schema:
        return {"one of": schema["enum"]}
    return [of(schema["items"])] if "items" in schema else schema.get("type")


def operations(document):
    def bodies(content, **options):
        return {
            kind: schema_shape(each.get("schema", {}), document, **options) for kind, each in content.items()
        }

    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = {"required": []}
            for each in operation.get("parameters", []):
                described = schema_shape(each["schema"], document, is_request=True)
                route.setdefault(each["in"], {})[each["name"]] = described
                route["required"] += [each["name"]] if each["required"] else []
            body = operation.get("requestBody", {})
            route["body"] = bodies(body.get("content", {}), is_request=True)
            route["required"] += ["body"] if body.get("required") else []
            for status, response in operation["responses"].items():
                if status.startswith("2"):
                    route[int(status)] = bodies(response.get("content", {}), is_request=False)
            yield f"{method.upper()} {path}", route


@pytest.fixture
async def moodring(data_dir, tmp_path):
    """Runs the real command, and gives the JSON of each line that it prints."""

    async def run(*arguments, given=""):
        environment = {k: v for k, v in os.environ.items() if not k.startswith(("MOODRING_", "OPENAI_"))}
        environment |= {"OPENAI_BASE_URL": server.url, "MOODRING_MODEL": "test-model"}
        environment |= {"MOODRING_DATA_DIR": str(data_dir), "MOODRING_ENCODER": "false"}
        process = await asyncio.create_subprocess_exec(
            Path(sys.executable).with_name("moodring"),
            *arguments,
            **dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE),
            env=environment,
            cwd=tmp_path,
        )
        output, errors = await process.communicate(given.encode())
        assert process.returncode == 0, errors.decode()
        return [shape(json.loads(line)) for line in output.splitlines()]

    async with ModelServer() as server:
        server.appraisal = appraisal_json("frustrated", "insult")
        yield run


@pytest.fixture
async def world(make_world):
    """Sam, who is person 1, has left something in every table."""
    world = await make_world(admin_token=TOKEN)
    sam = world.member("Sam")
    answer = await sam.says("I live in Leeds", appraisal("happy", "sharing", facts=["Lives in Leeds"]))
    await sam.deliver(sam.inbound(reaction="👍", reply_to=answer.key))
    for command in ("/gift tea", "/style timezone Berlin", "/checkins on"):
        await sam.says(command)
    return world


@pytest.fixture
async def admin(world):
    transport, headers = httpx.ASGITransport(create_app(world.services)), {"Authorization": f"Bearer {TOKEN}"}
    async with httpx.AsyncClient(
        transport=transport, base_url="http://moodring.test", headers=headers
    ) as client:
        yield client


def test_the_command_line_keeps_its_commands_arguments_and_flags():
    root = typer.main.get_command(command_line)
    for name in released("command line"):
        command = root
        for word in name.split():
            command = command.commands[word]
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        today = {"arguments": list(range(1, len(arguments) + 1))}
        today["required"] = [number for number, each in enumerate(arguments, 1) if each.required]
        for option in (each for each in command.params if each not in arguments):
            usage, _ = option.get_help_record(typer.Context(command)) or ("", "")
            choices = re.search(r"\w+(\|\w+)+", usage)
            takes = "flag" if option.is_flag else choices[0].split("|") if choices else "value"
            today |= dict.fromkeys(option.opts + option.secondary_opts, takes)
            today["required"] += option.opts[:1] if option.required else []
        assert_kept("command line", name, today)


def test_chat_commands_keep_their_options_and_choices():
    for name in released("chat commands"):
        command = COMMANDS[name.removeprefix("/")]
        today = {each.name: list(each.choices) or each.kind for each in command.options}
        today["order"] = dict(enumerate((each.name for each in command.options if each.kind == "text"), 1))
        today["required"] = [each.name for each in command.options if each.required]
        today["required"] += ["a moderator"] if command.for_moderators else []
        assert_kept("chat commands", name, today)


def test_every_setting_still_takes_effect_and_none_is_required(tmp_path):
    defaults = load_settings({}, tmp_path / ".env")
    for name, values in released("settings").items():
        loaded = [load_settings({name: value}, tmp_path / ".env") for value in values]
        assert any(each.model_dump() != defaults.model_dump() for each in loaded), name


async def test_chat_keeps_its_json_fields(moodring):
    lines = {"message": "hello", "gift": "/gift tea", "command": "/mood", "export": "/export"}
    answers = await moodring("chat", "--json", given="\n".join(lines.values()))
    for kind, answer in zip(lines, answers, strict=True):
        assert_kept("json", f"chat, {kind}", answer)


async def test_read_keeps_its_json_fields(moodring):
    reading, blank = await moodring("read", given='{"text": "hello"}\n\n')
    assert_kept("json", "read", reading)
    assert_kept("json", "read, bad line", blank)


async def test_the_persona_commands_keep_their_json_fields(moodring):
    assert_kept("json", "persona import", *await moodring("persona", "import", CARD, "--json"))
    assert_kept("json", "persona list", *await moodring("persona", "list", "--json"))


@pytest.mark.parametrize("measure", released("eval inputs"))
async def test_eval_keeps_its_input_format_and_its_json_fields(moodring, tmp_path, measure):
    (tmp_path / "input").write_text(released("eval inputs")[measure], encoding="utf-8")
    assert_kept("json", f"eval {measure}", *await moodring("eval", measure, "input", "--json"))


async def test_the_export_file_keeps_its_fields(world, admin):
    await admin.put(f"{API}/emotions/1/luna?score=40")  # for a row in the audit log
    answer = await world.member("Sam").says("/export")
    assert_kept("json", "/export", shape(json.loads(answer.upload.content)))


async def test_routes_keep_their_parameters_and_fields(admin):
    unlisted = FastAPI()
    for part in (pages, editor_page, persona_list, relationship_pages, rules_page, sign_in):
        unlisted.include_router(part.router)
    today = dict(operations((await admin.get("/openapi.json")).json()))
    for name, page in operations(unlisted.openapi()):
        today[name] = {key: page[key] for key in page if isinstance(key, str)}  # they do not answer in JSON
    for name in released("routes"):
        assert_kept("routes", name, today.get(name))


async def test_the_first_routes_still_answer(admin):
    requests = {
        f"PUT {API}/emotions/1/luna": {"params": {"score": -50}},
        f"POST {API}/personas": {"content": CARD.read_bytes()},
        f"PATCH {API}/personas/luna": {"json": {"tagline": "A moon"}},
        f"POST {API}/playground": {"json": {"persona_id": "luna", "text": "hello"}},
        "POST /sign-in": {"data": {"token": TOKEN}},
    }
    for name in [*INTERFACES[0]["routes"], "HEAD /healthz"]:
        route = name.format(user_id=1, persona_id="luna", name="western.otf")
        response = await admin.request(*route.split(), **requests.get(route, {}))
        assert response.is_success or (route, response.status_code) == ("POST /sign-in", 303), route


async def test_health_and_refusals_keep_their_status_and_fields(admin):
    requests = {200: "/healthz", 404: f"{API}/emotions/99/luna", 422: f"{API}/emotions?limit=0"}
    for status, path in requests.items():
        response = await admin.get(path)
        assert response.status_code == status
        assert_kept("json", f"{status} from {path}", shape(response.json()))


async def test_metrics_keep_their_names_and_labels(admin):
    families = text_string_to_metric_families((await admin.get("/metrics")).text)
    today = {sample.name: sorted(sample.labels) for family in families for sample in family.samples}
    assert {name: today.get(name) for name in released("metrics")} == released("metrics")


def test_personas_cards_keeps_its_names_and_signatures():
    assert set(released("personas.cards")) <= set(personas.cards.__all__)
    assert released("personas.cards")["MAX_CARD_BYTES"] <= personas.cards.MAX_CARD_BYTES
    card = personas.cards.read_card(CARD.read_bytes(), "card.png")
    assert isinstance(card, personas.cards.Card)
    assert personas.cards.export_card(card.persona, card.avatar).startswith(b"\x89PNG")
    for name in ("Card", "export_card", "read_card"):
        parameters = inspect.signature(getattr(personas.cards, name)).parameters.values()
        either_way = [each.name for each in parameters if each.kind == each.POSITIONAL_OR_KEYWORD]
        today = {"parameters": dict(enumerate(either_way, 1))}
        today["required"] = [each.name for each in parameters if each.default is each.empty]
        if name == "Card":
            today["attributes"] = [each for each in dir(card) if not each.startswith("_")]
        assert_kept("personas.cards", name, today)
