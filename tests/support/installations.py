"""Installations with a row in every table, and a way to compare two of them."""

from sqlalchemy import Boolean, Double, LargeBinary, Text, insert, select

from storage.files import Folder
from storage.tables import Json, turns
from storage.transfer.copying import TABLES

FILES = {
    "personas/mira.yaml": b"name: Mira\n",
    "personas/mira.png": b"\x89PNG\r\n\x00\xff",
    "personas/小雪.yml": "name: 小雪\n".encode(),
    "rules.yaml": b"scoring:\n  daily_cap: 10\n",
}
NOT_RESTORED_AS_SAVED = ("overheard", "overhearing_opt_outs")
"""On purpose: see test_overheard_in_backups.py."""


def sample(column, number):
    if isinstance(column.type, Json):
        return {"said": f"你好 {number}", "parts": [1.5, None]}
    if isinstance(column.type, Text):
        return f"{column.name} {number} '\"\\\t\n😀"
    if isinstance(column.type, Boolean):
        return number % 2 == 0
    if isinstance(column.type, Double):
        return -0.0 if number % 2 else number + 0.1
    return bytes([0, 255, number % 256]) if isinstance(column.type, LargeBinary) else number


async def fill(database, numbers=(1, 2, 3)):
    """Walks the schema, so that a new table or column is covered unasked. Numbers must follow on from 1."""
    async with database.write() as db:
        for table in (each for each in TABLES if each.name not in NOT_RESTORED_AS_SAVED):
            columns = [column for column in table.columns if column is not table.autoincrement_column]
            for number in numbers:
                row = {column.name: sample(column, number) for column in columns}
                settled = {"lane": None, "worker": None} if table is turns else {"held": 0}
                await db.run(insert(table), **{name: settled.get(name, row[name]) for name in row})


async def open_turn(database, key, person_id=1):
    row = {column.name: sample(column, 1) for column in turns.columns if column.name != "id"}
    row |= {"key": key, "state": "accepted", "worker": database.worker, "person_id": person_id}
    async with database.write() as db:
        return await db.value(insert(turns).returning(turns.c.id), **row)


async def dump(database):
    async with database.read() as db:
        return {table.name: await db.rows(select(table).order_by(*table.primary_key)) for table in TABLES}


def put_files(data_dir, contents=FILES):
    for name, content in contents.items():
        Folder(data_dir).write(name, content)


def files_in(data_dir):
    return Folder(data_dir).contents()
