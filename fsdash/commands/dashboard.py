"""`fsdash`: serves the dashboard to this computer's user."""

import argparse
import sys

from fsdash.paths import APP_ROOT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8501, help="the port to serve on")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(args: argparse.Namespace) -> None:
    import runpy

    print(f"Open http://127.0.0.1:{args.port}/", flush=True)
    sys.argv = ["streamlit", "run", str(APP_ROOT / "app.py"), f"--server.port={args.port}"]
    sys.argv.append(f"--server.headless={args.no_browser}")
    runpy.run_module("streamlit", run_name="__main__")
