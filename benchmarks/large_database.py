"""A SQLite database of many people and messages, made in seconds."""

import random
import sqlite3
from contextlib import closing
from pathlib import Path

from bot.memory.terms import stamp
from storage import migrations
from storage.database import SQLITE_FILE

WORDS = [
    *("garden", "train", "sister", "coffee", "exam", "rain", "guitar", "office", "puppy", "novel", "market"),
    *("soup", "holiday", "neighbour", "bicycle", "concert", "painting", "interview", "river", "birthday"),
]
FILL = """
CREATE TEMP TABLE n AS
  WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c WHERE i < {messages})
  SELECT i, 1 + i % {bonds} AS who, unixepoch() - 86400.0 AS at FROM c;
INSERT INTO people (id, created_at) SELECT i, at FROM n WHERE i <= {bonds};
INSERT INTO accounts (id, person_id, platform, member_id, name)
  SELECT id, id, 'telegram', id, 'Sam' FROM people;
INSERT INTO bonds (person_id, persona_id, score, scored_at) SELECT id, 'luna', 70, created_at FROM people;
INSERT INTO ledger (person_id, persona_id, at, rule, change, score)
  SELECT who, 'luna', at, 'sharing', 14, 70 FROM n WHERE i <= {messages} / 2;
INSERT INTO turns (key, kind, state, at, platform, person_id, account_id, persona_id, place, conversation)
  SELECT hex(randomblob(11)), 'message', 'sent', at, 'telegram', who, who, 'luna', 'dm', 'telegram:' || who
  FROM n WHERE i <= {messages} / 2;
INSERT INTO messages (id, person_id, account_id, persona_id, place, conversation, position,
    turn_id, by_persona, speaker, text, at)
  SELECT i, who, who, 'luna', 'dm', 'telegram:' || who || '::luna', i / {bonds}, 0, i / {bonds} % 2, 'Sam',
    sentence(), at FROM n;
INSERT INTO message_index (id, terms) SELECT id, '{stamp} ' || text FROM messages;
"""

randomness = random.Random(7)


def sentence() -> str:
    return " ".join(randomness.sample(WORDS, 8))


def fill(data_dir: Path, bonds: int, messages: int) -> Path:
    data_dir.mkdir()
    migrations.upgrade_sqlite(file := data_dir / SQLITE_FILE)
    script = FILL.format(bonds=bonds, messages=messages, stamp=stamp())
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.create_function("sentence", 0, sentence)
        database.executescript(f"PRAGMA cache_size = -500000; BEGIN; {script} COMMIT;")
    return file
