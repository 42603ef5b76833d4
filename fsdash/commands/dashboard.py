"""`fsdash`: serves the dashboard to this computer's user, behind a private token."""

import argparse
import html
import secrets
import threading
import time
import webbrowser

import psutil

from fsdash.archive import write_atomically
from fsdash.commands.serving import LOOPBACK, choose_port, serve
from fsdash.hosting import SERVER, personal_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="the port (default: the first free from 8501)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address to open")


def run(args: argparse.Namespace) -> None:
    port = choose_port(LOOPBACK, args.port)
    SERVER.token = secrets.token_urlsafe(32)
    threading.Thread(target=_announce, args=(port, not args.no_browser), daemon=True).start()
    serve(LOOPBACK, port, [LOOPBACK, "localhost"])


def _announce(port: int, open_browser: bool) -> None:
    """Only once this very process holds the port, so that the token goes to no other."""
    while not any(each.laddr[1] == port for each in psutil.Process().net_connections("tcp")):
        time.sleep(0.05)
    url = f"http://{LOOPBACK}:{port}/?token={SERVER.token}"
    print(f"Open {url}", flush=True)
    print(f"Your work is kept in {personal_folder()}. Ctrl-C stops fsdash.", flush=True)
    if open_browser:
        # Through a private file: other accounts can read a browser's command line.
        personal_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        page = personal_folder() / "open.html"
        redirect = f'<meta http-equiv="refresh" content="0;url={html.escape(url)}">'
        write_atomically(page, redirect.encode())
        webbrowser.open(page.as_uri())
