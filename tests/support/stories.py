"""What a story's player sees and does, for the tests of its controls."""

from sqlalchemy import select

from storage.tables import messages


async def in_story(player):
    """With the AI notice out of the way, and an empty chat."""
    await player.says("/help")
    await player.says("/story on")
    player.outlet.chat.clear()
    return player


async def plays(player, line, reply, reading=None):
    player.world.model.replies.append(reply)
    return await player.says(line, reading)


async def prompt_for(visitor, text):
    await visitor.says(text)
    return visitor.world.model.prompts()[-1]


def on_screen(player):
    """The text of each persona's message that now shows."""
    return [each.text for each in player.outlet.chat.values() if each.speaker]


def with_buttons(player):
    return [each.text for each in player.outlet.chat.values() if each.buttons]


def labels(message):
    return [button.label for button in message.buttons]


def token(message, label):
    return next(each.token for each in message.buttons if label in each.label)


async def played(world):
    """The history, without any greeting."""
    rows = await world.rows(select(messages).order_by(messages.c.id))
    return [row["text"] for row in rows if not (row["by_persona"] and row["position"] == 0)]
