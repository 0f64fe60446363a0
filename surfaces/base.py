"""Names shared by everything in `surfaces/`."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Point = tuple[float, float]
Box = tuple[tuple[float, float], tuple[float, float]]  # (x from, x to), (y from, y to)


def N_(message: str) -> str:
    """Mark text for translation. It is translated where it is shown."""
    return message


class FormulaError(ValueError):
    """A formula that cannot be used. `place` is the index of the typed character at fault."""

    def __init__(self, message: str, place: int | None = None, **arguments: object) -> None:
        super().__init__(message.format(**arguments))
        self.message, self.place, self.arguments = message, place, arguments
