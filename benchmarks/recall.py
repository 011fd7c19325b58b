"""Whether facts are replaced, and messages found, in each language that has a file in `recall/`.

    python benchmarks/recall.py [--encoder] [--show]

No chat model runs. The file gives what one would suggest, and a stand-in passes that to the real reader.
"""

import argparse
import asyncio
import json
import tempfile
from itertools import count
from pathlib import Path

from bot.core.clock import DAY
from bot.core.word_lists import read_lists
from bot.memory.facts import read_fact, tidy
from bot.memory.memories import Memories
from bot.perception.local.facts import stated_facts, with_stated_facts
from storage import history, people
from storage.database import Database, open_database
from storage.memory import facts
from storage.owner import Owner

SOURCES = ("model, same language", "model, in English", "local reader", "/memory add")
_MEMBERS = count()


class Person:
    def __init__(self, database: Database, memories: Memories, owner: Owner) -> None:
        self.database, self.memories, self.owner, self.now = database, memories, owner, 0.0
        self.questions: list[int] = []

    @classmethod
    async def meet(cls, database: Database, memories: Memories) -> "Person":
        async with database.write() as db:
            met = await people.meet(db, "benchmark", str(next(_MEMBERS)), "Sam", "dm", 0)
        return cls(database, memories, Owner(met.person.id, met.account_id, "luna", "dm"))

    async def say(self, text: str) -> int:
        self.now += DAY
        line = {"turn_id": 0, "by_persona": False, "speaker": "Sam", "text": text, "at": self.now}
        async with self.database.write() as db:
            message_id = await history.add(db, self.owner, str(self.owner.person_id), **line)
            await self.memories.index(db, message_id, text)
        return message_id

    async def tell(self, step: str, source: str) -> set[str]:
        """The facts that are known afterwards."""
        said, same, english = step.split(" | ")
        async with self.database.write() as db:
            if source == "/memory add":
                await self.memories.store_fact(db, self.owner, read_fact(tidy(said)), 0, pinned=True)
            else:
                from_model = with_stated_facts((same if source == SOURCES[0] else english,), said)
                suggested = stated_facts(said) if source == "local reader" else from_model
                await self.memories.keep_facts(db, self.owner, suggested, said, 0)
            return {row["text"] for row in await facts.of(db, self.owner)}

    async def ask(self, question: str) -> list[str]:
        """As in a chat, the question is stored before the search."""
        self.questions.append(await self.say(question))
        return [
            each.text for each in await self.memories.recall(self.owner, question, in_view=self.questions)
        ]


async def measure(database: Database, memories: Memories, path: Path) -> dict[str, dict[str, bool]]:
    cases, results = read_lists(path), dict[str, dict[str, bool]]()
    for source in SOURCES:
        for outcome in ("replaces", "keeps", "misleads"):
            for case in cases[outcome]:
                person = await Person.meet(database, memories)
                before, after = [await person.tell(step, source) for step in case.split(" >> ")]
                is_right = after and before.isdisjoint(after) if outcome == "replaces" else before <= after
                results.setdefault(f"{outcome}: {source}", {})[case] = bool(before and is_right)
    person = await Person.meet(database, memories)
    pairs = [case.split(" | ") for case in cases["finds"]]
    others = [step.split(" | ")[0] for case in cases["replaces"] for step in case.split(" >> ")]
    for text in (*(said for said, _ in pairs), *others):
        await person.say(text)
    while await memories.catch_up():
        pass
    results["found in the first three"] = {ask: said in (await person.ask(ask))[:3] for said, ask in pairs}
    results["small talk finds nothing"] = {each: not await person.ask(each) for each in cases["nothing"]}
    return results


async def main(options: argparse.Namespace) -> None:
    encoder = None
    if options.encoder:
        from bot.models.encoder import load_encoder

        encoder = await load_encoder("search")
    with tempfile.TemporaryDirectory() as folder:
        async with open_database(Path(folder)) as database:
            for path in options.files:
                results = await measure(database, Memories(database, encoder), path)
                figures = {name: f"{sum(each.values())}/{len(each)}" for name, each in results.items()}
                print(path.stem, json.dumps(figures, indent=2))
                for name, each in results.items() if options.show else ():
                    print(*(f"{name}: {case}\n" for case, is_right in each.items() if not is_right), sep="")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--encoder", action="store_true")
    parser.add_argument("--show", action="store_true", help="list the cases that went wrong")
    parser.set_defaults(files=sorted(Path(__file__).with_name("recall").glob("*.txt")))
    asyncio.run(main(parser.parse_args()))
