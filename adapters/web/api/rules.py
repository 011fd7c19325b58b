"""The operator's `rules.yaml`: reading, checking, replaying and saving it."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, ConfigDict, Field

from adapters.web.parameters import ServicesDep
from bot.app.admin.replay.report import Replay, replay
from bot.app.admin.rules_file import RulesFile, RulesText
from bot.rules.rulebook import tables_from
from personas.versions import Reason
from personas.yaml_files import Mistake, YamlError

router = APIRouter(prefix="/rules", tags=["rules"])

MAX_REPLAYED = 5000


class Proposal(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(description="The whole of `rules.yaml`.")


class RulesEdit(Proposal):
    revision: str | None = Field(None, description="If the file no longer has it, the answer is 409.")


class ReplayRequest(Proposal):
    limit: int = Field(500, ge=1, le=MAX_REPLAYED, description="How many of the latest messages and gifts.")


class Checked(BaseModel):
    mistakes: list[Mistake]


class RulesVersion(BaseModel):
    id: str
    at: float
    reason: Reason


class RulesVersions(BaseModel):
    items: list[RulesVersion]


@contextmanager
def _refusing_mistakes() -> Iterator[None]:
    try:
        yield
    except YamlError as error:
        problem = {"loc": ["body", "text"], "type": "value_error"}
        detail = [
            problem | {"msg": f"Line {each.line}: {each.message}", "line": each.line}
            for each in error.mistakes
        ]
        raise HTTPException(422, detail) from None


@router.get("")
async def read_rules(services: ServicesDep) -> RulesText:
    return await RulesFile(services).read()


@router.put("")
async def save_rules(services: ServicesDep, edit: RulesEdit) -> RulesText:
    """The text is stored as it is, comments included."""
    with _refusing_mistakes():
        return await RulesFile(services).save(edit.text, edit.revision)


@router.delete("")
async def remove_rules(services: ServicesDep, revision: str | None = None) -> RulesText:
    """Back to the defaults. The file is kept as an earlier version."""
    return await RulesFile(services).save(None, revision)


@router.post("/check")
def check_rules(proposal: Proposal) -> Checked:
    try:
        tables_from(proposal.text)
    except YamlError as error:
        return Checked(mistakes=list(error.mistakes))
    return Checked(mistakes=[])


@router.post("/replay")
async def replay_rules(services: ServicesDep, request: ReplayRequest) -> Replay:
    """Calls no model, writes nothing, and reads no message."""
    with _refusing_mistakes():
        proposed = await asyncio.to_thread(tables_from, request.text)
    return await replay(services, proposed, request.limit)


@router.get("/versions")
def list_rules_versions(services: ServicesDep) -> RulesVersions:
    """Newest first."""
    return RulesVersions(
        items=[RulesVersion(**vars(each)) for each in RulesFile(services).earlier_versions()]
    )


@router.get("/versions/{version}")
def read_rules_version(services: ServicesDep, version: str) -> Proposal:
    """To restore it, send this answer to `PUT /rules`."""
    if (text := RulesFile(services).text_of(version)) is None:
        raise HTTPException(404, f'version: No version of rules.yaml with the id "{version[:80]}" is kept.')
    return Proposal(text=text)
