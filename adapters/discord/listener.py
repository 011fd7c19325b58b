"""One client's gateway event handlers."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

import discord

from adapters.discord import inbound, slash
from adapters.discord.connection import base_intents, cached_channel, may_read_messages, new_client
from adapters.discord.errors import REQUEST_ERRORS, describe, outlet_errors
from adapters.discord.intake import Intake, NotStoredError
from adapters.discord.interactions import Handle
from adapters.discord.outlet import DiscordOutlet
from adapters.discord.presses import answer_press
from adapters.discord.webhooks import PersonaWebhooks
from bot.app.harness import Harness
from bot.commands.table import COMMANDS
from bot.core.i18n import language_of_locale, translate
from bot.core.messages import Address, Inbound, TryLaterError, UndeliverableError
from bot.core.settings import Settings
from storage.errors import StorageError

log = logging.getLogger(__name__)


class Listener:
    def __init__(
        self,
        settings: Settings,
        harness: Harness,
        intake: Intake,
        on_connected: Callable[[], None] = lambda: None,
        wants_content: bool = True,
    ) -> None:
        self._harness = harness
        self._intake = intake
        self._on_connected = on_connected
        self._wants_content = wants_content
        self._is_synced = False
        self._intents = base_intents()
        self.client = new_client(settings, self._intents)
        self._webhooks = PersonaWebhooks(self.client)
        self.outlet = DiscordOutlet(self.client, self._webhooks)
        for handler in (
            self.setup_hook,
            self.on_connect,
            self.on_resumed,
            self.on_message,
            self.on_raw_message_edit,
            self.on_raw_message_delete,
            self.on_raw_bulk_message_delete,
            self.on_raw_reaction_add,
            self.on_interaction,
            self.on_webhooks_update,
        ):
            self.client.event(handler)

    async def setup_hook(self) -> None:
        """Runs after login, which reveals the granted intents, and before the gateway connects."""
        self._intents.message_content = self._wants_content and may_read_messages(self.client)
        self._harness.attach(self.outlet)

    async def on_connect(self) -> None:
        reads = "every message" if self._intents.message_content else "DMs, mentions and replies"
        log.info("Connected to Discord as %s, reading %s.", self.client.user, reads)
        await self.on_resumed()

    async def on_resumed(self) -> None:
        self._on_connected()
        if self._is_synced:
            return
        self._is_synced = True
        try:
            with outlet_errors(self.client):
                await slash.sync(self.client, COMMANDS.values())
        except (TryLaterError, UndeliverableError) as error:
            self._is_synced = False
            if not self.client.is_closed():
                log.warning("Slash commands stay as they were until the next connection. %s.", error)

    async def on_message(self, message: discord.Message) -> None:
        if inbound.is_from_a_person(message) and inbound.has_content(message):
            with suppress(NotStoredError):
                await self._intake.accept(await self._read(message))

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        # A link's preview arrives as an update too, but is no edit.
        if inbound.is_from_a_person(event.message) and event.message.edited_at:
            with suppress(NotStoredError):
                await self._intake.edit(await self._read(event.message))

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._delete(event.channel_id, event.guild_id, [event.message_id])

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self._delete(event.channel_id, event.guild_id, event.message_ids)

    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        with suppress(NotStoredError, *REQUEST_ERRORS):
            user = event.member or await self.client.fetch_user(event.user_id)
            if not user.bot:
                address = await self._locate(event.channel_id, event.guild_id)
                await self._intake.accept(inbound.from_reaction(event, address, user))

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        try:
            match interaction.type:
                case discord.InteractionType.application_command:
                    await self._run_command(interaction)
                case discord.InteractionType.component | discord.InteractionType.modal_submit:
                    await answer_press(interaction, self._harness, self._intake)
                case discord.InteractionType.autocomplete:
                    await self._suggest(interaction)
        except NotStoredError:
            await self._ask_to_try_again(interaction)
        except REQUEST_ERRORS as error:
            log.warning("Could not answer a Discord interaction (%s).", describe(error))

    async def on_webhooks_update(self, channel: discord.abc.GuildChannel) -> None:
        self._webhooks.forget(channel.id)

    async def _read(self, message: discord.Message) -> Inbound:
        channel = await self._channel(message.channel.id, inbound.guild_id_of(message))
        return inbound.from_message(message, channel, self._own_id)

    async def _delete(self, channel_id: int, guild_id: int | None, message_ids: Iterable[int]) -> None:
        with suppress(NotStoredError):
            await self._intake.delete(await self._locate(channel_id, guild_id), list(map(str, message_ids)))

    async def _run_command(self, interaction: discord.Interaction) -> None:
        data = inbound.data_of(interaction)
        command = COMMANDS.get(data["name"])
        given = {option["name"]: str(option["value"]) for option in data.get("options", [])}
        is_hidden = bool(interaction.guild_id) and not (command and command.is_public(given))
        # If deferring fails, Discord shows the command as failed, so it must not run.
        await interaction.response.defer(ephemeral=is_hidden)
        handle = Handle("hidden" if is_hidden else "shown", interaction.token)
        asked = inbound.from_command(interaction, str(handle), self._own_id)
        if not await self._intake.accept(replace(asked, hears_everything=self._intents.message_content)):
            await interaction.delete_original_response()

    async def _suggest(self, interaction: discord.Interaction) -> None:
        options = inbound.data_of(interaction)["options"]
        option = next(each for each in options if each.get("focused"))
        action = next((each["value"] for each in options if each["name"] == "action"), "")
        address, member = inbound.origin_of(interaction)
        try:
            found = await self._harness.suggest(address, member, option["name"], option["value"], action)
        except StorageError:
            found = []
        await interaction.response.autocomplete(slash.choices(found))

    async def _ask_to_try_again(self, interaction: discord.Interaction) -> None:
        language = language_of_locale(interaction.locale.value)
        text = translate("I could not save that, so nothing was done. Please try again later.", language)
        with suppress(*REQUEST_ERRORS):
            if interaction.type is not discord.InteractionType.application_command:
                await interaction.followup.send(text, ephemeral=True)
            else:
                await interaction.edit_original_response(content=text)

    async def _locate(self, channel_id: int, guild_id: int | None) -> Address:
        return inbound.address_of(channel_id, guild_id, await self._channel(channel_id, guild_id))

    async def _channel(self, channel_id: int, guild_id: int | None) -> object:
        """A thread belongs to its parent, which an event does not name."""
        channel = cached_channel(self.client, guild_id, channel_id)
        if guild_id and channel is None:
            with suppress(discord.InvalidData, *REQUEST_ERRORS):
                channel = await self.client.fetch_channel(channel_id)
        return channel

    @property
    def _own_id(self) -> int:
        assert self.client.user, "events come only after logging in"
        return self.client.user.id
