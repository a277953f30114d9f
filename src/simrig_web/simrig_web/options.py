"""The arguments that set the server up, in every scenario."""

import ipaddress
import re
from dataclasses import dataclass
from pathlib import Path

from simrig_core.arguments import argument, one_of, optional, user_path
from simrig_core.yaml_reader import Value
from simrig_web.access import canonical_origin, checked_token


def _address(value: Value) -> str:
    try:
        return (
            "127.0.0.1" if value.text() == "localhost" else str(ipaddress.ip_address(value.text()))
        )
    except ValueError:
        problem = f"address must be an IP address, such as 0.0.0.0, not {value.text()!r}"
        raise value.error(problem) from None


def _words(value: Value) -> list[str]:
    """Split `a,b`, or `[a, b]` as the stock server's lists are written."""
    if isinstance(value.content, list):
        return [item.text() for item in value.content]
    text = value.text().strip()
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    return re.findall(r"""[^\s,'"]+""", text)


def _patterns(value: Value) -> list[str]:
    words = _words(value)
    if value.content != "" and not words:
        raise value.error(f"{value.name} names nothing; to allow nothing, give an unused name")
    for word in words:
        if not re.fullmatch(r"[\w/*?]+", word, re.ASCII):
            raise value.error(f"{value.name} takes ROS names with * and ?, not {word!r}")
    return [word if word.startswith(("/", "*")) else f"/{word}" for word in words]


@dataclass(frozen=True)
class WebOptions:
    """Where the server listens, and whom it lets do what."""

    rosbridge: str = argument(
        "simrig",
        one_of("simrig", "stock", "true", "false"),
        "server for web and VR clients: simrig, stock or false",
    )
    address: str = argument("127.0.0.1", _address, "IP address that it listens on; 0.0.0.0 is all")
    port: int = argument("9090", lambda v: v.integer(at_least=1), "its port, and the viewer's")
    token: str | None = optional(
        lambda v: checked_token(v.text(), v.place) if v.text() else "",
        "secret that clients must give",
    )
    token_file: Path | None = optional(user_path, "file that holds the token")
    open: bool = argument("false", Value.switch, "let other machines in with no token")
    tls: bool | None = optional(Value.switch, "serve HTTPS and WSS, as a headset needs")
    tls_cert: Path | None = optional(user_path, "a certificate for that (default: simrig's own)")
    tls_key: Path | None = optional(user_path, "the key of that certificate")
    allow_origin: list[str] | None = optional(
        lambda value: [canonical_origin(word) for word in _words(value)],
        "foreign pages to let in, as http://host:port,file://,...",
    )
    allow_topics: list[str] | None = optional(
        _patterns, "topics that clients may use, as /tf,/camera/* (default: all)"
    )
    allow_services: list[str] | None = optional(
        _patterns, "services that clients may use (default: all)"
    )


def stock_actions(topics: list[str], services: list[str]) -> list[str]:
    """Return patterns of actions whose parts are all allowed: the stock server checks no part."""
    wholes = [
        {pattern.removesuffix("/_action/*") for pattern in patterns or ["*"] if pattern[-1] == "*"}
        for patterns in (topics, services)
    ]

    def covers(wide: str, narrow: str) -> bool:
        return wide == narrow or (wide.endswith("*") and narrow.startswith(wide[:-1]))

    found = {
        narrow
        for these, those in (wholes, wholes[::-1])
        for narrow in these
        if any(covers(wide, narrow) for wide in those)
    }
    # It takes an empty list as leave to advertise any action.
    return sorted(found) or ["-"]
