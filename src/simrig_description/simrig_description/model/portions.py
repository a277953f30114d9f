"""Cutting a flat model, or a world of such, into small ones that are each valid if it is.

Gazebo's parser takes over a megabyte for each link, and time that grows faster than the model.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import deepcopy

from lxml import etree

from simrig_core.xml_reader import Element
from simrig_description.elements import by_name

MOST_PARTS = 40
"""Models, links, joints and so on in a portion. Each portion costs as much as ten further parts."""

_PARTS = ("model", "link", "joint", "frame", "light", "actor")


def portions(source: Element) -> Iterator[Element]:
    """Yield copies of a `<model>` or `<world>` that together hold all of its elements."""
    if _size(source) <= MOST_PARTS:
        yield source
    elif source.tag == "model":
        yield from _model_portions(source)
    else:
        large = [each for each in source.iterfind("model") if _size(each) > MOST_PARTS]
        for batch in _batches(each for each in source if each not in large):
            yield _copy_with(source, batch)
        for model in large:
            yield from _model_portions(model)


def _model_portions(model: Element) -> Iterator[Element]:
    named: dict[str, list[Element]] = defaultdict(list)
    for part in model.iterchildren(*_PARTS):
        named[part.get("name", "")].append(part)
    root = model.get("canonical_link") or next(iter(by_name(model, "link")), "")
    settings = model.findall("static")
    for batch in _batches(each for each in model if each not in settings):
        members, stand_ins = dict.fromkeys([*settings, *batch]), {root}
        for member in (waiting := list(batch)):
            for name in _names_in(member):
                for other in named.get(name, ()):
                    if other.tag == "link":
                        stand_ins.add(name)
                    elif other not in members:
                        members[other] = None
                        waiting.append(other)
        portion = _copy_with(model, members)
        for name in sorted(stand_ins - {"", *by_name(portion, "link")}):
            etree.SubElement(portion, "link", name=name)
        yield portion


def _names_in(member: Element) -> Iterator[str]:
    """Yield the names that a member refers to, and its own, which no other may have."""
    yield from (member.get("name", ""), member.get("attached_to", ""))
    yield from (end.text or "" for end in member.iterchildren("parent", "child"))
    yield from (rule.get("joint", "") for rule in member.iterfind("*/mimic"))


def _size(element: Element) -> int:
    return sum(1 for _ in element.iter(*_PARTS))


def _batches(elements: Iterable[Element]) -> Iterator[list[Element]]:
    batch, size = [], 0
    for element in elements:
        batch.append(element)
        if (size := size + _size(element)) >= MOST_PARTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _copy_with(parent: Element, children: Iterable[Element]) -> Element:
    copy = etree.Element(parent.tag, {str(key): str(value) for key, value in parent.items()})
    copy.extend(map(deepcopy, children))
    return copy
