"""The `efviz` command."""

import argparse
import sys
from collections.abc import Callable, Collection, Sequence
from importlib.metadata import version
from pathlib import Path

from efviz.course import copy_lessons, lessons_in, shipped_folder
from efviz.errors import EfvizError, unknown
from efviz.server.binder import binder_links

_OVERVIEW = """other commands:
  efviz lab [FOLDER]     copy the lessons to FOLDER and open them in JupyterLab
  efviz links REPO_URL   print the Binder links to hand to a class

Other flags are passed on to Voila."""


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    try:
        if not arguments or arguments[0].startswith("-"):
            _dashboards(arguments)
        elif arguments[0] in _COMMANDS:
            _COMMANDS[arguments[0]](arguments[1:])
        else:
            raise unknown("command", arguments[0], _COMMANDS)
    except EfvizError as refusal:
        print(f"efviz: {refusal}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _dashboards(arguments: list[str]) -> None:
    parser = _server_parser("efviz", "Serve the course as dashboards.", _OVERVIEW)
    parser.add_argument("--version", action="version", version=f"efviz {version('efviz')}")
    options, passed_on = parser.parse_known_args(arguments)
    from efviz.server.dashboards import serve_dashboards

    serve_dashboards(shipped_folder(), port=options.port, browser=options.browser, flags=passed_on)


def _lab(arguments: list[str]) -> None:
    from efviz.server.lab import flags_without_value, serve_lab

    parser = _server_parser(
        "efviz lab",
        "Copy the lessons to a folder, never over your edits, and open JupyterLab there.",
        "Other flags are passed on to JupyterLab.",
    )
    parser.add_argument("folder", nargs="?", default="efviz-lessons", help="default: %(default)s")
    bare = {"--no-browser", "--help", *flags_without_value()}
    options, passed_on = parser.parse_known_args(_with_values_joined(arguments, bare))
    folder = Path(options.folder).expanduser().resolve()
    copied = copy_lessons(folder)
    print(f"Your lessons are in {folder} ({len(copied)} files added, none replaced).", flush=True)
    serve_lab(folder, port=options.port, browser=options.browser, flags=passed_on)


def _links(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("efviz links", description="Print Binder links for a class.")
    parser.add_argument("repository", metavar="REPO_URL", help="a public copy of this project")
    repository = parser.parse_args(arguments).repository
    for link in binder_links(repository, lessons_in(shipped_folder())):
        print(f"{link.title}\n  dashboard   {link.dashboard}\n  JupyterLab  {link.lab}")


def _server_parser(name: str, description: str, epilog: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        name,
        description=description,
        epilog=epilog,
        allow_abbrev=False,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--port", type=int, help="default: the first free one of the usual ports")
    parser.add_argument("--no-browser", dest="browser", action="store_false", help="open no tab")
    return parser


def _with_values_joined(arguments: list[str], bare: Collection[str]) -> list[str]:
    """Turn `--ip ::1` into `--ip=::1`, so that a flag's value is not taken for the folder."""
    joined: list[str] = []
    for argument in arguments:
        flag = joined[-1] if joined else ""
        if flag.startswith("--") and "=" not in flag and flag not in bare and argument[:1] != "-":
            joined[-1] = f"{flag}={argument}"
        else:
            joined.append(argument)
    return joined


_COMMANDS: dict[str, Callable[[list[str]], None]] = {"lab": _lab, "links": _links}
