"""The `fsdash` command: opens the dashboard, or runs one analysis."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

import msgspec

from fsdash.errors import InputError

# Each is a module of fsdash.commands with `add_arguments(parser)` and `run(args) -> Output`.
COMMANDS = {
    "inspect": "show how a file is read, and what in it would mislead",
    "select": "choose a panel of variables, and validate it on unseen patients",
    "score": "give each patient in a file a risk, from a saved model",
    "importance": "test which variables matter beyond chance",
    "clusters": "find groups of patients enriched for the outcome",
    "compare": "compare optimizer and classifier pairs on the same folds",
    "survival": "predict death before a horizon, and the survival time",
    "host": "serve the dashboard to visitors, each with a temporary workspace",
}


def main(argv: Sequence[str] | None = None) -> int:
    argv = list(sys.argv[1:] if argv is None else argv)
    try:
        args = _parser(argv[0] if argv else None).parse_args(argv)
        output = import_module(f"fsdash.commands.{args.command or 'dashboard'}").run(args)
    except InputError as error:
        print(f"fsdash: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    if output is not None:
        # msgspec writes NaN as null, which keeps the output valid JSON.
        text = msgspec.json.encode(output.data).decode() if args.json else output.text
        sys.stdout.buffer.write(text.encode() + b"\n")
    return 0


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fsdash", description="With no command, opens the dashboard in your browser."
    )
    parser.add_argument("--version", action="version", version=f"fsdash {version('fsdash')}")
    import_module("fsdash.commands.dashboard").add_arguments(parser)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name != "host":
            command.add_argument("--json", action="store_true", help="print one JSON object")
        # Only the chosen command's module, and so only its libraries, are loaded.
        if name == chosen:
            import_module(f"fsdash.commands.{name}").add_arguments(command)
    return parser
