"""Answering the press of a button, or its form, within Discord's three seconds."""

import asyncio
import io

import discord

from adapters.buttons import BUSY, NOT_TAKEN, Press, said_to
from adapters.discord import forms, inbound
from adapters.discord.intake import Intake
from adapters.discord.interactions import Handle
from bot.app.harness import Harness
from bot.core.messages import Inbound
from storage.errors import StorageError

# A form must be the first answer to a press, so this one cannot be deferred.
LOOKUP_SECONDS = 2.0


async def answer_press(interaction: discord.Interaction, harness: Harness, intake: Intake) -> None:
    press = Press.parse(inbound.data_of(interaction)["custom_id"])
    pressed = inbound.from_press(interaction, str(Handle("press", interaction.token)), press.token)
    if press.edits and interaction.type is discord.InteractionType.component:
        await _open_form(interaction, harness, pressed)
        return
    await interaction.response.defer()
    is_taken = await intake.accept(pressed)
    if is_taken and not press.stays:
        await interaction.edit_original_response(view=None)
    elif press.stays and not is_taken:
        # What they wrote in a form is handed back, since the form has closed.
        written = [discord.File(io.BytesIO(pressed.text.encode(errors="replace")), "edit.txt")]
        await interaction.followup.send(
            said_to(pressed.sender, NOT_TAKEN), ephemeral=True, files=written if pressed.text else []
        )


async def _open_form(interaction: discord.Interaction, harness: Harness, pressed: Inbound) -> None:
    try:
        async with asyncio.timeout(LOOKUP_SECONDS):
            text = await harness.text_to_edit(pressed)
    except (StorageError, TimeoutError):
        refusal = BUSY
    else:
        if text and forms.fits(text):
            custom_id = inbound.data_of(interaction)["custom_id"]
            await interaction.response.send_modal(forms.form(custom_id, text, pressed.sender))
            return
        refusal = forms.TOO_LONG if text else NOT_TAKEN
    await interaction.response.send_message(said_to(pressed.sender, refusal), ephemeral=True)
