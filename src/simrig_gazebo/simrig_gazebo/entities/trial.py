"""Drops a model in a world of its own, to see whether the physics survives it.

No list of limits foresees every abort: an OBJ mesh that has no normals is enough for one.
This imports `gz.sim8`, so it must stay out of any process that has `simrig_gazebo.bindings`.
"""

import functools
import math
import os
import resource
import signal
import tempfile
from pathlib import Path
from typing import Any

from lxml import etree

from simrig_core.xml_reader import add_element, parse_xml, xml_text
from simrig_gazebo.entities.limits import LONGEST
from simrig_gazebo.entities.refusal import RefusalError
from simrig_systems.gazebo import sim

_STEPS = 200
_SECONDS = 20

_WORLD = """<sdf version="1.11"><world name="trial">
  <physics type="dart"><real_time_factor>0</real_time_factor></physics>
  <plugin filename="gz-sim-physics-system" name="gz::sim::systems::Physics"/>
  <model name="ground"><static>true</static><link name="link"><collision name="plane">
    <geometry><plane><size>100 100</size></plane></geometry></collision></link></model>
</world></sdf>"""


@functools.lru_cache(maxsize=32)
def try_out(sdf: str) -> None:
    """Raise RefusalError if the model crashes or stalls Gazebo's physics, or flies apart in it."""
    root = parse_xml(_WORLD, "the trial's world")
    root[0].append(model := etree.fromstring(sdf.encode(), etree.XMLParser(huge_tree=True))[0])
    if model.find("joint") is None and model.find("link/collision/geometry/mesh") is None:
        return  # The limits cover it, and a trial takes a second or two.
    add_element(model, "pose", (0, 0, 0.05, 0.1, 0.1, 0))
    with tempfile.TemporaryDirectory(prefix="simrig-trial-") as folder:
        (world := Path(folder, "trial.sdf")).write_text(xml_text(root))
        # A fork has Gazebo's libraries loaded already.
        if not (child := os.fork()):
            try:
                _simulate(world)
            finally:
                os._exit(1)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status:
        what = {-signal.SIGALRM: "stalled", 2: "threw it apart"}.get(status, "crashed")
        advice = "Check its inertias and joints, and that each collision mesh has normals"
        raise RefusalError(
            "UNSUPPORTED_ASSETS", f"in a trial of this model, Gazebo {what}. {advice}"
        )


def _simulate(world: Path) -> None:
    """End the process with status 0 or 2, unless Gazebo fails first."""
    signal.alarm(_SECONDS)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.environ.update(GZ_PARTITION=world.parent.name, GZ_IP="127.0.0.1")
    with open(os.devnull, "r+") as nowhere:
        for stream in (0, 1, 2):
            os.dup2(nowhere.fileno(), stream)

    def check(info: Any, ecm: Any) -> None:
        if info.iterations == _STEPS:
            model = sim.Model(sim.World(sim.world_entity(ecm)).model_by_name(ecm, "model"))
            poses = [sim.Link(link).world_pose(ecm) for link in model.links(ecm)]
            is_whole = all(math.hypot(p.x(), p.y(), p.z()) < 2 * LONGEST for p in poses)
            os._exit(0 if poses and is_whole else 2)

    fixture = sim.TestFixture(str(world))
    fixture.on_pre_update(check)
    fixture.finalize()
    fixture.server().run(True, _STEPS + 1, False)
