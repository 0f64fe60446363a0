"""Names shared by everything in `surfaces/`."""

from typing import Any, Protocol

from numpy.typing import NDArray

Array = NDArray[Any]
Point = tuple[float, float]
Box = tuple[tuple[float, float], tuple[float, float]]  # (x from, x to), (y from, y to)


def N_(message: str) -> str:
    """Mark text for translation. It is translated where it is shown."""
    return message


class Loss(Protocol):
    """A function of one or two variables. Points have the coordinate axis first."""

    @property
    def dimension(self) -> int: ...
    def value(self, p: Array, /) -> Array: ...
    def grad(self, p: Array, /) -> Array: ...
    def hess(self, p: Array, /) -> Array: ...

    def is_finite_within(self, limit: float, /) -> bool:
        """True only if no point with coordinates up to `limit` can give NaN or overflow, so that nobody need look."""


class FormulaError(ValueError):
    """A formula that cannot be used. `place` is the index of the typed character at fault."""

    def __init__(self, message: str, place: int | None = None, **arguments: object) -> None:
        super().__init__(message.format(**arguments))
        self.message, self.place, self.arguments = message, place, arguments
