import io
from dataclasses import replace

import pytest
from PIL import Image

from personas.avatars import make_portrait
from personas.cards import read_card
from personas.errors import PersonaError
from personas.history import reset
from personas.library import BUNDLED, PersonaLibrary
from personas.portraits import FACES
from tests.support.cards import archive, card_json, picture

ONE, TWO, THREE = (picture((side, side)) for side in (11, 12, 13))
MIRA = replace(read_card(card_json(), "m.json"), avatar=picture(), portraits={"happy": ONE, "angry": TWO})


@pytest.fixture
def library(tmp_path):
    return PersonaLibrary(tmp_path)


def pictures_in(library):
    return sorted(path.name for path in library.folder.glob("*.png"))


@pytest.mark.parametrize("persona_id", ["luna", "sage", "thorn", "ziggy"])
def test_a_bundled_persona_has_every_face_small_and_ready_to_send(library, persona_id):
    stored = {face: (BUNDLED / f"{persona_id}.{face}.png").read_bytes() for face in FACES}
    assert library.portraits(persona_id) == stored
    assert len(set(stored.values())) == len(FACES)
    assert max(map(len, stored.values())) < 20_000


def test_a_missing_face_is_the_nearest_on_its_side_and_then_the_avatar(library):
    library.add(MIRA)
    expected = [ONE] * 3 + [MIRA.avatar] + [TWO] * 4 + [MIRA.avatar]
    assert [library.portrait("mira", face) for face in FACES] == expected
    (library.folder / "mira.neutral.png").write_bytes(THREE)
    (library.folder / "mira.caring.png").write_bytes(b"damaged")
    assert library.portrait("mira", "caring") == THREE
    assert library.portrait("nobody", "happy") is None


def test_an_edited_bundled_persona_keeps_its_portraits_until_its_avatar_changes(library):
    bundled = library.portraits("luna")
    library.save(library.get("luna").model_copy(update={"tagline": "Edited."}), library.avatar("luna"))
    (library.folder / "luna.angry.png").write_bytes(ONE)
    assert library.portraits("luna") == bundled | {"angry": ONE}
    (library.folder / "luna.png").write_bytes(TWO)
    assert (library.portraits("luna"), library.portrait("luna", "happy")) == ({"angry": ONE}, TWO)
    reset(library, "luna")
    assert library.portraits("luna") == bundled


def test_portraits_stay_through_an_update_and_go_with_a_removal(library):
    library.add(MIRA)
    library.add(replace(MIRA, portraits={"loving": THREE}), replace=True)
    assert pictures_in(library) == ["mira.angry.png", "mira.happy.png", "mira.loving.png", "mira.png"]
    library.remove("mira")
    assert pictures_in(library) == []


def test_importing_again_gives_portraits_to_a_persona_that_has_none(library):
    library.add(replace(MIRA, portraits={}))
    assert library.add(MIRA).id == "mira"
    assert library.portraits("mira") == MIRA.portraits


def test_another_personas_avatar_is_not_taken_for_a_portrait(library):
    (library.folder / "mira.angry.yaml").write_text("name: Angry Mira")
    (library.folder / "mira.angry.png").write_bytes(THREE)
    library.refresh()
    library.add(MIRA)
    assert library.portraits("mira") == {"happy": ONE}
    library.remove("mira")
    assert library.avatar("mira-angry") == THREE


def test_a_server_adds_sprites_only_to_its_own_character(library):
    sprites = read_card(archive({"love.png": THREE}), "s.zip")
    library.add(MIRA, server="discord:1")
    library.add(sprites, server="discord:1", into="mira")
    assert library.portraits("mira") == {"loving": THREE, **MIRA.portraits}
    with pytest.raises(PersonaError, match="only the operator can add portraits"):
        library.add(sprites, server="discord:1", into="luna")


@pytest.mark.parametrize("canvas", [(400, 1200), (1600, 1300)])
def test_a_tall_sprite_is_cropped_to_its_head_and_stays_transparent(canvas):
    sprite, output = Image.new("RGBA", canvas), io.BytesIO()
    sprite.paste("blue", (20, 400, 380, 1200))
    sprite.paste("red", (100, 100, 300, 400))
    sprite.save(output, "WEBP", lossless=True)
    made = make_portrait(output.getvalue())
    portrait = Image.open(io.BytesIO(made))
    assert (portrait.size, portrait.getpixel((160, 140))) == ((320, 320), (255, 0, 0, 255))
    assert portrait.getpixel((160, 4))[3] == portrait.getpixel((10, 140))[3] == 0
    assert make_portrait(made) == made
