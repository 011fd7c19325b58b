"""`/story`: whether what is said here is fiction."""

from bot.commands.call import Answer, Call
from bot.commands.declaration import Command, Option
from bot.core.i18n import mark
from storage import scenes
from storage.scenes import StoredScene


async def switch_story(call: Call) -> Answer:
    in_group = call.address.in_group
    if in_group and not call.server.is_moderator(call.sender):
        raise call.refusal("Only a moderator can do that.")
    if call.option("mode") == "off":
        await scenes.switch_to(call.db, call.chat_key, StoredScene())
        return Answer(call.text("Story mode is off."))
    if not (await call.scene()).is_story:
        await scenes.begin(call.db, call.owner, call.chat_key, call.now, is_story=True, is_shared=in_group)
    return Answer(call.text("Story mode is on."))


COMMANDS = (
    Command(
        "story",
        mark("Play a story, in which everything is fiction"),
        switch_story,
        (Option("mode", mark("On or off"), choices=("on", "off")),),
    ),
)
