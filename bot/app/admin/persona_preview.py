"""What a persona's text would do in a prompt, worked out without a model call."""

from dataclasses import dataclass
from datetime import UTC

from bot.core.languages import LANGUAGES
from bot.expression.budget import Budget, card_fit, examples_fit, lore_room
from bot.models.tokens import count_tokens
from bot.rules.life import about_life
from bot.state.services import Services
from personas.lore_trial import Outcome, try_line
from personas.lorebook import estimate_tokens
from personas.macros import Macros
from personas.schema import ENGLISH, Persona
from personas.translations import lines_in, tagline_in, translation_of

TRIAL_USER = "Sam"
"""Stands for `{{user}}` in a key."""


@dataclass(frozen=True)
class Part:
    name: str
    tokens: int
    kept: int


@dataclass(frozen=True)
class LoreFit:
    room: int
    """In one prompt."""
    spare: int
    """What one long entry may add to that."""
    tokens: int
    always_on: int


@dataclass(frozen=True)
class PromptFit:
    model: str
    context_tokens: int
    room: int
    """What the `parts` share."""
    parts: list[Part]
    """Those that are not empty."""
    apart: list[Part]
    """The longest greeting, which is a line of the history, and what one prompt says of their life."""
    lore: LoreFit
    cut: list[str]


def prompt_fit(services: Services, persona: Persona) -> PromptFit:
    profile = services.profile_for(persona)
    budget = Budget(profile.context_tokens)
    parts = [Part(name, fit.tokens, fit.kept) for name, fit in card_fit(persona, budget).items()]
    examples = examples_fit(persona, budget)
    parts.append(Part("examples", sum(fit.tokens for fit in examples), sum(fit.kept for fit in examples)))
    greeting = max(map(count_tokens, persona.greetings), default=0)
    life = count_tokens(about_life(persona.life, services.clock(), UTC))
    apart = [Part("greeting", greeting, min(greeting, budget.line)), Part("life", life, life)]
    entries = [entry for entry in persona.lorebook.entries if entry.enabled]
    lore = LoreFit(
        *lore_room(persona.lorebook, budget),
        tokens=sum(estimate_tokens(entry.content) for entry in entries),
        always_on=sum(estimate_tokens(entry.content) for entry in entries if entry.constant),
    )
    cut = services.cut_from_prompts(persona)
    return PromptFit(profile.name, budget.context, budget.card, _filled(parts), _filled(apart), lore, cut)


def _filled(parts: list[Part]) -> list[Part]:
    return [part for part in parts if part.tokens > count_tokens("")]


def try_lore(services: Services, persona: Persona, line: str) -> list[Outcome]:
    budget = Budget(services.profile_for(persona).context_tokens)
    macros = Macros(char=persona.char, user=TRIAL_USER, seed=persona.id)
    return try_line(persona.lorebook, line, macros, budget.lore, budget.most_lore - budget.lore)


def lost_translations(old: Persona, new: Persona) -> list[str]:
    """A bundled translation belongs to its English words, so rewriting them leaves it behind."""
    still = _translated(new)
    return [
        text for text, languages in _translated(old).items() if not languages <= still.get(text, languages)
    ]


def _translated(persona: Persona) -> dict[str, set[str]]:
    """The languages that each English text has a translation in."""
    others = [code for code in LANGUAGES if code != ENGLISH]
    found = {"the tagline": {code for code in others if tagline_in(persona, code) != persona.tagline}}
    for occasion in persona.lines.get(ENGLISH, {}):
        name = f"the “{occasion.replace('_', ' ')}” line"
        found[name] = {code for code in others if lines_in(persona, occasion, code)}
    for level, milestone in persona.milestones.items():
        found[f"milestone {level}"] = {code for code in others if translation_of(milestone, code)}
    return found
