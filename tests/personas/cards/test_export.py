import base64
import io
import json

import pytest
from PIL import Image

from personas.cards import export_card, read_card
from personas.library import PersonaLibrary
from personas.schema import Persona
from tests.support.cards import card_json

MIRA = Persona(
    id="mira",
    name="Mira",
    nickname="M",
    voice="  Trailing space \n",
    greetings=["One", "Two"],
    examples=[{"user": "a", "reply": "b\nMira: not a new turn"}],
    temperament={"baseline": -10},
    lorebook={"entries": [{"keys": "a", "exclude_keys": "b,c", "content": "x", "priority": 2}]},
    card_data={"creator": "someone", "extensions": {"other": {"kept": [1, None]}}},
)


def card_in(png, keyword="ccv3"):
    return json.loads(base64.b64decode(Image.open(io.BytesIO(png)).text[keyword]))


@pytest.mark.parametrize("persona_id", ["luna", "sage", "thorn", "ziggy"])
def test_bundled_personas_come_back_whole(tmp_path, persona_id):
    library = PersonaLibrary(tmp_path)
    persona, avatar = library.get(persona_id), library.avatar(persona_id)
    card = read_card(export_card(persona, avatar), "a.png")
    assert (card.persona, card.avatar, card.left_out) == (persona, avatar, ())


def test_awkward_text_and_a_missing_avatar_come_back_as_they_were():
    card = read_card(export_card(MIRA, None), "a.png")
    assert (card.persona, card.avatar) == (MIRA, None)


def test_other_programs_find_a_standard_card():
    png = export_card(MIRA, None)
    card = card_in(png)
    assert (card["spec"], card_in(png, "chara")["spec"]) == ("chara_card_v3", "chara_card_v2")
    assert (card["data"]["first_mes"], card["data"]["alternate_greetings"]) == ("One", ["Two"])
    assert card["data"]["extensions"]["other"] == {"kept": [1, None]}
    assert card["data"]["character_book"]["entries"][0]["keys"] == ["a"]


def test_an_edit_made_elsewhere_wins():
    card = card_in(export_card(MIRA, None))
    card["data"]["description"] = "Edited."
    assert read_card(json.dumps(card).encode(), "a.json").persona == MIRA.model_copy(
        update={"voice": "Edited."}
    )


def test_a_card_neither_carries_nor_sets_id_and_server():
    exported = export_card(MIRA.model_copy(update={"server": "discord:42"}), None)
    assert "discord:42" not in json.dumps(card_in(exported))
    claims = {"id": "luna", "server": "theirs"}
    persona = read_card(card_json(**claims, extensions={"moodring": claims}), "a.json").persona
    assert (persona.id, persona.server) == ("mira", "")
