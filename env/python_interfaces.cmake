# How the self-contained environment generates an interface package's code, in the place of ROS's own call.
# It has no rclcpp, so the C++ half of that code, which is the slower to compile, is left out.
ament_execute_extensions("rosidl_generate_idl_interfaces" EXCLUDE
  rosidl_generator_cpp rosidl_typesupport_cpp rosidl_typesupport_fastrtps_cpp rosidl_typesupport_introspection_cpp)

# Most of the remaining time goes on the same few headers, which would be read again for each message.
target_precompile_headers(${rosidl_generate_interfaces_TARGET}__rosidl_typesupport_fastrtps_c PRIVATE
  <fastcdr/Cdr.h> <rosidl_typesupport_fastrtps_c/serialization_helpers.hpp>)
set_target_properties(${rosidl_generate_interfaces_TARGET}__rosidl_generator_py PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
