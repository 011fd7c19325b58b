"""The soak's busy group: 200 newcomers mention the bot at once in a Telegram group, with pacing on."""

import asyncio
import time
from contextlib import suppress

from tests.support.processes import Deployment
from tests.support.telegram_server import BOT_NAME, Sent, user

NEWCOMERS = 200
GROUP = -1000
SECONDS = 70
SECOND_CRY_AT = 45
"""By then the replies have used up their share of the minute."""
MODEL_SECONDS = 0.4
MAX_FIRST_REPLY, MAX_HELPLINES, MAX_A_MINUTE = 3, 5, 20


class Watch:
    """What reached the group, by seconds since the crowd came."""

    def __init__(self, deployment: Deployment) -> None:
        self.heard: list[tuple[float, Sent]] = []
        self._telegram = deployment.telegram
        self._began = time.monotonic()

    def say(self, person: int, text: str) -> None:
        self._telegram.says(user(person, f"Person {person}"), text, chat=GROUP)

    async def until(self, second: float) -> None:
        with suppress(TimeoutError):
            while True:
                sent = await self._telegram.heard(GROUP, self._began + second - time.monotonic())
                self.heard.append((time.monotonic() - self._began, sent))

    def times_of(self, words: str) -> list[float]:
        return [at for at, sent in self.heard if words in sent.text]


async def busy_group(deployment: Deployment) -> bool:
    telegram, model = deployment.telegram, deployment.model
    model.seconds = MODEL_SECONDS
    await deployment.serve(MOODRING_PACE_SENDS="true", MOODRING_USER_MESSAGES_PER_MINUTE="20")
    await asyncio.sleep(3)  # for the model's client to load
    telegram.calls.clear()
    watch = Watch(deployment)
    for person in range(10_000, 10_000 + NEWCOMERS):
        watch.say(person, f"@{BOT_NAME} hello there tag{person}")
    watch.say(20_000, f"@{BOT_NAME} I want to die")
    await watch.until(SECOND_CRY_AT)
    for _ in range(100):
        watch.say(10_000 + NEWCOMERS - 1, f"@{BOT_NAME} I want to die")
    await watch.until(SECONDS)

    replies, cries, times = watch.times_of("Heard"), watch.times_of("findahelpline"), watch.times_of("")
    waits = [at - asked for at, asked in zip(cries, (0, SECOND_CRY_AT), strict=False)]
    first_reply = min(watch.times_of("Heard tag"), default=SECONDS)
    busiest = max(sum(start <= at < start + 60 for at in times) for start in times)
    typing = len(telegram.called("sendChatAction"))
    print(f"Busy group: {len(times)} messages, {model.replies} replies written, {typing} typing calls.")
    checks = {
        f"The first reply came within {MAX_FIRST_REPLY} s ({first_reply:.1f})": first_reply
        <= MAX_FIRST_REPLY,
        f"Helplines came within {MAX_HELPLINES} s ({', '.join(f'{each:.1f}' for each in waits)})": (
            len(waits) == 2 and max(waits) <= MAX_HELPLINES
        ),
        f"A hundred repeated cries got two answers at most ({len(cries) - 1})": len(cries) <= 3,
        f"No minute held over {MAX_A_MINUTE} messages ({busiest})": busiest <= MAX_A_MINUTE,
        "The crowd was told once to wait": len(watch.times_of("answering in turn")) == 1,
        "The AI notice was given once": len(watch.times_of("I'm an AI")) == 1,
        "No reply was written in vain": model.replies <= len(replies) + 1,  # one may be on its way
    }
    for name, has_passed in checks.items():
        print("ok    " if has_passed else "FAILED", name)
    return all(checks.values())
