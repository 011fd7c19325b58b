"""A loopback model whose replies say which messages they answer, and whose calls can be held up."""

import asyncio
import re
from collections import defaultdict

from tests.support.model_server import ModelServer, answer, appraisal_json

TRIGGERS = {"thanks": "thanks", "lovely": "compliment", "idiot": "insult", "sorry": "apology"}


def tags_in(text):
    """A test marks each message with a tag, such as `tag12`."""
    return re.findall(r"\btag\d+\b", text)


class EchoModel(ModelServer):
    def __init__(self):
        super().__init__()
        self.fault = lambda: None
        """May return a handler, to answer in the model's place."""
        self.words = lambda: "Tell me more."
        """What a reply says after the tags."""
        self.seconds = 0
        """How long each call takes."""
        self.calls = self.replies = 0
        self._holds = {}
        self._reached = defaultdict(asyncio.Event)

    def hold(self, step, tag):
        """Keep a message's "appraisal" or "reply" waiting until the returned event is set."""
        self._holds[step, tag] = asyncio.Event()
        return self._holds[step, tag]

    async def reached(self, step, tag):
        await asyncio.wait_for(self._reached[step, tag].wait(), 60)

    async def _complete(self, request):
        body = await request.json()
        self.calls += 1
        step = "appraisal" if "response_format" in body else "reply"
        self.replies += step == "reply"
        await asyncio.sleep(self.seconds)
        prompt = body["messages"][-1]["content"]
        text = _latest_message(prompt)
        for tag in (tags := tags_in(text)):
            if (step, tag) in self._holds:
                self._reached[step, tag].set()
                await self._holds[step, tag].wait()
        if handler := self.fault():
            return await handler(request)
        if step == "reply":
            return answer(f"Heard {' '.join(tags)}. {self.words()}")
        trigger = next((trigger for word, trigger in TRIGGERS.items() if word in text), "none")
        return answer(appraisal_json(trigger=trigger, intensity=1))


def _latest_message(prompt):
    """Without the history, whose unanswered lines stand in front of it as paragraphs of their own."""
    said = prompt.rpartition("The latest message")[2].partition("<direction>")[0]
    return said.strip().rpartition("\n\n")[2]
