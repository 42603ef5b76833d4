"""The `fsdash` process: the command, with a quick start and a quick end."""

import argparse
import gc
import sys
from contextlib import suppress

from fsdash.cli import main
from fsdash.errors import InputError
from fsdash.studies import ANALYSES, pool
from fsdash.studies.runner import Runner

PARALLEL_COMMANDS = ("select", "importance", "compare", "survival")
# A default study has this many tasks.
MOST_STARTED_EARLY = 11


def launch() -> int:
    pool.collect_less_often()
    try:
        _start_other_processes(sys.argv[1:])
        return main()
    finally:
        pool.end_pools()
        gc.freeze()  # spares a last look through every library for garbage


def _start_other_processes(argv: list[str]) -> None:
    """They then load their libraries while this one does. `main` names any bad argument."""
    if argv and argv[0] in PARALLEL_COMMANDS:
        parser = argparse.ArgumentParser(add_help=False, exit_on_error=False)
        parser.add_argument("--jobs", type=int, default=Runner.jobs)
        with suppress(argparse.ArgumentError, InputError):
            jobs = Runner(parser.parse_known_args(argv)[0].jobs).processes
            Runner(min(jobs, MOST_STARTED_EARLY)).warm(ANALYSES[argv[0]].module)


if __name__ == "__main__":
    sys.exit(launch())
