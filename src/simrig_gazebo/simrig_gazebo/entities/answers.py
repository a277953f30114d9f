"""Between simulation_interfaces' messages and EntityControl."""

import math
import re
from collections.abc import Callable
from typing import Any

from simulation_interfaces.msg import Bounds, EntityCategory, Result, SimulatorFeatures

from simrig_core.errors import SimrigError
from simrig_core.files import MEBIBYTE
from simrig_core.transforms import Vector
from simrig_gazebo.entities.bounds import checked_motion, checked_pose
from simrig_gazebo.entities.control import EntityControl, Model, Placing
from simrig_gazebo.entities.refusal import RefusalError
from simrig_gazebo.entities.selection import matching
from simrig_ros.conversions import from_pose, to_pose, to_stamp
from simrig_systems.motion import Motion

MOST_STRING_BYTES = MEBIBYTE

_NAMESPACE = re.compile(r"/?([A-Za-z_]\w*+(/[A-Za-z_]\w*+)*+)?", re.ASCII)
_FEATURES = (
    *("SPAWNING", "SPAWNING_RESOURCE_STRING", "DELETING", "ENTITY_CATEGORIES"),
    *("ENTITY_STATE_GETTING", "ENTITY_STATE_SETTING"),
)


def features(_request: Any, response: Any) -> Any:
    """Answer GetSimulatorFeatures."""
    response.features.features = [getattr(SimulatorFeatures, name) for name in _FEATURES]
    response.features.spawn_formats = ["sdf", "urdf"]
    response.features.custom_info = "simrig: a spawned model has no sensors and no plugins"
    return response


def set_result(response: Any, error: SimrigError | None) -> None:
    """Say in a response how its request ended."""
    code = "RESULT_OK"
    if error:
        code = error.code if isinstance(error, RefusalError) else "RESULT_OPERATION_FAILED"
        response.result.error_message = str(error)
    response.result.result = getattr(response if hasattr(response, code) else Result, code)


class Answers:
    """Each method carries a request out and fills in its response, or raises SimrigError."""

    def __init__(self, control: EntityControl, on_placed: Callable[[str, Placing], None]) -> None:
        """`on_placed` gets the name of each model whose state has been set."""
        self._control, self._on_placed = control, on_placed

    def spawn(self, request: Any, response: Any) -> None:
        """Answer SpawnEntity."""
        uri, start = request.uri.strip(), request.initial_pose
        text = "" if uri else request.resource_string
        if not (uri or text.strip()):
            raise RefusalError("NO_RESOURCE", "give a uri or a resource_string")
        if len((uri or text).encode()) > MOST_STRING_BYTES:
            problem = f"a request may take {MOST_STRING_BYTES // MEBIBYTE} MiB"
            raise RefusalError("RESOURCE_PARSE_ERROR", problem)
        if not _NAMESPACE.fullmatch(namespace := request.entity_namespace):
            raise RefusalError("NAMESPACE_INVALID", f"{namespace!r:.120} is no ROS namespace")
        response.entity_name, response.result.error_message = self._control.spawn(
            request.name,
            request.allow_renaming,
            uri,
            text,
            checked_pose(from_pose(start.pose)),
            start.header.frame_id,
        )

    def delete(self, request: Any, _response: Any) -> None:
        """Answer DeleteEntity."""
        self._control.delete(request.entity)

    def select(self, request: Any, response: Any) -> None:
        """Answer GetEntities."""
        filters, bounds = request.filters, request.filters.bounds
        if filters.tags.tags:
            raise RefusalError("RESULT_FEATURE_UNSUPPORTED", "models have no tags")
        if bounds.type not in (Bounds.TYPE_EMPTY, Bounds.TYPE_SPHERE):
            raise RefusalError("RESULT_FEATURE_UNSUPPORTED", "bounds can only be a sphere")
        models = self._control.models()
        if wanted := {each.category for each in filters.categories}:
            models = {n: model for n, model in models.items() if self._category(n, model) in wanted}
        names = list(models)
        if bounds.type == Bounds.TYPE_SPHERE:
            match bounds.points:
                case [centre, size] if size.x >= 0 and math.isfinite(sum(_vector(centre))):
                    names = self._control.near(models, _vector(centre), size.x)
                case _:
                    raise SimrigError("a sphere has two points: its centre, and its radius as x")
        response.entities = sorted(matching(names, filters.filter) if filters.filter else names)

    def measure(self, request: Any, response: Any) -> None:
        """Answer GetEntityState."""
        time, motion = self._control.measure(request.entity)
        state = response.state
        state.header.frame_id, state.header.stamp = "world", to_stamp(time)
        state.pose = to_pose(motion.pose)
        v, w = state.twist.linear, state.twist.angular
        (v.x, v.y, v.z), (w.x, w.y, w.z) = motion.linear, motion.angular

    def place(self, request: Any, _response: Any) -> None:
        """Answer SetEntityState."""
        state = request.state
        twist = _vector(state.twist.linear), _vector(state.twist.angular)
        motion = checked_motion(Motion(from_pose(state.pose), *twist))
        if any((*_vector(state.acceleration.linear), *_vector(state.acceleration.angular))):
            model = self._control.models().get(request.entity)
            if model and model.is_static:
                raise SimrigError(f"{request.entity!r} is static, so it cannot accelerate")
        placing = self._control.place(request.entity, motion, state.header.frame_id)
        self._on_placed(request.entity, placing)

    def _category(self, name: str, model: Model) -> Any:
        if name in self._control.robots:
            return EntityCategory.CATEGORY_ROBOT
        if model.is_static:
            return EntityCategory.CATEGORY_STATIC_OBJECT
        return EntityCategory.CATEGORY_DYNAMIC_OBJECT


def _vector(v: Any) -> Vector:
    return (v.x, v.y, v.z)
