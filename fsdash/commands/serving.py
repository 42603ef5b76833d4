"""Starts Streamlit in this process, for `fsdash` and `fsdash host`."""

import runpy
import socket
import sys
from contextlib import suppress

from fsdash.errors import InputError
from fsdash.paths import APP_ROOT

LOOPBACK = "127.0.0.1"
USUAL_PORTS = range(8501, 8601)


def choose_port(address: str, wanted: int | None) -> int:
    """0 takes any free port."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    for port in USUAL_PORTS if wanted is None else [wanted]:
        with (
            suppress(OSError, OverflowError),
            socket.create_server((address, port), family=family) as probe,
        ):
            return probe.getsockname()[1]
    raise InputError(f"Cannot serve on {address}, port {port}. Choose another with --port.")


def serve(address: str, port: int, hosts: list[str]) -> None:
    """Flags outrank any Streamlit settings in the environment."""
    sys.argv = [
        *("streamlit", "run", str(APP_ROOT / "app.py")),
        f"--server.address={address}",
        f"--server.port={port}",
        *(f"--server.allowedHosts={host}" for host in hosts),
        "--server.headless=true",
        "--browser.gatherUsageStats=false",
        "--logger.hideWelcomeMessage=true",
    ]
    runpy.run_module("streamlit", run_name="__main__")
