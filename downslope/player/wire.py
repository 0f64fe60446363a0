"""Nested data with arrays in it, as bytes. `static/wire.js` reads them back.

Four bytes give the length of a JSON header. In it each array is replaced by where its numbers follow.
"""

import json
import struct
from typing import Any

import numpy as np

from downslope.optimizers import Array

_TYPES = {"float64": "Float64", "float32": "Float32", "int32": "Int32", "uint8": "Uint8"}


def to_bytes(data: Any) -> bytes:
    blocks: list[bytes] = []
    placed: dict[int, dict[str, Any]] = {}  # an array that is used twice is sent once
    size = 0

    def place(array: Array) -> dict[str, Any]:
        nonlocal size
        if id(array) not in placed:
            sent = array if array.dtype.name in _TYPES else array.astype(float)
            with np.errstate(over="ignore"):  # grids are only drawn, never shown as numbers
                sent = sent.astype(np.float32) if sent.ndim == 2 and sent.dtype == float else sent
            placed[id(array)] = {"$array": _TYPES[sent.dtype.name], "at": size, "shape": sent.shape}
            blocks.append(sent.tobytes())
            size += sent.nbytes
        return placed[id(array)]

    header = json.dumps(data, default=place, allow_nan=False, separators=(",", ":")).encode()
    return b"".join([struct.pack("<I", len(header)), header, *blocks])
