"""Stand-ins for a chat model: one behind a loopback HTTP server, and one that is a plain object."""

import asyncio
import json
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

    def __init__(self, *script):
        self.script = deque(script)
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
            return refusal
        if "intuition_thought" in json.dumps(body):
            return answer(self.appraisal)
        return answer(f"This is reply number {len(self.requests)}.")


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
