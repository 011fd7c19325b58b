"""The floor for `turns.py`: the same libraries and the same four calls for each message, with no state.

With the argument 1 it makes one model call, as the bare bot of `first_sentence.py`.
"""

import asyncio
import os
import sys

from openai import AsyncOpenAI, DefaultAioHttpClient
from telegram import Bot, Message

from adapters.telegram.transport import Transport

MODEL_CALLS = int(sys.argv[1]) if sys.argv[1:] else 2


async def answer(bot: Bot, model: AsyncOpenAI, message: Message) -> None:
    typing = asyncio.create_task(bot.send_chat_action(message.chat_id, "typing"))
    for _ in range(MODEL_CALLS):
        body = {"model": "m", "messages": [{"role": "user", "content": message.text}]}
        completion = await model.post("/chat/completions", cast_to=object, body=body)
    await bot.send_message(message.chat_id, completion["choices"][0]["message"]["content"])
    await typing


async def main() -> None:
    url = os.environ["MOODRING_TELEGRAM_API_URL"]
    model = AsyncOpenAI(http_client=DefaultAioHttpClient())
    calls, polls = Transport(url, connections=100), Transport(url, connections=1)
    bot = Bot(os.environ["TELEGRAM_TOKEN"], f"{url}/bot", request=calls, get_updates_request=polls)
    offset = None
    async with bot, asyncio.TaskGroup() as answers:
        while True:
            for update in await bot.get_updates(offset, timeout=10):
                offset = update.update_id + 1
                answers.create_task(answer(bot, model, update.message))


if __name__ == "__main__":
    asyncio.run(main())
