/**:
  ros__parameters: {robot_description: "<?xml version=\"1.0\"?>\n<robot name=\"blueboat\">\n  <assembly_part
      name=\"base_link\" type=\"blueboat_chassis\"/>\n  <assembly_part name=\"motor_port\" type=\"m200_weedless_prop_ccw\"/>\n
      \ <assembly_part name=\"motor_stbd\" type=\"m200_weedless_prop_cw\"/>\n  <assembly_part name=\"flag\"
      type=\"blueboat_flag\"/>\n  <assembly_part name=\"ping_mount\" type=\"blueboat_ping_singlebeam_mount\"/>\n
      \ <assembly_part name=\"ping\" type=\"ping_singlebeam\"/>\n  <assembly_slot of=\"base_link\" name=\"motor_port\"/>\n
      \ <assembly_slot of=\"base_link\" name=\"motor_stbd\"/>\n  <assembly_slot of=\"base_link\" name=\"flag\"/>\n
      \ <assembly_slot of=\"base_link\" name=\"mast\"/>\n  <assembly_slot of=\"base_link\" name=\"payload\"/>\n
      \ <assembly_slot of=\"base_link\" name=\"ping_mount\"/>\n  <assembly_slot of=\"ping_mount\" name=\"ping\"/>\n
      \ <link name=\"base_link\">\n    <inertial>\n      <origin xyz=\"0.02828 0 0.072\"/>\n      <mass
      value=\"14\"/>\n      <inertia ixx=\"1.871\" ixy=\"0\" ixz=\"0\" iyy=\"1.153\" iyz=\"0\" izz=\"2.953\"/>\n
      \   </inertial>\n    <visual>\n      <origin xyz=\"0 0.361 0\"/>\n      <geometry>\n        <mesh
      filename=\"model://blueboat/meshes/blueboat_chassis/hull.glb\"/>\n      </geometry>\n    </visual>\n
      \   <collision>\n      <origin xyz=\"0.027 0.361 0.059\"/>\n      <geometry>\n        <box size=\"1.05
      0.18 0.18\"/>\n      </geometry>\n    </collision>\n    <visual>\n      <origin xyz=\"0.02 0.361
      0.152\"/>\n      <geometry>\n        <box size=\"0.42 0.12 0.012\"/>\n      </geometry>\n      <material
      name=\"black\">\n        <color rgba=\"0.08 0.08 0.09 1\"/>\n      </material>\n    </visual>\n
      \   <visual>\n      <origin xyz=\"0.3 0.361 0.18\"/>\n      <geometry>\n        <box size=\"0.04
      0.05 0.07\"/>\n      </geometry>\n      <material name=\"black\">\n        <color rgba=\"0.08 0.08
      0.09 1\"/>\n      </material>\n    </visual>\n    <visual>\n      <origin xyz=\"-0.25 0.361 0.18\"/>\n
      \     <geometry>\n        <box size=\"0.04 0.05 0.07\"/>\n      </geometry>\n      <material name=\"black\">\n
      \       <color rgba=\"0.08 0.08 0.09 1\"/>\n      </material>\n    </visual>\n    <visual>\n      <origin
      xyz=\"-0.44 0.301 -0.04\"/>\n      <geometry>\n        <box size=\"0.09 0.012 0.15\"/>\n      </geometry>\n
      \     <material name=\"black\">\n        <color rgba=\"0.08 0.08 0.09 1\"/>\n      </material>\n
      \   </visual>\n    <visual>\n      <origin rpy=\"0 1.5708 0\" xyz=\"-0.44 0.301 -0.117\"/>\n      <geometry>\n
      \       <cylinder length=\"0.13\" radius=\"0.022\"/>\n      </geometry>\n      <material name=\"black\">\n
      \       <color rgba=\"0.08 0.08 0.09 1\"/>\n      </material>\n    </visual>\n    <visual>\n      <origin
      xyz=\"0 -0.361 0\"/>\n      <geometry>\n        <mesh filename=\"model://blueboat/meshes/blueboat_chassis/hull.glb\"/>\n
      \     </geometry>\n    </visual>\n    <collision>\n      <origin xyz=\"0.027 -0.361 0.059\"/>\n
      \     <geometry>\n        <box size=\"1.05 0.18 0.18\"/>\n      </geometry>\n    </collision>\n
      \   <visual>\n      <origin xyz=\"0.02 -0.361 0.152\"/>\n      <geometry>\n        <box size=\"0.42
      0.12 0.012\"/>\n      </geometry>\n      <material name=\"black\">\n        <color rgba=\"0.08 0.08
      0.09 1\"/>\n      </material>\n    </visual>\n    <visual>\n      <origin xyz=\"0.3 -0.361 0.18\"/>\n
      \     <geometry>\n        <box size=\"0.04 0.05 0.07\"/>\n      </geometry>\n      <material name=\"black\">\n
      \       <color rgba=\"0.08 0.08 0.09 1\"/>\n      </material>\n    </visual>\n    <visual>\n      <origin
      xyz=\"-0.25 -0.361 0.18\"/>\n      <geometry>\n        <box size=\"0.04 0.05 0.07\"/>\n      </geometry>\n
      \     <material name=\"black\">\n        <color rgba=\"0.08 0.08 0.09 1\"/>\n      </material>\n
      \   </visual>\n    <visual>\n      <origin xyz=\"-0.44 -0.301 -0.04\"/>\n      <geometry>\n        <box
      size=\"0.09 0.012 0.15\"/>\n      </geometry>\n      <material name=\"black\">\n        <color rgba=\"0.08
      0.08 0.09 1\"/>\n      </material>\n    </visual>\n    <visual>\n      <origin rpy=\"0 1.5708 0\"
      xyz=\"-0.44 -0.301 -0.117\"/>\n      <geometry>\n        <cylinder length=\"0.13\" radius=\"0.022\"/>\n
      \     </geometry>\n      <material name=\"black\">\n        <color rgba=\"0.08 0.08 0.09 1\"/>\n
      \     </material>\n    </visual>\n    <visual>\n      <origin rpy=\"1.5708 0 0\" xyz=\"0.3 0 0.2\"/>\n
      \     <geometry>\n        <cylinder length=\"0.72\" radius=\"0.015\"/>\n      </geometry>\n      <material
      name=\"metal\">\n        <color rgba=\"0.6 0.62 0.65 1\"/>\n      </material>\n    </visual>\n    <visual>\n
      \     <origin rpy=\"1.5708 0 0\" xyz=\"-0.25 0 0.2\"/>\n      <geometry>\n        <cylinder length=\"0.72\"
      radius=\"0.015\"/>\n      </geometry>\n      <material name=\"metal\">\n        <color rgba=\"0.6
      0.62 0.65 1\"/>\n      </material>\n    </visual>\n  </link>\n  <link name=\"base_link_motor_port\"/>\n
      \ <joint name=\"base_link_motor_port_joint\" type=\"fixed\">\n    <origin xyz=\"-0.52 0.301 -0.117\"
      rpy=\"0 0 0\"/>\n    <parent link=\"base_link\"/>\n    <child link=\"base_link_motor_port\"/>\n
      \ </joint>\n  <link name=\"motor_port\">\n    <inertial>\n      <mass value=\"0.074\"/>\n      <inertia
      ixx=\"2.8e-05\" ixy=\"0\" ixz=\"0\" iyy=\"2.1e-05\" iyz=\"0\" izz=\"2.1e-05\"/>\n    </inertial>\n
      \   <visual>\n      <origin rpy=\"0 1.5708 0\"/>\n      <geometry>\n        <cylinder length=\"0.03\"
      radius=\"0.016\"/>\n      </geometry>\n      <material name=\"black\">\n        <color rgba=\"0.08
      0.08 0.09 1\"/>\n      </material>\n    </visual>\n    <visual>\n      <origin rpy=\"0 0.45 0\"
      xyz=\"0 0.028 0\"/>\n      <geometry>\n        <box size=\"0.002 0.056 0.028\"/>\n      </geometry>\n
      \     <material name=\"black\">\n        <color rgba=\"0.08 0.08 0.09 1\"/>\n      </material>\n
      \   </visual>\n    <visual>\n      <origin rpy=\"3.1416 -0.45 0\" xyz=\"0 -0.028 0\"/>\n      <geometry>\n
      \       <box size=\"0.002 0.056 0.028\"/>\n      </geometry>\n      <material name=\"black\">\n
      \       <color rgba=\"0.08 0.08 0.09 1\"/>\n      </material>\n    </visual>\n  </link>\n  <joint
      name=\"motor_port_joint\" type=\"continuous\">\n    <origin xyz=\"0 0 0\" rpy=\"0 0 0\"/>\n    <parent
      link=\"base_link_motor_port\"/>\n    <child link=\"motor_port\"/>\n    <axis xyz=\"1 0 0\"/>\n  </joint>\n
      \ <link name=\"base_link_motor_stbd\"/>\n  <joint name=\"base_link_motor_stbd_joint\" type=\"fixed\">\n
      \   <origin xyz=\"-0.52 -0.301 -0.117\" rpy=\"0 0 0\"/>\n    <parent link=\"base_link\"/>\n    <child
      link=\"base_link_motor_stbd\"/>\n  </joint>\n  <link name=\"motor_stbd\">\n    <inertial>\n      <mass
      value=\"0.074\"/>\n      <inertia ixx=\"2.8e-05\" ixy=\"0\" ixz=\"0\" iyy=\"2.1e-05\" iyz=\"0\"
      izz=\"2.1e-05\"/>\n    </inertial>\n    <visual>\n      <origin rpy=\"0 1.5708 0\"/>\n      <geometry>\n
      \       <cylinder length=\"0.03\" radius=\"0.016\"/>\n      </geometry>\n      <material name=\"black\">\n
      \       <color rgba=\"0.08 0.08 0.09 1\"/>\n      </material>\n    </visual>\n    <visual>\n      <origin
      rpy=\"0 -0.45 0\" xyz=\"0 0.028 0\"/>\n      <geometry>\n        <box size=\"0.002 0.056 0.028\"/>\n
      \     </geometry>\n      <material name=\"black\">\n        <color rgba=\"0.08 0.08 0.09 1\"/>\n
      \     </material>\n    </visual>\n    <visual>\n      <origin rpy=\"3.1416 0.45 0\" xyz=\"0 -0.028
      0\"/>\n      <geometry>\n        <box size=\"0.002 0.056 0.028\"/>\n      </geometry>\n      <material
      name=\"black\">\n        <color rgba=\"0.08 0.08 0.09 1\"/>\n      </material>\n    </visual>\n
      \ </link>\n  <joint name=\"motor_stbd_joint\" type=\"continuous\">\n    <origin xyz=\"0 0 0\" rpy=\"0
      0 0\"/>\n    <parent link=\"base_link_motor_stbd\"/>\n    <child link=\"motor_stbd\"/>\n    <axis
      xyz=\"1 0 0\"/>\n  </joint>\n  <link name=\"base_link_flag\"/>\n  <joint name=\"base_link_flag_joint\"
      type=\"fixed\">\n    <origin xyz=\"-0.25 0 0.215\" rpy=\"0 0 0\"/>\n    <parent link=\"base_link\"/>\n
      \   <child link=\"base_link_flag\"/>\n  </joint>\n  <link name=\"flag\">\n    <inertial>\n      <origin
      xyz=\"0 0 0.25\"/>\n      <mass value=\"0.06\"/>\n      <inertia ixx=\"0.00125\" ixy=\"0\" ixz=\"0\"
      iyy=\"0.001262\" iyz=\"0\" izz=\"1.3e-05\"/>\n    </inertial>\n    <visual>\n      <origin xyz=\"0
      0 0.25\"/>\n      <geometry>\n        <cylinder length=\"0.5\" radius=\"0.004\"/>\n      </geometry>\n
      \     <material name=\"white\">\n        <color rgba=\"0.78 0.78 0.78 1\"/>\n      </material>\n
      \   </visual>\n    <visual>\n      <origin xyz=\"-0.09 0 0.44\"/>\n      <geometry>\n        <box
      size=\"0.18 0.002 0.12\"/>\n      </geometry>\n      <material name=\"orange\">\n        <color
      rgba=\"0.8 0.3 0.04 1\"/>\n      </material>\n    </visual>\n  </link>\n  <joint name=\"flag_joint\"
      type=\"fixed\">\n    <origin xyz=\"0 0 0\" rpy=\"0 0 0\"/>\n    <parent link=\"base_link_flag\"/>\n
      \   <child link=\"flag\"/>\n  </joint>\n  <link name=\"base_link_mast\"/>\n  <joint name=\"base_link_mast_joint\"
      type=\"fixed\">\n    <origin xyz=\"-0.25 0.2 0.215\" rpy=\"0 0 0\"/>\n    <parent link=\"base_link\"/>\n
      \   <child link=\"base_link_mast\"/>\n  </joint>\n  <link name=\"base_link_payload\"/>\n  <joint
      name=\"base_link_payload_joint\" type=\"fixed\">\n    <origin xyz=\"0.027 0 0.215\" rpy=\"0 0 0\"/>\n
      \   <parent link=\"base_link\"/>\n    <child link=\"base_link_payload\"/>\n  </joint>\n  <link name=\"base_link_ping_mount\"/>\n
      \ <joint name=\"base_link_ping_mount_joint\" type=\"fixed\">\n    <origin xyz=\"0.3 0 0.185\" rpy=\"0
      0 0\"/>\n    <parent link=\"base_link\"/>\n    <child link=\"base_link_ping_mount\"/>\n  </joint>\n
      \ <link name=\"ping_mount\">\n    <inertial>\n      <origin xyz=\"0 0 -0.12\"/>\n      <mass value=\"0.105\"/>\n
      \     <inertia ixx=\"0.0005046\" ixy=\"0\" ixz=\"0\" iyy=\"0.000518\" iyz=\"0\" izz=\"1.456e-05\"/>\n
      \   </inertial>\n    <visual>\n      <origin xyz=\"0 0 -0.12\"/>\n      <geometry>\n        <box
      size=\"0.04 0.008 0.24\"/>\n      </geometry>\n      <material name=\"black\">\n        <color rgba=\"0.08
      0.08 0.09 1\"/>\n      </material>\n    </visual>\n  </link>\n  <joint name=\"ping_mount_joint\"
      type=\"fixed\">\n    <origin xyz=\"0 0 0\" rpy=\"0 0 0\"/>\n    <parent link=\"base_link_ping_mount\"/>\n
      \   <child link=\"ping_mount\"/>\n  </joint>\n  <link name=\"ping_mount_ping\"/>\n  <joint name=\"ping_mount_ping_joint\"
      type=\"fixed\">\n    <origin xyz=\"0 0 -0.24\" rpy=\"0 0 0\"/>\n    <parent link=\"ping_mount\"/>\n
      \   <child link=\"ping_mount_ping\"/>\n  </joint>\n  <link name=\"ping\">\n    <inertial>\n      <origin
      xyz=\"0 0 -0.022\"/>\n      <mass value=\"0.187\"/>\n      <inertia ixx=\"6.913e-05\" ixy=\"0\"
      ixz=\"0\" iyy=\"6.913e-05\" iyz=\"0\" izz=\"7.792e-05\"/>\n    </inertial>\n    <visual>\n      <origin
      xyz=\"0 0 -0.017\"/>\n      <geometry>\n        <cylinder length=\"0.034\" radius=\"0.025\"/>\n
      \     </geometry>\n      <material name=\"blue\">\n        <color rgba=\"0.05 0.35 0.75 1\"/>\n
      \     </material>\n    </visual>\n    <visual>\n      <origin xyz=\"0 0 -0.039\"/>\n      <geometry>\n
      \       <cylinder length=\"0.01\" radius=\"0.023\"/>\n      </geometry>\n      <material name=\"black\">\n
      \       <color rgba=\"0.08 0.08 0.09 1\"/>\n      </material>\n    </visual>\n    <collision>\n
      \     <origin xyz=\"0 0 -0.022\"/>\n      <geometry>\n        <box size=\"0.05 0.05 0.044\"/>\n
      \     </geometry>\n    </collision>\n  </link>\n  <joint name=\"ping_joint\" type=\"fixed\">\n    <origin
      xyz=\"0 0 0\" rpy=\"0 0 0\"/>\n    <parent link=\"ping_mount_ping\"/>\n    <child link=\"ping\"/>\n
      \ </joint>\n  <link name=\"ping_beam\"/>\n  <joint name=\"ping_beam_joint\" type=\"fixed\">\n    <origin
      xyz=\"0 0 -0.044\" rpy=\"0 1.5707963268 0\"/>\n    <parent link=\"ping\"/>\n    <child link=\"ping_beam\"/>\n
      \ </joint>\n</robot>\n", frame_prefix: blueboat/}
