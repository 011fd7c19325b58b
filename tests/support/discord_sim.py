"""A simulated Discord server around the real adapter, and a harness that only takes notes."""

import asyncio
from contextlib import asynccontextmanager

import discord
import simcord
from simcord.builders import ChannelHandle

from adapters.discord.intake import Intake
from adapters.discord.listener import Listener
from bot.core.messages import Address, Outbound
from bot.core.settings import Settings
from storage.errors import StorageError


class NotingHarness:
    def __init__(self):
        self.outlet = None
        self.heard = []
        self.has_heard = asyncio.Event()
        self.will_answer = True
        self.failures_left = 0
        self.suggestions = []
        self.asked = None
        self.editable = ""

    def attach(self, outlet):
        self.outlet = outlet

    async def accept(self, inbound):
        if self.failures_left:
            self.failures_left -= 1
            raise StorageError("The database is locked.")
        self.heard.append(inbound)
        self.has_heard.set()
        return self.will_answer

    async def edit(self, inbound):
        pass

    async def delete(self, address, message_ids):
        pass

    async def text_to_edit(self, pressed):
        return self.editable

    async def suggest(self, *question):
        self.asked = question
        return self.suggestions


def new_listener(harness, reads_messages):
    listener = Listener(Settings(), harness, Intake(harness))
    fetch_application = listener.client.application_info

    async def as_set_in_the_portal():
        # simcord's application never has flags.
        application = await fetch_application()
        application._flags = discord.ApplicationFlags(gateway_message_content_limited=reads_messages).value
        return application

    listener.client.application_info = as_set_in_the_portal
    return listener


class Simulation:
    """One server, with #general, a member called Sam and a moderator called Mo."""

    def __init__(self, env, harness, listener):
        self.env, self.harness, self.outlet = env, harness, listener.outlet
        self.guild = env.create_guild()
        self.general = self.guild.create_text_channel("general")
        self.sam = self.join("Sam")
        self.mods = self.guild.create_role("Mods", permissions=discord.Permissions(manage_messages=True))
        self.mo = self.join("Mo", roles=[self.mods])
        self.bot = env.bot.user

    def join(self, name, **details):
        return self.guild.add_member(self.env.create_user(name), **details)

    def thread(self, name="side talk", **details):
        thread = self.env.backend.create_thread(self.general.id, name, self.sam.id, **details)
        return ChannelHandle(self.env, self.guild, thread)

    def channel_denying(self, *permissions):
        denied = discord.PermissionOverwrite(**dict.fromkeys(permissions, False))
        return self.guild.create_text_channel("strict", overwrites={self.bot: denied})

    def address(self, channel=None, thread=None):
        chat = channel or self.general
        return Address("discord", str(chat.id), str(thread.id) if thread else "", str(self.guild.id))

    def said(self, channel=None, viewer=None):
        """The bot's and the personas' messages, as one member sees the channel."""
        return [each for each in (channel or self.general).history(viewer=viewer) if each.author.bot]

    def pings(self, message):
        stored = self.env.backend.get_message(message.channel.id, message.id)
        return bool(stored.mention_everyone or stored.ping_user_ids or stored.ping_role_ids)

    def requests(self, method, ending=""):
        return [
            each for each in self.env.http_requests if each.method == method and each.path.endswith(ending)
        ]

    async def send(self, text, address=None, skip=0, **fields):
        message = Outbound(address or self.address(), text, **{"key": "key"} | fields)
        with self.env.time_context():
            sent = [each async for each in self.outlet.send(message, skip)]
        await self.finish_uploads()
        return sent

    async def finish_uploads(self):
        """Portraits are uploaded in the background."""
        await asyncio.gather(*self.outlet._webhooks._portraits._uploads.values())
        await self.env.settle()

    async def answer(self, text, **fields):
        """Answer the last thing that the noting harness heard."""
        return await self.send(text, **self._about_last() | fields)

    async def draft(self, text, **fields):
        """Show a draft of that answer, or withdraw it if there is no text."""
        act = self.outlet.show_draft if text else self.outlet.withdraw_draft
        with self.env.time_context():
            draft = await act(Outbound(text=text, key="key", **self._about_last() | fields))
        await self.env.settle()
        return draft

    def _about_last(self):
        last = self.harness.heard[-1]
        return {
            "address": last.address,
            "answers": last.message_id,
            "recipient": last.sender.id,
            "handle": last.handle,
        }

    async def restart(self, harness=None):
        self.harness = harness or self.harness
        listener = new_listener(self.harness, self.env.bot.intents.message_content)
        self.outlet = listener.outlet
        await self.env.restart_bot(listener.client)


@asynccontextmanager
async def simulated(harness, reads_messages=False):
    listener = new_listener(harness, reads_messages)
    # Not `simcord.run`, which must be left in the context that entered it, and a fixture is not.
    env = simcord.Env(listener.client, settle_timeout=60)
    await env.start()
    try:
        sim = Simulation(env, harness, listener)
        await env.settle()
        yield sim
    finally:
        await env.shutdown()
    env.raise_errors()
