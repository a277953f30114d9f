"""The recorder, which every run has."""

from pathlib import Path

from simrig_bringup.nodes import Node
from simrig_bringup.parts import Part, Wait
from simrig_bringup.phases.assemble import Assembly
from simrig_bringup.phases.read import Setup
from simrig_bringup.phases.sensors import full_topic
from simrig_core.errors import InputError
from simrig_record import settling
from simrig_record.names import RECORD_SERVICE, RECORDING_TOPIC
from simrig_web.access import AllowList
from simrig_web.options import WebOptions


def downloads_of(web: WebOptions, run_dir: Path) -> Path | None:
    """Return a folder for the recordings that the viewer offers, if it may offer them.

    It may not if only some topics are allowed: a recording holds the others too.
    """
    services = AllowList("allow_services", web.allow_services or [])
    if web.allow_topics or RECORD_SERVICE not in services:
        return None
    (folder := run_dir / "downloads").mkdir(exist_ok=True)
    return folder


def recorder(
    title: str, setup: Setup, assembly: Assembly, run_dir: Path, downloads: Path | None
) -> Part:
    """Return the node that records from the start, or when it is asked to."""
    options = setup.recording
    if options.record and setup.options.role == "sim":
        raise InputError("record:= goes to the machine with role:=nodes, which has the topics")
    depths = {each.topics[0] for each in assembly.sensors if each.kind == "depth"}
    cameras = (camera for part in assembly.parts for camera in part.cameras)
    parameters = {
        "file": options.record or "",
        "folder": options.record_folder,
        "title": title,
        "topics": options.record_topics,
        "depth_topics": [c.image_topic for c in cameras if full_topic(c.gz_image_topic) in depths],
        "downloads": downloads or "",
        "socket": run_dir / settling.SOCKET if options.record else "",
    }
    return Part(
        nodes=(Node("simrig_record", "recorder", parameters),),
        waits=(Wait("message", RECORDING_TOPIC),),
    )
