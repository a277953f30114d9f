"""`tf:=own`: a robot's frames with plain names, on a `tf` in its namespace, as Nav2 has fleets."""

from dataclasses import replace

from simrig_bringup.parts import Part
from simrig_description.elements import select, text_in


def with_own_tf(part: Part) -> Part:
    """Return the part so, if it has a namespace. A node's frames are its parameters `..._frame`."""
    if not (part.body and (prefix := part.body.frame_prefix)):
        return part
    body = part.body._replace(has_own_tf=True)
    if part.model is not None:
        for frame in select(part.model, "plugin/odom_frame | plugin/robot_base_frame"):
            frame.text = text_in(frame, ".").removeprefix(prefix)
    return replace(
        part,
        body=body,
        nodes=tuple(
            replace(
                node,
                remappings={**node.remappings, **body.tf_remappings},
                parameters={
                    name: str(value).removeprefix(prefix) if name.endswith("_frame") else value
                    for name, value in node.parameters.items()
                }
                | ({"has_map": True} if node.program == "simrig_wheels/drive" else {}),
            )
            for node in part.nodes
        ),
        bridge=tuple(
            each._replace(frame_id=each.frame_id and each.frame_id.removeprefix(prefix))
            for each in part.bridge
        ),
        odometry=tuple(
            each._replace(
                frame=each.frame.removeprefix(prefix),
                child_frame=each.child_frame.removeprefix(prefix),
            )
            for each in part.odometry
        ),
        cameras=tuple(replace(c, frame=c.frame.removeprefix(prefix)) for c in part.cameras),
    )
