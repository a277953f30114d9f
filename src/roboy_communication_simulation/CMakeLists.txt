cmake_minimum_required(VERSION 3.20)
project(roboy_communication_simulation)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME}
  msg/ExternalForce.msg
  msg/Pose.msg
)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
