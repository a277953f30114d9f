"""Running xacro so that `$(find ...)` needs no built workspace and errors have a file and line.

A xacro file is code: its expressions run as Python.
"""

import errno
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from xml.dom import minidom

import xacro
import xacro.substitution_args
from lxml import etree

from simrig_core.errors import InputError, Place, UnusedArgumentError, unknown_choice
from simrig_core.files import MEBIBYTE
from simrig_core.xml_reader import MAX_BYTES, Element, parse_xml
from simrig_description.elements import PLACE_ATTRIBUTE, mark_places, place
from simrig_description.reading.loose_xml import read_loose_xml
from simrig_description.reading.uris import SEARCH_PATH_VARIABLES, Resolver

MOST_EXPANSIONS = 20_000
"""Macro calls and includes in one robot; it stops macros that call each other without end."""


def expand_xacro(path: Path, arguments: Mapping[str, str], resolver: Resolver) -> Element:
    """Return the expanded document. An argument that the files never use raises InputError."""
    expansion = _Expansion(path.absolute(), resolver)
    try:
        with expansion.hooked():
            document = xacro.process_file(str(path.absolute()), mappings=dict(arguments))
            text = document.documentElement.toxml()
    except RecursionError:
        raise InputError("macros call each other without end", expansion.place) from None
    except Exception as error:  # An expression can raise anything.
        raise _input_error(error, expansion.place) from None
    for name in arguments:
        if name not in expansion.arguments:
            problem = unknown_choice("xacro argument", name, expansion.arguments).problem
            raise UnusedArgumentError(problem, Place(path), name, expansion.arguments)
    if len(text) > 4 * MAX_BYTES:
        raise InputError(f"expands to more than {4 * MAX_BYTES // MEBIBYTE} MiB", Place(path))
    return parse_xml(text, path)


def argument_names(path: Path, arguments: Mapping[str, str], resolver: Resolver) -> set[str]:
    """Return those that a file and its includes take, as far as it expands with these."""
    expansion = _Expansion(path.absolute(), resolver)
    with suppress(Exception), expansion.hooked():  # Loading it will say what is wrong.
        xacro.process_file(str(path.absolute()), mappings=dict(arguments))
    return expansion.arguments


def _input_error(error: BaseException, where: Place) -> InputError:
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, InputError):
            return cause
        if isinstance(cause, RecursionError):
            return InputError("macros call each other without end", where)
        cause = getattr(cause, "exc", None)
    problem = " ".join(str(error).split()) or type(error).__name__
    hint = "; give it as name:=value" if "Undefined substitution argument" in problem else ""
    return InputError(f"xacro: {problem}{hint}", where)


class _Expansion:
    """Stands in for some of xacro's functions, as it has no other way to be extended.

    Without that, its errors have no line, and `$(find ...)` needs a built and sourced workspace.
    """

    def __init__(self, path: Path, resolver: Resolver) -> None:
        self.place = Place(path)
        """The element that xacro has reached."""
        self.arguments: set[str] = set()
        self._resolver = resolver
        self._expansions = 0

    @contextmanager
    def hooked(self) -> Iterator[None]:
        core, substitutions = vars(xacro), vars(xacro.substitution_args)
        with ExitStack() as hooks:
            for names, name, hook in (
                (core, "parse", self._parse),
                (core, "check_attrs", self._located(xacro.check_attrs)),
                (core, "eval_all", self._located(xacro.eval_all)),
                (core, "handle_macro_call", self._counted(xacro.handle_macro_call)),
                (substitutions, "_eval_find", self._find),
                (substitutions, "_eval_arg", self._noted(substitutions["_eval_arg"])),
                (substitutions["_eval_dict"], "find", self._find),
            ):
                hooks.callback(names.update, {name: names[name]})
                names[name] = hook
            yield

    def _parse(self, _text: None, filename: str) -> minidom.Document:
        self._count()
        path = Path(filename)
        if not os.path.isfile(path):
            xacro.filestack.pop()
            missing = FileNotFoundError(errno.ENOENT, "the included file is missing", filename)
            # xacro recognises this error, and passes over it for an optional include.
            raise xacro.XacroException("cannot include:", exc=missing)
        chain = [Path(name).resolve() for name in xacro.filestack]
        if chain.count(path.resolve()) > 2:  # A file may include itself once, under a condition.
            names = [file.name for file in chain[chain.index(path.resolve()) :]]
            loop = " -> ".join(names[: names.index(names[0], 1) + 1])
            raise InputError(f"a loop of includes: {loop}", self.place)
        root = read_loose_xml(path)
        mark_places(root)
        self.arguments.update(str(arg.get("name")) for arg in root.iter("{*}arg"))
        document = minidom.parseString(etree.tostring(root))
        for node in document.getElementsByTagName("*"):
            mark = node.getAttribute(PLACE_ATTRIBUTE)
            # xacro evaluates attributes, and would refuse a strange one on its own elements.
            if node.tagName.startswith("xacro:"):
                node.removeAttribute(PLACE_ATTRIBUTE)
                node.setUserData(PLACE_ATTRIBUTE, mark, _KeptOnCopies)
            else:
                node.setAttribute(PLACE_ATTRIBUTE, mark.replace("${", "$${").replace("$(", "$$("))
        return document

    def _reach(self, node: Any) -> None:
        if mark := node.getUserData(PLACE_ATTRIBUTE) or node.getAttribute(PLACE_ATTRIBUTE):
            self.place = place(etree.Element("element", {PLACE_ATTRIBUTE: mark}))

    def _located(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def located(node: Any, *arguments: Any) -> Any:
            self._reach(node)
            return function(node, *arguments)

        return located

    def _counted(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def counted(node: Any, *arguments: Any) -> Any:
            if node.tagName.startswith("xacro:"):
                self._reach(node)
                self._count()
            return function(node, *arguments)

        return counted

    def _noted(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def noted(name: str, args: dict[str, str]) -> Any:
            self.arguments.add(name)
            return function(name, args)

        return noted

    def _count(self) -> None:
        self._expansions += 1
        if self._expansions > MOST_EXPANSIONS:
            raise InputError(f"more than {MOST_EXPANSIONS} macro calls and includes", self.place)

    def _find(self, package: str) -> str:
        if folder := self._resolver.find(f"package://{package}", Path(self.place.path)):
            return str(folder)
        raise InputError(
            f"cannot find the package {package!r}; put it beside this one, source its workspace, "
            f"or add the folder that holds it to {SEARCH_PATH_VARIABLES[-1]}",
            self.place,
        )


class _KeptOnCopies:
    """A DOM user-data handler: a macro's body is copied for each call."""

    @staticmethod
    def handle(_operation: int, key: str, data: str, _source: Any, copy: Any) -> None:
        copy.setUserData(key, data, _KeptOnCopies)
