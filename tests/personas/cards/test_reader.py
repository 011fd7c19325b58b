import base64
import json
import zipfile

import pytest

from personas.cards import MAX_CARD_BYTES, export_card, read_card
from personas.cards.limits import MAX_TEXT_BYTES
from personas.cards.png import chunk
from personas.errors import PersonaError
from personas.schema import Example
from tests.support.cards import archive, card_json, card_png, picture

ICON = {"type": "icon", "name": "main", "uri": "embeded://assets/me.webp"}
CHARX = {"card.json": card_json("chara_card_v3", assets=[ICON]), "assets/me.webp": picture(kind="WEBP")}
PICTURE_CARDS = {
    "tEXt": card_png(chara=card_json()),
    "zTXt": card_png("zTXt", chara=card_json()),
    "iTXt": card_png("iTXt", Chara=card_json()),
    "large zTXt": card_png("zTXt", chara=card_json(creator_notes="x" * 2**21)),
    "ccv3 wins": card_png(chara=card_json(name="Old"), ccv3=card_json()),
    "broken ccv3": card_png(ccv3=b"{oops", chara=card_json()),
    "raw JSON after IEND": picture() + chunk(b"tEXt", b"chara\0" + card_json()),
    "unpadded": picture() + chunk(b"tEXt", b"chara\0" + base64.encodebytes(card_json()).rstrip(b"=\n")),
    "CHARX": archive(CHARX),
    "CHARX in a folder": archive({f"mira/{name}": content for name, content in CHARX.items()}),
    "CHARX after a JPEG": picture(kind="JPEG") + archive(CHARX),
    "inline avatar": card_json(avatar="data:image/png;base64," + base64.b64encode(picture()).decode()),
}
TEXT_CARDS = {
    "V2": card_json(),
    "fenced": b"```json\r\n" + card_json() + b"\r\n```\r\n",
    "UTF-16": card_json().decode().encode("utf-16"),
    "two byte-order marks": b"\xef\xbb\xbf" * 2 + card_json(),
    "V1": b'{"name": "Mira", "description": "A lighthouse keeper.", "first_mes": "Ahoy, {{user}}."}',
    "Pygmalion": b'{"char_name": "Mira", "char_persona": "A lighthouse keeper.",'
    b' "char_greeting": "Ahoy, {{user}}."}',
    "textgen": b"name: Mira\ngreeting: Ahoy, {{user}}.\ncontext: |\n"
    b"  A lighthouse keeper.\n  You: Hi\n  Mira: Ho",
    "persona": b"name: Mira\nvoice: A lighthouse keeper.\ngreetings: Ahoy, {{user}}.\nserver: x",
}
REFUSED = {
    "holds no character data": lambda: picture(),
    "Image hosts": lambda: picture(kind="JPEG"),
    "cut short": lambda: card_png(chara=card_json())[:30],
    "empty": lambda: b" \n",
    "not a character card": lambda: b"<html>Not found</html>",
    "Use a card as": lambda: b'{"unrelated": 1}',
    "line 2, column": lambda: b'{"name":\n oops}',
    "UTF-8": lambda: '{"name": "米拉"}'.encode("gbk"),
    "no card.json": lambda: archive({"a": "b"}),
    "archive is damaged": lambda: archive(CHARX)[:-30],
    "plain zip": lambda: archive(CHARX, zipfile.ZIP_BZIP2),
    "over 64 MiB": lambda: bytes(MAX_CARD_BYTES + 1),
    "unpacks to over": lambda: archive({"card.json": b" " * (MAX_TEXT_BYTES + 1)}),
    "text unpacks": lambda: card_png("zTXt", chara=b" " * (MAX_TEXT_BYTES + 9)),
    "levels deep": lambda: b"[" * 50_000,
    "values": lambda: b"[" + b"[]," * 700_000 + b"1]",
    "no comments": lambda: b"// mine\n" + card_json(),
    "200000 characters": lambda: card_json(description="x" * 200_001),
    "example dialogue is over": lambda: card_json(mes_example="Mira: a\n" * 30_000),
    "10,000 entries": lambda: card_json(character_book={"entries": [{}] * 10_001}),
}


def read(**fields):
    return read_card(card_json(**fields), "card.json")


@pytest.mark.parametrize("kind", PICTURE_CARDS | TEXT_CARDS)
def test_every_container_gives_the_same_character(kind):
    card = read_card((PICTURE_CARDS | TEXT_CARDS)[kind], "misnamed.bin")
    persona = card.persona
    assert (persona.id, persona.voice, persona.greetings) == (
        "mira",
        "A lighthouse keeper.",
        ("Ahoy, {{user}}.",),
    )
    assert (bool(card.avatar), card.left_out, persona.server) == (kind in PICTURE_CARDS, (), "")


@pytest.mark.parametrize("message", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(message):
    with pytest.raises(PersonaError, match=f"mira.png: .*{message}"):
        read_card(REFUSED[message](), "mira.png")


@pytest.mark.parametrize("name", ["", None, " \n"])
def test_a_nameless_card_takes_its_files_name(name):
    assert read_card(card_json(name=name), "C:\\cards\\Old Salt.card.png").persona.name == "Old Salt"


def test_off_spec_fields_are_read_as_meant():
    card = read(name=2049, alternate_greetings="Hello.", scenario=["a", "b\ud83d"], extensions=[], tags=None)
    assert (card.persona.name, card.persona.scenario, card.alternate_greetings) == ("2049", "a\nb", 1)
    assert card.persona.greetings[1] == "Hello."


def test_example_dialogue_becomes_exchanges():
    text = (
        "<START>\n{{user}}: Hi\nthere\n{{char}}: Ho\r\n<start>\nShe waves.\n<USER>：你好\nMira：嗯\nYou: Bye"
    )
    assert read(mes_example=text).persona.examples == (
        Example(user="Hi\nthere", reply="Ho"),
        Example(reply="She waves."),
        Example(user="你好", reply="嗯"),
    )


def test_instructions_are_kept_and_creator_notes_stay_apart():
    note = {"depth_prompt": {"prompt": "Rain."}}
    persona = read(
        system_prompt="S", post_history_instructions="P", creator_notes="HUSH", extensions=note
    ).persona
    assert (persona.system_prompt, persona.post_history) == ("S", "P\n\nRain.")
    assert "HUSH" not in persona.model_dump_json(exclude={"card_data"})


def test_temperament_tastes_and_length_follow_the_card():
    cold = read(personality="Aloof and arrogant, never kind. Hates coffee but loves tea.").persona
    warm = read(personality="温柔，善良，不喜欢咖啡", mes_example="{{char}}: " + "word " * 200).persona
    assert cold.temperament.baseline < 20 < 30 < warm.temperament.baseline
    assert (cold.tastes, warm.tastes) == ({"coffee": -0.8, "tea": 0.8}, {"coffee": -0.8})
    assert (cold.length_scale, warm.length_scale) == (1, 4)
    assert cold.tagline == "Aloof and arrogant, never kind."


def test_what_is_left_out_is_said():
    entry = {"keys": ["/(/"], "content": "@@is_greeting 2\nx", "extensions": {"vectorized": True}}
    card = read(
        description="{{getvar::x}}",
        assets=[ICON | {"uri": "https://example.invalid/a.png"}, {"type": "emotion"}],
        extensions={"regex_scripts": [{}], "moodring": {"format": 99}},
        character_book={"entries": [entry]},
    )
    for word in ("getvar", "avatar", "expressions", "scripts", "newer", "vector", "decorators", "patterns"):
        assert word in " ".join(card.left_out)


def test_a_bad_picture_costs_only_the_avatar():
    huge = card_png(chara=card_json()).replace((40).to_bytes(4) + (60).to_bytes(4), (9000).to_bytes(4) * 2)
    card = read_card(huge, "a.png")
    assert (card.persona.name, card.avatar) == ("Mira", None)
    assert "million pixels" in card.left_out[0]


@pytest.mark.parametrize(
    "book",
    [
        {"entries": {"0": {"key": ["a", "b"], "content": "x", "order": 5, "disable": False}}},
        {
            "spec": "lorebook_v3",
            "data": {"entries": [{"keys": "a, b", "content": "x", "insertion_order": "5"}]},
        },
        {"kind": "memory", "name": "N", "entries": [{"keywords": ["a", "b"], "entry": "x", "weight": 5}]},
        {"type": "risu", "data": [{"key": "a，b", "content": "x", "insertorder": 5}]},
    ],
)
def test_world_info_gives_only_lore(book):
    card = read_card(json.dumps(book).encode(), "world.json")
    (entry,) = card.lorebook.entries
    assert (card.persona, entry.keys, entry.content, entry.insertion_order) == (None, ("a", "b"), "x", 5)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"secondary_keys": ["b"], "selective": False}, {"secondary_keys": ()}),
        (
            {"extensions": {"selectiveLogic": 2, "scan_depth": 1}},
            {"secondary_logic": "not_any", "scan_depth": 1},
        ),
        ({"use_regex": True, "extensions": {"selectiveLogic": 0, "display_index": 0}}, {"use_regex": False}),
        ({"enabled": "false", "position": 1}, {"enabled": False, "position": "after_char"}),
        ({"content": "@@activate\n@@dont_activate\nx"}, {"constant": True, "enabled": True, "content": "x"}),
        ({"content": "@@odd\n@@@scan_depth 7\n@@@scan_depth 8\nx"}, {"scan_depth": 7, "content": "x"}),
        (
            {"content": "@@exclude_keys a,b\n@@additional_keys c"},
            {"exclude_keys": ("a", "b"), "secondary_keys": ("c",)},
        ),
    ],
)
def test_entry_settings(given, expected):
    (entry,) = read(character_book={"entries": [given]}).lorebook.entries
    assert entry.model_dump(include=set(expected)) == expected


@pytest.mark.shared
def test_real_cards(shared):
    folder = shared / "data" / "cards"
    for name, expected in json.loads((folder / "expected.json").read_bytes()).items():
        card = read_card((folder / name).read_bytes(), name)
        assert (card.persona and card.persona.name) == expected["name"]
        assert card.lorebook_entries == expected["lorebook_entries"]
        assert card.alternate_greetings == expected["alternate_greetings"]
        if card.persona:
            again = read_card(export_card(card.persona, card.avatar), "again.png")
            assert (again.persona, again.avatar) == (card.persona, card.avatar)
