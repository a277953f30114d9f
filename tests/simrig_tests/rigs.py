"""Small robots whose mechanics can be worked out by hand, as URDF."""


def link(name, mass, size=(0.05, 0.05, 0.05), at=(0, 0, 0), *, is_solid=False):
    """Return a uniform box."""
    x, y, z = (edge * edge * mass / 12 for edge in size)
    origin = f'<origin xyz="{_words(at)}"/>'
    shape = f'{origin}<geometry><box size="{_words(size)}"/></geometry>'
    return f"""<link name="{name}"><visual>{shape}</visual>
      {f"<collision>{shape}</collision>" if is_solid else ""}
      <inertial>{origin}<mass value="{mass}"/>
        <inertia ixx="{y + z}" iyy="{x + z}" izz="{x + y}" ixy="0" ixz="0" iyz="0"/></inertial>
    </link>"""


def joint(name, kind, parent, child, at=(0, 0, 0), axis=(0, 1, 0), inner="", **limits):
    """Return a joint. `limits` are the attributes of its `<limit>`."""
    attributes = " ".join(f'{key}="{value}"' for key, value in limits.items())
    return f"""<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>
      <origin xyz="{_words(at)}"/><axis xyz="{_words(axis)}"/>
      {f"<limit {attributes}/>" if limits else ""}{inner}</joint>"""


def robot(name, *parts, fixed_link=None):
    """Return a whole file, in which `fixed_link` is welded to the world."""
    weld = '<link name="world"/>' + joint("weld", "fixed", "world", fixed_link)
    return f'<robot name="{name}">{weld if fixed_link else ""}{"".join(parts)}</robot>'


def _words(numbers):
    return " ".join(map(str, numbers))
