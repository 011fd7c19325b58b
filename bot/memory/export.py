"""The file that `/export` sends."""

import asyncio
import io
import json
import zipfile
from datetime import UTC, datetime
from typing import Any

from bot.messages import Upload
from storage import personal_data
from storage.database import Database
from storage.engines.statement import Row

NAME = "moodring-export"
LARGEST_PLAIN = 8 * 2**20
"""Under the smallest upload limit of any platform."""


async def export_of(database: Database, platform: str, member_id: str) -> Upload | None:
    """Of whoever has this account at the moment of sending. None if they have been forgotten meanwhile."""
    tables = await personal_data.collect(database, platform, member_id)
    return await asyncio.to_thread(_as_file, tables) if tables else None


def _as_file(tables: dict[str, list[Row]]) -> Upload:
    readable = {
        name: [{column: _readable(column, value) for column, value in row.items()} for row in rows]
        for name, rows in tables.items()
    }
    content = json.dumps({"format": 1, **readable}, ensure_ascii=False, indent=1).encode()
    if len(content) <= LARGEST_PLAIN:
        return Upload(f"{NAME}.json", content)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{NAME}.json", content)
    return Upload(f"{NAME}.zip", packed.getvalue())


def _readable(column: str, value: Any) -> Any:
    if column == "at" or column.endswith("_at"):
        return datetime.fromtimestamp(value, UTC).isoformat(timespec="seconds") if value else None
    return value
