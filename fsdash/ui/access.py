"""Who is asking, and so which workspace is theirs.

The `fsdash` launcher serves one person's lasting workspace behind a token. Started any other
way, the server gives each browser a temporary workspace of its own.
"""

import hashlib
import os
import re
import secrets
import tempfile
from functools import cache
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

VISITOR_COOKIE = "fsdash_visitor"
VISITOR_ID = re.compile(r"[0-9a-f]{64}")
# Stops the browser fetching anything that markup in a column name might point at.
CONTENT_POLICY = "img-src 'self' data: blob:; connect-src 'self' data: blob:"


@cache
def _visitors_folder() -> Path:
    return Path(tempfile.mkdtemp(prefix="fsdash-", dir=os.environ.get("FSDASH_HOME")))


def workspace_folder(cookies: dict[str, str]) -> Path | None:
    visitor = cookies.get(VISITOR_COOKIE, "")
    if not VISITOR_ID.fullmatch(visitor):
        return None
    return _visitors_folder() / hashlib.sha256(visitor.encode()).hexdigest()[:32]


class Gate:
    """ASGI middleware that names each browser with a cookie."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        known = VISITOR_ID.fullmatch(HTTPConnection(scope).cookies.get(VISITOR_COOKIE, ""))

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = CONTENT_POLICY
                if not known:
                    cookie = f"{VISITOR_COOKIE}={secrets.token_hex(32)}"
                    headers.append("Set-Cookie", f"{cookie}; Path=/; HttpOnly; SameSite=Lax")
            await send(message)

        return await self.app(scope, receive, send_with_headers)
