"""Every command. Slash commands, Telegram's menu, the terminal and `/help` all come from here."""

from bot.commands import (
    appeal,
    channel,
    characters,
    checkins,
    continuing,
    gift,
    guide,
    linking,
    me,
    memory,
    moderation,
    mood,
    new_scene,
    note,
    overhear,
    pins,
    privacy,
    reset,
    retry,
    scene_list,
    story,
    style,
    talk,
    top,
    vouch,
    why,
)
from bot.commands.declaration import Command

COMMANDS: dict[str, Command] = {
    command.name: command
    for module in (
        mood,
        gift,
        talk,
        retry,
        continuing,
        story,
        new_scene,
        scene_list,
        note,
        why,
        appeal,
        top,
        vouch,
        style,
        checkins,
        me,
        memory,
        pins,
        linking,
        reset,
        privacy,
        overhear,
        guide,
        channel,
        moderation,
        characters,
    )
    for command in module.COMMANDS
}
