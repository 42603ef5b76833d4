"""`fsdash host`: serves the dashboard to visitors, each with a temporary workspace."""

import argparse
import os

from fsdash.commands.serving import LOOPBACK, choose_port, serve
from fsdash.hosting import Limits


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", nargs="+", metavar="NAME", help="the host name that visitors type")
    add("--address", default=LOOPBACK, help="the address to listen on (default: loopback)")
    add("--port", type=int, default=8501)
    add("--demo", action="store_true", help="allow the sample cohorts only")


def run(args: argparse.Namespace) -> None:
    Limits.from_environment()  # a bad limit is refused before serving
    if args.demo:
        os.environ["FSDASH_DEMO"] = "1"
    port = choose_port(args.address, args.port)
    print(f"Serving {', '.join(args.name)} on {args.address}, port {port}.", flush=True)
    serve(args.address, port, args.name)
