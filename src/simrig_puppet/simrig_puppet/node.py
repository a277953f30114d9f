"""The node that passes commands to a model's puppet system, and publishes its state."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.node import Node
from roboy_communication_middleware.msg import DarkRoomSensor, JointCommand, Position
from roboy_communication_simulation.msg import ExternalForce
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from std_srvs.srv import SetBool
from trajectory_msgs.msg import JointTrajectory

from simrig_puppet.body import KIND, Body, JointInfo, State
from simrig_puppet.commands import (
    WARNING_KINDS,
    Commands,
    DroppedCommandError,
    tracked_position,
)
from simrig_puppet.controllers.action import Action, Puppet
from simrig_puppet.controllers.gripper import GripperController
from simrig_puppet.controllers.specs import ForwardSpec, GripperSpec, TrajectorySpec, parse_specs
from simrig_puppet.controllers.trajectory import TrajectoryController, points_of
from simrig_puppet.names import Names
from simrig_puppet.outputs import Outputs
from simrig_puppet.reach.service import ReachService
from simrig_ros import qos
from simrig_ros.conversions import to_seconds
from simrig_ros.diagnostics import Warnings
from simrig_ros.echoes import Echoes
from simrig_ros.node import parameter, run_node
from simrig_systems.channel import Message, NodeEnd
from simrig_systems.run_folder import system_name

_MOST_ECHOES = 1000
"""How many poses of a dance may be published while one waits to be received."""


class PuppetNode(Node):
    """Subscribes only once the model is known, so that no command is lost while Gazebo starts."""

    def __init__(self, **options: Any) -> None:
        super().__init__("puppet", **options)
        model = parameter(self, "model", "roboy", "the model's name in Gazebo")
        self._hip_id = parameter(self, "hip_id", 4, "the tracker that places the model")
        self._warnings = Warnings(self, WARNING_KINDS)
        self._names = Names(self)
        self._outputs = Outputs(self, model, self._names)
        self._time = 0.0
        self._reach: ReachService
        self._specs = parse_specs(parameter(self, "controllers", "[]", "JSON, from a run's plan"))
        self._actions: list[Action] = []
        topic = parameter(self, "dance_topic", "", "where the poses of its own dance are shown")
        self._dance = self.create_publisher(JointCommand, topic, qos.STREAM) if topic else None
        self._echoes = Echoes(_MOST_ECHOES)
        self._system = NodeEnd(system_name(KIND, model))
        self._system.connect(self._on_report)

    def _on_report(self, report: Message) -> None:
        match report:
            case ("state", *fields):
                state = self._reach.state = State(*fields)
                self._time = state.time
                self._outputs.publish(state)
                for action in self._actions:
                    action.publish(state)
            case ("progress" | "outcome" | "reset", *_):
                for action in self._actions:
                    action.on_report(report)
            case ("dance", names, positions):
                self._show_dance(JointCommand(link_name=names, angle=positions))
            case ("warning", kind, text):
                self._warnings.warn(kind, text)
            case ("body", joints, *fields):
                body = Body([JointInfo(*joint) for joint in joints], *fields)
                self._outputs.describe(body)
                self._commands = Commands(body, self._warnings.warn)
                self._reach = ReachService(self, body, self._command, self._warnings.warn)
                self._open_controllers(body)
                self._open_inputs()

    def _command(self, names: list[str], positions: list[float]) -> None:
        self._system.send(self._commands.joints(names, positions))

    def _show_dance(self, command: JointCommand) -> None:
        """Publish a pose that has been taken already, if anybody but this node listens."""
        if self._dance and self._dance.get_subscription_count() > 1:
            with self._echoes.publishing(bytes(command.angle)):
                self._dance.publish(command)

    def _open_controllers(self, body: Body) -> None:
        puppet = Puppet(self, body, self._system.send, self._warnings.warn, lambda: self._time)
        for spec in self._specs:
            match spec:
                case TrajectorySpec():
                    self._actions.append(TrajectoryController(puppet, spec))
                case GripperSpec():
                    self._actions.append(GripperController(puppet, spec))
                case ForwardSpec():
                    self._take(Float64MultiArray, spec.topic, partial(self._forward, spec))

    def _open_inputs(self) -> None:
        joints, place, names = self._commands.joints, self._commands.place, self._names
        inputs: list[tuple[Any, list[str], Callable[[Any], Message | None]]] = [
            (
                JointCommand,
                names("middleware/JointCommand"),
                lambda m: joints(m.link_name, m.angle),
            ),
            (JointState, ["joint_commands"], self._joint_command),
            (JointTrajectory, ["joint_trajectory"], self._trajectory),
            (Position, names("middleware/Position", "position"), lambda m: place((m.x, m.y, m.z))),
            (DarkRoomSensor, names("middleware/DarkRoom/sensor_location"), self._tracked),
            (ExternalForce, names("external_force", "external_force"), self._push),
        ]
        for kind, topics, translate in inputs:
            for topic in topics:
                self._take(kind, topic, translate)
        # `ready` waits for the first of these, so it is made last.
        for service in reversed(names("hold", "hold")):
            self.create_service(SetBool, service, self._hold)

    def _take(self, kind: Any, topic: str, translate: Callable[[Any], Message | None]) -> None:
        def pass_on(message: Any, info: dict[str, Any]) -> None:
            sent_at = info["source_timestamp"]
            if kind is JointCommand and self._echoes.is_echo(bytes(message.angle), sent_at):
                return
            try:
                if command := translate(message):
                    if command[0] == "joints":
                        self._reach.give_way(command[1])
                    self._system.send(command)
            except DroppedCommandError as error:
                self._warnings.warn("dropped commands", f"dropped a command on {topic}: {error}")

        self.create_subscription(kind, topic, pass_on, qos.COMMANDS)

    def _joint_command(self, message: JointState) -> Message:
        """Take its first array that is filled: a whole state, as sliders send, is a pose."""
        if message.position or not (message.velocity or message.effort):
            return self._commands.joints(message.name, message.position)
        if message.velocity:
            return self._commands.velocities(message.name, message.velocity)
        return self._commands.efforts(message.name, message.effort)

    def _forward(self, spec: ForwardSpec, message: Float64MultiArray) -> Message:
        commands = self._commands
        ways = {"position": commands.joints, "velocity": commands.velocities}
        return ways.get(spec.interface, commands.efforts)(spec.joints, message.data)

    def _trajectory(self, message: JointTrajectory) -> Message:
        stamp = to_seconds(message.header.stamp)
        return self._commands.trajectory(message.joint_names, points_of(message), stamp, self._time)

    def _tracked(self, message: DarkRoomSensor) -> Message | None:
        positions = [(p.x, p.y, p.z) for p in message.position]
        position = tracked_position(message.ids, positions, self._hip_id)
        return None if position is None else self._commands.place(position)

    def _push(self, m: ExternalForce) -> Message:
        return self._commands.push(m.name, (m.x, m.y, m.z), (m.f_x, m.f_y, m.f_z), m.duration / 1e3)

    def _hold(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        try:
            response.success = self._system.send(self._commands.hold(request.data))
        except DroppedCommandError as error:
            response.message = str(error)
        return response


def main() -> int:
    """Run the node."""
    return run_node(PuppetNode)
