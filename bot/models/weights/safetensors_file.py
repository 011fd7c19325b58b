"""Read a `.safetensors` file with NumPy alone. The library's own NumPy reader refuses bfloat16."""

import json
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.core.errors import SetupError

MAX_HEADER_BYTES = 100_000_000
_STORED_AS = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2", "I64": "<i8", "I32": "<i4"}


class SafetensorsFile(Mapping[str, NDArray[np.float32]]):
    """Tensors by name, as float32. Each is read when asked for, so a model need not fit in memory."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            with path.open("rb") as file:
                length = int.from_bytes(file.read(8), "little")
                self._entries: dict[str, Any] = json.loads(file.read(min(length, MAX_HEADER_BYTES)))
            self._entries.pop("__metadata__", None)
            self._start = 8 + length
            end = self._start + max(entry["data_offsets"][1] for entry in self._entries.values())
            if end > path.stat().st_size:
                raise ValueError("cut short")
        except OSError as error:
            raise SetupError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
        except (ValueError, TypeError, LookupError, AttributeError):
            raise SetupError(f"{path} is damaged. Delete it, and fetch the model again.") from None

    def shape(self, name: str) -> tuple[int, ...]:
        return tuple(self._entries[name]["shape"])

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        entry = self._entries[name]
        if entry["dtype"] not in _STORED_AS:
            raise SetupError(f"{self._path} holds {entry['dtype']} weights. Use an unquantised model.")
        values = np.fromfile(
            self._path,
            dtype=_STORED_AS[entry["dtype"]],
            count=math.prod(entry["shape"]),
            offset=self._start + entry["data_offsets"][0],
        ).reshape(entry["shape"])
        if entry["dtype"] == "BF16":
            # A bfloat16 is the upper half of a float32.
            return (values.astype(np.uint32) << 16).view(np.float32)
        return values.astype(np.float32, copy=False)

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)
