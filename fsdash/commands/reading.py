"""The FILE argument, and the corrections to how it is read."""

import argparse
from pathlib import Path

from fsdash.cohort.reading import ReadOptions, read_table
from fsdash.cohort.table import Table


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a table with one patient a row")
    parser.add_argument("--encoding", help="the file's text encoding, such as cp1252")


def reading_flags(options: ReadOptions) -> list[str]:
    """The flags that give these options."""
    return [f"--encoding={options.encoding}"] if options.encoding else []


def read_options(args: argparse.Namespace) -> ReadOptions:
    return ReadOptions(encoding=args.encoding)


def open_table(args: argparse.Namespace) -> Table:
    return read_table(args.file, read_options(args))
