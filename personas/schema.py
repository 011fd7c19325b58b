"""What a persona file holds."""

import re
from typing import Annotated, Any, Literal

import regex
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)

FORMAT = 1
ENGLISH = "en"
"""What everything is written in first, and what stands in for a missing translation."""
MAX_NAME_LENGTH = 80
MAX_ID_LENGTH = 48
MAX_ENTRIES = 10_000
MAX_INTERESTS = 200
MAX_TEXT_LENGTH = 200_000

Mood = Literal["loving", "happy", "content", "neutral", "annoyed", "angry", "furious", "cold_war"]
Feeling = Literal[Mood, "delighted"]
"""`delighted` is how `loving` sounds toward someone who is not yet a friend."""
Tone = Literal[
    "professional", "empathetic", "helpful", "cheerful", "enthusiastic", "warm", "engaged", "reassuring",
    "calm", "patient", "informative", "affirming", "supportive", "reserved", "firm", "puzzled", "dry", "curt",
]  # fmt: skip
Occasion = Literal[
    "greeting", "fallback", "crisis", "boundary", "confusion", "cool", "cold_war", "apology_hint",
    "gift_loved", "gift_liked", "gift_cold", "gift_too_soon", "forgiven", "cannot_see", "cannot_hear",
    "picture_too_large", "voice_too_long", "concern", "farewell", "appeal", "appeal_cold", "hand_off",
    "reminder",
    "checkin", "mood_shift", "mood_loving", "mood_happy", "mood_content", "mood_neutral", "mood_annoyed",
    "mood_angry", "mood_furious", "mood_cold_war", "vouch", "vouch_cold", "mood_delighted",
    "event_luck", "event_fun", "event_care", "event_after", "event_after_care", "birthday",
    "birthday_belated",
]  # fmt: skip
ReactionKind = Literal["laughter", "acknowledgement", "cheer", "thanks", "love", "other", "fond", "cold"]
Position = Literal[
    "before_char", "after_char", "before_note", "after_note", "at_depth", "before_examples", "after_examples",
]  # fmt: skip
"""In the order of SillyTavern's numbers."""
PartOfDay = Literal["morning", "afternoon", "evening", "night"]
Role = Literal["system", "user", "assistant"]

Texts = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
]
"""A list of texts, where a single one needs no list."""


class Section(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        str_max_length=MAX_TEXT_LENGTH,
    )

    @model_validator(mode="before")
    @classmethod
    def _blank_means_default(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if value is not None}
        return data


class Temperament(Section):
    baseline: float = Field(30, ge=-74, le=100)
    """Where the score starts, and what it drifts back to."""
    gain: float = Field(1, ge=0, le=3)
    loss: float = Field(1, ge=0, le=3)
    forgiveness: float = Field(1, ge=0, le=3)
    """Scales what an apology earns."""
    teasing: float = Field(0, ge=-2, le=2)
    half_life_hours: float = Field(72, gt=0, le=8760)


def _is_emoji_or_name(entry: str) -> str:
    if not regex.fullmatch(
        r"(?=\p{Extended_Pictographic}|\p{Regional_Indicator})\X|[A-Za-z0-9_{}]{2,48}", entry
    ):
        raise ValueError("write one emoji, or the name of a server's emoji without its colons")
    return entry


EmojiByKind = dict[
    ReactionKind,
    Annotated[
        tuple[Annotated[str, AfterValidator(_is_emoji_or_name)], ...],
        BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
        Field(max_length=50),
    ],
]


class Reactions(Section):
    enabled: bool = True
    emoji: EmojiByKind = {}


class Sampler(Section):
    """Whatever is unset is left to Moodring or the server."""

    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, gt=0, le=1)
    top_k: int | None = Field(None, ge=1, le=1000)
    min_p: float | None = Field(None, ge=0, le=1)
    frequency_penalty: float | None = Field(None, ge=-2, le=2)
    presence_penalty: float | None = Field(None, ge=-2, le=2)
    repetition_penalty: float | None = Field(None, gt=0, le=2)


class Life(Section):
    """What the persona has of its own to talk about."""

    model_config = ConfigDict(str_max_length=200)

    interests: Texts = Field((), max_length=8)
    rhythm: dict[PartOfDay, str] = {}
    """Each completes "You are…", as each of `up_to` does."""
    up_to: Texts = Field((), max_length=400)


class Speech(Section):
    """How its voice notes sound."""

    voice: str = Field("", max_length=40)
    """One of those in the `speaking` rule table. Any other name gets the default."""
    pace: float = Field(1, ge=0.75, le=1.5)


class Example(Section):
    user: str = ""
    reply: str


class MilestoneText(Section):
    title: str = Field(min_length=1, max_length=60)
    """The name of a story or a keepsake, or the nickname itself."""
    text: str = Field(min_length=1, max_length=600)
    """The persona's own words, which are sent as they are."""


class Milestone(MilestoneText):
    """What a level of intimacy opens. No prompt holds it until then."""

    kind: Literal["story", "nickname", "keepsake"]
    translations: dict[str, MilestoneText] = Field({}, max_length=50)


class Entry(Section):
    """A piece of lore, and when it enters the prompt."""

    name: str = ""
    keys: Texts = ()
    """Any one brings the entry in. A key written `/pattern/flags` is a regular expression."""
    secondary_keys: Texts = ()
    secondary_logic: Literal["and_any", "and_all", "not_any", "not_all"] = "and_any"
    exclude_keys: Texts = ()
    content: str = ""
    enabled: bool = True
    constant: bool = False
    case_sensitive: bool = False
    whole_words: bool = True
    use_regex: bool = False
    insertion_order: float = 100
    """Lower goes earlier."""
    priority: float | None = None
    """Lower is dropped first when the budget runs out. Without one, the insertion order serves."""
    position: Position = "before_char"
    depth: int = Field(4, ge=0)
    """With the position `at_depth`: how many messages follow the entry."""
    role: Role = "system"
    """With the position `at_depth`: whose message it is."""
    scan_depth: int | None = Field(None, ge=0)
    recursive: bool | None = None
    """In place of the book's `recursive_scanning`."""
    exclude_recursion: bool = False
    """Other entries cannot bring this one in."""
    prevent_recursion: bool = False
    """This one cannot bring others in."""
    delay_until_recursion: int = Field(0, ge=0)
    """It waits for recursion. A higher level waits until the lower ones find nothing more."""
    probability: float = Field(100, ge=0, le=100)
    groups: Texts = ()
    """Of the matching entries in one inclusion group, only one enters."""
    group_weight: float = Field(100, ge=0, le=1e9)
    group_override: bool = False
    """It beats the draw. Among several, the highest insertion order wins."""
    group_scoring: bool = False
    """It loses to any entry in its group with more matching keys."""
    sticky: int = Field(0, ge=0)
    cooldown: int = Field(0, ge=0)
    delay: int = Field(0, ge=0)
    card_data: dict[str, Any] = {}

    @property
    def is_in_chat(self) -> bool:
        """It goes among the latest messages, and not at the prompt's start."""
        return self.position in ("at_depth", "before_note", "after_note")

    @property
    def is_fleeting(self) -> bool:
        """It may be in one prompt and not in the next, whatever is said."""
        return self.probability < 100 or bool(self.groups or self.cooldown)


class Lorebook(Section):
    name: str = ""
    scan_depth: int = Field(4, ge=0)
    """How many of the latest messages are searched for keys."""
    token_budget: int | None = Field(None, ge=0)
    recursive_scanning: bool = False
    macros_in_recursion: bool = False
    """Recursion reads an entry's text with its macros filled in, and not as written."""
    nearest_first: bool = False
    """The budget goes to what the talk names before what other entries name, whatever their priority."""
    entries: tuple[Entry, ...] = Field((), max_length=MAX_ENTRIES)
    card_data: dict[str, Any] = {}


class Provenance(Section):
    """Digests of what an imported card gave. `provenance.py` makes them."""

    name: str = ""
    """On the card, whatever the persona is called now."""
    order: int = 0
    """Higher for a later import."""
    card: str = ""
    fields: dict[str, str] = {}
    pictures: dict[str, str] = {}
    lore: str = ""


class Persona(Section):
    format: int = Field(FORMAT, ge=1)
    id: str
    name: str = Field(min_length=1, max_length=MAX_NAME_LENGTH)
    nickname: str = Field("", max_length=MAX_NAME_LENGTH)
    """Stands for `{{char}}` in place of the name."""
    tagline: str = ""
    """One line: shown in lists, and all that the appraisal is told."""
    voice: str = ""
    scenario: str = ""
    system_prompt: str = ""
    post_history: str = ""
    """Instructions that follow the conversation."""
    greetings: Texts = ()
    group_greetings: Texts = ()
    examples: tuple[Example, ...] = ()
    moods: dict[Feeling, str] = {}
    tones: dict[Tone, str] = {}
    temperament: Temperament = Temperament()
    tastes: dict[str, Annotated[float, Field(ge=-1, le=1)]] = {}
    """By gift or kind of gift: -1 is the bottom of the kind's range, 1 the top."""
    reactions: Reactions = Reactions()
    speech: Speech = Speech()
    interests: Texts = Field((), max_length=MAX_INTERESTS)
    """Words and phrases that may draw a remark in a chatty channel."""
    life: Life = Life()
    milestones: dict[Annotated[int, Field(ge=1, le=5)], Milestone] = {}
    """By level of intimacy."""
    length_scale: float = Field(1, ge=0.25, le=10)
    sampler: Sampler = Sampler()
    model: str = Field("", max_length=200)
    """On the operator's model server. It spends their money, so no import sets it."""
    roleplay: bool | None = None
    """Whether it offers story mode on first contact. Without this, its text decides."""
    lines: dict[str, dict[Occasion, Texts]] = {}
    """Stock lines by language, then by occasion."""
    lorebook: Lorebook = Lorebook()
    card_data: dict[str, Any] = {}
    """A card's creator, tags, extensions and the like: kept for export, and never in a prompt."""
    server: str = ""
    """The one place that may use it, when a moderator added it there."""
    provenance: Provenance | None = None
    """Set by an import, so that the card is known again, and an update keeps the operator's edits."""

    @property
    def char(self) -> str:
        """What `{{char}}` stands for."""
        return self.nickname or self.name

    @model_validator(mode="before")
    @classmethod
    def _refuse_newer_format(cls, data: Any) -> Any:
        version = data.get("format") if isinstance(data, dict) else None
        if isinstance(version, int) and version > FORMAT:
            raise ValueError(
                f"format {version} is newer than this Moodring reads ({FORMAT}). Upgrade Moodring"
            )
        return data

    @field_validator("id")
    @classmethod
    def _id_is_a_safe_file_name(cls, value: str) -> str:
        if not re.fullmatch(r"\w[\w-]*", value) or value != value.lower() or len(value) > MAX_ID_LENGTH:
            raise ValueError(f"use up to {MAX_ID_LENGTH} lower-case letters, digits, '-' and '_'")
        return value
