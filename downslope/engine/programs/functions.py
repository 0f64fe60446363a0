"""NumPy's functions that a program has no instruction for, in terms of those that it has."""

from collections.abc import Callable
from typing import Any

import numpy as np

# These move numbers about and compute nothing.
REARRANGING = {
    "stack", "concatenate", "hstack", "vstack", "reshape", "ravel", "transpose", "swapaxes",
    "moveaxis", "expand_dims", "squeeze", "broadcast_to", "copy", "flip", "roll", "diagonal",
}  # fmt: skip

_ON_TRUTHS = {
    "bitwise_and": "logical_and", "bitwise_or": "logical_or", "bitwise_xor": "not_equal",
    "invert": "logical_not", "add": "logical_or",
}  # fmt: skip


def as_truth(name: str) -> str:
    """What a ufunc means when it is given only truth values."""
    return _ON_TRUTHS.get(name, name)


def _reduction(ufunc: np.ufunc, prepare: Callable[[Any], Any]) -> Callable[..., Any]:
    def reduced(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
        return ufunc.reduce(prepare(a), axis=axis, keepdims=keepdims)

    return reduced


def _as_number(a: Any) -> Any:
    return 1.0 * a


def _is_true(a: Any) -> Any:
    return a if a.is_truth else a != 0


def _mean(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    total = np.sum(a, axis, keepdims=keepdims)
    return total / (a.size // total.size)


def _clip(a: Any, a_min: Any = None, a_max: Any = None) -> Any:
    a = a if a_min is None else np.maximum(a, a_min)
    return a if a_max is None else np.minimum(a, a_max)


def _norm(a: Any, *, axis: Any = None, keepdims: bool = False) -> Any:
    return np.sqrt(np.sum(a * a, axis, keepdims=keepdims))


def _product(a: Any, b: Any) -> Any:
    """Of vectors and matrices."""
    if not {np.ndim(a), np.ndim(b)} <= {1, 2}:
        raise ValueError("Only vectors and matrices have a recorded product.")
    if np.ndim(b) == 1:
        return np.sum(a * b, axis=-1)
    return np.sum(np.expand_dims(a, -1) * b, axis=-2)


COMPOSED: dict[str, Callable[..., Any]] = {
    "greater": lambda a, b: b < a,
    "greater_equal": lambda a, b: b <= a,
    "logical_xor": lambda a, b: (a != 0) != (b != 0),
    "isnan": lambda a: a != a,
    "isinf": lambda a: np.abs(a) == np.inf,
    "positive": _as_number,
    "fabs": np.abs,
    "square": lambda a: a * a,
    "reciprocal": lambda a: 1 / a,
    "exp2": lambda a: np.power(2, a),
    "floor_divide": lambda a, b: np.rint((a - a % b) / b),
    "zeros_like": lambda a, dtype=None: np.full_like(a, 0, dtype),
    "ones_like": lambda a, dtype=None: np.full_like(a, 1, dtype),
    "shape": lambda a: a.shape,
    "ndim": lambda a: a.ndim,
    "sum": _reduction(np.add, _as_number),
    "prod": _reduction(np.multiply, _as_number),
    "max": _reduction(np.maximum, np.copy),
    "min": _reduction(np.minimum, np.copy),
    "any": _reduction(np.logical_or, _is_true),
    "all": _reduction(np.logical_and, _is_true),
    "mean": _mean,
    "clip": _clip,
    "norm": _norm,
    "dot": _product,
    "matmul": _product,
    "outer": lambda a, b: np.multiply.outer(np.ravel(a), np.ravel(b)),
}
