<robot name="arm">
  <link name="base"/>
  <link name="upper"/>
  <joint name="shoulder" type="revolute">
    <parent link="base"/><child link="upper"/><origin xyz="0 0 0.5"/>
    <limit lower="-1" upper="1" effort="0" velocity="1"/>
  </joint>
</robot>
