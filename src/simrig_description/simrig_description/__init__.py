"""Robot descriptions: URDF, SDF, Gazebo Classic conversion and bridge files."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from simrig_description.model.kinematics import Joint, Mimic
    from simrig_description.model.wiring import Camera
    from simrig_description.robot import Robot, load_robot

__all__ = ["Camera", "Joint", "Mimic", "Robot", "load_robot"]

_MODULES = {
    "Camera": "model.wiring",
    "Joint": "model.kinematics",
    "Mimic": "model.kinematics",
    "Robot": "robot",
    "load_robot": "robot",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that a user of `bridge_config` alone starts 30 ms sooner."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
