"""What a run costs beside bare `gz sim` on the same world: time to `ready`, CPU and memory."""

import contextlib
import itertools
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import psutil
import rclpy
from geometry_msgs.msg import Twist

from simrig_bringup.installed import checkout
from simrig_core.errors import SimrigError
from simrig_core.waiting import wait_until
from simrig_gazebo.bindings import message_type, transport
from simrig_gazebo.install import GZ_SIM
from simrig_ros import qos
from simrig_tests.benchmark import compare, cpu_seconds
from simrig_tests.run import Program, Run

ROUNDS = 3
BOATS = 32
IDLE_SECONDS = 8.0
MEGABYTE = 1e6
_OURS = re.compile(
    r'<plugin [^>]*PythonSystemLoader.*?</plugin>|<model name="simrig_.*?</model>', re.DOTALL
)


class BareGazebo:
    """A run's Gazebo command on a copy of its world, with none of simrig's systems or models."""

    def __init__(self, run: Run, copy: Path) -> None:
        folder, environment = run.folder, run.host_of("world").environ()
        for file in filter(Path.is_file, folder.rglob("*")):
            (twin := copy / file.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
            if file.suffix in (".sdf", ".urdf"):
                text = file.read_text().replace(str(folder), str(copy))
                twin.write_text(_OURS.sub("", text))
            else:
                shutil.copyfile(file, twin)
        self._environment = {k: v.replace(str(folder), str(copy)) for k, v in environment.items()}
        self._environment["GZ_PARTITION"] = os.environ["GZ_PARTITION"]
        self._world = copy / "world.sdf"

    @contextlib.contextmanager
    def until(
        self, topics: list[str], kind: str, condition: Callable[[Any], bool]
    ) -> Iterator[tuple[Program, float]]:
        """Yield Gazebo, and the seconds that it took to send a fitting message on every topic."""
        node, heard, turns = transport.Node(), {}, itertools.cycle(topics)

        def listen(listener: Any, topic: str) -> None:
            def hear(message: Any) -> None:
                if condition(message):
                    heard.setdefault(topic, time.monotonic())

            listener.subscribe(message_type(kind, kind.lower()), topic, hear)

        def has_heard() -> bool:
            if gazebo.process.poll() is not None:
                raise SimrigError(f"Gazebo ended:\n{gazebo.output}")
            # Gazebo may drop a registration as it starts, and a twin subscription repeats it.
            if (topic := next(turns)) not in heard:
                listen(twin := transport.Node(), topic)
                time.sleep(0.1)
                twin.unsubscribe(topic)
            return len(heard) == len(topics)

        for topic in topics:
            listen(node, topic)
        command = (*GZ_SIM, "-sr", "--headless-rendering", self._world)
        with Program(*command, env=self._environment) as gazebo:
            wait_until(has_heard, f"a message on {topics[-1]}", 200)
            for topic in topics:
                node.unsubscribe(topic)
            yield gazebo, max(heard.values()) - gazebo.started_at
            gazebo.process.kill()


@contextlib.contextmanager
def up(target: str, **arguments: object) -> Iterator[tuple[Run, float]]:
    """Yield `./simrig up` with every default, and the seconds that it took to be ready."""
    command = (checkout() / "simrig", "up")
    # With no client: bare Gazebo has none either, and discovering a fleet takes a node a while.
    with Run(
        target, command=command, ready=False, client=False, rosbridge="simrig", **arguments
    ) as run:
        run.program.wait_until_ready()
        yield run, time.monotonic() - run.program.started_at


def own_processes(run: Run) -> list[psutil.Process]:
    """Return all of a run's processes but Gazebo, the supervisor included."""
    gazebo = run.process("gz sim")
    children = [child for child in run.program.children() if child != gazebo]
    return [psutil.Process(run.program.process.pid), *children]


def loads(*groups: list[int]) -> list[float]:
    """Return the percentage of a core that each group of process ids uses, once it has settled."""
    time.sleep(2.0)
    before = [sum(map(cpu_seconds, group)) for group in groups]
    time.sleep(IDLE_SECONDS)
    after = [sum(map(cpu_seconds, group)) for group in groups]
    return [100 * (b - a) / IDLE_SECONDS for a, b in zip(before, after, strict=True)]


def roboy(folder: Path) -> list[float]:
    """Return the seconds to ready and to a bare frame, and the CPU of simrig and both Gazebos."""
    with up("roboy") as (run, ready):
        ours, gazebo = loads([p.pid for p in own_processes(run)], [run.process("gz sim").pid])
        bare = BareGazebo(run, folder)
    with bare.until(["/roboy/camera/image"], "Image", bool) as (program, frame):
        return [ready, frame, ours, gazebo, *loads([program.process.pid])]


def reachable(run: Run, names: list[str]) -> int:
    """Return how many of the boats a node that starts now can send `cmd_vel` to."""
    (context := rclpy.Context()).init(args=[], domain_id=run.domain_id)
    user = rclpy.create_node("user", context=context)
    topics = [user.create_publisher(Twist, f"/{name}/cmd_vel", qos.COMMANDS) for name in names]
    with contextlib.suppress(SimrigError):
        wait_until(lambda: all(each.get_subscription_count() for each in topics), "every boat", 10)
    count = sum(each.get_subscription_count() > 0 for each in topics)
    user.destroy_node()
    context.shutdown()
    return count


def fleet(folder: Path) -> list[float]:
    """Return the seconds to ready, to a bare step and echo; the boats reached; the megabytes."""
    names = [f"boat_{number}" for number in range(BOATS)]
    (file := folder / "fleet.yaml").write_text(
        "version: 1\nvehicles:\n" + "".join(f"  - name: {name}\n" for name in names)
    )
    with up("boat", fleet=file) as (run, ready):
        reached = reachable(run, names)
        megabytes = sum(each.memory_info().rss for each in own_processes(run)) / MEGABYTE
        bare = BareGazebo(run, folder / "copy")
    with bare.until([f"/{name}/ping/range" for name in names], "LaserScan", bool) as (_, echo):
        pass
    with bare.until(["/clock"], "Clock", lambda clock: clock.sim.nsec > 0) as (_, step):
        return [ready, step, echo, reached, megabytes]


def rounds(measure: Callable[[Path], list[float]]) -> list[tuple[float, ...]]:
    """Return each figure of a measurement, from every round."""
    rows = []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            rows.append(measure(Path(folder)))
    return list(zip(*rows, strict=True))


def main() -> int:
    """Follow each run with its baseline."""
    os.environ["GZ_PARTITION"] = f"simrig-bench-{os.getpid()}"
    ready, frame, ours, gazebo, bare = rounds(roboy)
    results = [
        compare("Roboy: up to ready, against gz sim to a frame", ready, frame, "s", at_most=1.4),
        compare("Roboy: simrig's CPU, against its Gazebo's", ours, gazebo, "%", at_most=0.2),
        compare("Roboy: simrig's CPU, against bare gz sim's", ours, bare, "%", at_most=0.2),
    ]
    ready, steps, echoes, reached, megabytes = rounds(fleet)
    what = f"{BOATS} boats"
    results += [
        # `ready` waits for every Ping, so Gazebo is timed to that too, as for Roboy's camera.
        compare(f"{what}: ready, against gz sim to echoes", ready, echoes, "s", at_most=2),
        compare(f"{what}: ready, against gz sim to its first step", ready, steps, "s"),
        compare(f"{what}: reached by a new node", min(reached), BOATS, "boats", at_least=1),
        compare(
            f"{what}: simrig's memory, against its limit", max(megabytes), 600, "MB", at_most=1
        ),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
