"""The nodes that serve all the robots of a run, and what the viewer is told of them."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from simrig_bringup.nodes import Node
from simrig_bringup.options import Options
from simrig_bringup.parts import Part, Wait
from simrig_bringup.phases.assemble import Assembly
from simrig_bringup.phases.rendering import SHUTTER, SHUTTER_TOPIC
from simrig_camera.topics import REAL_CAMERA_TOPIC
from simrig_core.files import write_file
from simrig_description.bridge_config import bridge_config_text
from simrig_description.model.wiring import entry_to_ros
from simrig_gazebo.step_threads import PID_FILE
from simrig_systems.run_folder import system_name


def state_publishers(assembly: Assembly, options: Options) -> Iterator[Part]:
    """Yield what publishes each robot's description, and its TF."""
    is_stock = options.state_publisher == "stock"
    program = ("robot_state_publisher",) * 2 if is_stock else ("simrig_gazebo", "state_publisher")
    for body in assembly.bodies.values():
        is_lazy = bool(body.gz_joint_states) or body.repeats_joint_states
        parameters = {
            "robot_description": body.urdf,
            "frame_prefix": "" if body.has_own_tf else body.frame_prefix,
            "publish_frequency": 200.0,
            # Or it drops each state whose stamp has not advanced, as while the run is paused.
            **({"ignore_timestamp": True} if is_stock else {"lazy": is_lazy}),
        }
        node = Node(
            *program,
            parameters,
            namespace=body.namespace,
            remappings=body.tf_remappings,
            follows_clock=is_stock,
        )
        yield Part(nodes=(node,), waits=(Wait("message", body.description_topic),))


def controls(assembly: Assembly, options: Options, world_file: Path) -> Part:
    """Return the node that pauses, steps, resets and changes the world, and watches its systems."""
    parts, starts = assembly.parts, [start for part in assembly.parts for start in part.odometry]
    has_shutter = assembly.world.element.find(f"model[@name='{SHUTTER}']") is not None
    has_map = any(node.executable == "map_publisher" for part in parts for node in part.nodes)
    parameters = {
        "world": assembly.world.name,
        "world_file": world_file,
        "step_ns": assembly.world.step_ns,
        # A script's steps keep to a limit that was asked for, and not to the world's own.
        "real_time_factor": assembly.world.real_time_factor * (options.real_time_factor is None),
        "pid_file": world_file.with_name(PID_FILE) if options.pin_core else "",
        "systems": [system_name(kind, part.name) for part in parts for kind in part.python_systems],
        "reset_services": [name for part in parts for name in part.reset_services],
        "robots": list(assembly.bodies),
        "odometry_models": [part.name for part in parts for _ in part.odometry],
        "odometry_topics": [start.topic for start in starts],
        "odometry_frames": [start.frame for start in starts],
        "odometry_child_frames": [start.child_frame for start in starts],
        "odometry_poses": [float(n) for s in starts for n in (*s.pose.position, *s.pose.rotation)],
        # The map's own node publishes that frame.
        "map_frame": any("drive" in part.controls for part in parts) and not has_map,
        "shutter": SHUTTER_TOPIC if has_shutter else "",
    }
    return Part(
        nodes=(Node("simrig_gazebo", "world", parameters, side="sim"),),
        waits=(Wait("message", "/sim/paused", "sim"), Wait("service", "/sim/reset", "sim")),
    )


def bridge(assembly: Assembly, options: Options, run_dir: Path) -> Part:
    """Return the bridge of all the parts' topics, and of the clock."""
    # The world's own clock: Gazebo leaves /clock alone if it finds another publisher there.
    gz_clock = f"/world/{assembly.world.name}/clock"
    entries = dict.fromkeys(
        each.for_stock_bridge() if options.bridge == "stock" else each
        for part in assembly.parts
        for each in part.bridge
        if each.ros_topic != "/clock"
    )
    clock = entry_to_ros("/clock", gz_clock, "rosgraph_msgs/Clock", "Clock")
    write_file(config := run_dir / "bridge.yaml", bridge_config_text([clock, *entries]))
    node = Node("ros_gz_bridge", "parameter_bridge", {"config_file": config})
    if options.bridge != "stock":
        parameters = {"config_file": config, "clock_rate": options.clock_rate}
        if noise := {topic: n for each in assembly.sensors for topic, n in each.noise.items()}:
            parameters["noise"] = json.dumps(noise)
        node = Node("simrig_gazebo", "topic_bridge", parameters)
    return Part(nodes=(node,), waits=(Wait("message", "/clock"),))


def scene(assembly: Assembly) -> Part:
    """Return what publishes the world on `/scene`, for RViz and the viewer."""
    bodies = assembly.bodies
    parameters = {
        "world": assembly.world.name,
        "robots": list(bodies),
        "description_topics": [body.description_topic for body in bodies.values()],
        "frame_prefixes": [body.frame_prefix for body in bodies.values()],
    }
    return Part(nodes=(Node("simrig_gazebo", "scene_publisher", parameters),))


def real_camera(options: Options) -> Part:
    """Return what relays a camera device or a video file, if one is given."""
    node = Node("simrig_camera", "real_camera", {"source": options.real_camera})
    wait = Wait("message", REAL_CAMERA_TOPIC)
    return Part(nodes=(node,), waits=(wait,)) if options.real_camera else Part()


def monitor(
    waits: Sequence[Wait], ready: str, offer: str, timeout: float, duration: float | None
) -> Node:
    """Return the node that prints `ready`, and gives the viewer its offer, which is JSON."""
    parameters = {
        "waits": list(dict.fromkeys(f"{wait.kind} {wait.name}" for wait in waits)),
        "ready_line": ready,
        "ready_timeout": timeout,
        "duration": duration or 0.0,
        "scenario": offer,
    }
    return Node("simrig_bringup", "monitor", parameters, "monitor", side="both", may_finish=True)
