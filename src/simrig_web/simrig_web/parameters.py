"""Other nodes' parameters, named `/node:parameter` and valued in JSON, as rosapi has them."""

import asyncio
import json
from typing import Any

from rcl_interfaces.srv import GetParameters, ListParameters, SetParameters
from rclpy.parameter import Parameter, parameter_value_to_python

from simrig_core.errors import InputError
from simrig_web.access import AllowList
from simrig_web.graph import Graph
from simrig_web.requests import full_name, is_text, misfit, parse_json
from simrig_web.services import Services

LIST_SECONDS = 3.0
"""How long the list of all parameters waits for a node that does not answer."""


class Parameters:
    """Reads and writes through each node's parameter services, if the allow-list has them."""

    def __init__(self, graph: Graph, services: Services, allowed: AllowList) -> None:
        self._graph, self._services, self._allowed = graph, services, allowed

    async def get_param(self, name: str, default_value: str) -> dict[str, Any]:
        """Return the value, or the default if there is no such parameter."""
        if (value := await self._value(name)) is not None:
            text = json.dumps(parameter_value_to_python(value), default=_plain)
            return {"value": text, "successful": True, "reason": ""}
        reason = "" if default_value else f"there is no parameter {name!r} (write /node:parameter)"
        return {"value": default_value or "null", "successful": not reason, "reason": reason}

    async def has_param(self, name: str) -> dict[str, Any]:
        """Return whether a parameter has a value."""
        return {"exists": await self._value(name) is not None}

    async def _value(self, name: str) -> Any:
        if ":" in name:
            service, key = self._split(name, "get_parameters")
            if self._graph.node.count_services(service):
                request = GetParameters.Request(names=[key])
                values = (await self._services.call(service, GetParameters, request)).values
                if values and values[0].type:
                    return values[0]
        return None

    async def set_param(self, name: str, value: str) -> dict[str, Any]:
        """Set a parameter. A refusal is a failed call, which every client reports."""
        getter, key = self._split(name, "get_parameters")
        setter, _ = self._split(name, "set_parameters")
        wanted = parse_json(value)
        found = await self._services.call(getter, GetParameters, GetParameters.Request(names=[key]))
        floats = (Parameter.Type.DOUBLE.value, Parameter.Type.DOUBLE_ARRAY.value)
        is_float = bool(found.values) and found.values[0].type in floats
        parameter = Parameter(key, value=_typed(wanted, is_float=is_float)).to_parameter_msg()
        if wanted == [] and found.values:
            parameter.value.type = found.values[0].type
        return await self._set(setter, parameter, f"{name} was not set")

    async def delete_param(self, name: str) -> dict[str, Any]:
        """Unset a parameter, if there is one. A node allows that only for one of dynamic type."""
        setter, key = self._split(name, "set_parameters")
        if await self._value(name) is None:
            return {"successful": True, "reason": ""}
        return await self._set(setter, Parameter(key).to_parameter_msg(), f"{name} was not deleted")

    async def _set(self, setter: str, parameter: Any, failure: str) -> dict[str, Any]:
        request = SetParameters.Request(parameters=[parameter])
        result = (await self._services.call(setter, SetParameters, request)).results[0]
        if not result.successful:
            raise InputError(f"{failure}: {result.reason}")
        return {"successful": True, "reason": ""}

    async def get_param_names(self) -> dict[str, Any]:
        """Return the parameters of every node that answers."""
        listers = [s for s in self._graph.service_types() if s.endswith("/list_parameters")]
        groups = await asyncio.gather(*map(self._names, self._allowed.filter(listers)))
        return {"names": [name for group in groups for name in group]}

    async def _names(self, service: str) -> list[str]:
        call = self._services.call(service, ListParameters, ListParameters.Request())
        try:
            response = await asyncio.wait_for(call, LIST_SECONDS)
        except (TimeoutError, InputError):
            return []
        return [f"{service.rpartition('/')[0]}:{name}" for name in response.result.names]

    def _split(self, name: str, service: str) -> tuple[str, str]:
        node, _, key = name.partition(":")
        if not key:
            raise InputError(f"a parameter is named /node:parameter, not {name!r:.100}")
        return self._allowed.check(f"{full_name(node)}/{service}"), key


def _plain(value: Any) -> Any:
    return ord(value) if isinstance(value, bytes) else list(value)


def _typed(value: Any, *, is_float: bool) -> Any:
    """Return a value for a parameter. JavaScript writes 2.0 as 2, so the old type counts."""
    items = value if isinstance(value, list) else [value]
    if all(type(i) is float or (type(i) is int and abs(i) < 2**63) for i in items):
        if is_float or any(type(item) is float for item in items):
            items = [float(item) for item in items]
    elif not (all(map(is_text, items)) or all(type(item) is bool for item in items)):
        raise misfit("value", "a boolean, number or string, or a list of one of those", value)
    return items if isinstance(value, list) else items[0]
