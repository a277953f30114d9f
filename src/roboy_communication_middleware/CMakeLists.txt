cmake_minimum_required(VERSION 3.20)
project(roboy_communication_middleware)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME}
  msg/DarkRoomSensor.msg
  msg/JointCommand.msg
  msg/Pose.msg
  msg/Position.msg
  DEPENDENCIES geometry_msgs
)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
