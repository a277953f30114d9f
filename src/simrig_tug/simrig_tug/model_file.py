"""Prints the SDF file of a footprint of rectangles and circles. models/tug/model.sdf is one."""

import sys
from pathlib import Path

from lxml import etree

from simrig_core.xml_reader import add_element, xml_text
from simrig_description.systems import stock_system
from simrig_tug.names import Names
from simrig_tug.tug import describe_tug


def model_file(footprint: Path) -> str:
    """Return the text, with the names of the corridor's tug."""
    document = etree.Element("sdf", version="1.11")
    note = f" Do not edit: `python -m simrig_tug.model_file` makes this from {footprint.name}. "
    model = describe_tug(footprint, names := Names(), Path()).model
    # A run needs none, since its own system reads the joints.
    model.append(joint_states := stock_system("JointStatePublisher"))
    add_element(joint_states, "topic", names.gz_joints)
    document.extend([etree.Comment(note), model])
    return xml_text(document)


if __name__ == "__main__":
    sys.stdout.write(model_file(Path(sys.argv[1])))
