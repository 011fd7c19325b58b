"""One model that reads messages and another that writes, behind one meter."""

from dataclasses import dataclass

from bot.models.base import ChatModel, Completion, Profile, Request


@dataclass(frozen=True)
class SplitModel:
    writer: ChatModel
    reader: ChatModel

    @property
    def profile(self) -> Profile:
        return self.writer.profile

    async def complete(self, request: Request) -> Completion:
        """Only an appraisal has a schema."""
        return await (self.reader if request.schema else self.writer).complete(request)


def reader_in(model: ChatModel) -> ChatModel:
    return model.reader if isinstance(model, SplitModel) else model


@dataclass(frozen=True)
class AsReader:
    """Calls go through `metered`, and their prompts are shaped for the `reader` behind it."""

    metered: ChatModel
    reader: ChatModel

    @property
    def profile(self) -> Profile:
        return self.reader.profile

    async def complete(self, request: Request) -> Completion:
        return await self.metered.complete(request)
