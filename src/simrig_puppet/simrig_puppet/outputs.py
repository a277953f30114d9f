"""The topics on which a puppet's state goes out."""

from array import array

from rclpy.node import Node
from roboy_communication_middleware.msg import Pose
from roboy_communication_simulation.msg import Pose as SimulationPose
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool
from tf2_msgs.msg import TFMessage

from simrig_core.names import ros_name
from simrig_core.transforms import Transform
from simrig_puppet.body import Body, State
from simrig_puppet.names import Names
from simrig_ros import qos
from simrig_ros.conversions import to_stamp, to_tf
from simrig_ros.node import parameter

_POSE_FIELDS = ("x", "y", "z", "qx", "qy", "qz", "qw")


class Outputs:
    """Joint states, link poses, the root link's place in TF, and whether the base is held."""

    def __init__(self, node: Node, model: str, names: Names) -> None:
        self._root_frame = parameter(node, "root_frame", "", "TF frame of the root link, if free")
        topics = {
            **dict.fromkeys(names(f"simulation/{ros_name(f'{model}_pose')}", "link_poses"), Pose),
            parameter(node, "pose_topic", "", "a further topic for the poses"): Pose,
            parameter(node, "simulation_pose_topic", "", "one of the other type"): SimulationPose,
        }
        kinds = {
            node.resolve_topic_name(topic, only_expand=True): kind
            for topic, kind in topics.items()
            if topic
        }
        self._poses = [
            (node.create_publisher(kind, topic, qos.STREAM), kind())
            for topic, kind in kinds.items()
        ]
        self._joint_states = node.create_publisher(JointState, "joint_states", qos.STREAM)
        self._tf = node.create_publisher(TFMessage, "/tf", qos.STREAM)
        self._held = [node.create_publisher(Bool, t, qos.LATCHED) for t in names("held", "held")]
        self._joint_state = JointState()
        self._was_held: bool | None = None

    def describe(self, body: Body) -> None:
        """Take the names of the joints and links."""
        self._joint_state.name = [joint.name for joint in body.joints]
        for _, message in self._poses:
            message.name = body.links

    def publish(self, state: State) -> None:
        """Publish one state. The messages are reused, as making them costs more than sending."""
        joints = self._joint_state
        joints.header.stamp = stamp = to_stamp(state.time)
        joints.position, joints.velocity = array("d", state.positions), array("d", state.velocities)
        joints.effort = array("d", state.efforts)
        self._joint_states.publish(joints)
        heard = [each for each in self._poses if each[0].get_subscription_count()]
        columns = [array("f", c) for c in zip(*state.link_poses, strict=True)] if heard else []
        for publisher, message in heard:
            for field, column in zip(_POSE_FIELDS, columns, strict=True):
                setattr(message, field, column)
            publisher.publish(message)
        if self._root_frame:
            x, y, z, qx, qy, qz, qw = state.link_poses[0]
            edge = to_tf("world", self._root_frame, Transform((x, y, z), (qx, qy, qz, qw)), stamp)
            self._tf.publish(TFMessage(transforms=[edge]))
        if state.is_held != self._was_held:
            self._was_held = state.is_held
            for publisher in self._held:
                publisher.publish(Bool(data=state.is_held))
