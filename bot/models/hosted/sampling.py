"""A persona's sampler values, as far as one server takes them.

A refusal is remembered for that set of values alone, so that one persona cannot change another's requests.
"""

import re
from collections.abc import Mapping, Set

from bot.models.hosted.quirks import Quirk

Values = Mapping[str, float]

SETS_KEPT = 256
_ALSO_CALLED = {"repetition_penalty": "repeat_penalty"}
"""vLLM and OpenRouter read the first name, and llama.cpp and LM Studio the second."""
_IN_OPENAI_API = ("temperature", "top_p", "frequency_penalty", "presence_penalty")


class Sampling:
    """Which values one server has accepted, for each set that a persona wanted."""

    def __init__(self) -> None:
        self._accepted: dict[frozenset[tuple[str, float]], Values] = {}

    def to_send(self, wanted: Values) -> Values:
        return self._accepted.get(frozenset(wanted.items()), _with_aliases(wanted))

    def remember(self, wanted: Values, accepted: Values) -> None:
        self._accepted[frozenset(wanted.items())] = accepted
        if len(self._accepted) > SETS_KEPT:
            del self._accepted[next(iter(self._accepted))]

    def refused(self, wanted: Values) -> list[str]:
        sent = self.to_send(wanted)
        return [name for name in wanted if name not in sent and _ALSO_CALLED.get(name) not in sent]


class CallSampler:
    """The values of one call, which get fewer as the server refuses them."""

    def __init__(self, sampling: Sampling, wanted: Values) -> None:
        self.values = sampling.to_send(wanted)
        self._sampling, self._wanted = sampling, wanted
        self._quirks_at_guess: Set[Quirk] | None = None

    def drop_named(self, error: str) -> bool:
        """Servers write `top_k`, `topK` or `top-k`. False if the error names no value."""
        named = {name for name in self.values if re.search(name.replace("_", "[_ -]?"), error)}
        if named:
            self.values = {name: value for name, value in self.values.items() if name not in named}
            self._sampling.remember(self._wanted, self.values)
        return bool(named)

    def drop_by_guess(self, quirks: Set[Quirk]) -> None:
        """First to OpenAI's own fields, and then to none."""
        standard = {name: value for name, value in self.values.items() if name in _IN_OPENAI_API}
        self.values, self._quirks_at_guess = standard if standard != self.values else {}, set(quirks)

    def note_accepted(self, quirks: Set[Quirk]) -> None:
        """A guess was right only if nothing else had to change after it."""
        if quirks == self._quirks_at_guess:
            self._sampling.remember(self._wanted, self.values)


def _with_aliases(values: Values) -> Values:
    return {**values, **{alias: values[name] for name, alias in _ALSO_CALLED.items() if name in values}}
