"""Reads and checks the JSON requests of the rosbridge v2 protocol."""

import json
import math
import re
import time
from dataclasses import dataclass
from typing import Any

from simrig_core.errors import InputError, unknown_choice
from simrig_core.files import MEBIBYTE
from simrig_core.names import is_topic_name
from simrig_web import limits

Id = str | int | None

_STARTED_AT = time.monotonic()


def uptime() -> float:
    """Return the seconds that `pong` gives, and that `expires` is in."""
    return time.monotonic() - _STARTED_AT


def is_text(value: object) -> bool:
    """Whether this is a string that ROS can carry: UTF-8 with no NUL."""
    if not isinstance(value, str) or "\0" in value:
        return False
    return value.isascii() or not re.search("[\ud800-\udfff]", value)


def misfit(name: str, expected: str, value: object) -> InputError:
    """Return the error for a JSON value of the wrong kind."""
    if isinstance(value, list):
        found = f"a list of {len(value)}"
    else:
        found = "an object" if isinstance(value, dict) else f"{json.dumps(value):.60}"
    return InputError(f"{name} must be {expected}, not {found}")


def full_name(spelling: str) -> str:
    """Return the ROS name that a client's spelling stands for: `a/b/` is `/a/b`."""
    name = "/" + spelling.strip("/")
    if not is_topic_name(name):
        raise InputError(f"{spelling!r} is not a ROS name, such as /robot/joint_states")
    return name


@dataclass(frozen=True)
class Request:
    """A JSON object. Each accessor raises InputError on a misfit, and takes null for absent."""

    fields: dict[str, Any]

    @property
    def id(self) -> Id:
        """The id to echo."""
        value = self.fields.get("id")
        if type(value) is int and abs(value) < 2**63:
            return value
        return None if value is None else self.text("id")

    def _get(self, key: str, default: object) -> Any:
        value = self.fields.get(key)
        if value is None and default is None:
            raise InputError(f"the request needs the field {key!r}")
        return default if value is None else value

    def text(self, key: str, default: str | None = None, longest: int = limits.NAME_LENGTH) -> str:
        """Return a string. With no default, the field is required."""
        value = self._get(key, default)
        if not is_text(value) or len(value) > longest:
            raise misfit(key, f"a string of at most {longest} characters", value)
        return str(value)

    def choice(self, key: str, valid: tuple[str, ...], default: str | None = None) -> str:
        """Return one of the valid words."""
        if (word := self.text(key, default)) not in valid:
            raise unknown_choice(key, word, valid)
        return word

    def number(self, key: str, default: float | None = None) -> float:
        """Return a number that is not negative."""
        value = self._get(key, default)
        if type(value) not in (int, float) or not 0 <= value < 2**53:
            raise misfit(key, "a number from 0 up", value)
        return float(value)

    def count(self, key: str, default: int | None = None) -> int:
        """Return a whole number that is not negative."""
        if (number := self.number(key, default)) != math.floor(number):
            raise misfit(key, "a whole number", number)
        return int(number)

    def check_expiry(self) -> None:
        """Raise InputError if the request has an `expires`, and that time has passed."""
        if self.fields.get("expires") is not None and uptime() > self.number("expires"):
            raise InputError("it came too late, and was dropped")

    def body(self, key: str) -> object:
        """Return the values of a message, unchecked. Absent ones are an empty object."""
        return self._get(key, {})

    def switch(self, key: str, default: bool) -> bool:
        """Return true or false."""
        if not isinstance(value := self._get(key, default), bool):
            raise misfit(key, "true or false", value)
        return value


def parse_json(text: str | bytes) -> Any:
    """Return JSON as Python data. NaN and Infinity are taken, because Python clients send them."""
    too_deep = InputError(f"nested deeper than the limit of {limits.NESTING} levels")
    try:
        document = json.loads(text if isinstance(text, str) else text.decode())
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise InputError(f"not valid JSON: {error}") from None
    level: list[Any] = [[document]]
    items = 0
    for _ in range(limits.NESTING + 1):
        children = (item.values() if type(item) is dict else item for item in level)
        level = [child for each in children for child in each if type(child) in (dict, list)]
        if not level:
            return document
        if (items := items + len(level)) > limits.ITEMS:
            raise InputError(f"more than the limit of {limits.ITEMS} lists and objects")
    raise too_deep


def parse_request(text: str | bytes) -> Request:
    """Return the request in one WebSocket message."""
    document = parse_json(text)
    if not isinstance(document, dict):
        raise misfit("a request", "an object with an op", document)
    return Request(document)


class Fragments:
    """Puts together the requests that one client sends in `fragment` ops."""

    def __init__(self) -> None:
        self._parts: dict[tuple[Id, int], dict[int, str]] = {}
        self._size = self._count = 0

    def add(self, request: Request) -> str | None:
        """Return the whole text once its last part is here."""
        number, total = request.count("num"), request.count("total")
        if not isinstance(data := request.fields.get("data"), str):
            raise misfit("data", "a string", data)
        if not number < total <= limits.FRAGMENTS:
            raise InputError(f"a fragment needs num < total <= {limits.FRAGMENTS}")
        key = (request.id, total)
        parts = self._parts.setdefault(key, {})
        if number in parts:
            raise InputError(f"fragment {number} was sent twice")
        parts[number] = data
        self._size += len(data)
        self._count += 1
        if self._size > limits.REQUEST_BYTES or self._count > limits.FRAGMENTS:
            self._parts, self._size, self._count = {}, 0, 0
            raise InputError(
                f"unfinished fragments passed the limit of {limits.REQUEST_BYTES // MEBIBYTE} MiB "
                f"or {limits.FRAGMENTS} parts, and were dropped"
            )
        if len(parts) < total:
            return None
        del self._parts[key]
        whole = "".join(parts[index] for index in range(total))
        self._size -= len(whole)
        self._count -= total
        # A client that counts UTF-16 units may have cut a character in two.
        return whole.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
