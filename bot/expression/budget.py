"""How a model's context is shared out, and what of a persona does not fit."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.language_detection import language_of_text
from bot.core.languages import ENGLISH
from bot.models.base import Profile
from bot.models.tokens import count_tokens, shares
from bot.rules.decision import Strategy
from bot.rules.story_length import story_length
from personas.lorebook import LONG_SHARE, estimate_tokens, room_for
from personas.macros import expand
from personas.schema import Lorebook, Persona

NOTE_TOKENS = 60
"""For how one mood or one tone sounds."""
RULES_TOKENS = 350
STORY_RULES_TOKENS = 330
"""For a story's default system prompt, its rules and its direction."""
FIXED_TOKENS = 1200
"""Set aside before the card and the lore get their shares, so that a small context still holds a turn."""
MIN_CARD_TOKENS = 200
MIN_HISTORY_TOKENS = 200
MAX_EMBEDDED_REPLY_TOKENS = 600
"""What two cores can write before the call times out. `/continue` gives the rest."""
MAX_EMBEDDED_STORY_TOKENS = 1200
EMBEDDED_STORY_PATIENCE = 3
"""A story's prompt and its reply are both long, and two cores take minutes over each."""
TOKENS_PER_TIMEOUT = 1000
CHARACTERS_PER_TOKEN = 4
"""What real tokenizers make of English prose."""


@dataclass(frozen=True)
class Budget:
    """The most tokens that each part of a reply prompt may take. The history gets what the others leave."""

    context: int
    in_story: bool = False

    @property
    def card(self) -> int:
        return max((self.context - FIXED_TOKENS) * 2 // 5, MIN_CARD_TOKENS)

    @property
    def lore(self) -> int:
        return max(self.context - FIXED_TOKENS, 0) // 4

    @property
    def most_lore(self) -> int:
        """With one long entry. SillyTavern gives lore a quarter of the context."""
        return min(self.context // 4, self.lore * 3 // 2)

    @property
    def reply(self) -> int:
        return self.context // 5

    @property
    def message(self) -> int:
        return self.context // 3

    @property
    def line(self) -> int:
        """One earlier message."""
        return self.context // (5 if self.in_story else 8)

    @property
    def authors_note(self) -> int:
        """Who the player is in the story gets as much again."""
        return min(self.context // 12, 1500)

    @property
    def remembered(self) -> int:
        """What a story's history leaves for the summary, recalled lines and a usual message."""
        return self.story_summary + self.story_recalled + self.context // 32

    @property
    def summary(self) -> int:
        return min(self.context // 16, 500)

    @property
    def standing_facts(self) -> int:
        return min(self.context // 20, 400)

    @property
    def recalled(self) -> int:
        return min(self.context // 12, 1400)

    @property
    def story_summary(self) -> int:
        return min(self.context // 12, 1500)

    @property
    def story_recalled(self) -> int:
        return min(self.context // 8, 2000)

    @property
    def pins(self) -> int:
        return min(self.context // 8, 3000)

    @property
    def overheard(self) -> int:
        """It comes out of the history's share, and so does `server_note`."""
        return min(self.context // 6, 2000)

    @property
    def server_note(self) -> int:
        return min(self.context // 10, 1000)

    def history(self, persona: Persona) -> int:
        """The same on every turn, so that the history's start stays put. A quarter is kept for the rest."""
        card = min(sum(map(count_tokens, [*_parts(persona).values(), *_examples(persona)])), self.card)
        lore = 0
        for entry in persona.lorebook.entries:
            if (lore := lore + count_tokens(entry.content)) >= self.lore:
                break
        lore, kept = min(lore, self.lore), RULES_TOKENS + self.context - self.context * 3 // 4
        if self.in_story:
            # A story needs every line that it can get, and keyed lore is seldom all active at once.
            if not any(entry.constant for entry in persona.lorebook.entries):
                lore //= 2
            reply = self.story_reply(story_length(persona), language_of_text(persona.voice[:500]) or "")
            kept = STORY_RULES_TOKENS + self.remembered + reply
        return max(self.context - kept - card - lore, MIN_HISTORY_TOKENS)

    def story_reply(self, length: int, language: str) -> int:
        """For `length` characters and a little over. Only a very long reply exceeds the usual share."""
        wanted = length // 3 + 20 if language == ENGLISH else 2 * length
        return min(wanted, max(self.reply, min(length // CHARACTERS_PER_TOKEN, self.context // 3)))


@dataclass(frozen=True)
class Fit:
    """A text's size, and how many of those tokens a prompt holds."""

    tokens: int
    kept: int


def card_shares(sizes: Sequence[int], total: int) -> list[int]:
    """The last part is the post-history instructions, served first: half a set of rules is little use."""
    *others, last = sizes
    given = max(min(last, total * 2 // 3), shares(sizes, total)[-1])
    return [*shares(others, total - given), given]


def reply_tokens(profile: Profile, strategy: Strategy, *, in_story: bool = False, language: str = "") -> int:
    """Enough for the longest reply in a script that takes a token for each character."""
    if in_story:
        tokens = Budget(profile.context_tokens).story_reply(strategy.max_length, language)
        return min(tokens, MAX_EMBEDDED_STORY_TOKENS) if profile.is_embedded else tokens
    tokens = min(strategy.max_length + 50, Budget(profile.context_tokens).reply)
    return min(tokens, MAX_EMBEDDED_REPLY_TOKENS) if profile.is_embedded else tokens


def story_patience(profile: Profile, tokens: int) -> float:
    """How many times the usual timeout a story's reply of so many tokens may take."""
    return EMBEDDED_STORY_PATIENCE if profile.is_embedded else max(tokens / TOKENS_PER_TIMEOUT, 1)


def card_fit(persona: Persona, budget: Budget) -> dict[str, Fit]:
    """By part. The examples get what these leave."""
    parts = _parts(persona)
    sizes = [count_tokens(expand(text, char=persona.char, user="the user")) for text in parts.values()]
    return dict(zip(parts, map(Fit, sizes, card_shares(sizes, budget.card)), strict=True))


def examples_fit(persona: Persona, budget: Budget) -> list[Fit]:
    """Each is whole or left out, and none follows one that is left out."""
    room = budget.card - sum(part.kept for part in card_fit(persona, budget).values())
    sizes = map(count_tokens, _examples(persona))
    return [Fit(size, size if (room := room - size) >= 0 else 0) for size in sizes]


def lore_room(book: Lorebook, budget: Budget) -> tuple[int, int]:
    """For lore in one prompt, and what one long entry may add to that."""
    return room_for(book, budget.lore, budget.most_lore - budget.lore)


def cuts(persona: Persona, context_tokens: int) -> list[str]:
    """What of this persona cannot enter a prompt whole, as phrases for the operator."""
    budget = Budget(context_tokens)
    found = [
        f"{100 - 100 * part.kept // part.tokens}% of the {name}"
        for name, part in card_fit(persona, budget).items()
        if part.kept < part.tokens
    ]
    if left_out := sum(not each.kept for each in examples_fit(persona, budget)):
        found.append(f"{left_out} of {len(persona.examples)} examples")
    notes = [*persona.moods.items(), *persona.tones.items()]
    found += [f"part of how {name} sounds" for name, text in notes if count_tokens(text) > NOTE_TOKENS]
    return found + _lore_cuts(persona, budget)


def _lore_cuts(persona: Persona, budget: Budget) -> list[str]:
    book = persona.lorebook
    room = sum(lore_room(book, budget))
    whose = "the lorebook's own token_budget" if room < budget.most_lore else "the room for lore"
    entries = [entry for entry in book.entries if entry.enabled]
    sizes = [(each.constant and not each.is_fleeting, estimate_tokens(each.content)) for each in entries]
    found = []
    if oversized := sum(size > room for _, size in sizes):
        found.append(f"{oversized} of {len(sizes)} lore entries, each larger than {whose}")
    constant = [size for is_constant, size in sizes if is_constant and size <= room]
    has_long = max(constant, default=0) > LONG_SHARE * budget.lore
    if sum(constant) > (room if has_long else min(room, budget.lore)):
        found.append(f"some constant lore entries, together larger than {whose}")
    return found


def _parts(persona: Persona) -> dict[str, str]:
    return {
        "system prompt": persona.system_prompt,
        "description": persona.voice or persona.tagline,
        "scenario": persona.scenario,
        "post-history instructions": persona.post_history,
    }


def _examples(persona: Persona) -> list[str]:
    return [f"Someone: {each.user}\n{persona.char}: {each.reply}" for each in persona.examples]
