"""A time budget with a progress bar."""

from collections.abc import Iterator
from contextlib import contextmanager

from streamlit.delta_generator import DeltaGenerator

from downslope.budget import OverBudget, time_budget

SECONDS_ALLOWED = 30


@contextmanager
def with_progress(
    place: DeltaGenerator, text: str, seconds: float = SECONDS_ALLOWED
) -> Iterator[None]:
    """Streamlit stops a script at its next call once an edit comes, so the bar is also the brake."""

    def report(share: float) -> None:
        place.progress(share, text)

    try:
        with time_budget(seconds, report):
            yield
    except OverBudget:
        place.empty()
        raise
    place.empty()
