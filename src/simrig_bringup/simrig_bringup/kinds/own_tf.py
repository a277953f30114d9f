"""`tf:=own`: a robot's frames with plain names, on a `tf` in its namespace, as Nav2 has fleets."""

from dataclasses import replace

from simrig_bringup.parts import Part


def with_own_tf(part: Part) -> Part:
    """Return the part so, if it has a namespace. A node's frames are its parameters `..._frame`."""
    if not (part.body and (prefix := part.body.frame_prefix)):
        return part
    body = part.body._replace(has_own_tf=True)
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
        cameras=tuple(replace(c, frame=c.frame.removeprefix(prefix)) for c in part.cameras),
    )
