"""Stand-ins for a chat model: one behind a loopback HTTP server, and one that is a plain object."""

import asyncio
import json
import re
from collections import deque

from aiohttp import web

from bot.core.settings import Settings
from bot.models.base import Completion, Profile


def appraisal_json(emotion="neutral", trigger="none", gate="NORMAL", confidence=0.9, risk=0, **more):
    return json.dumps(
        {
            "intuition_thought": "An ordinary message.",
            "gate": {"category": gate, "reason": "as scripted", "risk_score": risk},
            "emotion": {"primary": emotion, "confidence": confidence, "indicators": []},
            "trigger": trigger,
        }
        | more
    )


def answer(content, finish_reason="stop", **message):
    choice = {"finish_reason": finish_reason, "message": {"role": "assistant", "content": content} | message}
    usage = {"prompt_tokens": 15, "completion_tokens": 5, "total_tokens": 20}
    return web.json_response({"choices": [choice], "usage": usage})


def failure(status, message="It went wrong.", headers=None, **details):
    return web.json_response({"error": {"message": message} | details}, status=status, headers=headers)


def tokens_of(text):
    """Up to four characters each, as a tokenizer would make them."""
    return re.findall(r"\s?\S{1,4}|\s", text)


def chunk(content=None, finish_reason=None, **delta):
    return {"choices": [{"index": 0, "delta": {"content": content} | delta, "finish_reason": finish_reason}]}


def ending(finish_reason="stop"):
    usage = {"prompt_tokens": 15, "completion_tokens": 5, "total_tokens": 20}
    return chunk(None, finish_reason), {"choices": [], "usage": usage}, b"data: [DONE]\n\n"


def events(*steps):
    """A handler that streams text, chunks and raw bytes. It waits for an `Event`, and calls a handler."""

    async def handle(request):
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        for step in steps:
            if isinstance(step, asyncio.Event):
                await step.wait()
            elif callable(step):
                await step(request)
            elif isinstance(step, bytes):
                await response.write(step)
            else:
                data = chunk(step) if isinstance(step, str) else step
                await response.write(f"data: {json.dumps(data)}\n\n".encode())
        return response

    return handle


async def drop(request):
    request.transport.close()
    return web.Response()


async def hang(_request):
    await asyncio.Event().wait()


async def cut_short(request):
    response = web.StreamResponse(headers={"Content-Length": "500"})
    await response.prepare(request)
    await response.write(b'{"choices": [{"message": {"content": "Hel')
    request.transport.close()
    return response


class ModelServer:
    """Plays its `script` of responses and handlers, then answers normally unless `refuse(body)` objects."""

    def __init__(self, *script, first_token_seconds=0, tokens_per_second=None):
        self.script = deque(script)
        self.first_token_seconds = first_token_seconds
        self.tokens_per_second = tokens_per_second
        self.can_stream = True
        self.reply = None
        """The text of every reply, or a function of the request's body that gives it."""
        self.refuse = lambda _body: None
        self.appraisal = appraisal_json()
        self.models = ["test-model"]
        self.pages = {}
        """Other paths that it serves, each with its JSON or its handler."""
        self.lookups = []
        self.requests = []
        self.keys = []
        self.asked = asyncio.Event()

    async def __aenter__(self):
        app = web.Application(client_max_size=2**25)
        app.router.add_post("/v1/chat/completions", self._complete)
        app.router.add_route("*", "/{path:.*}", self._look_up)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def settings(self, **changes):
        return Settings(**{"openai_base_url": self.url, "model": "test-model"} | changes)

    async def _look_up(self, request):
        self.lookups.append(request)
        pages = {"/v1/models": {"data": [{"id": name} for name in self.models]}} | self.pages
        if (page := pages.get(request.path)) is None:
            raise web.HTTPNotFound
        return await page(request) if callable(page) else web.json_response(page)

    async def _complete(self, request):
        body = await request.json()
        self.requests.append(body)
        self.keys.append(request.headers.get("Authorization"))
        self.asked.set()
        if self.script:
            step = self.script.popleft()
            return step if isinstance(step, web.Response) else await step(request)
        if (refusal := self.refuse(body)) is not None:
            return refusal if isinstance(refusal, web.Response) else await refusal(request)
        if "intuition_thought" in json.dumps(body):
            return await self._write(request, body, self.appraisal)
        reply = self.reply(body) if callable(self.reply) else self.reply
        return await self._write(request, body, reply or f"This is reply number {len(self.requests)}.")

    async def _write(self, request, body, text):
        """At the set pace, whether it is streamed or not."""
        loop, tokens = asyncio.get_running_loop(), tokens_of(text)
        start = loop.time() + self.first_token_seconds

        def until(index):
            async def wait(_request):
                due = start + (index / self.tokens_per_second if self.tokens_per_second else 0)
                if due > loop.time():
                    await asyncio.sleep(due - loop.time())

            return wait

        if not (body.get("stream") and self.can_stream):
            await until(len(tokens) - 1)(request)
            return answer(text)
        steps = [step for index, token in enumerate(tokens) for step in (until(index), token)]
        return await events(*steps, *ending())(request)


class ScriptedModel:
    """Gives each text or completion, or raises each error, in turn."""

    def __init__(self, *script, **profile):
        self.script = deque(script)
        self.profile = Profile(**{"name": "scripted", "context_tokens": 4096} | profile)
        self.requests = []

    async def complete(self, request):
        self.requests.append(request)
        step = self.script.popleft()
        if isinstance(step, Exception):
            raise step
        return Completion(step, 20) if isinstance(step, str) else step
