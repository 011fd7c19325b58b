"""What a reply in a group knows besides the history: the talk that was overheard, and the server's note.

It is read just before the reply is written, so the reader never sees it, and a turn stores none of it.
"""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from bot.core.scene import Line
from bot.expression.budget import Budget
from bot.memory.window import in_view
from bot.models.tokens import count_tokens
from bot.models.untrusted import plain_name
from bot.state.server_settings import load_server
from bot.state.steps import TurnContext
from bot.turn.scenes import LoadedScene, distinct_name, history_tokens
from storage import history, overheard
from storage.overheard import Overheard

LABEL_TOKENS = 8
"""For a name and the mark after it."""


async def with_lounge(context: TurnContext, loaded: LoadedScene) -> LoadedScene:
    services, address = context.services, context.inbound.address
    if not address.in_group:
        return loaded
    lines: list[Overheard] = []
    answered, people = set(), {}
    async with services.database.read() as db:
        server = await load_server(db, address)
        listens = server.listens(address)
        if listens and (lines := await overheard.recent(db, address.conversation, services.clock())):
            # The first part of an album is overheard, and then answered along with a later part.
            answered = {row["key"] for row in await history.made_from(db, [line.key for line in lines])}
            people = await overheard.people_behind(db, address.platform, {line.member_id for line in lines})
    if not (listens or server.note):
        return loaded

    # The share is set aside even when it is not used up, so that the history's start stays put.
    budget = Budget(services.profile_for(context.persona).context_tokens)
    tokens = history_tokens(services, context.persona, in_story=context.in_story)
    share = min(budget.overheard, tokens // 2) if listens else 0
    note = min(count_tokens(server.note), budget.server_note, tokens // 4)
    loaded = _within(loaded, tokens - share - note, budget.line)
    lines = _latest([line for line in lines if line.key not in answered], share)
    names = _names([line for line in lines if not line.persona_id], people, loaded.names)
    heard = [
        Line(line.name, line.text, line.persona_id, line.at)
        if line.persona_id
        else Line(names[line.member_id], line.text, at=line.at, is_overheard=True)
        for line in lines
    ]
    talk = tuple(_interleaved(loaded.scene.history, heard))
    return replace(
        loaded, scene=replace(loaded.scene, history=talk, listens=listens, server_note=server.note)
    )


def _within(loaded: LoadedScene, tokens: int, line_tokens: int) -> LoadedScene:
    scene, rows = loaded.scene, in_view(loaded.rows, tokens, line_tokens)
    dropped = sum(row["turn_id"] != scene.turn for row in loaded.rows[: len(loaded.rows) - len(rows)])
    return replace(loaded, scene=replace(scene, history=scene.history[dropped:]), rows=rows)


def _latest(lines: Sequence[Overheard], tokens: int) -> list[Overheard]:
    """Old lines are erased one by one, but leave the prompt several at a time, to keep the prefix cache."""
    has_moved = bool(lines and lines[0].position)
    rows = in_view([vars(line) for line in lines], tokens, tokens, LABEL_TOKENS, has_moved=has_moved)
    return [Overheard(**row) for row in rows]


def _names(lines: Sequence[Overheard], people: Mapping[str, int], known: Mapping[int, str]) -> dict[str, str]:
    """By member id. Whoever is in the history keeps the name that they have there, and nobody shares one."""
    names = {member: known[person] for member, person in people.items() if person in known}
    taken = [plain_name(name) for name in known.values()]
    for member, wanted in {line.member_id: plain_name(line.name) for line in lines}.items():
        if member not in names:
            names[member] = distinct_name(wanted, [*taken, *names.values()])
    return names


def _interleaved(said: Sequence[Line], heard: Sequence[Line]) -> Iterator[Line]:
    """In time order, except that a reply stays with its message, as the model's cache has them."""
    waiting, turn = deque(heard), None
    for line in said:
        while waiting and waiting[0].at < line.at and line.turn != turn:
            yield waiting.popleft()
        yield line
        turn = line.turn
    yield from waiting
