"""`/overhear`: whether a listening channel may keep what one says to other members."""

from bot.commands.call import Answer, Call
from bot.commands.declaration import Command, Option
from bot.core.i18n import mark
from storage import overheard, personal_data


async def overhear(call: Call) -> Answer:
    db, choice = call.db, call.option("setting")
    if choice:
        await personal_data.set_overhearing(db, call.person.id, call.now, is_allowed=choice == "on")
    if await overheard.has_opted_out(db, call.address.platform, call.sender.id):
        text = call.text(
            "I don't overhear you anywhere, and keep nothing that I overheard before. I still keep what you "
            "say to me. This lasts until `/overhear on`, even after `/forget`."
        )
    else:
        text = call.text(
            "Where a moderator has let me listen, I keep what you say to others for at most an hour, to "
            "follow the talk. `/overhear off` keeps you out of that everywhere."
        )
    if not call.address.in_group:
        return Answer(text)
    here = (
        call.text("I'm listening to the talk here.")
        if call.server.listens(call.address)
        else call.text("I'm not listening to the rest of the talk here.")
    )
    return Answer(f"{text}\n{here}")


COMMANDS = (
    Command(
        "overhear",
        mark("Choose whether I may overhear what you say to others"),
        overhear,
        (Option("setting", mark("Leave it out to see your choice"), choices=("on", "off")),),
        audience="quiet",
    ),
)
