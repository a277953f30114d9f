"""A small world for scripts: a wheeled robot, an arm, a walker and a ball."""

_WHEEL = """<link name="{0}_wheel"><pose>0.15 {1} 0.1 1.5707963 0 0</pose>
  <collision name="c"><geometry><sphere><radius>0.1</radius></sphere></geometry></collision></link>
<joint name="{0}" type="revolute"><parent>body</parent><child>{0}_wheel</child>
  <axis><xyz>0 0 -1</xyz></axis></joint>"""
_CART = f"""<sdf version="1.9"><model name="cart">
  <link name="body">
    <inertial><pose>0 0 0.1 0 0 0</pose><mass>5</mass></inertial>
    <collision name="skid"><pose>-0.2 0 0.05 0 0 0</pose>
      <geometry><sphere><radius>0.05</radius></sphere></geometry>
      <surface><friction><ode><mu>0</mu><mu2>0</mu2></ode></friction></surface></collision>
  </link>
  {_WHEEL.format("left", 0.2)}{_WHEEL.format("right", -0.2)}
  <plugin filename="gz-sim-diff-drive-system" name="gz::sim::systems::DiffDrive">
    <left_joint>left</left_joint><right_joint>right</right_joint>
    <wheel_separation>0.4</wheel_separation><wheel_radius>0.1</wheel_radius></plugin>
</model></sdf>"""
_MASS = """<inertial><mass value="1"/>
  <inertia ixx=".01" iyy=".01" izz=".01" ixy="0" ixz="0" iyz="0"/></inertial>"""
_ARM = f"""<robot name="arm">
  <link name="base">{_MASS}</link><link name="upper">{_MASS}</link><link name="tip"/>
  <joint name="shoulder" type="revolute">
    <parent link="base"/><child link="upper"/><axis xyz="0 0 1"/>
    <limit lower="-2" upper="2" effort="10" velocity="1"/></joint>
  <joint name="weld" type="fixed">
    <parent link="upper"/><child link="tip"/><origin xyz="0.5 0 0"/></joint>
</robot>"""
_SCENARIO = """version: 2
robots:
  - {name: cart, kind: robot, model: cart.sdf, hold: false}
  - {name: arm, kind: robot, model: arm.urdf, pose: [0, 5, 10], dance: wave.yaml}
  - {name: visitor, kind: walker, pose: [0, -5]}
objects:
  - {name: ball, sphere: 0.1, mass: 1, pose: [-5, 0, 50]}
"""
_DANCE = "units: radians\ntracks:\n  shoulder: [[0, 0], [1, 1], [2, 0]]\n"


def write_yard(folder):
    """Write its files, and return the scenario's. The arm's shoulder dances at 1 rad/s."""
    files = {"cart.sdf": _CART, "arm.urdf": _ARM, "wave.yaml": _DANCE, "yard.yaml": _SCENARIO}
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder / "yard.yaml"
