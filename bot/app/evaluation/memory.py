"""Recall on conversations in LoCoMo's format, through the search that chat uses."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from pydantic import AliasPath, BaseModel, Field, Json, TypeAdapter, ValidationError, field_validator

from bot.core.clock import DAY
from bot.core.errors import SetupError
from bot.core.place import DM
from bot.memory.memories import Memories
from storage import history, people
from storage.database import Database, open_database
from storage.owner import Owner

if TYPE_CHECKING:
    from bot.models.encoder import Encoder

RESULTS = 10
# REALTALK's, LoCoMo's and ISO 8601.
TIME_FORMATS = ("%d.%m.%Y, %H:%M:%S", "%I:%M %p on %d %B, %Y", "%Y-%m-%dT%H:%M:%S")


class Turn(BaseModel):
    speaker: str
    dia_id: str
    text: str
    at: Any = None


class Question(BaseModel):
    question: str
    evidence: list[str] = Field(default_factory=list)
    category: int | str = "none"


class Sample(BaseModel):
    sessions: dict[str, list[Turn]] = Field(alias="conversation")
    raw: dict[str, Any] = Field(validation_alias=AliasPath("conversation"))
    """The conversation as it was written, for the sessions' dates."""
    qa: list[Question]

    @field_validator("sessions", mode="before")
    @classmethod
    def _only_sessions(cls, conversation: Any) -> Any:
        if not isinstance(conversation, dict):
            return conversation
        names = [name for name in conversation if re.fullmatch(r"session_\d{1,9}", name)]
        return {name: conversation[name] for name in sorted(names, key=lambda name: int(name[8:]))}

    def timed_turns(self) -> Iterator[tuple[float, Turn]]:
        """Each turn gets a unique time, which is how a search result is matched back to its turn."""
        at, microseconds = 0.0, count()
        for name, turns in self.sessions.items():
            at = _timestamp(self.raw.get(f"{name}_date_time")) or at + DAY
            for turn in turns:
                at = _timestamp(turn.at) or at
                yield at + next(microseconds) / 1e6, turn


def _timestamp(written: object) -> float | None:
    for time_format in TIME_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(str(written), time_format).replace(tzinfo=UTC).timestamp()
    return None


@dataclass(frozen=True)
class Report:
    recall_at_10: float
    encoder: bool
    conversations: int
    turns: int
    questions: int
    by_category: dict[str, float]
    by_conversation: list[float | None]


def read_samples(path: Path) -> list[Sample]:
    try:
        content = TypeAdapter(Json).validate_python(path.read_text("utf-8-sig"))
        samples = TypeAdapter(list[Sample]).validate_python(
            content if isinstance(content, list) else [content]
        )
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except UnicodeError:
        raise SetupError(f"{path} is not UTF-8 text. Give a JSON file in LoCoMo's format.") from None
    except ValidationError as error:
        problem = error.errors()[0]
        where = "".join(f"[{part!r}]" for part in problem["loc"]) or "the top"
        raise SetupError(
            f"{path} is not in LoCoMo's format, at {where}: {problem['msg']}. See docs/memory.md."
        ) from None
    if not any(any(_answerable(sample)) for sample in samples):
        raise SetupError(f"No question in {path} has evidence that names a turn's dia_id. Add some.")
    return samples


async def evaluate(samples: list[Sample], encoder: "Encoder | None") -> Report:
    """Uses a temporary database."""
    by_category: dict[str, list[float]] = defaultdict(list)
    by_conversation = []
    with tempfile.TemporaryDirectory() as folder:
        async with open_database(Path(folder)) as database:
            memories = Memories(database, encoder)
            for number, sample in enumerate(samples):
                owner = await _store(database, memories, str(number), sample)
                turn_at = {at: turn.dia_id for at, turn in sample.timed_turns()}
                recalls, now = [], max(turn_at, default=0)
                for question, evidence in _answerable(sample):
                    recalled = await memories.recall(owner, question.question, in_view=(), now=now)
                    found = {turn_at[memory.at] for memory in recalled[:RESULTS]}
                    recalls.append(len(evidence & found) / len(evidence))
                    by_category[str(question.category)].append(recalls[-1])
                by_conversation.append(recalls)
    every = [recall for recalls in by_conversation for recall in recalls]
    return Report(
        recall_at_10=fmean(every),
        encoder=encoder is not None,
        conversations=len(samples),
        turns=sum(len(turns) for sample in samples for turns in sample.sessions.values()),
        questions=len(every),
        by_category={name: fmean(recalls) for name, recalls in sorted(by_category.items())},
        by_conversation=[fmean(recalls) if recalls else None for recalls in by_conversation],
    )


def _answerable(sample: Sample) -> Iterator[tuple[Question, set[str]]]:
    known = {turn.dia_id for _, turn in sample.timed_turns()}
    for question in sample.qa:
        if evidence := known.intersection(question.evidence):
            yield question, evidence


async def _store(database: Database, memories: Memories, name: str, sample: Sample) -> Owner:
    """Whoever speaks first is the member, and the other is the persona."""
    member = ""
    async with database.write() as db:
        visitor = await people.meet(db, "eval", name, name, DM.key, 0)
        owner = Owner(visitor.person.id, visitor.account_id, "eval", DM.key)
        for at, turn in sample.timed_turns():
            member = member or turn.speaker
            line: dict[str, Any] = {"by_persona": turn.speaker != member, "speaker": turn.speaker, "at": at}
            message_id = await history.add(db, owner, name, turn_id=0, text=turn.text, **line)
            await memories.index(db, message_id, turn.text)
    while await memories.catch_up():
        pass
    return owner
