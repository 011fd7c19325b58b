"""The soak's checks: what Telegram saw, held against what the database kept."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from bot.core.messages import Address, Inbound, Member
from bot.state.queue import key_of, post_key
from storage import tables
from storage.engines.statement import Row
from tests.support.echo_model import tags_in
from tests.support.processes import API_KEY, Deployment
from tests.support.telegram_server import TOKEN, Sent

Problems = Iterator[str]


@dataclass
class Transcript:
    said: list[dict[str, Any]] = field(default_factory=list)
    delivered: list[list[Sent]] = field(default_factory=lambda: [[]])
    """A new list begins at each crash."""

    @property
    def all_delivered(self) -> list[Sent]:
        return [sent for stretch in self.delivered for sent in stretch]


async def audit(deployment: Deployment, transcript: Transcript) -> bool:
    turns, ledger, bonds, posts = [
        await deployment.rows(table) for table in (tables.turns, tables.ledger, tables.bonds, tables.posts)
    ]
    endings = Counter(turn["state"] for turn in turns)
    print("Turns:", ", ".join(f"{count:,} {state}" for state, count in endings.most_common()))
    doubled = _repeated(sent.text for sent in transcript.all_delivered if "Heard" in sent.text)
    print(f"{len(bonds)} bonds, {len(ledger):,} ledger rows, {len(doubled)} replies delivered twice.")
    checks = {
        "Every message became one turn, and it ended well": _lost(transcript, turns),
        "Every turn's answer reached Telegram": _unanswered(transcript, turns, posts),
        "Every message was scored once, and in order": _misscored(
            transcript, await deployment.rows(tables.messages)
        ),
        "The ledger has one row for each decision that moved a score": _unexplained(turns, ledger),
        "The ledger adds up to every score": _unbalanced(bonds, ledger),
        "No reply came twice, except across a crash": _doubled(transcript, posts),
        "The logs hold no traceback, secret or message": _leaks(deployment),
    }
    found = {name: list(problems) for name, problems in checks.items()}
    for name, problems in found.items():
        print(f"FAILED {name}: {len(problems)}, such as {problems[:3]}" if problems else f"ok     {name}")
    return not any(found.values())


def _lost(transcript: Transcript, turns: list[Row]) -> Problems:
    states = {turn["key"]: turn["state"] for turn in turns}
    for message in transcript.said:
        if (state := states.pop(_key(message), "missing")) not in ("sent", "folded"):
            yield f"{message['text']} is {state}"
    yield from (f"{key} came from no message" for key in states)


def _unanswered(transcript: Transcript, turns: list[Row], posts: list[Row]) -> Problems:
    """A persona's reply is recorded by its id. Other answers are found by what they follow."""
    delivered = transcript.all_delivered
    arrived = {_post(sent.message) for sent in delivered}
    yield from (f"{post['key']} never arrived" for post in posts if post["key"] not in arrived)
    answered = {post["turn_id"] for post in posts}
    by_key = {turn["key"]: turn for turn in turns}
    spoken = {post["key"] for post in posts}
    spare = Counter(sent.message["chat"]["id"] for sent in delivered if _post(sent.message) not in spoken)
    for message in transcript.said:
        turn, chat = by_key.get(_key(message)), message["chat"]["id"]
        if turn and turn["state"] == "sent" and turn["id"] not in answered:
            spare[chat] -= 1
            if turn["kind"] == "message" or spare[chat] < 0:
                yield f"{message['text']} has no answer"


def _misscored(transcript: Transcript, lines: list[Row]) -> Problems:
    """A message enters the history in the transaction that scores it."""
    lanes = defaultdict(list)
    for line in lines:
        if not line["by_persona"]:
            lanes[line["person_id"], line["persona_id"], line["conversation"]] += tags_in(line["text"])
    counts = Counter(tag for tags in lanes.values() for tag in tags)
    said = (tag for message in transcript.said for tag in tags_in(message["text"]))
    yield from (f"{tag} {counts[tag]} times" for tag in said if counts[tag] != 1)
    for lane, tags in lanes.items():
        if tags != sorted(tags, key=lambda tag: int(tag.removeprefix("tag"))):
            yield f"{lane} is out of order"


def _unexplained(turns: list[Row], ledger: list[Row]) -> Problems:
    decided, recorded = defaultdict(list), defaultdict(list)
    for turn in turns:
        if turn["why"] and (delta := turn["why"]["decision"].get("delta")):
            decided[_bond(turn)].append(round(delta, 6))
    for row in ledger:
        if row["rule"] not in ("start", "decay"):
            recorded[_bond(row)].append(round(row["change"], 6))
    yield from (
        f"bond {bond}" for bond in decided.keys() | recorded.keys() if decided[bond] != recorded[bond]
    )


def _unbalanced(bonds: list[Row], ledger: list[Row]) -> Problems:
    totals: defaultdict[tuple[int, str], float] = defaultdict(float)
    for row in ledger:
        totals[_bond(row)] += row["change"]
    for bond in bonds:
        if not math.isclose(total := totals.pop(_bond(bond), math.nan), bond["score"], abs_tol=1e-6):
            yield f"bond {_bond(bond)} is {bond['score']}, its ledger {total}"
    yield from (f"bond {bond} is missing" for bond in totals)


def _doubled(transcript: Transcript, posts: list[Row]) -> Problems:
    """The model numbers its replies. One that was not recorded must come again, after a crash."""
    yield from (f"turn {turn} has two replies" for turn in _repeated(post["turn_id"] for post in posts))
    recorded, later = {post["key"] for post in posts}, set()
    for stretch in reversed(transcript.delivered):
        for sent in stretch:
            if "Heard" in sent.text and _post(sent.message) not in recorded and sent.text not in later:
                yield sent.text
        later |= {sent.text for sent in stretch}


def _leaks(deployment: Deployment) -> Problems:
    for process in deployment.processes:
        if tags_in(process.log) or any(mark in process.log for mark in ('File "', API_KEY, TOKEN)):
            yield process.log[-3000:]


def _repeated(items: Iterable[Any]) -> list[Any]:
    return [item for item, count in Counter(items).items() if count > 1]


def _bond(row: Row) -> tuple[int, str]:
    return row["person_id"], row["persona_id"]


def _address(message: dict[str, Any]) -> Address:
    return Address("telegram", str(message["chat"]["id"]))


def _post(message: dict[str, Any]) -> str:
    return post_key(_address(message).conversation, str(message["message_id"]))


def _key(message: dict[str, Any]) -> str:
    return key_of(
        Inbound(address=_address(message), message_id=str(message["message_id"]), sender=Member("", ""))
    )
