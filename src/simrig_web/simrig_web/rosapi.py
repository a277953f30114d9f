"""The `/rosapi/` services, answered in the server itself. They show only what is allowed."""

import inspect
import os
from collections.abc import Iterable
from typing import Any

from rclpy.node import NodeNameNonExistentError

from simrig_core.errors import unknown_choice
from simrig_web import limits, type_details
from simrig_web.access import Access, AllowList
from simrig_web.action_parts import ActionParts, action_servers, is_action_part
from simrig_web.graph import Graph, node_name
from simrig_web.parameters import Parameters
from simrig_web.requests import Request, full_name, misfit
from simrig_web.services import Services
from simrig_web.type_details import Values

_ODD_TYPES = {"action_servers": "GetActionServers", "get_ros_version": "GetROSVersion"}
"""Those that are not named after their service."""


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
            self._publishers,
            self._subscribers,
            self._services,
            self._service_type,
            self._services_for_type,
            self._service_providers,
            self._service_node,
            self._action_servers,
            self._action_type,
            self._nodes,
            self._node_details,
            self._get_time,
            *type_details.SERVICES,
            _get_ros_version,
            parameters.get_param,
            parameters.set_param,
            parameters.has_param,
            parameters.delete_param,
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
        return {name: types[name][0] for name in _listed(self._access.topics, types)}

    def _service_types(self) -> dict[str, str]:
        types = self._graph.service_types()
        ours = {name: _own_type(name) for name in self.names}
        return {name: types[name] for name in _listed(self._access.services, types)} | ours

    def _action_types(self) -> dict[str, str]:
        return {
            name: kind
            for name, (kind, _) in sorted(action_servers(self._graph).items())
            if not ActionParts.of(name).refusal(self._access)
        }

    def _topics(self) -> Values:
        types = self._topic_types()
        return {"topics": list(types), "types": list(types.values())}

    def _topic_type(self, topic: str) -> Values:
        is_allowed = (name := full_name(topic)) in self._access.topics
        return {"type": (self._graph.topic_type(name) or "") if is_allowed else ""}

    def _topics_for_type(self, type: str) -> Values:
        return {"topics": _with_type(self._topic_types(), type)}

    def _topics_and_raw_types(self) -> Values:
        listed = self._topics()
        return {**listed, "typedefs_full_text": list(map(type_details.definition, listed["types"]))}

    def _publishers(self, topic: str) -> Values:
        return {"publishers": self._nodes_at(topic, self._graph.node.get_publishers_info_by_topic)}

    def _subscribers(self, topic: str) -> Values:
        find = self._graph.node.get_subscriptions_info_by_topic
        return {"subscribers": self._nodes_at(topic, find)}

    def _nodes_at(self, topic: str, find: Any) -> list[str]:
        ends = find(name) if (name := full_name(topic)) in self._access.topics else []
        # DDS knows an end a moment before ROS knows its node, and has a placeholder meanwhile.
        nodes = {node_name(end.node_name, end.node_namespace) for end in ends}
        return sorted(nodes.intersection(self._nodes()["nodes"]))

    def _services(self) -> Values:
        return {"services": list(self._service_types())}

    def _service_type(self, service: str) -> Values:
        if (name := full_name(service)) in self.names:
            return {"type": _own_type(name)}
        types = self._graph.service_types() if name in self._access.services else {}
        return {"type": types.get(name, "")}

    def _services_for_type(self, type: str) -> Values:
        return {"services": _with_type(self._service_types(), type)}

    def _served(self) -> list[tuple[str, str, str]]:
        """Return the node, name and type of every service."""
        ros = self._graph.node
        return [
            (node, name, types[0])
            for node, name, types in self._graph.ask_each_node(
                ros.get_service_names_and_types_by_node
            )
            if name in self._access.services
        ] + [(ros.get_fully_qualified_name(), name, _own_type(name)) for name in self.names]

    def _service_providers(self, service: str) -> Values:
        """rosbridge_suite takes a type here, in spite of the field's name. Both will do."""
        wanted = "/" + service.strip("/")
        served = self._served()
        nodes = {node for node, name, kind in served if name == wanted or _is_type(kind, service)}
        return {"providers": sorted(nodes)}

    def _service_node(self, service: str) -> Values:
        wanted = full_name(service)
        return {
            "node": min((node for node, name, _ in self._served() if name == wanted), default="")
        }

    def _action_servers(self) -> Values:
        return {"action_servers": list(self._action_types())}

    def _action_type(self, action: str) -> Values:
        return {"type": self._action_types().get(full_name(action), "")}

    def _nodes(self) -> Values:
        found = self._graph.node.get_node_names_and_namespaces()
        return {"nodes": sorted(node_name(*each) for each in found)}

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
            "subscribing": _listed(self._access.topics, subscribing),
            "publishing": _listed(self._access.topics, publishing),
            "services": _listed(self._access.services, services),
        }

    def _get_time(self) -> Values:
        sec, nanosec = self._graph.clock.now()
        # roslibpy reads the ROS 1 keys.
        return {"time": {"sec": sec, "nanosec": nanosec, "secs": sec, "nsecs": nanosec}}


def _listed(allowed: AllowList, names: Iterable[str]) -> list[str]:
    """An action is listed whole, and not as topics and services."""
    return [name for name in allowed.filter(names) if not is_action_part(name)]


def _own_type(service: str) -> str:
    name = service.rpartition("/")[2]
    return "rosapi_msgs/srv/" + _ODD_TYPES.get(name, name.title().replace("_", ""))


def _is_type(known: str, spelling: str) -> bool:
    ours, theirs = known.split("/"), spelling.strip("/").split("/")
    return (ours[0], ours[-1]) == (theirs[0], theirs[-1])


def _with_type(types: dict[str, str], spelling: str) -> list[str]:
    return [name for name, known in types.items() if _is_type(known, spelling)]


def _get_ros_version() -> Values:
    return {"version": 2, "distro": os.environ.get("ROS_DISTRO", "")}
