"""Numbers, angles and switches, as people type them in files and on command lines."""

import math
import re
from collections.abc import Collection, Sequence

from simrig_core.errors import InputError, Place, unknown_choice

_DECIMAL = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?[0-9]+,[0-9]+(?:deg|rad|\N{DEGREE SIGN})?")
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


def parse_numbers(
    words: Sequence[str], count: int, what: str, place: Place | None = None
) -> tuple[float, ...]:
    """Return exactly `count` finite numbers. How a text splits into words is up to its format."""
    if len(words) != count:
        wanted, found = "one number" if count == 1 else f"{count} numbers", " ".join(words)
        hint = " with spaces between them" if count > 1 and "," in found else ""
        raise InputError(f"{what} must be {wanted}{hint}, not {found!r:.60}", place)
    each = what if count == 1 else f"each value of {what}"
    return tuple(parse_number(word, each, place) for word in words)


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


def parse_choice(text: str, valid: Collection[str], what: str, place: Place | None = None) -> str:
    """Return the valid word that the text is, in any letter case."""
    matches = [text] if text in valid else [w for w in valid if w.casefold() == text.casefold()]
    if len(matches) != 1:
        raise unknown_choice(what, text, valid, place)
    return matches[0]


def split_numbers(text: str) -> list[str]:
    """Return the items of `1 2`, `1,2` or `[1, 2]`.

    Those of `0,5 2` are `0,5` and `2`, so that a decimal comma is refused and not misread.
    """
    text = re.sub(r"\A\[(.*)\]\Z", r"\1", text.strip(), flags=re.DOTALL).strip()
    if len(words := text.split()) > 1 and any(map(_DECIMAL_COMMA.fullmatch, words)):
        return re.split(r",?\s+", text)
    return re.split(r"\s*,\s*|\s+", text.removesuffix(","))
