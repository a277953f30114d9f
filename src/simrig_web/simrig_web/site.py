"""Answers HTTP requests: the viewer, the scene's files, recordings, and who gets a WebSocket."""

import asyncio
import html
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path
from urllib.parse import parse_qs, unquote

from websockets.http11 import Request

from simrig_ros import qos
from simrig_ros.interfaces import find_type
from simrig_ros.readers import Newest
from simrig_web.access import FILE_ORIGINS, Access, is_among
from simrig_web.graph import Graph
from simrig_web.names import SCENE_TOPICS
from simrig_web.polling import poll
from simrig_web.scene_files import scene_file

SCENE_SECONDS = 2.0
"""How long a request for a file waits for the first scene."""

_RECORDINGS = "/recordings/"

_CONTENT_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
    ".json": "application/json",
    ".map": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
}

_CONTENT_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; connect-src 'self' data: blob: ws: wss:; "
    "worker-src 'self' blob:; style-src 'self' 'unsafe-inline'; frame-ancestors 'self'"
)

_NOT_BUILT = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>simrig: the viewer is not built</title>
<body style="font: 17px/1.5 system-ui; max-width: 40em; margin: 4em auto; padding: 0 1em">
<h1>The viewer is not built</h1>
<p>There is no <code>{index}</code>. Building it takes Node.js and <code>npm</code>, and access to
the npm registry. Install them, run <code>touch src/simrig_web/setup.py</code> so that the package
is built again, and start simrig.</p>
<p>The rosbridge server on this port works without it.</p>
</body></html>
"""

_TOKEN_FORM = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>simrig: the token is needed</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<body style="font: 17px/1.5 system-ui; max-width: 40em; margin: 4em auto; padding: 0 1em">
<p role="alert">The token is missing or wrong. Give the one that the run was started with:</p>
<form><input name="token" type="password" aria-label="Token" required autofocus
style="font: inherit; padding: 0.5em">
<button style="font: inherit; padding: 0.5em">Connect</button>
</form></body></html>
"""


@dataclass
class Reply:
    """An HTTP response, after which the connection is closed."""

    status: HTTPStatus
    body: str | Path
    suffix: str = ".txt"
    headers: dict[str, str] = field(default_factory=dict)

    def head(self, length: int) -> bytes:
        """Return all that comes before a body of this many bytes."""
        headers = {
            "Content-Type": _CONTENT_TYPES.get(self.suffix.lower(), "application/octet-stream"),
            "Content-Length": length,
            "Connection": "close",
            "Cache-Control": "no-cache",
            "X-Content-Type-Options": "nosniff",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Referrer-Policy": "no-referrer",
            **self.headers,
        }
        lines = [f"HTTP/1.1 {self.status.value} {self.status.phrase}"]
        lines += [f"{name}: {value}" for name, value in headers.items()]
        return "\r\n".join([*lines, "", ""]).encode(errors="replace")


def _header(request: Request, name: str) -> str | None:
    values = request.headers.get_all(name)
    return ", ".join(values) if values else None


def _query(request: Request, name: str) -> list[str]:
    return parse_qs(request.path.partition("?")[2]).get(name, [])


def _is_plain(text: str) -> bool:
    return text.isascii() and text.isprintable()


def wants_websocket(request: Request) -> bool:
    """Whether a request asks for a WebSocket and not for a file."""
    return "websocket" in (_header(request, "Upgrade") or "").lower()


class Site:
    """All that the port serves."""

    def __init__(
        self,
        graph: Graph,
        access: Access,
        viewer: Path,
        downloads: Path | None,
        port: int,
        warn: Callable[[str], None],
    ) -> None:
        """`downloads` holds the recordings that are offered, and nothing else."""
        self._downloads = downloads
        self._graph, self._access, self._viewer, self._warn = graph, access, viewer, warn
        self._cookie = f"simrig_{port}={access.file_pass}"
        self._scenes: dict[str, Newest] = {}

    def refusal(self, request: Request, *, has_tls: bool) -> Reply | None:
        """Return the reply to a request that may not come in, or None if it may."""
        is_websocket = wants_websocket(request)
        host, origin = _header(request, "Host") or "", _header(request, "Origin")
        status = HTTPStatus.FORBIDDEN
        reason = self._access.refusal(host, origin, is_websocket=is_websocket)
        if not reason and self._access.needs_tls and not has_tls:
            if not is_websocket and request.path.startswith("/") and _is_plain(host + request.path):
                there = {"Location": f"https://{host}{request.path}"}
                return Reply(HTTPStatus.TEMPORARY_REDIRECT, "Use https://\n", headers=there)
            reason = "this server has TLS; use wss:// or https://"
        if not reason and not self._has_token(request):
            cookies = (_header(request, "Cookie") or "").split(";")
            if is_websocket or not is_among(self._cookie, map(str.strip, cookies)):
                status = HTTPStatus.UNAUTHORIZED
                reason = "the token is missing or wrong; add ?token=... to the address"
        if not reason:
            return None
        self._warn(f"refused a connection: {reason}")
        challenge = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else {}
        if challenge and "text/html" in (_header(request, "Accept") or ""):
            return Reply(status, _TOKEN_FORM, ".html", challenge)
        return Reply(status, f"Refused: {reason}\n", headers=challenge)

    def _has_token(self, request: Request) -> bool:
        bearer = (_header(request, "Authorization") or "").removeprefix("Bearer ")
        offers = [*_query(request, "token"), bearer]
        return not self._access.token or is_among(self._access.token, offers)

    async def get(self, request: Request) -> Reply:
        """Answer a request that was not refused."""
        path = unquote(request.path.partition("?")[0])
        if path == "/scene-file":
            topic = next(iter(_query(request, "topic")), SCENE_TOPICS[0])
            reply = await self._scene_file(next(iter(_query(request, "uri")), ""), topic)
        elif path.startswith(_RECORDINGS):
            reply = self._recording(path.removeprefix(_RECORDINGS))
        else:
            reply = self._viewer_file(path.lstrip("/") or "index.html")
        framers = (origin for origin in self._access.origins if origin not in FILE_ORIGINS)
        reply.headers["Content-Security-Policy"] = " ".join([_CONTENT_POLICY, *framers])
        if origin := _header(request, "Origin"):
            reply.headers |= {"Access-Control-Allow-Origin": origin, "Vary": "Origin"}
        if self._access.token:
            flags = "HttpOnly; SameSite=Strict" + "; Secure" * self._access.needs_tls
            reply.headers["Set-Cookie"] = f"{self._cookie}; Path=/; {flags}"
        return reply

    def _viewer_file(self, name: str) -> Reply:
        file = self._viewer / name
        if ".." not in file.parts[len(self._viewer.parts) :] and os.path.isfile(file):
            return Reply(HTTPStatus.OK, file, file.suffix)
        if name == "index.html":
            page = _NOT_BUILT.format(index=html.escape(str(file)))
            return Reply(HTTPStatus.SERVICE_UNAVAILABLE, page, ".html")
        return Reply(HTTPStatus.NOT_FOUND, "There is no such page.\n")

    def _recording(self, name: str) -> Reply:
        if self._downloads and "/" not in name and os.path.isfile(file := self._downloads / name):
            return Reply(HTTPStatus.OK, file, file.suffix)
        return Reply(HTTPStatus.NOT_FOUND, "This run has made no such recording.\n")

    async def _scene_file(self, uri: str, topic: str) -> Reply:
        file = None
        if topic in SCENE_TOPICS and topic in self._access.topics:
            if topic not in self._scenes:
                kind = find_type("visualization_msgs/msg/MarkerArray", "msg")
                self._scenes[topic] = Newest(self._graph.node, kind, topic, qos.LATCHED)
            scene = await poll(self._scenes[topic].get, SCENE_SECONDS)
            shown = [m for m in scene.markers if m.action == m.ADD] if scene else []
            named = [name for m in shown for name in (m.mesh_resource, m.texture_resource)]
            file = await asyncio.to_thread(scene_file, uri, named)
        if file is None:
            return Reply(HTTPStatus.NOT_FOUND, "The scene names no such file.\n")
        return Reply(HTTPStatus.OK, file, file.suffix)
