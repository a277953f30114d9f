"""Numbers, angles and switches, as people type them in files and on command lines."""

import math
import re

from simrig_core.errors import InputError, Place

_DECIMAL = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_SWITCHES = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}


def parse_number(text: str, what: str, place: Place | None = None) -> float:
    """Return a finite decimal number. `what` names the value in the error."""
    plain = text.strip().replace("\N{MINUS SIGN}", "-")
    if _DECIMAL.fullmatch(plain) and math.isfinite(number := float(plain)):
        return number
    hint = ", with a decimal point" if "," in text else ""
    raise InputError(f"{what} must be a finite number{hint}, not {text!r:.60}", place)


def parse_angle(text: str, what: str, place: Place | None = None) -> float:
    """Return radians, from `0.5`, `0.5rad` or `-30deg`."""
    plain = text.strip().lower()
    for suffix in ("deg", "\N{DEGREE SIGN}"):
        if plain.endswith(suffix):
            return math.radians(parse_number(plain.removesuffix(suffix), what, place))
    return parse_number(plain.removesuffix("rad"), what, place)


def parse_switch(text: str, what: str, place: Place | None = None) -> bool:
    """Return true or false, from those words, yes and no, on and off, or 1 and 0."""
    try:
        return _SWITCHES[text.strip().lower()]
    except KeyError:
        raise InputError(f"{what} must be true or false, not {text!r:.60}", place) from None
