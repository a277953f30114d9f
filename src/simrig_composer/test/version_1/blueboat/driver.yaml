/**:
  ros__parameters:
    root_frame: blueboat/base_link
    odometry_topic: /blueboat/odom
    cmd_vel_topic: /blueboat/cmd_vel
    linear_damping: [0.0, -40.0, -30.0, -20.0, -20.0, -18.0]
    quadratic_damping: [-8.94, -90.0, -50.0, -40.0, -40.0, 0.0]
    thrusters: [motor_port, motor_stbd]
    thruster.motor_port.command_topic: /blueboat/motor_port/cmd
    thruster.motor_port.thrust_topic: /blueboat/motor_port/thrust
    thruster.motor_port.position: [-0.52, 0.301, -0.117]
    thruster.motor_port.direction: [1.0, 0.0, 0.0]
    thruster.motor_port.max_thrust: 40.22
    thruster.motor_port.min_thrust: -20.1
    thruster.motor_port.deadband: 0.2
    thruster.motor_stbd.command_topic: /blueboat/motor_stbd/cmd
    thruster.motor_stbd.thrust_topic: /blueboat/motor_stbd/thrust
    thruster.motor_stbd.position: [-0.52, -0.301, -0.117]
    thruster.motor_stbd.direction: [1.0, 0.0, 0.0]
    thruster.motor_stbd.max_thrust: 40.22
    thruster.motor_stbd.min_thrust: -20.1
    thruster.motor_stbd.deadband: 0.2
