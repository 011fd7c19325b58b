import base64
import io

import pytest
from PIL import Image

from personas.cards import export_card, read_card
from personas.errors import PersonaError
from personas.files import render_persona
from personas.library import PersonaLibrary
from tests.support.cards import archive, card_json, card_png, picture

JOY, ANGER = picture((11, 11)), picture((12, 12))


def encoded(content):
    return base64.b64encode(content).decode()


def v3(**uris):
    kinds = {"anger": "expression"}
    assets = [{"type": kinds.get(name, "emotion"), "name": name, "uri": uri} for name, uri in uris.items()]
    return card_json("chara_card_v3", assets=assets)


def risu(joy, anger, **more):
    return card_json(extensions={"risuai": {"emotions": [["joy", joy], ["anger", anger]], **more}})


CHUNKS = {"chara-ext-asset_:1": JOY, "chara-ext-asset_10": ANGER}
FILES = {
    "CHARX": archive(
        {"m/card.json": v3(joy="embeded://a/1.png", anger="embeded://2"), "m/a/1.png": JOY, "m/2": ANGER}
    ),
    "V3 PNG": card_png(ccv3=v3(joy="__asset:1", anger="__asset:10"), **CHUNKS),
    "data URIs": v3(joy=f"data:image/png;base64,{encoded(JOY)}", anger=f"data:;base64,{encoded(ANGER)}"),
    "RisuAI PNG": card_png(chara=risu("__asset:1", "__asset:10"), **CHUNKS),
    "RisuAI JSON": risu(encoded(JOY), encoded(ANGER)),
    "sprites": archive({"m/Joy.PNG": JOY, "m/anger.png": ANGER, "__MACOSX/m/._joy.png": b"", "a.txt": b""}),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_container_gives_the_same_portraits(kind):
    card = read_card(FILES[kind], "file")
    assert (card.portraits, card.left_out) == ({"happy": JOY, "angry": ANGER}, ())


@pytest.mark.parametrize(
    ("name", "face"),
    [("love", "loving"), ("Mira_Happy", "happy"), ("joy-2", "happy"), ("joy.expressive.png", "happy"),
     ("smile3", "content"), ("cold_war", "cold_war"), ("生气", "angry"), ("caring", "caring"),
     ("desire", None), ("not_happy", None), ("", None)],
)  # fmt: skip
def test_names_are_matched_to_faces(name, face):
    card = read_card(v3(**{name: f"data:,{encoded(JOY)}"}), "m.json")
    assert list(card.portraits) == ([face] if face else [])


def test_the_best_fit_wins_and_the_rest_are_counted():
    others = dict.fromkeys(["amusement.png", "joy-alt.png", "fear.png"], ANGER)
    card = read_card(archive(others | {"joy.png": JOY}), "s.zip")
    assert (card.portraits, card.left_out) == ({"happy": JOY}, ("expressions that no mood uses (3)",))


def test_a_bad_picture_or_a_link_is_skipped_with_a_note():
    vast = io.BytesIO()
    Image.new("1", (5000, 5000)).save(vast, "PNG")
    uris = {"joy": "embeded://cut", "amusement": "embeded://good", "pride": "embeded://vast"}
    uris |= {"anger": "https://pictures.invalid/a.png", "love": "embeded://missing", "neutral": "data:,é"}
    files = {"card.json": v3(**uris), "cut": JOY[:40], "good": JOY, "vast": vast.getvalue()}
    card = read_card(archive(files), "m.charx")
    assert (card.persona.name, card.portraits) == ("Mira", {"happy": JOY})
    assert [(note[:28], note[-3:]) for note in card.left_out] == [("expressions that are damaged", "(5)")]


@pytest.mark.parametrize("kind", ["WEBP", "GIF", "PNG"])
def test_an_animation_gives_its_first_frame(kind):
    file, frames = io.BytesIO(), [Image.new("RGB", (40, 60), colour) for colour in ("red", "blue")]
    frames[0].save(file, kind, save_all=True, append_images=frames[1:], lossless=True)
    still = Image.open(io.BytesIO(read_card(archive({"joy.png": file.getvalue()}), "s").portraits["happy"]))
    assert (still.format, still.n_frames, still.size) == ("PNG", 1, (40, 40))
    assert still.convert("RGB").getpixel((9, 9)) == (255, 0, 0)


def test_sixteen_bits_of_grey_do_not_turn_white():
    Image.new("I;16", (40, 40), 100 * 257).save(file := io.BytesIO(), "PNG")
    portrait = read_card(archive({"joy.png": file.getvalue()}), "s.zip").portraits["happy"]
    assert Image.open(io.BytesIO(portrait)).getpixel((9, 9)) == (100, 100, 100)


def test_only_a_few_of_many_pictures_are_opened():
    card = read_card(archive({f"joy-{n}.png": b"junk" for n in range(500)} | {"anger.png": ANGER}), "s.zip")
    assert [note.rpartition(" ")[2] for note in card.left_out] == ["(2)", "(498)"]


@pytest.mark.parametrize("emotions", [7, "joy", [[]], [["joy"]], [[None, {}]], {"joy": 1}])
def test_malformed_emotions_do_not_fail_the_card(emotions):
    assert read_card(card_json(extensions={"risuai": {"emotions": emotions}}), "m.json").portraits == {}


def test_an_archive_of_other_pictures_is_refused():
    with pytest.raises(PersonaError, match=r"no card\.json, and no readable picture"):
        read_card(archive({"holiday.png": JOY}), "s.zip")


def test_no_base64_reaches_the_personas_file():
    card = risu(
        encoded(JOY), encoded(ANGER), additionalAssets=[["sky", encoded(JOY), "png"]], bias=[["a", 1]]
    )
    text = render_persona(read_card(card, "m.json").persona)
    assert "bias" in text
    assert encoded(JOY)[:12] not in text


def test_an_export_brings_every_portrait_back(tmp_path):
    library = PersonaLibrary(tmp_path)
    portraits = library.portraits("thorn")
    card = read_card(export_card(library.get("thorn"), library.avatar("thorn"), portraits), "t.png")
    assert (card.portraits, card.left_out) == (portraits, ())
    assert (library.add(card).id, list(tmp_path.glob("[!.]*"))) == ("thorn", [])
