cmake_minimum_required(VERSION 3.20)
project(simrig_test_msgs)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(builtin_interfaces REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME}
  action/Count.action
  action/Rest.action
  DEPENDENCIES builtin_interfaces
)

ament_package()
