"""A newer card over an earlier import. What the card has changed is taken, and everything else stays."""

from collections import defaultdict, deque
from collections.abc import Mapping

from personas.cards import Card
from personas.cards.character import CARD_FIELDS
from personas.cards.inference import infer_again
from personas.merging import within_limit
from personas.provenance import (
    Values,
    digest,
    entry_digests,
    field_digests,
    field_of,
    provenance_of,
    recorded_entries,
    values_of,
    with_values,
)
from personas.renaming import renamed
from personas.schema import Entry, Persona, Provenance

_FOLLOW_THE_TEXT = ("tagline", "length_scale")
"""Guesses that are made again, unless the operator has replaced them."""


def updated(stored: Persona, character: Persona, card: Card) -> Persona:
    """Where the card and the operator have both changed a field, the card wins."""
    earlier = stored.provenance or Provenance(fields=_presumed_guesses(stored))
    # A rename rewrites the text. So it is compared under the card's name, and written under the new one.
    is_renamed = character.name == earlier.name != stored.name
    compared = renamed(stored, earlier.name) if is_renamed else stored
    written = renamed(character, stored.name) if is_renamed else character

    changed = _changed_fields(earlier.fields, compared, character, card.has_guesses)
    values = _taking(changed, values_of(written), values_of(stored))
    entries = _updated_entries(stored, compared, character, written)
    now = provenance_of(character, card.pictures, earlier.order)
    kept = {
        "fields": _taking(changed, now.fields, earlier.fields),
        "pictures": earlier.pictures | now.pictures,
    }
    return with_values(stored, values, entries).model_copy(update={"provenance": now.model_copy(update=kept)})


def missing_pictures(stored: Persona, has: Mapping[str, bytes], card: Card) -> dict[str, bytes]:
    """Not those that the operator has deleted."""
    known = has.keys() | (stored.provenance.pictures if stored.provenance else ())
    return {key: picture for key, picture in card.pictures.items() if key not in known}


def newer_pictures(stored: Persona, has: Mapping[str, bytes], card: Card) -> dict[str, bytes]:
    before = stored.provenance.pictures if stored.provenance else {key: digest(has[key]) for key in has}
    return missing_pictures(stored, has, card) | {
        key: picture
        for key, picture in card.pictures.items()
        if key in before and digest(picture) != before[key] and picture != has.get(key)
    }


def _changed_fields(
    before: dict[str, str], stored: Persona, character: Persona, has_guesses: bool
) -> set[str]:
    own, given = field_digests(stored), field_digests(character)
    changed = {key for key, _ in before.items() ^ given.items()}
    if not has_guesses:
        return changed
    untouched = {key for key in _FOLLOW_THE_TEXT if own.get(key) == before.get(key)}
    return {key for key in changed if field_of(key) in CARD_FIELDS or key in untouched}


def _taking(keys: set[str], new: Values, old: Values) -> Values:
    """`old`, with these keys as they are in `new`, where they may be absent."""
    merged = old | {key: new[key] for key in new if key in keys}
    return {key: value for key, value in merged.items() if key in new or key not in keys}


def _updated_entries(
    stored: Persona, compared: Persona, character: Persona, written: Persona
) -> tuple[Entry, ...]:
    """A changed entry takes the place of the one on the same subject. The operator's own entries stay."""
    own = list(zip(map(entry_digests, compared.lorebook.entries), stored.lorebook.entries, strict=True))
    new = list(zip(map(entry_digests, character.lorebook.entries), written.lorebook.entries, strict=True))
    present, offered = {pair for pair, _ in own}, {pair for pair, _ in new}
    before = recorded_entries(stored.provenance)
    fresh: defaultdict[str, deque[Entry]] = defaultdict(deque)
    for pair, entry in new:
        if pair not in before and pair not in present:
            fresh[pair[0]].append(entry)
    outdated = before - offered
    # The card's entries that the operator has edited. With no record, any entry may be one.
    edited = {subject for subject, _ in (outdated - present if stored.provenance else present)}
    entries = []
    for pair, entry in own:
        is_replaceable = pair in outdated or (pair[0] in edited and pair not in offered)
        if is_replaceable and fresh[pair[0]]:
            entries.append(fresh[pair[0]].popleft())
        elif pair not in outdated:
            entries.append(entry)
    unplaced = {id(entry) for waiting in fresh.values() for entry in waiting}
    return within_limit(stored, (*entries, *(entry for _, entry in new if id(entry) in unplaced)))


def _presumed_guesses(stored: Persona) -> dict[str, str]:
    """An earlier release kept no record, but a guess can be made again from the stored text."""
    guessed, own = field_digests(infer_again(stored)), field_digests(stored)
    return {key: own[key] for key in _FOLLOW_THE_TEXT if key in own and own[key] == guessed.get(key)}
