"""Tensors from a `.safetensors` file. The safetensors library's own NumPy reader refuses bfloat16."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from gguf.utility import SafetensorsLocal
from numpy.typing import NDArray

from bot.core.errors import SetupError

_STORED_AS = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2", "I64": "<i8", "I32": "<i4"}


class SafetensorsFile(Mapping[str, NDArray[np.float32]]):
    """Tensors by name, as float32. Each is read when asked for, so a model need not fit in memory."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._tensors = SafetensorsLocal(path).tensors
            ranges = (tensor.data_range for tensor in self._tensors.values())
            if max(each.offset + each.size for each in ranges) > path.stat().st_size:
                raise ValueError("cut short")
        except OSError as error:
            raise SetupError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
        except (ValueError, TypeError, LookupError, AttributeError):
            raise SetupError(f"{path} is damaged. Delete it, and fetch the model again.") from None

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        tensor = self._tensors[name]
        if tensor.dtype not in _STORED_AS:
            raise SetupError(f"{self._path} holds {tensor.dtype} weights. Use an unquantised model.")
        values = tensor.mmap_bytes().view(_STORED_AS[tensor.dtype]).reshape(tensor.shape)
        if tensor.dtype == "BF16":  # the upper half of a float32
            values = (values.astype(np.uint32) << 16).view(np.float32)
        return np.array(values, dtype=np.float32)

    def __iter__(self) -> Iterator[str]:
        return iter(self._tensors)

    def __len__(self) -> int:
        return len(self._tensors)
