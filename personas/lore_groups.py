"""Inclusion groups: of the matching entries in one group, only one enters the prompt."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Set
from random import Random

from personas.schema import Entry


def one_of_each_group(
    matched: Mapping[int, Entry],
    taken: Set[str],
    sticky: Set[int],
    score: Callable[[Entry], int],
    chance: Random,
) -> dict[int, Entry]:
    """Entries are known by their index. A group is settled if it is in `taken`, or has a sticky entry."""
    taken = {*taken, *(name for index in sticky & matched.keys() for name in matched[index].groups)}
    left = {
        index: each for index, each in matched.items() if index in sticky or taken.isdisjoint(each.groups)
    }
    members = defaultdict(list)
    for index, entry in left.items():
        for name in entry.groups:
            if name not in taken:
                members[name].append(index)
    for indexes in members.values():
        rivals = {index: left[index] for index in indexes if index in left}
        if len(rivals) > 1:
            winner = _winner(rivals, score, chance)
            for index in rivals.keys() - {winner}:
                del left[index]
    return left


def _winner(rivals: dict[int, Entry], score: Callable[[Entry], int], chance: Random) -> int:
    if any(entry.group_scoring for entry in rivals.values()):
        scores = {index: score(entry) for index, entry in rivals.items()}
        best = max(scores.values())
        rivals = {
            index: each for index, each in rivals.items() if scores[index] == best or not each.group_scoring
        }
    if favoured := [index for index, entry in rivals.items() if entry.group_override]:
        return max(favoured, key=lambda index: rivals[index].insertion_order)
    weights = [entry.group_weight for entry in rivals.values()]
    return chance.choices(list(rivals), weights if any(weights) else None)[0]
