"""The world node, which pauses, steps and resets a run, and what it needs in the world."""

from simrig_bringup.plan import Plan
from simrig_core.xml_reader import parse_xml

_RENDERED_TYPES = ("camera", "depth", "rgbd", "thermal", "gpu_")
"""Parts of the names of sensor types."""

_SHUTTER_TOPIC = "/simrig/shutter"
_SHUTTER = f"""
<model name="simrig_shutter"><static>true</static><link name="link">
  <sensor name="shutter" type="camera">
    <topic>{_SHUTTER_TOPIC}</topic>
    <camera>
      <triggered>true</triggered>
      <trigger_topic>{_SHUTTER_TOPIC}/trigger</trigger_topic>
      <image><width>4</width><height>4</height></image>
      <visibility_mask>0</visibility_mask>
    </camera>
  </sensor>
</link></model>
"""


def add_controls(plan: Plan) -> None:
    """Add the node. Call this when the world has all its models, and before it is written."""
    starts = plan.odometry
    parameters = {
        "world": plan.world.name,
        "world_file": plan.world_file,
        "systems": plan.systems,
        "reset_services": plan.reset_services,
        "robots": [robot["name"] for robot in plan.viewer["robots"]],
        "odometry_models": [start.model for start in starts],
        "odometry_topics": [start.topic for start in starts],
        "odometry_frames": [start.frame for start in starts],
        "odometry_child_frames": [start.child_frame for start in starts],
        "odometry_poses": [float(n) for s in starts for n in (*s.pose.position, *s.pose.rotation)],
    }
    if _renders(plan):
        plan.world.add_model(parse_xml(_SHUTTER, "the shutter"))
        parameters["shutter"] = _SHUTTER_TOPIC
    plan.add_node("simrig_gazebo", "world", parameters, side="sim")
    plan.wait_for("message", "/sim/paused", side="sim")
    plan.wait_for("service", "/sim/reset", side="sim")


def _renders(plan: Plan) -> bool:
    systems = (plugin.get("name", "") for plugin in plan.world.element.iterfind("plugin"))
    if not any(name.endswith("::Sensors") for name in systems):
        return False
    kinds = {sensor.get("type", "") for sensor in plan.world.element.iter("sensor")}
    return plan.includes_rendered_sensors or any(t in k for t in _RENDERED_TYPES for k in kinds)
