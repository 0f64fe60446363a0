"""Bring the Chinese catalogue up to date with the source.

New messages are added with an empty translation.
"""

import ast
from pathlib import Path

from babel.messages import pofile
from babel.messages.catalog import Catalog

ROOT = Path(__file__).resolve().parent.parent
CATALOGUE = ROOT / "downslope/locale/zh.po"


def messages_in_source() -> list[str]:
    paths = [
        path
        for folder in ("optimizers", "surfaces", "downslope", "pages")
        for path in sorted((ROOT / folder).rglob("*.py"))
    ]
    calls = (
        node
        for path in paths
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
    )
    marked = (call.args[0] for call in calls if ast.unparse(call.func) in ("_", "N_"))
    return list(dict.fromkeys(str(text.value) for text in marked if isinstance(text, ast.Constant)))


def read_catalogue() -> Catalog:
    with CATALOGUE.open("rb") as file:
        return pofile.read_po(file)


if __name__ == "__main__":
    catalogue, wanted = read_catalogue(), messages_in_source()
    for message in list(catalogue):
        if message.id and message.id not in wanted:
            catalogue.delete(message.id)
    for text in wanted:
        catalogue.add(text)
    with CATALOGUE.open("wb") as file:
        pofile.write_po(file, catalogue, width=120, no_location=True)
