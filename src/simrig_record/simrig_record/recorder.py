"""The node `recorder`: one recording at a time, from the run's start or on request."""

import itertools
import json
import os
import re
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rclpy.node import Node
from std_msgs.msg import String
from std_srvs.srv import SetBool

from simrig_core.errors import SimrigError
from simrig_record import settling
from simrig_record.names import RECORD_SERVICE, RECORDING_TOPIC
from simrig_record.writing.selection import Selection
from simrig_ros import qos
from simrig_ros.node import parameter, run_node

if TYPE_CHECKING:
    from simrig_record.writing.take import Take


class Recorder(Node):
    """Listens to nothing while it does not record."""

    def __init__(self, **options: Any) -> None:
        super().__init__("recorder", **options)
        file = parameter(self, "file", "", "a new MCAP file, to record in from the start")
        self._folder = Path(parameter(self, "folder", "recordings", "where the service records"))
        self._title = parameter(self, "title", "run", "what its files' names begin with")
        self._selection = Selection(
            parameter(self, "topics", ["*"], "patterns; a leading - leaves out"),
            parameter(self, "depth_topics", list[str](), "images that must stay raw"),
        )
        self._downloads = parameter(self, "downloads", "", "a folder, to link finished files in")
        self._take: Take | None = None
        self._problem = ""
        self._state = self.create_publisher(String, RECORDING_TOPIC, qos.LATCHED)
        self.create_service(SetBool, RECORD_SERVICE, self._on_request)
        if socket := parameter(self, "socket", "", "on which a script waits for it"):
            settling.serve(Path(socket), self._settle)
        if file:
            self._start(Path(file))
        else:
            self._say()

    def destroy_node(self) -> None:
        """Finish the file."""
        if take := self._take:
            take.stop()
        super().destroy_node()

    def _on_request(self, request: Any, response: Any) -> Any:
        try:
            take = self._take
            if request.data:
                take = take or self._start(self._unused_path())
            elif take:
                take.stop()
            else:
                raise SimrigError("nothing is being recorded")
            response.success, response.message = not take.problem, take.problem or str(take.path)
        except SimrigError as error:
            response.message = str(error)
        return response

    def _unused_path(self) -> Path:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise SimrigError(f"cannot make the folder {self._folder}: {error.strerror}") from None
        title = re.sub(r"[^\w-]", "_", self._title)[:64]
        stem = f"{title}_{time.strftime('%Y-%m-%d_%H-%M-%S')}"
        endings = itertools.chain([""], (f"_{number}" for number in itertools.count(2)))
        paths = (self._folder / f"{stem}{ending}.mcap" for ending in endings)
        return next(itertools.filterfalse(os.path.lexists, paths))

    def _start(self, path: Path) -> "Take":
        from simrig_record.writing.take import Take  # Most runs record nothing.

        self._take = take = Take(self, path, self._selection, self._on_end)
        self._problem = ""
        self._say(file=path.name)
        return take

    def _on_end(self, take: "Take") -> None:
        self._take, self._problem = None, take.problem
        if not self.context.ok():
            return
        if is_offered := bool(self._downloads) and take.path.exists():
            (link := Path(self._downloads, take.path.name)).unlink(missing_ok=True)
            link.symlink_to(take.path.absolute())
        self._say(saved=take.path.name if is_offered else "", problem=take.problem)

    def _settle(self) -> str:
        if take := self._take:
            take.settle()
        return self._problem

    def _say(self, file: str = "", saved: str = "", problem: str = "") -> None:
        state = {"file": file, "saved": saved, "problem": problem}
        self._state.publish(String(data=json.dumps(state)))


def main() -> int:
    """Run the node."""
    return run_node(Recorder)
