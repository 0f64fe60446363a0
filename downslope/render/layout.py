"""What can be chosen about an exported figure, and how people write it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral

from downslope.errors import SceneError, shortened
from downslope.i18n import N_
from downslope.numerals import parse_number
from downslope.render.files import MOVIES, STILLS

Size = tuple[float, float]  # width and height, in inches
SIDES = (1.5, 24)  # the least and the most, in inches
LONGEST_TITLE = 200
_PER_INCH = {"in": 1, "inch": 1, "inches": 1, '"': 1, "cm": 2.54, "mm": 25.4, "pt": 72}
_UNIT = r'(inches|inch|in|"|cm|mm|pt|px)'


@dataclass(frozen=True)
class Layout:
    """What is left out is as on the screen."""

    size: str | Sequence[float] | None = None
    title: str = ""
    panels: str | Sequence[str] | None = None
    step: int | None = None

    def inches(self, dots_per_inch: int) -> Size | None:
        if self.size is None:
            return None
        try:
            width, height = _read_size(self.size, _PER_INCH | {"px": dots_per_inch})
        except (ValueError, TypeError):
            message = N_("{value} should be a width and a height, such as 6x4 or 15x10cm.")
            raise SceneError(message, value=shortened(self.size)).at("size") from None
        low, high = SIDES
        if not (low <= width <= high and low <= height <= high):
            message = N_(
                "That is {width:.4g} by {height:.4g} inches, and each side should be between "
                "{low} and {high}. For other units, write 15x10cm or 1200x800px."
            )
            raise SceneError(message, width=width, height=height, low=low, high=high).at("size")
        return width, height

    def heading(self) -> str:
        title = str(self.title or "").strip()
        if len(title) > LONGEST_TITLE:
            message = N_("{value} is past the limit of {max_length} characters.")
            raise SceneError(message, value=shortened(title), max_length=LONGEST_TITLE).at("title")
        return title

    def panel_names(self) -> list[str]:
        if isinstance(self.panels, str):
            return re.findall(r"[^\s,，]+", self.panels)
        return list(self.panels or ())

    def shown_step(self, usual: int, last: int) -> int:
        if self.step is None:
            return min(usual, last)
        if not isinstance(self.step, Integral):
            message = N_("{value} should be a whole number.")
            raise SceneError(message, value=shortened(self.step)).at("step")
        if not 0 <= self.step <= last:
            message = N_("{value} should be between {low:.10g} and {high:.10g}.")
            raise SceneError(message, value=self.step, low=0, high=last).at("step")
        return int(self.step)


AS_ON_SCREEN = Layout()


def options_for(ending: str, figure: str) -> list[str]:
    """The choices that make a difference to such a file."""
    if figure != "race":
        return ["size", "title"]
    if ending in STILLS:
        return ["size", "title", "panels", "step"]
    if ending in MOVIES:
        return ["size", "title", "panels"]
    return ["details"] if ending == "csv" else []


def check_options(options: Mapping[str, object], ending: str, figure: str) -> None:
    for name, value in options.items():
        is_given = bool(value) if isinstance(value, str) else value is not None
        if is_given and name not in options_for(ending, figure):
            message = N_("This does not apply to a .{ending} file of the figure “{figure}”.")
            raise SceneError(message, ending=ending, figure=figure).at(name)


def _read_size(size: str | Sequence[float], per_inch: dict[str, float]) -> list[float]:
    """As people write it: `(6, 4)`, `6x4`, `6 × 4 in`, `8,5cm x 6cm`, `1200x800px`."""
    if not isinstance(size, str):
        return [float(side) for side in size]
    text = size.lower().strip("() ")
    sides = re.split(r"(?<!p)x|[×*]|by", text)
    if len(sides) == 1:
        sides = re.split(r"[,，\s]+(?=[\d.])", text)
    shared_unit = ["in", *re.findall(_UNIT, text)][-1]
    units = [[shared_unit, *re.findall(_UNIT, side)][-1] for side in sides]
    numbers = [parse_number(re.sub(_UNIT, "", side)) for side in sides]
    return [number / per_inch[unit] for number, unit in zip(numbers, units, strict=True)]
