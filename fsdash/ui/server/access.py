"""Who is asking, and so which workspace and downloads are theirs.

The `fsdash` launcher serves one person's lasting workspace behind a token. Started any other
way, the server gives each browser a temporary workspace of its own.
"""

import hashlib
import re
import secrets
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fsdash.hosting import SERVER, demo_only, personal_folder, visitors_folder

DEMO_ONLY = demo_only()
VISITOR_SECRET = re.compile(r"[0-9a-f]{64}")
TAG_LENGTH = 10
SAFETY_HEADERS = {
    # Stops the browser fetching anything that markup in a column name might point at.
    "Content-Security-Policy": "img-src 'self' data: blob:; connect-src 'self' data: blob:; "
    "font-src 'self' data:; media-src 'self'; frame-ancestors 'self'",
    "Referrer-Policy": "no-referrer",
}
NO_TOKEN = "This fsdash is private. Open the whole address that the fsdash command printed."


def workspace_folder(cookies: Mapping[str, str]) -> Path | None:
    owner = _owner(cookies)
    if owner is None:
        return None
    return personal_folder() if SERVER.personal else visitors_folder() / owner


def download_tag() -> str:
    """For a download's file name. The Gate serves a file only to the browser that its name tags.

    The random end matters too: Streamlit takes two large files of one name and length as one.
    """
    return (_owner(st.context.cookies) or "")[:TAG_LENGTH] + secrets.token_hex(2)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()[:32]


def _cookie_name() -> str:
    """Cookies ignore ports, so each personal server names its own."""
    return f"fsdash_{st.get_option('server.port')}" if SERVER.personal else "fsdash_visitor"


def _owner(cookies: Mapping[str, str]) -> str | None:
    secret = cookies.get(_cookie_name(), "")
    known = _is_token(secret) if SERVER.personal else VISITOR_SECRET.fullmatch(secret)
    return _digest(secret) if known else None


def _is_token(text: str) -> bool:
    return SERVER.token is not None and secrets.compare_digest(text.encode(), SERVER.token.encode())


def _cookie(request: HTTPConnection, secret: str) -> str:
    secure = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
    return f"{_cookie_name()}={secret}; Path=/; HttpOnly; SameSite=Lax" + "; Secure" * secure


class Gate:
    """ASGI middleware. Every request passes it before Streamlit sees it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"].endswith("/_stcore/health"):
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        owner = _owner(request.cookies)
        if scope["type"] == "websocket":
            # Streamlit would meet a foreign origin by asking an outside service for our address.
            origin = urlsplit(request.headers.get("origin", "")).netloc
            if origin != request.headers.get("host") or (SERVER.personal and owner is None):
                return await send({"type": "websocket.close", "code": 1008})
            return await self.app(scope, receive, send)

        answer = self.app
        if _is_token(token := request.query_params.get("token", "")):
            answer = RedirectResponse("/", 303, {"Set-Cookie": _cookie(request, token)})
        elif SERVER.personal and owner is None:
            answer = PlainTextResponse(NO_TOKEN, 403)
        elif DEMO_ONLY and "/_stcore/upload_file/" in scope["path"]:
            answer = PlainTextResponse("This demonstration takes no uploads.", 403)
        return await answer(scope, receive, _guarded(request, owner, receive, send))


def _guarded(request: HTTPConnection, owner: str | None, receive: Receive, send: Send) -> Send:
    """Adds headers, names a new visitor, and withholds another browser's download."""
    withheld = False

    async def guarded_send(message: Message) -> None:
        nonlocal withheld
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers.update(SAFETY_HEADERS)
            if "attachment" in (disposition := headers.get("content-disposition", "")):
                headers["Cache-Control"] = "no-store"
                withheld = owner is None or owner[:TAG_LENGTH] not in disposition
                if withheld:
                    await PlainTextResponse("Not found", 404)(request.scope, receive, send)
            # On the page alone: a proxy may cache a script, and its cookie with it, for everyone.
            elif owner is None and "text/html" in headers.get("content-type", ""):
                headers["Cache-Control"] = "no-store"
                headers.append("Set-Cookie", _cookie(request, secrets.token_hex(32)))
        if not withheld:
            await send(message)

    return guarded_send
