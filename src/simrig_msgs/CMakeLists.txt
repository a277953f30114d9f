cmake_minimum_required(VERSION 3.20)
project(simrig_msgs)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(nav_msgs REQUIRED)
find_package(std_msgs REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME}
  msg/Contact.msg
  msg/Contacts.msg
  msg/FootprintVerdict.msg
  msg/GoalProgress.msg
  msg/ReachGoal.msg
  msg/SeaState.msg
  srv/CheckPath.srv
  srv/Reach.srv
  srv/SetWeather.srv
  srv/Step.srv
  DEPENDENCIES geometry_msgs nav_msgs std_msgs
)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
