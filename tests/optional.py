import importlib
import os

import pytest


def optional(name):
    """An extra. Without it the file's tests are skipped, except in CI."""
    return importlib.import_module(name) if "CI" in os.environ else pytest.importorskip(name)
