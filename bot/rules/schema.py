"""The shape of the rule tables. `docs/rules.md` is the operator's guide to them."""

from datetime import date, timedelta
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from bot.core.appraisal import Category, Emotion, Trigger
from bot.core.languages import ENGLISH
from bot.core.word_lists import word_lists
from personas.schema import MAX_ID_LENGTH, EmojiByKind, Mood, Section, Tone

Item = TypeVar("Item")

GiftKind = Literal["ordinary", "romantic", "apology", "luxury"]
Trend = Literal["sinking", "steady", "rising"]
Wish = Literal[
    "listening", "advice", "direct", "gentle", "brief", "full", "plain", "fewer_questions", "more_questions"
]
Occasion = Literal[
    "gift_loved", "gift_liked", "gift_cold", "gift_too_soon", "forgiven", "checkin", "mood_shift", "continue",
    "appeal", "appeal_cold", "vouch", "vouch_cold", "remark_interest", "remark_question", "remark_good_news",
    "event", "hard_event", "reminder",
]  # fmt: skip
Level = Literal["low", "medium", "high"]
Reason = Literal["question", "advice", "cheerful_interest", "interest", "good_news"]
Pause = Literal["unheard", "gloom", "quarrel", "grief", "crisis", "hush"]
Formality = Literal["casual", "formal"]
Length = Annotated[int, Field(ge=20, le=8000)]
# The length is not in the pattern, where pydantic would compile `\w` once for each repeat, to megabytes.
Name = Annotated[str, Field(pattern=r"^[\w-]+$", max_length=40)]
VoiceFile = Annotated[str, Field(pattern=r"^\w[\w.-]*$", max_length=100)]

MAX_REPLIES = 5
GIFT_RANGES: dict[GiftKind, tuple[float, float]] = {
    "ordinary": (10, 25),
    "romantic": (15, 30),
    "apology": (10, 30),
    "luxury": (40, 50),
}


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


AnyOf = Annotated[tuple[Item, ...], BeforeValidator(_listed)]
ByIntensity = tuple[Item, Item, Item]


class StrategyRow(Section):
    tone: Tone
    max_length: Length
    use_memory: bool
    proactive_question: bool
    formality: Formality
    emoji_allowed: bool


class Changes(Section):
    tone: Tone | None = None
    max_length: Length | None = None
    length_at_least: Length | None = None
    length_scale: float = Field(1, ge=0.1, le=10)
    use_memory: bool | None = None
    proactive_question: bool | None = None
    formality: Formality | None = None
    emoji_allowed: bool | None = None


class Adjustment(Section):
    set: Changes = Changes()
    instruction: str = Field("", max_length=600)


class Span(Section):
    min: float = float("-inf")
    max: float = float("inf")

    @model_validator(mode="after")
    def _is_not_empty(self) -> Self:
        if self.min > self.max:
            raise ValueError("min is above max, so this could never match")
        return self

    def __contains__(self, value: float) -> bool:
        return self.min <= value <= self.max


class Hours(Section):
    """From the first hour until just before the second, past midnight if need be."""

    start: int = Field(alias="from", ge=0, le=23)
    end: int = Field(alias="to", ge=0, le=24)

    def __contains__(self, hour: int) -> bool:
        return self.start <= hour < self.end if self.start < self.end else not self.end <= hour < self.start


class Conditions(Section):
    route: AnyOf[Literal["normal", "boundary", "cold_war", "confusion", "cool"]] = ("normal",)
    emotion: AnyOf[Emotion] = ()
    category: AnyOf[Category] = ()
    trigger: AnyOf[Trigger] = ()
    trend: AnyOf[Trend] = ()
    mood: AnyOf[Mood] = ()
    place: AnyOf[Literal["dm", "group"]] = ()
    persona: AnyOf[str] = ()
    prefers: AnyOf[Wish] = ()
    keywords: AnyOf[Annotated[str, Field(min_length=1, coerce_numbers_to_str=True)]] = ()
    valence: Span = Span()
    arousal: Span = Span()
    intimacy: Span = Span()
    hour: Hours | None = None
    needs_care: bool | None = None
    asks_for_much: bool | None = None


class Overlay(Adjustment):
    when: Conditions = Conditions()
    enabled: bool = True
    hand_to: Annotated[str, StringConstraints(to_lower=True, max_length=MAX_ID_LENGTH)] = ""
    """The id of the persona that answers in this one's place."""


class Ensemble(Section):
    most_replies: int = Field(ge=1, le=MAX_REPLIES)


class Scoring(Section):
    triggers: dict[
        Literal["sharing", "thanks", "compliment", "affection", "rudeness", "insult", "apology"],
        ByIntensity[Annotated[float, Field(ge=-100, le=100)]],
    ]
    boundary: dict[int, Annotated[float, Field(ge=-100, le=0)]]
    largest_step: float = Field(gt=0, le=100)
    daily_cap: float = Field(ge=0, le=200)
    repeat_factor: float = Field(gt=0, le=1)
    repeat_floor: float = Field(ge=0, le=1)
    intimacy_days: tuple[int, int, int, int, int]
    intimacy_bonus: float = Field(ge=0, le=1)
    intimacy_rest: tuple[Annotated[float, Field(ge=0, le=100)], ...] = Field(min_length=5, max_length=5)

    @model_validator(mode="after")
    def _closer_never_rests_lower(self) -> Self:
        if list(self.intimacy_rest) != sorted(self.intimacy_rest):
            raise ValueError("intimacy_rest falls from one level to the next, so growing closer would cost")
        return self


class ColdWar(Section):
    thaw_days: float = Field(gt=0, le=365)
    cool_off_hours: float = Field(ge=0, le=720)


class Appeals(Section):
    within_hours: float = Field(gt=0, le=168)
    per_week: int = Field(ge=0, le=100)


class Vouching(Section):
    min_score: int = Field(ge=20, le=100)
    min_intimacy: int = Field(ge=0, le=5)
    every_hours: float = Field(gt=0, le=720)
    days_after_linking: int = Field(ge=1, le=365)
    cost: float = Field(gt=0, le=35)
    points: float = Field(ge=0)
    max_points: float = Field(ge=0, le=100)
    hours: float = Field(ge=0, le=8760)
    max_hours: float = Field(ge=0, le=8760)
    wait_left_hours: float = Field(ge=1, le=8760)
    enabled: bool

    @model_validator(mode="after")
    def _costs_what_it_gives(self) -> Self:
        if self.points > self.cost:
            raise ValueError("points is above cost, so two friends could gain by vouching for each other")
        return self


class Board(Section):
    size: int = Field(ge=1, le=10)
    min_score: int = Field(ge=1, le=100)
    absent_days: int = Field(ge=2, le=3650)


class Reacting(Section):
    enabled: bool
    repeat_seconds: float = Field(ge=0, le=86400)
    per_minute: int = Field(ge=0, le=60)
    emoji: EmojiByKind


class Chattiness(Section):
    per_hour: int = Field(ge=0, le=60)
    gap_minutes: float = Field(ge=0, le=1440)
    share: float = Field(ge=0, le=1)
    waits: dict[Reason, Annotated[float, Field(ge=5, le=300)] | None]


class Joining(Section):
    levels: dict[Level, Chattiness]
    share_minutes: float = Field(gt=0, le=60)
    share_lines: int = Field(ge=0, le=50)
    stale_seconds: float = Field(ge=10, le=300)
    moved_on_lines: int = Field(ge=1, le=20)
    after_reply_seconds: float = Field(ge=0, le=1800)
    exchange_turns: int = Field(ge=3, le=20)
    exchange_seconds: float = Field(ge=0, le=3600)
    lowest_score: int = Field(ge=-34, le=100)
    fond_score: int = Field(ge=-100, le=100)
    fond_gap: float = Field(gt=0, le=1)
    ignored_gap: float = Field(ge=1, le=10)
    most_ignored: int = Field(ge=0, le=20)
    reaction_seconds: float = Field(ge=0, le=3600)
    keep_out_minutes: dict[Pause, Annotated[float, Field(ge=0, le=1440)]]


class Voice(Section):
    sounds: Literal["female", "male", "neither"] = "neither"
    server: str = Field("alloy", min_length=1, max_length=200)
    local: dict[str, VoiceFile] = Field(default_factory=dict)


class Speaking(Section):
    """With a persona's own pace, the bounds keep every speed above 0.25, the least that a server takes."""

    max_characters: int = Field(ge=50, le=4000)
    slow: float = Field(ge=0.5, le=1)
    pace: dict[Tone, Annotated[float, Field(ge=0.7, le=1.5)]]
    voices: dict[Name, Voice]


class FollowUps(Section):
    seconds: float = Field(ge=0, le=3600)


class Feeling(Section):
    valence: ByIntensity[Annotated[float, Field(ge=-1, le=1)]]
    arousal: ByIntensity[Annotated[float, Field(ge=-1, le=1)]]
    plutchik: ByIntensity[str]


class Coins(Section):
    welcome: int = Field(ge=0, le=10**6)
    daily: int = Field(ge=0, le=10**6)
    later_gifts: float = Field(ge=0, le=1)


def _is_a_day(text: str) -> str:
    try:
        return f"{date.fromisoformat(f'2000-{text}'):%m-%d}"
    except ValueError:
        raise ValueError("write a day as month-day, such as 12-01") from None


class Season(Section):
    """From the first day to the last, over New Year if need be."""

    start: Annotated[str, AfterValidator(_is_a_day)] = Field(alias="from")
    end: Annotated[str, AfterValidator(_is_a_day)] = Field(alias="to")

    def __contains__(self, day: date) -> bool:
        now = f"{day:%m-%d}"
        return self.start <= now <= self.end if self.start <= self.end else not self.end < now < self.start

    def next_day_in(self, day: date) -> date:
        while day not in self:
            day += timedelta(days=1)
        return day


class Gift(Section):
    kind: GiftKind
    value: float
    price: int = Field(ge=0, le=10**6)
    emoji: str = "🎁"
    names: dict[str, str] = Field(default_factory=dict)
    season: Season | None = None
    """When it is on sale. The persona brings a seasonal gift up again later."""

    @model_validator(mode="after")
    def _is_in_range(self) -> Self:
        low, high = GIFT_RANGES[self.kind]
        if not low <= self.value <= high:
            raise ValueError(f"the value of a gift of kind {self.kind} runs from {low} to {high}")
        return self


class Tables(Section):
    format: Literal[1] = 1
    strategies: dict[Emotion, StrategyRow]
    routes: dict[Literal["boundary", "cold_war", "confusion", "cool"], Adjustment]
    occasions: dict[Occasion, Adjustment]
    overlays: dict[Name, Overlay]
    ensemble: Ensemble
    scoring: Scoring
    cold_war: ColdWar
    appeals: Appeals
    follow_ups: FollowUps
    vouching: Vouching
    board: Board
    reactions: Reacting
    joining: Joining
    speaking: Speaking
    circumplex: dict[Emotion, Feeling]
    coins: Coins
    gifts: dict[Name, Gift]

    def gifts_on_sale(self, day: date) -> list[str]:
        """Seasonal ones last, so that they never push another off a list of buttons."""
        on_sale = [key for key, gift in self.gifts.items() if not gift.season or day in gift.season]
        return sorted(on_sale, key=lambda key: bool(self.gifts[key].season))

    def gift_label(self, gift_id: str, language: str) -> str:
        emoji = self.gifts[gift_id].emoji if gift_id in self.gifts else "🎁"
        translated = language != ENGLISH and self._gift_names_in(gift_id, language)
        return f"{emoji} {translated[0] if translated else gift_id.replace('_', ' ').capitalize()}"

    def gift_name(self, gift_id: str, language: str = ENGLISH) -> str:
        names = self._gift_names_in(gift_id, language) or self._gift_names_in(gift_id, ENGLISH)
        return names[0] if names else gift_id.replace("_", " ")

    def gift_names(self, gift_id: str) -> list[str]:
        """Every name that it has, in any language."""
        return [*self.gifts[gift_id].names.values(), *word_lists("gifts").get(gift_id, ())]

    def _gift_names_in(self, gift_id: str, language: str) -> tuple[str, ...]:
        own = gift_id in self.gifts and self.gifts[gift_id].names.get(language)
        return (own,) if own else word_lists("gifts", language).get(gift_id, ())
