"""Reads and checks the user's trial file, and runs none of it: only workers need its imports."""

import ast
import importlib.util
import symtable
from collections.abc import Collection
from pathlib import Path

from simrig_core.errors import InputError, Place, unknown_choice
from simrig_core.files import MEBIBYTE, read_bytes


def read_trial(path: Path, parameters: Collection[str]) -> str:
    """Return the file's text. Raises InputError if it has no `trial` that takes the parameters."""
    try:
        source = importlib.util.decode_source(read_bytes(path, 4 * MEBIBYTE))
        compile(source, path, "exec")
    except SyntaxError as error:
        raise InputError(f"not valid Python: {error.msg}", Place(path, error.lineno)) from None
    except ValueError as error:
        raise InputError(f"not valid Python: {error}", Place(path)) from None
    if "trial" not in symtable.symtable(source, str(path), "exec").get_identifiers():
        raise InputError(f"it has no `def trial({', '.join(parameters)}):`", Place(path))
    for node in ast.parse(source).body:
        # What a decorated or an imported function takes shows only when it is called.
        if isinstance(node, ast.FunctionDef) and node.name == "trial" and not node.decorator_list:
            _check_arguments(node.args, parameters, Place(path, node.lineno))
    return source


def _check_arguments(takes: ast.arguments, parameters: Collection[str], place: Place) -> None:
    names = [each.arg for each in (*takes.args, *takes.kwonlyargs)]
    defaults = [*[None] * (len(takes.args) - len(takes.defaults)), *takes.defaults]
    for name in parameters:
        if name not in names and not takes.kwarg:
            raise unknown_choice("parameter", name, names, place)
    for name, default in zip(names, [*defaults, *takes.kw_defaults], strict=False):
        if default is None and name not in parameters:
            raise InputError(f"trial() needs {name}; give its values as in {name}=1,2", place)
