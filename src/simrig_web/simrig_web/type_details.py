"""The rosapi services that describe installed types. Each is named as its service is."""

from typing import Any

from ament_index_python import get_resource, get_resources

from simrig_core.errors import InputError
from simrig_ros.interfaces import fields_of, find_type, full_definition, short_name, with_nested

Values = dict[str, Any]


def definition(spelling: str) -> str:
    """Return the text of a message type, or nothing: one that is missing must not hide the rest."""
    try:
        return full_definition(find_type(spelling, "msg"))
    except (InputError, OSError):
        return ""


def _interfaces() -> Values:
    names = (
        f"{package}/{file.removesuffix('.idl')}"
        for package in get_resources("rosidl_interfaces")
        for file in get_resource("rosidl_interfaces", package)[0].split()
        if file.endswith(".idl")
    )
    return {"interfaces": sorted(names)}


def _message_details(type: str) -> Values:
    return _typedefs(find_type(type, "msg"))


def _service_request_details(type: str) -> Values:
    return _typedefs(find_type(type, "srv").Request)


def _service_response_details(type: str) -> Values:
    return _typedefs(find_type(type, "srv").Response)


def _action_goal_details(type: str) -> Values:
    return _typedefs(find_type(type, "action").Goal)


def _action_result_details(type: str) -> Values:
    return _typedefs(find_type(type, "action").Result)


def _action_feedback_details(type: str) -> Values:
    return _typedefs(find_type(type, "action").Feedback)


SERVICES = (
    _interfaces,
    _message_details,
    _service_request_details,
    _service_response_details,
    _action_goal_details,
    _action_result_details,
    _action_feedback_details,
)


def _typedefs(kind: Any) -> Values:
    return {"typedefs": list(map(_typedef, with_nested(kind)))}


def _typedef(kind: Any) -> Values:
    fields, blank = fields_of(kind).values(), kind()
    # The generated metaclass has a property for each constant, and for each default value.
    members = vars(type(kind)).items()
    constants = [n for n, v in members if isinstance(v, property) and "__DEFAULT" not in n]
    return {
        "type": short_name(kind),
        "fieldnames": [field.name for field in fields],
        "fieldtypes": [field.base for field in fields],
        "fieldarraylen": [(field.length or 0) if field.is_array else -1 for field in fields],
        "examples": [
            "[]" if field.is_array else "{}" if field.message else str(getattr(blank, field.name))
            for field in fields
        ],
        "constnames": constants,
        "constvalues": [str(getattr(kind, name)) for name in constants],
    }
