"""The `downslope` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from runpy import run_module

from downslope.errors import SceneError
from downslope.i18n import _
from downslope.races import load, race
from downslope.scene import to_link


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if not arguments or arguments[0].startswith(("--server.", "--browser.")):
        return _serve(arguments)
    options = _parser().parse_args(arguments)
    try:
        if options.command == "link":
            print(to_link(load(options.scene)))
        else:
            result = race(options.scene)
            if options.output:
                result.save(options.output)
            print(result)
    except SceneError as error:
        print(f"downslope: {error}", file=sys.stderr)
        return 2
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="downslope",
        description=_("Watch optimizers race. With no command, start the app."),
        epilog=_("Options that begin with --server. or --browser. go to Streamlit: downslope --server.port 8080"),
    )
    commands = parser.add_subparsers(dest="command", required=True)
    run = commands.add_parser("run", help=_("run a scene and print the scoreboard"))
    run.add_argument("-o", "--output", metavar="FILE", help=_("also write the format that the ending names"))
    link = commands.add_parser("link", help=_("print the query string that opens a scene in the app"))
    for command in (run, link):
        command.add_argument("scene", metavar="SCENE", help=_("a preset's name, a JSON file or a link"))
    return parser


def _serve(options: list[str]) -> int:
    package = Path(__file__).parent
    app = next(path for path in (package / "app.py", package.parent / "app.py") if path.exists())  # wheel, or clone
    sys.argv = ["streamlit", "run", str(app), *options]
    run_module("streamlit", run_name="__main__")
    return 0
