"""The service and the topic `reach` of a robot's node."""

import functools
import math
import queue
import threading
import time
from collections.abc import Callable, Container, Iterable
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future
from simrig_msgs import msg, srv

from simrig_gazebo.worker import Worker
from simrig_puppet.body import Body, State
from simrig_puppet.reach.goals import Reach, coming_pose
from simrig_puppet.reach.stream import Stream, Wish
from simrig_ros import qos
from simrig_ros.conversions import from_pose
from simrig_ros.node import parameter

_PATIENCE = 120.0
"""Wall-clock seconds for a solve. The first also loads Pinocchio and the robot's meshes."""

_WORKER = Worker("simrig_puppet.reach.worker")
_FIRST_USE = threading.Lock()


class ReachService:
    """It offers nothing if the node has no parameter `skeleton`.

    Attributes:
        state: The robot's newest, which the node must keep up to date.
    """

    def __init__(
        self,
        node: Node,
        body: Body,
        command: Callable[[list[str], list[float]], object],
        warn: Callable[[str, str], None],
    ) -> None:
        """`command(names, positions)` and `warn(kind, text)` are called from another thread."""
        self.state: State | None = None
        file = parameter(node, "skeleton", "", "the run's file of the robot's joints and shapes")
        self._robot = [file, parameter(node, "frame_prefix", "", "goes before its frames' names")]
        self._node, self._command, self._warn = node, command, warn
        self._joints = body.joints
        self._stream = Stream()
        self._streamed: dict[str, float] = {}
        self._overruled: set[str] = set()
        self._ruling = threading.Lock()
        if file:
            node.create_subscription(msg.ReachGoal, "reach", self._hear, qos.ANY_PUBLISHER)
            group = ReentrantCallbackGroup()
            node.create_service(srv.Reach, "reach", self._answer, callback_group=group)

    def give_way(self, indices: Iterable[int]) -> None:
        """Leave these joints to a command that is newer than the topic's last goal."""
        with self._ruling:
            self._overruled.update(self._joints[index].name for index in indices)

    async def _answer(self, request: Any, response: Any) -> Any:
        def solve() -> None:
            future.set_result(self._solve([_wish(request)], {}, (), is_following=False))
            if executor := self._node.executor:
                executor.wake()

        future = Future()
        _later(solve)
        (answer,) = await future
        response.message, response.distance, response.angle = str(answer), math.nan, math.nan
        if isinstance(answer, Reach):
            response.success = bool(answer)
            response.distance, response.angle = answer.distance, answer.angle
            response.joint_names = list(answer.joints)
            response.positions = list(answer.joints.values())
        return response

    def _hear(self, message: Any) -> None:
        with self._ruling:
            self._overruled.clear()
        if self._stream.add(_wish(message), time.monotonic()):
            _later(self._follow)

    def _follow(self) -> None:
        wishes, is_following = self._stream.take(time.monotonic())
        # The state may not show a stream's last targets yet.
        start = self._streamed if is_following else {}
        for answer in self._solve(wishes, start, self._overruled, is_following=is_following):
            if isinstance(answer, str):
                self._warn("dropped commands", f"dropped a command on reach: {answer}")
                continue
            self._streamed = answer.joints
            if not answer:
                self._warn("clamped positions", str(answer))

    def _solve(
        self,
        wishes: list[Wish],
        start: dict[str, float],
        spared: Container[str],
        *,
        is_following: bool,
    ) -> list[Reach | str]:
        """Command the joints not spared. Return how near each wish comes, or why it is refused."""
        if (state := self.state) is None:
            return ["the robot has not started yet"] * len(wishes)
        present = {j.name: at for j, at in zip(self._joints, state.positions, strict=True)}
        start = coming_pose(self._joints, present, [at for at, *_ in state.setpoints]) | start
        root = [state.link_poses[0][:3], state.link_poses[0][3:]]
        fields = _WORKER.call([self._robot, wishes, root, present, start, is_following], _PATIENCE)
        if fields is None:
            return ["the solver failed; see the run's log"] * len(wishes)
        answers = [each if isinstance(each, str) else Reach(**each) for each in fields]
        if reaches := [answer for answer in answers if isinstance(answer, Reach)]:
            with self._ruling:
                targets = {name: at for name, at in reaches[0].joints.items() if name not in spared}
                if targets:
                    self._command(list(targets), list(targets.values()))
        return answers


def _wish(message: Any) -> Wish:
    position, rotation = from_pose(message.pose.pose)
    frame = message.pose.header.frame_id
    return Wish(message.link, frame, position, None if message.position_only else rotation)


def _later(job: Callable[[], None]) -> None:
    """Have the one thread that talks to the worker do a job, after those of any robot before it."""
    with _FIRST_USE:
        _jobs().put(job)


@functools.cache
def _jobs() -> queue.SimpleQueue[Callable[[], None]]:
    def work() -> None:
        while True:
            jobs.get()()

    jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
    threading.Thread(target=work, daemon=True).start()
    return jobs
