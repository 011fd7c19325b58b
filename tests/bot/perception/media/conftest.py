import pytest

from bot.core.messages import Attachment, UndeliverableError
from bot.core.settings import Settings
from bot.perception.media import open_media_reader


class Sender:
    """Sends files through the media reader, standing in for both the platform and the token limit."""

    def __init__(self):
        self.fetched, self.spent = [], []

    async def __call__(self, *files, kind, text="", can_see=True, claims=None, **settings):
        async def fetch(attachment, max_bytes):
            self.fetched.append(attachment.ref)
            if isinstance(file := files[int(attachment.ref)], Exception):
                raise file
            if len(file) > max_bytes:
                raise UndeliverableError("The file is too large.")
            return file

        attachments = [Attachment(kind, str(n), "private name", **claims or {}) for n in range(len(files))]
        async with open_media_reader(Settings(**settings)) as media:
            return await media.read(text, attachments, fetch, can_see=can_see, spend=self.meter)

    async def meter(self, estimate, call):
        completion = await call()
        self.spent.append((estimate, completion.tokens))
        return completion


@pytest.fixture
def send():
    return Sender()
