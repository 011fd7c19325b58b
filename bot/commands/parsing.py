"""A command's arguments, typed or given by name."""

from dataclasses import replace

from bot.commands.call import Call
from bot.commands.declaration import Command
from bot.text import escape


def usage_of(command: Command) -> str:
    typed = (option for option in command.options if option.kind == "text")
    words = (
        ("{}" if option.required else "[{}]").format("|".join(option.choices) or option.name.upper())
        for option in typed
    )
    return " ".join((f"/{command.name}", *words))


def with_options(call: Call, command: Command) -> Call:
    """Raises a refusal that shows the usage."""
    typed = [option for option in command.options if option.kind == "text"]
    words = call.inbound.text.split(maxsplit=max(len(typed) - 1, 0))
    given = call.inbound.options or dict(zip((option.name for option in typed), words, strict=False))
    options = {name: value.strip() for name, value in given.items()}
    for option in typed:
        value = options.get(option.name, "")
        if option.required and not value:
            raise call.refusal("Something is missing. Use `{usage}`.", usage=usage_of(command))
        if value and option.choices:
            if value.lower() not in option.choices:
                raise call.refusal(
                    "I don't know “{value}”. Use `{usage}`.", value=escape(value, 40), usage=usage_of(command)
                )
            options[option.name] = value.lower()
    return replace(call, options=options)
