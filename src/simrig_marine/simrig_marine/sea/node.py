"""The node `sea`: the weather and the waves on a topic, and a service that changes them."""

import json
from typing import Any

from geometry_msgs.msg import Vector3
from rclpy.node import Node
from simrig_msgs.msg import SeaState
from simrig_msgs.srv import SetWeather
from std_msgs.msg import Header

from simrig_core.errors import InputError, Place
from simrig_core.yaml_reader import Value
from simrig_marine.sea import KIND, SET_SERVICE, STATE_TOPIC
from simrig_marine.sea.surface import FADE, Spell, Surface
from simrig_marine.sea.weather import NAMES, Weather, read_changes
from simrig_ros import qos
from simrig_ros.conversions import to_stamp
from simrig_ros.node import parameter, run_node
from simrig_systems.channel import Message, NodeEnd
from simrig_systems.run_folder import system_name


class SeaNode(Node):
    """The ROS side of the sea's system."""

    def __init__(self, **options: Any) -> None:
        super().__init__("sea", **options)
        model = parameter(self, "model", "", "the model that the system is in")
        self._seed = parameter(self, "seed", 0, "that of the system")
        self._refusals = json.loads(parameter(self, "refusals", "{}", "JSON: what it cannot have"))
        self._state = self.create_publisher(SeaState, STATE_TOPIC, qos.LATCHED)
        self._system = NodeEnd(system_name(KIND, model))
        self.create_service(SetWeather, SET_SERVICE, self._set)
        self._system.connect(self._on_state)

    def _set(self, request: Any, response: Any) -> Any:
        texts = {name: ",".join(map(repr, getattr(request, name))) for name in NAMES}
        given = {
            name: Value(text, Place(SET_SERVICE), name) for name, text in texts.items() if text
        }
        try:
            response.success = self._system.send(("change", read_changes(given, self._refusals)))
            response.message = "" if response.success else "Gazebo is not there"
        except InputError as error:
            response.message = str(error).replace(f"{SET_SERVICE}: ", "")
        return response

    def _on_state(self, message: Message) -> None:
        """It is called in the channel's own thread."""
        weather, spell = Weather().changed(message[1]), Spell.from_plain(message[2])
        surface = Surface(spell, self._seed)
        state = SeaState(
            header=Header(stamp=to_stamp(max(0.0, spell.start)), frame_id="world"),
            wind=Vector3(**dict(zip("xyz", weather.wind, strict=True))),
            gusts=weather.gusts,
            current=Vector3(**dict(zip("xyz", weather.current, strict=True))),
            waves=list(weather.waves),
            swell=list(weather.swell),
            amplitude=surface.amplitudes.tolist(),
            wave_number_x=surface.wave_numbers[0].tolist(),
            wave_number_y=surface.wave_numbers[1].tolist(),
            frequency=surface.frequencies.tolist(),
            phase=surface.phases.tolist(),
            earlier_amplitude=surface.earlier_amplitudes.tolist(),
            fade=FADE,
        )
        self._state.publish(state)


def main() -> int:
    """Run the node."""
    return run_node(SeaNode)
