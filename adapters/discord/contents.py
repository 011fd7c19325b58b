"""What a Discord message carries besides its text: files, stickers, GIFs, a poll, and its room's names."""

import discord

from bot.core.messages import Attachment, Room
from bot.perception.files import attached_file

Carrier = discord.Message | discord.MessageSnapshot


def attachments_of(message: Carrier) -> tuple[Attachment, ...]:
    # The GIF picker sends a link, which Discord turns into an embed.
    gifs = [embed.thumbnail.proxy_url for embed in message.embeds if embed.type == "gifv"]
    found = [
        *map(_file, message.attachments),
        *map(_sticker, message.stickers),
        *(Attachment("picture" if still else "other", still or "", label="a GIF") for still in gifs),
    ]
    if isinstance(message, discord.Message) and (poll := message.poll):
        text = "\n".join([poll.question, *(f"- {answer.text}" for answer in poll.answers)])
        found.append(Attachment("other", "", label="a poll", text=text))
    return tuple(found)


def written_in(message: Carrier) -> str:
    return "\n".join(filter(None, (message.content, " ".join(sticker.name for sticker in message.stickers))))


def shown_in(message: Carrier) -> str:
    """With the words of its embeds, which are all that some bots and feeds post."""
    embedded = (
        text for each in message.embeds if each.type != "gifv" for text in (each.title, each.description)
    )
    return "\n".join(filter(None, (written_in(message), *embedded)))


def room_of(guild: discord.Guild | None, channel: object) -> Room:
    if guild is None or not guild.name:
        return Room()
    if isinstance(channel, discord.Thread):
        return Room(guild.name, channel.parent.name if channel.parent else "", channel.name)
    return Room(guild.name, channel.name if isinstance(channel, discord.abc.GuildChannel) else "")


def _file(file: discord.Attachment) -> Attachment:
    if file.is_voice_message():
        return Attachment("voice", file.url, file.filename, file.size, file.duration or 0)
    return attached_file(file.url, file.filename, file.size, file.content_type)


def _sticker(sticker: discord.StickerItem) -> Attachment:
    is_drawn_by_the_app = sticker.format is discord.StickerFormatType.lottie
    return Attachment("other" if is_drawn_by_the_app else "picture", sticker.url, label="a sticker")
