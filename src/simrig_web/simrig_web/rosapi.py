"""The `/rosapi/` services, answered in the server itself. They show only what is allowed."""

import inspect
import os
from typing import Any

from rclpy.node import NodeNameNonExistentError

from simrig_core.errors import InputError, unknown_choice
from simrig_web import limits
from simrig_web.access import Access
from simrig_web.graph import Graph
from simrig_web.interfaces import (
    fields_of,
    find_type,
    full_definition,
    short_name,
    with_nested,
)
from simrig_web.parameters import Parameters
from simrig_web.requests import Request, full_name, misfit
from simrig_web.services import Services

Values = dict[str, Any]


class Rosapi:
    """Each service is a method whose parameters are the request's fields, all of them strings."""

    def __init__(self, graph: Graph, services: Services, access: Access) -> None:
        self._graph, self._access = graph, access
        parameters = Parameters(graph, services, access.services)
        methods: list[Any] = [
            self._topics,
            self._topic_type,
            self._topics_for_type,
            self._topics_and_raw_types,
            self._services,
            self._service_type,
            self._services_for_type,
            self._nodes,
            self._node_details,
            self._get_time,
            _message_details,
            _service_request_details,
            _service_response_details,
            _get_ros_version,
            parameters.get_param,
            parameters.set_param,
            parameters.get_param_names,
        ]
        self._methods = {f"/rosapi/{method.__name__.lstrip('_')}": method for method in methods}
        self.names = self._methods.keys()

    async def call(self, name: str, arguments: object) -> Values:
        """Return the response of one of `names`."""
        method = self._methods[name]
        keys = list(inspect.signature(method).parameters)
        if isinstance(arguments, list) and len(arguments) <= len(keys):
            arguments = dict(zip(keys, arguments, strict=False))
        if not isinstance(arguments, dict):
            raise misfit("args", "an object", arguments)
        # roslib calls default_value by its ROS 1 name.
        given = {"default_value" if k == "default" else k: v for k, v in arguments.items()}
        for key in given.keys() - keys:
            raise unknown_choice("field", key, keys)
        result = method(*(Request(given).text(key, "", limits.REQUEST_BYTES) for key in keys))
        values: Values = await result if inspect.isawaitable(result) else result
        return values

    def _topic_types(self) -> dict[str, str]:
        types = dict(self._graph.node.get_topic_names_and_types())
        return {name: types[name][0] for name in self._access.topics.filter(types)}

    def _service_types(self) -> dict[str, str]:
        types = self._graph.service_types()
        ours = {
            name: f"rosapi_msgs/srv/{name.rpartition('/')[2].title().replace('_', '')}"
            for name in self.names
        }
        return {name: types[name] for name in self._access.services.filter(types)} | ours

    def _topics(self) -> Values:
        types = self._topic_types()
        return {"topics": list(types), "types": list(types.values())}

    def _topic_type(self, topic: str) -> Values:
        return {"type": self._topic_types().get(full_name(topic), "")}

    def _topics_for_type(self, type: str) -> Values:
        return {"topics": _with_type(self._topic_types(), type)}

    def _topics_and_raw_types(self) -> Values:
        listed = self._topics()
        return {**listed, "typedefs_full_text": list(map(_definition, listed["types"]))}

    def _services(self) -> Values:
        return {"services": list(self._service_types())}

    def _service_type(self, service: str) -> Values:
        return {"type": self._service_types().get(full_name(service), "")}

    def _services_for_type(self, type: str) -> Values:
        return {"services": _with_type(self._service_types(), type)}

    def _nodes(self) -> Values:
        found = self._graph.node.get_node_names_and_namespaces()
        return {"nodes": sorted(f"{space.rstrip('/')}/{name}" for name, space in found)}

    def _node_details(self, node: str) -> Values:
        space, _, name = full_name(node).rpartition("/")
        ros, where = self._graph.node, (name, space or "/")
        try:
            subscribing = dict(ros.get_subscriber_names_and_types_by_node(*where))
            publishing = dict(ros.get_publisher_names_and_types_by_node(*where))
            services = dict(ros.get_service_names_and_types_by_node(*where))
        except (NodeNameNonExistentError, RuntimeError):
            raise unknown_choice("node", node, self._nodes()["nodes"]) from None
        return {
            "subscribing": self._access.topics.filter(subscribing),
            "publishing": self._access.topics.filter(publishing),
            "services": self._access.services.filter(services),
        }

    def _get_time(self) -> Values:
        sec, nanosec = self._graph.now()
        # roslibpy reads the ROS 1 keys.
        return {"time": {"sec": sec, "nanosec": nanosec, "secs": sec, "nsecs": nanosec}}


def _with_type(types: dict[str, str], spelling: str) -> list[str]:
    def ends(name: str) -> tuple[str, str]:
        parts = name.strip("/").split("/")
        return parts[0], parts[-1]

    return [name for name, known in types.items() if ends(known) == ends(spelling)]


def _definition(spelling: str) -> str:
    try:
        return full_definition(find_type(spelling, "msg"))
    except (InputError, OSError):  # One type that is missing here must not hide the rest.
        return ""


def _get_ros_version() -> Values:
    return {"version": 2, "distro": os.environ.get("ROS_DISTRO", "")}


def _message_details(type: str) -> Values:
    return _typedefs(find_type(type, "msg"))


def _service_request_details(type: str) -> Values:
    return _typedefs(find_type(type, "srv").Request)


def _service_response_details(type: str) -> Values:
    return _typedefs(find_type(type, "srv").Response)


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
