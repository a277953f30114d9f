"""Who may connect, and which topics and services they may use."""

import hmac
import ipaddress
import re
import socket
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import urlsplit

from simrig_core.errors import InputError, Place
from simrig_core.files import MEBIBYTE, read_text

FILE_ORIGINS = ("file://", "null")
"""What Electron programs, and browsers, send for a page that is a local file."""

_DEFAULT_PORTS = {"http": 80, "https": 443}


def is_loopback(host: str) -> bool:
    """Whether a name or address can only mean this machine."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def check_exposure(address: str, *, has_token: bool, is_open: bool) -> None:
    """Raise InputError unless it is clear who may reach a server on this address."""
    if has_token and is_open:
        raise InputError("give token:= or open:=true, not both")
    if not (is_loopback(address) or has_token or is_open):
        raise InputError(
            f"address:={address} lets other machines command the robot. Add token:=SECRET, or "
            "open:=true if everyone on the network may"
        )


def checked_token(token: str, place: Place) -> str:
    """Return a token that can stand in an address as it is. The error does not repeat it."""
    if not re.fullmatch(r"[A-Za-z0-9._~-]{1,256}", token):
        raise InputError("a token is 1 to 256 letters, digits and characters of . _ ~ -", place)
    return token


def read_token(path: Path) -> str:
    """Return the token in a file."""
    return checked_token(read_text(path, MEBIBYTE).strip(), Place(path))


def canonical_origin(text: str) -> str:
    """Return an origin as browsers send it. Those of local files, and `*` (any), stay so."""
    if text.lower() in ("*", *FILE_ORIGINS):
        return text.lower()
    if text.lower().startswith("file:"):
        raise InputError(f"{text!r} is not an origin: all local files share one, which is file://")
    try:
        parts = urlsplit(text.lower())
        port = parts.port
    except ValueError:
        parts, port = urlsplit(""), None
    if not (parts.scheme and parts.hostname) or parts.path.strip("/") or set("*?#@ ;") & set(text):
        examples = "http://localhost:8000, file://, null or *"
        raise InputError(f"{text!r} is not an origin, such as {examples}")
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    is_default = port in (None, _DEFAULT_PORTS.get(parts.scheme))
    return f"{parts.scheme}://{host}" + ("" if is_default else f":{port}")


def _host_and_port(url: str) -> tuple[str, int | None]:
    try:
        parts = urlsplit(url)
        return parts.hostname or "", parts.port
    except ValueError:
        return "", None


@dataclass(frozen=True)
class AllowList:
    """Shell patterns for topics or services. With none, every name is allowed."""

    argument: str
    patterns: Sequence[str]

    def __contains__(self, name: str) -> bool:
        return not self.patterns or any(fnmatchcase(name, pattern) for pattern in self.patterns)

    def check(self, name: str) -> str:
        """Return a full name, if it is allowed."""
        if name not in self:
            raise InputError(f"{name} is not in the server's {self.argument}")
        return name

    def filter(self, names: Iterable[str]) -> list[str]:
        """Return the allowed names, sorted."""
        return sorted(name for name in names if name in self)


@dataclass(frozen=True)
class Access:
    """The rules of one server."""

    address: str
    origins: Sequence[str]
    token: str
    topics: AllowList
    services: AllowList
    needs_tls: bool = False

    def refusal(self, host: str, origin: str | None, *, is_websocket: bool) -> str | None:
        """Return why a request with these headers is refused, or None if it is not."""
        # A browser names the page behind every WebSocket, so this is no page.
        if is_websocket and origin is None:
            return None
        if "*" in self.origins or origin in self.origins:
            return None
        name, port = _host_and_port(f"//{host}")
        if not self._is_our_name(name):
            return f"the host {host!r:.100} is foreign; allow_origin:= can list it"
        if origin is None:
            return None
        page_name, page_port = _host_and_port(origin)
        is_same_host = page_name == name or (is_loopback(page_name) and is_loopback(name))
        if is_same_host and page_port == port:
            return None
        return f"the origin {origin!r:.100} is foreign; allow_origin:= can list it"

    def _is_our_name(self, name: str) -> bool:
        """A page on any other name may be a stranger's, whose DNS entry now points here."""
        if is_loopback(name) or any(name == _host_and_port(o)[0] != "" for o in self.origins):
            return True
        if is_loopback(self.address):
            return False
        try:
            ipaddress.ip_address(name)
        except ValueError:
            machine = socket.gethostname().lower()
            return name in (machine, f"{machine}.local")
        return True

    @property
    def file_pass(self) -> str:
        """A cookie's value. Other ports of a host see its cookies, so it opens no WebSocket."""
        return hmac.new(self.token.encode(), b"files", "sha256").hexdigest()


def is_among(secret: str, offers: Iterable[str]) -> bool:
    """Compare in a time that does not tell how much of an offer was right."""
    return any(hmac.compare_digest(secret.encode(), o.encode(errors="replace")) for o in offers)
