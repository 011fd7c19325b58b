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
    field_of,
    provenance_of,
    recorded_entries,
    values_of,
    with_values,
)
from personas.schema import Entry, Persona, Provenance

_FOLLOW_THE_TEXT = ("tagline", "length_scale")
"""Guesses that are made again, unless the operator has replaced them."""


def updated(stored: Persona, character: Persona, card: Card) -> Persona:
    """Where the card and the operator have both changed a field, the card wins."""
    before = stored.provenance.fields if stored.provenance else _presumed_guesses(stored)
    values, given = values_of(stored), values_of(character)
    recorded = dict(before)
    for key in dict.fromkeys([*given, *before]):
        is_guess = card.has_guesses and field_of(key) not in CARD_FIELDS
        if is_guess and (key not in _FOLLOW_THE_TEXT or _digest_at(values, key) != before.get(key)):
            continue
        if _digest_at(given, key) == before.get(key):
            continue
        if key in given:
            values[key], recorded[key] = given[key], digest(given[key])
        else:
            values.pop(key, None)
            del recorded[key]
    entries = _updated_entries(stored, character.lorebook.entries)
    earlier = stored.provenance or Provenance()
    now = provenance_of(character, card.pictures, earlier.order)
    provenance = now.model_copy(update={"fields": recorded, "pictures": earlier.pictures | now.pictures})
    return with_values(stored, values, entries).model_copy(update={"provenance": provenance})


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


def _updated_entries(stored: Persona, given: tuple[Entry, ...]) -> tuple[Entry, ...]:
    """A changed entry takes the place of the one on the same subject. The operator's own entries stay."""
    own = [(entry_digests(entry), entry) for entry in stored.lorebook.entries]
    new = [(entry_digests(entry), entry) for entry in given]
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
    return within_limit(stored, (*entries, *(entry for entry in given if id(entry) in unplaced)))


def _presumed_guesses(stored: Persona) -> dict[str, str]:
    """An earlier release kept no record, but a guess can be made again from the stored text."""
    guessed = values_of(infer_again(stored))
    return {
        key: digest(value)
        for key, value in values_of(stored).items()
        if key in _FOLLOW_THE_TEXT and guessed.get(key) == value
    }


def _digest_at(values: Values, key: str) -> str | None:
    return digest(values[key]) if key in values else None
