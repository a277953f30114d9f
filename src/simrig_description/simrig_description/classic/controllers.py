"""ROS topics for the stock controllers that a model brings along, other than its drive."""

from simrig_core.xml_reader import Element
from simrig_description.bridge_config import BridgeEntry, Direction
from simrig_description.elements import attribute, set_text, switch_in, text_in
from simrig_description.model.kinematics import MOVABLE_TYPES
from simrig_description.model.wiring import Wiring

_NUMBER = ("std_msgs/msg/Float64", "gz.msgs.Double")
_TRAJECTORY = ("trajectory_msgs/msg/JointTrajectory", "gz.msgs.JointTrajectory")
_EMPTY = ("std_msgs/msg/Empty", "gz.msgs.Empty")


def bridge_controller(plugin: Element, system: str, wiring: Wiring) -> str:
    """Bridge the commands of a system such as `Thruster`. Return a clause for the report."""
    if system == "MulticopterMotorModel" or switch_in(plugin, "use_actuator_msg"):
        return "; its gz.msgs.Actuators are not bridged"
    if system == "JointTrajectoryController" and plugin.find("joint_name") is None:
        joints = wiring.model.iterfind("joint")  # It then takes them all.
        wiring.driven_joints += [attribute(j) for j in joints if j.get("type") in MOVABLE_TYPES]
    entries = [
        BridgeEntry(ros_topic, gz_topic, *types, Direction.ROS_TO_GZ)
        for ros_topic, gz_topic, types in _commands(plugin, system, wiring)
    ]
    wiring.bridge += [entry for entry in entries if entry not in wiring.bridge]
    taken = [f"{entry.ros_type} on {entry.ros_topic}" for entry in entries]
    return f"; it takes {' and '.join(taken)}" if taken else ""


def _commands(
    plugin: Element, system: str, wiring: Wiring
) -> list[tuple[str, str, tuple[str, str]]]:
    """Return the ROS topic, the Gazebo topic and the types of each command."""
    model, joint = f"/model/{attribute(wiring.model)}", text_in(plugin, "joint_name")

    def topics(tag: str, name: str, gz_default: str) -> tuple[str, str]:
        if own := text_in(plugin, tag):
            # In the robot's namespace, or its copies would all obey one command.
            set_text(plugin, tag, topic := wiring.topic(own))
            return topic, topic
        return wiring.default_topic(name), _as_gazebo_spells(gz_default)

    match system:
        case "JointPositionController" | "JointController" if sub := text_in(plugin, "sub_topic"):
            return [(*topics("topic", sub, f"{model}/{sub}"), _NUMBER)]
        case "JointPositionController":
            default = f"{model}/joint/{joint}/{text_in(plugin, 'joint_index', '0')}/cmd_pos"
            return [(*topics("topic", f"{joint}/cmd_pos", default), _NUMBER)]
        case "JointController":
            default = f"{model}/joint/{joint}/cmd_vel"
            return [(*topics("topic", f"{joint}/cmd_vel", default), _NUMBER)]
        case "ApplyJointForce":
            default = _as_gazebo_spells(f"{model}/joint/{joint}/cmd_force")
            return [(wiring.default_topic(f"{joint}/cmd_force"), default, _NUMBER)]
        case "JointTrajectoryController":
            default = f"{model}/joint_trajectory"
            return [(*topics("topic", "controller/joint_trajectory", default), _TRAJECTORY)]
        case "DetachableJoint":
            detach = "detach_topic" if text_in(plugin, "detach_topic") else "topic"
            return [
                (*topics(tag, verb, f"{model}/detachable_joint/{verb}"), _EMPTY)
                for tag, verb in (("attach_topic", "attach"), (detach, "detach"))
            ]
        case "Thruster":
            return [(*_thruster_topics(plugin, joint, wiring), _NUMBER)]
    return []


def _thruster_topics(plugin: Element, joint: str, wiring: Wiring) -> tuple[str, str]:
    folder = text_in(plugin, "namespace")
    if folder and wiring.namespace:
        set_text(plugin, "namespace", folder := wiring.topic(folder).lstrip("/"))
    gz_folder, own = folder or attribute(wiring.model), text_in(plugin, "topic")
    command = "cmd_vel" if switch_in(plugin, "use_angvel_cmd") else "cmd_thrust"
    name = own or f"{joint}/{command}"
    ros_topic = wiring.topic(f"{folder}/{name}") if folder else wiring.default_topic(name)
    gz_topic = f"{gz_folder}/{own}" if own else f"model/{gz_folder}/joint/{name}"
    return ros_topic, _as_gazebo_spells(gz_topic)


def _as_gazebo_spells(topic: str) -> str:
    for forbidden in ("@", "~", ":="):
        topic = topic.replace(forbidden, "")
    return "/" + topic.replace(" ", "_").replace("//", "").lstrip("/")
