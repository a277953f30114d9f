"""The world's system that stops Gazebo's loop between steps.

It waits in `post_update`: the step's result is there, the sensors take their samples meanwhile,
and Gazebo looks at its orders afterwards. Gazebo stays unpaused behind it, so the next iteration is
the next step. A pause would run iterations of its own, as many as the wall clock allows.

It takes `(serial, request, *arguments)`, and answers `(serial, outcome, value)`. A request with the
serial NEWS gets no answer. The world node alone moves it between its states:

    free      Gazebo runs or pauses as if there were no gate
    closed    Gazebo waits, while the world node gives it an order
    open      Gazebo waits, except for the steps that anybody asks for
"""

import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from simrig_core.errors import InputError, SimrigError
from simrig_systems import transport, wire
from simrig_systems.channel import Message, Peer
from simrig_systems.gazebo import nanoseconds, sim
from simrig_systems.lockstep import BAD_INPUT, FAILURE, GATE, NEWS, PAUSED_ELSEWHERE
from simrig_systems.lockstep.commands import Commands
from simrig_systems.lockstep.readings import Readings
from simrig_systems.lockstep.server import Server
from simrig_systems.lockstep.taps import Taps
from simrig_systems.run_folder import run_file
from simrig_systems.system import ASKING, FAILURES, RUNNERS, as_xml

REPORT_GAP = 0.1
"""Wall-clock seconds between two regular reports, as between Gazebo's own statistics."""

_POLL_GAP = 0.002
_FIRST_TICK, _TICK_GAP, _POSES_GAP = 0.006, 0.02, 0.25
"""Wall-clock seconds: from a step to the first repeat of its result, and between repeats."""

_LATER = object()
"""In place of an answer that is not known yet."""

_READINGS = ("models", "links", "pose", "velocity", "joint_names", "joints")
_COMMANDS = ("tell", "describe", "read", "hand_over", "publish", "push")


@dataclass
class _Asker:
    peer: Peer
    serial: int

    def answer(self, value: Any, outcome: str = "") -> None:
        if self.serial != NEWS:
            self.peer.send((self.serial, outcome, value))


@dataclass
class _Steps:
    asker: _Asker
    count: int
    began_at: float
    taken: int = 0


class Gate:
    """What Gazebo calls. Its settings are the `<topic>`s of a script that started the run."""

    def configure(self, entity: int, plugin: Any, ecm: Any, _events: Any) -> None:
        """Open the socket."""
        path = run_file(GATE, ".sock")
        assert path, "only a run loads this system"
        self._world, self._ecm = sim.World(entity), ecm
        self._topics = f"/world/{self._world.name(ecm)}"
        self._server = Server(path, self._take, self._forget)
        self._taps = Taps()
        self._taps.open((each.text or "" for each in as_xml(plugin).iterfind("topic")), 0)
        self._state, self._resets, self._turns, self._step_ns = "free", 0, 0, 0
        self._keeper: Peer | None = None
        self._scripts: set[Peer] = set()
        self._steps: _Steps | None = None
        self._waits: list[tuple[_Asker, Callable[[], Any]]] = []
        self._reported: object = None
        self._poll_due = self._report_due = 0.0
        self._start_episode()

    def reset(self, _info: Any, _ecm: Any) -> None:
        """Drop what is under way."""
        self._end_steps(PAUSED_ELSEWHERE)
        self._state, self._resets = "free", self._resets + 1
        self._taps.forget()
        self._start_episode()

    def _start_episode(self) -> None:
        self._readings = Readings(self._world, self._ecm)
        self._commands = Commands(self._readings, lambda: self._now_ns)
        self._now_ns = self._iterations = 0
        self._stirs = False

    def pre_update(self, info: Any, ecm: Any) -> None:
        """Carry out the scripts' commands."""
        try:
            if self._scripts and self._state == "free":
                self._readings.survey()
            if not info.paused:
                self._commands.apply(info.dt.total_seconds(), ecm)
        except Exception:
            self._fail()
            raise

    def update(self, _info: Any, _ecm: Any) -> None:
        """Have the last word before the physics."""
        if self._stirs:
            self._stirs = False
            self._readings.stir()

    def post_update(self, info: Any, _ecm: Any) -> None:
        """Count the step, answer requests, and wait for as long as the world is to stand still."""
        try:
            self._iterations, self._is_paused = info.iterations, info.paused
            self._turns += 1
            # Python is given whole microseconds, and the clock must not be seen to go back.
            rounded, exact = nanoseconds(info.sim_time), self._iterations * self._step_ns
            self._now_ns = exact if 0 <= exact - rounded < 1000 else rounded
            self._count_step()
            if (self._state == "free" or self._steps) and time.monotonic() >= self._poll_due:
                self._poll_due = time.monotonic() + _POLL_GAP
                self._serve(0.0)
            if self._must_wait():
                self._stand_still()
        except Exception:
            self._fail()
            raise

    def shutdown(self) -> None:
        """Prepare for Gazebo's end."""
        transport.close_all()

    def _count_step(self) -> None:
        if steps := self._steps:
            if self._is_paused:
                self._state = "free"
                self._end_steps(PAUSED_ELSEWHERE)
                return
            steps.taken += 1
            if steps.taken == steps.count or FAILURES:
                self._end_steps("")

    def _end_steps(self, cause: str) -> None:
        if steps := self._steps:
            self._steps = None
            if steps.asker.peer is self._keeper:
                self._report(is_owed=True)
            if FAILURES:
                steps.asker.answer(FAILURES[0], FAILURE)
            else:
                steps.asker.answer((steps.taken, cause))

    def _must_wait(self) -> bool:
        if self._state == "free":
            return False
        return not self._steps or (bool(ASKING) and any(r.is_waiting() for r in list(ASKING)))

    def _stand_still(self) -> None:
        """Wait, and repeat what Gazebo would in a pause: its streams drop the last of a burst."""
        tick_due = poses_due = time.monotonic() + _FIRST_TICK
        repeats: list[tuple[str, str, bytes]] = []
        while self._must_wait():
            if (now := time.monotonic()) >= tick_due:
                tick_due = now + _TICK_GAP
                clock = wire.clock(self._now_ns, time.time_ns())
                transport.publish(f"{self._topics}/clock", "gz.msgs.Clock", clock)
                for runners in RUNNERS.values():
                    for runner in runners.values():
                        runner.stand_still(self._now_ns / 1e9, self._ecm)
                if now >= poses_due and self._scripts:
                    poses_due = now + _POSES_GAP
                    for repeat in (repeats := repeats or self._poses_and_joints()):
                        transport.publish(*repeat)
            is_expecting = self._waits or self._steps
            self._serve(0.001 if is_expecting else max(0.0, tick_due - time.monotonic()))

    def _poses_and_joints(self) -> list[tuple[str, str, bytes]]:
        readings = self._readings
        poses = wire.poses(self._now_ns, readings.loose_poses())
        messages = [(f"{self._topics}/dynamic_pose/info", "gz.msgs.Pose_V", poses)]
        for model in self._joint_states.keys() & readings.models():
            joints = zip(readings.joint_names(model), *readings.joints(model), strict=True)
            data = wire.joint_states(self._now_ns, joints)
            messages.append((self._joint_states[model], "gz.msgs.Model", data))
        return messages

    def _serve(self, seconds: float) -> None:
        self._report()
        self._server.serve(seconds)
        for wait in self._waits[:]:
            if (answer := wait[1]()) is not _LATER:
                self._waits.remove(wait)
                wait[0].answer(answer)

    def _report(self, *, is_owed: bool = False) -> None:
        """Tell the world node of any change, and that the loop turns. Short steps are no change."""
        now, steps = time.monotonic(), self._steps
        is_running = steps and now - steps.began_at > REPORT_GAP
        is_paused = self._is_paused if self._state == "free" else not is_running
        news = (is_paused, self._resets, self._iterations > 0, self._state)
        if is_regular := now >= self._report_due:
            self._report_due = now + REPORT_GAP
            if steps and is_running and steps.asker.peer is not self._keeper:
                steps.asker.peer.send((NEWS, "", None))
        if self._keeper and (is_owed or is_regular or news != self._reported):
            self._reported = news
            report = (is_regular, self._iterations, self._now_ns, is_paused, self._resets)
            self._keeper.send((NEWS, "", (self._state, *report)))

    def _fail(self) -> None:
        if self._keeper:
            self._keeper.send((NEWS, FAILURE, traceback.format_exc()))

    def _take(self, peer: Peer, message: Message) -> None:
        serial, request, *arguments = message
        asker = _Asker(peer, serial)
        try:
            if FAILURES and peer is not self._keeper:
                raise SimrigError(FAILURES[0])
            if request in _READINGS:
                asker.answer(getattr(self._readings, request)(*arguments))
            elif request in _COMMANDS:
                asker.answer(getattr(self._commands, request)(*arguments))
            elif (answer := getattr(self, f"_on_{request}")(asker, *arguments)) is not _LATER:
                asker.answer(answer)
        except SimrigError as error:
            asker.answer(str(error), BAD_INPUT if isinstance(error, InputError) else FAILURE)

    def _forget(self, peer: Peer) -> None:
        if peer is self._keeper:
            self._keeper = self._steps = None
            self._state = "free"  # Or Gazebo could never end.
            for script in self._scripts:
                script.hang_up()
        elif self._steps and self._steps.asker.peer is peer:
            self._steps = None
        if peer in self._scripts:
            self._scripts.remove(peer)
            if not self._scripts:
                self._taps.close()

    def _later(self, asker: _Asker, answer: Callable[[], Any]) -> Any:
        if (now := answer()) is _LATER:
            self._waits.append((asker, answer))
        return now

    def _on_keep(self, asker: _Asker, step_ns: int) -> None:
        """Make the asker the world node."""
        self._keeper, self._step_ns = asker.peer, step_ns
        self._report(is_owed=True)

    def _on_turn(self, asker: _Asker, count: int) -> Any:
        """Answer once Gazebo, which must be free, has been through so many more iterations."""
        goal = self._turns + count
        return self._later(asker, lambda: None if self._turns >= goal else _LATER)

    def _on_state(self, asker: _Asker, state: str) -> Any:
        """Go to a state, once the steps that are under way have ended."""

        def change() -> Any:
            if self._steps:
                return _LATER
            was_held, self._state = self._state != "free", state
            self._is_paused |= was_held  # Until an iteration shows what Gazebo was ordered.
            self._report()
            return None

        return self._later(asker, change)

    def _on_step(self, asker: _Asker, count: int) -> Any:
        """Answer how many steps were taken, and what ended them early. None if it is not open."""
        if self._steps:
            raise SimrigError("another client's steps are under way")
        if self._state != "open" or self._waits_to_change():
            return None
        if not count:
            return 0, ""
        self._steps = _Steps(asker, count, time.monotonic())
        return _LATER

    def _on_stir(self, asker: _Asker) -> Any:
        """Take the step of `Readings.stir`."""
        self._stirs = True
        return self._on_step(asker, 1)

    def _waits_to_change(self) -> bool:
        return any(asker.peer is self._keeper for asker, _ in self._waits)

    def _on_halt(self, _asker: _Asker, cause: str) -> None:
        """End the steps that are under way."""
        self._end_steps(cause)

    def _on_attach(self, asker: _Asker, topics: list[str], joint_states: dict[str, str]) -> None:
        """Make the asker a script, which reads these topics. Some models have one for joints."""
        self._joint_states = joint_states
        self._scripts.add(asker.peer)
        self._taps.open(topics, max(1, self._now_ns))  # Even at time 0, samples may be gone.

    def _on_time(self, _asker: _Asker) -> int:
        return self._now_ns

    def _on_sample(self, asker: _Asker, topic: str, after: int, seconds: float) -> Any:
        """Answer the time and `Taps.newest`, once its count is above `after` or time is up."""
        deadline = time.monotonic() + seconds

        def newest() -> Any:
            since_ns, count, data = self._taps.newest(topic)
            is_due = count > after or time.monotonic() >= deadline
            return (self._now_ns, since_ns, count, data) if is_due else _LATER

        return self._later(asker, newest)


def get_system() -> Gate:
    """Return the system, for Gazebo's loader."""
    return Gate()
