"""Gathering what a prompt may know."""

from bot.core.scene import Line, Scene
from bot.models.enclosures import describe_room
from bot.state.languages import name_of, spoken_language
from bot.state.steps import TurnContext
from storage import history
from storage.engines.statement import Row


async def load_scene(
    context: TurnContext, text: str, pictures: tuple[bytes, ...], *, answered_turn: int
) -> tuple[Scene, list[Row]]:
    """The scene, which leaves out the lines of `answered_turn`, and the history's rows, which keep them."""
    services, inbound = context.services, context.inbound
    async with services.database.read() as db:
        person = await context.load_person(db)
        rows = await history.recent(db, context.history_key)
    earlier = [row for row in rows if row["turn_id"] != answered_turn]
    names = _distinct_names(earlier, person.id, name_of(person, inbound.sender, context.place))
    scene = Scene(
        context.persona,
        speaker=names[person.id],
        text=text,
        now=services.clock(),
        language=spoken_language(person, inbound.sender, text),
        in_group=inbound.address.in_group,
        history=tuple(
            Line(row["speaker"], row["text"], row["persona_id"])
            if row["by_persona"]
            else Line(names[row["person_id"]], row["text"])
            for row in earlier
        ),
        pictures=pictures,
        room=describe_room(inbound.room),
        romance=services.settings.romance,
    )
    return scene, rows


def _distinct_names(rows: list[Row], person_id: int, name: str) -> dict[int, str]:
    """Each person under their latest name, numbered where two share one."""
    latest = {row["person_id"]: row["speaker"] for row in rows if not row["by_persona"]} | {person_id: name}
    names: dict[int, str] = {}
    for member, wanted in sorted(latest.items()):
        unique, number = wanted, 1
        while unique in names.values():
            unique = f"{wanted} {(number := number + 1)}"
        names[member] = unique
    return names
