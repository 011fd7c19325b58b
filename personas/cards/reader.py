"""Any card file in, a `Card` out. The content decides the format, whatever the file is called."""

import re
from collections.abc import Iterable
from functools import partial
from itertools import islice
from pathlib import PureWindowsPath
from typing import Any

from pydantic import ValidationError

from personas.cards import png
from personas.cards.assets import Assets, asset_at, no_assets
from personas.cards.books import EXTENSION, left_out_of, read_book
from personas.cards.card import Card
from personas.cards.character import SPELLINGS, read_character, risu_settings
from personas.cards.charx import Archive, is_archive, main_icon
from personas.cards.eliza import as_card, is_eliza
from personas.cards.export import blank_picture
from personas.cards.expressions import choose_portraits, expressions_in, is_expression, sprites_in
from personas.cards.extension import apply_extension
from personas.cards.inference import infer
from personas.cards.limits import MAX_CARD_BYTES, MAX_TEXT_BYTES, MIB
from personas.cards.values import Fields, as_fields, as_list, as_text, as_texts, first, parse_json, plain
from personas.errors import PersonaError
from personas.macros import unknown_macros
from personas.names import candidate_ids, clean_name
from personas.schema import Lorebook, Persona
from personas.yaml_files import Document, YamlError, parse_yaml

_NOT_A_CARD = (
    "This is not a character card. Use a card as PNG, JSON or CHARX, a persona or text-generation-webui "
    "YAML file, or a world-info JSON file."
)
_JSON_START = re.compile(rb"[\xef\xbb\xbf\xff\xfe\0\s]*(```json|[{\[]|//)")
_OTHER_PICTURES = (b"\xff\xd8", b"RIFF", b"GIF8")
_CHARACTER_KEYS = [
    key for name, keys in SPELLINGS.items() if name not in ("name", "description") for key in keys
]
_PERSONA_KEYS = ("format", "voice", "tagline", "temperament", "moods")
_SUBSTANCE = (
    "tagline", "voice", "scenario", "system_prompt", "post_history", "greetings", "group_greetings",
    "examples", "moods", "tones", "lines",
)  # fmt: skip
_SCRIPTS = {
    "regex_scripts": "SillyTavern regex scripts",
    "tavern_helper": "Tavern Helper scripts",
    "TavernHelper_scripts": "Tavern Helper scripts",
}


def read_card(data: bytes, filename: str) -> Card:
    """Raises PersonaError, and nothing else. It can take a second, so call it from a thread."""
    path = PureWindowsPath(plain(filename))  # which splits on both kinds of slash
    shown = clean_name(path.name) or "The file"
    try:
        content, picture, assets = _unwrap(data, shown)
        default_name = clean_name(path.stem.removesuffix(".card")) or "Character"
        if isinstance(content, Document):
            return _read_persona_file(content)
        if isinstance(content, Archive):
            return _read_sprites(content)
        return _read_content(content, picture, assets, default_name)
    except YamlError:
        raise
    except ValidationError as error:
        problem = error.errors()[0]
        raise PersonaError(f"{shown}: {problem['loc'][0]}: {problem['msg']}. Shorten it.") from None
    except PersonaError as error:
        raise PersonaError(f"{shown}: {error}") from None


def _unwrap(data: bytes, name: str) -> tuple[Any, bytes | None, Assets]:
    """The content, the picture that carries it, and the files that came with it."""
    if not data.strip():
        raise PersonaError("The file is empty. Download or export it again.")
    if len(data) > MAX_CARD_BYTES:
        raise PersonaError(
            f"The file is over {MAX_CARD_BYTES // MIB} MiB. Use a smaller picture, or the JSON."
        )
    if data.startswith(png.SIGNATURE):
        return *png.read_png(data), partial(png.read_png_asset, data)
    if is_archive(data):
        archive = Archive(data)
        return archive.card() if archive.has_card else archive, None, archive.asset
    if data.startswith(_OTHER_PICTURES):
        raise PersonaError(png.LOST_DATA)
    if len(data) > MAX_TEXT_BYTES:
        raise PersonaError(f"The card's text is over {MAX_TEXT_BYTES // MIB} MiB. Split its lorebook.")
    is_yaml = name.lower().endswith((".yaml", ".yml"))
    if not is_yaml and _JSON_START.match(data):
        return parse_json(data), None, no_assets
    try:
        document = parse_yaml(data, name)
    except YamlError:
        if is_yaml:
            raise
        raise PersonaError(_NOT_A_CARD) from None
    fields = as_fields(document.data)
    is_persona = any(key in fields for key in _PERSONA_KEYS) and not first(fields, "context", "description")
    return document if is_persona else plain(document.data), None, no_assets


def _read_persona_file(document: Document) -> Card:
    persona_id = next(candidate_ids(as_text(document.data.get("name"))))
    local = {"id": persona_id, "server": "", "provenance": None}
    persona = document.validate(Persona, plain(document.data) | local)
    left_out = ("its model, which only the operator can set, in the persona's file",) if persona.model else ()
    persona = persona.model_copy(update={"name": clean_name(persona.name) or persona_id, "model": ""})
    _refuse_if_empty(persona)
    return Card(persona, persona.lorebook, left_out=left_out, alternate_greetings=len(persona.greetings[1:]))


def _read_sprites(archive: Archive) -> Card:
    portraits, left_out = choose_portraits(sprites_in(archive.names), archive.asset)
    if not portraits:
        raise PersonaError(
            "The archive has no card.json, and no readable picture named for an expression, such as joy.png. "
            "If it holds a card, unpack it and import that. If it holds such pictures, they are damaged or "
            "too large."
        )
    return Card(None, Lorebook(), left_out=tuple(left_out), portraits=portraits)


def _read_content(content: Any, picture: bytes | None, assets: Assets, default_name: str) -> Card:
    if isinstance(content, list) and len(content) == 1:
        content = content[0]
    outer = as_fields(content)
    inner = as_fields(first(outer, "data", "character"))
    fields = outer | {key: value for key, value in inner.items() if value or key not in outer}
    if outer.get("type") == "risu":
        fields = {"entries": outer.get("data")}
    if "entries" in fields and not any(key in fields for key in _CHARACTER_KEYS):
        book = read_book(fields)
        return Card(None, book, left_out=tuple(left_out_of(book)))
    left_out: list[str] = []
    if is_eliza(fields):
        fields, left_out = as_card(fields)
    if not any(key in fields for spellings in SPELLINGS.values() for key in spellings):
        raise PersonaError(_NOT_A_CARD)
    persona = infer(read_character(fields, default_name), as_text(fields.get("personality")))
    left_out += _left_out(fields, persona)
    has_guesses = True
    if extension := as_fields(as_fields(fields.get("extensions")).get(EXTENSION)):
        try:
            persona, has_guesses = apply_extension(persona, extension), False
        except ValidationError:
            left_out.append("its Moodring settings, which are damaged or from a newer version")
    _refuse_if_empty(persona, unread=persona.card_data)
    avatar = _avatar(picture or _icon(fields, assets), fields, left_out)
    portraits, notes = choose_portraits(expressions_in(fields), partial(asset_at, assets), persona.name)
    alternates = as_list(first(fields, *SPELLINGS["alternate_greetings"]))
    return Card(
        persona, persona.lorebook, avatar, (*left_out, *notes), len(alternates), portraits, has_guesses
    )


def _refuse_if_empty(persona: Persona, unread: Iterable[str] = ()) -> None:
    has_lore = any(entry.content for entry in persona.lorebook.entries)
    if has_lore or any(getattr(persona, name) for name in _SUBSTANCE):
        return
    names = ", ".join(clean_name(name) for name in islice(unread, 8))
    raise PersonaError(
        "It would give an empty character: it has no description, personality, scenario, greeting, examples, "
        f"instructions or lore. {f'No prompt would use its fields {names}. ' if names else ''}"
        "Describe the character in it, and import it again."
    )


def _icon(fields: Fields, assets: Assets) -> bytes | None:
    uris = as_texts([main_icon(fields).get("uri"), fields.get("avatar")])
    return next(filter(None, (asset_at(assets, uri) for uri in uris)), None)


def _avatar(picture: bytes | None, fields: Fields, left_out: list[str]) -> bytes | None:
    from personas.avatars import make_avatar

    if picture is None:
        uris = as_texts([main_icon(fields).get("uri"), fields.get("avatar")])
        if any("://" in uri for uri in uris):
            left_out.append("the avatar, which is not in the file or is too large (links are never fetched)")
        return None
    try:
        return None if picture == blank_picture() else make_avatar(picture)
    except PersonaError as error:
        left_out.append(f"the avatar ({error})")
        return None


def _left_out(fields: Fields, persona: Persona) -> list[str]:
    extensions = as_fields(fields.get("extensions"))
    notes = list(dict.fromkeys(label for key, label in _SCRIPTS.items() if extensions.get(key)))
    if any(risu_settings(fields).values()):
        notes.append("RisuAI scripts and settings")
    files = as_list(fields.get("assets")) + as_list(
        as_fields(extensions.get("risuai")).get("additionalAssets")
    )
    if others := sum(not is_expression(each) for each in files) - bool(main_icon(fields)):
        notes.append(f"assets other than the avatar and expressions, such as backgrounds ({others})")
    if extensions.get("world") and not persona.lorebook.entries:
        notes.append("its linked world info, which is a separate file: import that into this persona")
    texts = [persona.voice, persona.scenario, persona.system_prompt, persona.post_history, *persona.greetings]
    if macros := unknown_macros("\n".join(texts + [entry.content for entry in persona.lorebook.entries])):
        notes.append(f"macros that stay as written: {', '.join(macros[:8])}")
    if re.search(r"<(img|div|style|script)\b", "\n".join(persona.greetings), re.IGNORECASE):
        notes.append("HTML in greetings, which is shown as text")
    return notes + left_out_of(persona.lorebook)
