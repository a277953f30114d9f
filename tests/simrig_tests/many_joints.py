"""A generated robot of any size: level limbs of ten joints each, one above the other."""

JOINTS_OF_A_LIMB = 10
SEGMENT = 0.1
LIMB_GAP = 0.05

_LINK = f"""<link name="{{name}}">
  <inertial><origin xyz="{SEGMENT / 2} 0 0"/><mass value="0.1"/>
    <inertia ixx="1e-5" ixy="0" ixz="0" iyy="9e-5" iyz="0" izz="9e-5"/></inertial>
  <visual><origin xyz="{SEGMENT / 2} 0 0"/>
    <geometry><box size="{SEGMENT} 0.02 0.02"/></geometry></visual>
  <collision><origin xyz="{SEGMENT / 2} 0 0"/>
    <geometry><box size="{SEGMENT} 0.02 0.02"/></geometry></collision>
</link>"""
_JOINT = """<joint name="joint_{name}" type="revolute">
  <parent link="{parent}"/><child link="{name}"/><origin xyz="{origin}"/><axis xyz="0 0 1"/>
  <limit lower="-1" upper="1" effort="10" velocity="10"/>
</joint>"""


def many_jointed_urdf(joints):
    """Return the URDF. `joint_L_N` turns the link `L_N`, segment N of limb L, about z."""
    parts = [_LINK.format(name="trunk")]
    for number in range(joints):
        limb, segment = divmod(number, JOINTS_OF_A_LIMB)
        name = f"{limb}_{segment}"
        parent = f"{limb}_{segment - 1}" if segment else "trunk"
        origin = f"{SEGMENT} 0 0" if segment else f"0 0 {LIMB_GAP * (limb + 1):g}"
        parts += [_LINK.format(name=name), _JOINT.format(name=name, parent=parent, origin=origin)]
    return f'<robot name="limbs">{"".join(parts)}</robot>'
