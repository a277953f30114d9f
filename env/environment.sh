# shellcheck shell=bash
# The self-contained environment: Gazebo from conda-forge and ROS 2 from PyPI, in one prefix.
# Sourced by ./simrig, which sets SIMRIG_ROOT.

say() { echo "simrig: $*" >&2; }

give_up() {
  say "$*"
  exit 1
}

has_modules() {
  python3 -c 'import importlib.util as u, sys
sys.exit(not all(map(u.find_spec, sys.argv[1:])))' "$@" 2>/dev/null
}

# True in a sourced ROS 2 Jazzy shell, other than our own, that has Gazebo's Python bindings.
system_ros_is_usable() {
  [[ ${ROS_DISTRO-} == jazzy && -z ${SIMRIG_PREFIX-} ]] || return 1
  has_modules rclpy gz.sim8 && return 0
  say "this ROS 2 shell lacks Gazebo's Python bindings (python3-gz-sim8); using the self-contained environment"
  return 1
}

# A digest of the pins and of where they are installed: conda prefixes cannot be moved.
pins_digest() {
  { echo "$1"; cat "$SIMRIG_ROOT"/env/*-pins.txt; } | sha256sum | cut -c1-16
}

# A digest of the interface packages that have no wheel. A change to them rebuilds only them.
interfaces_digest() {
  (cd "$SIMRIG_ROOT/env/interfaces" && sha256sum -- ../*.cmake */*.* */*/*) | sha256sum | cut -c1-16
}

# Builds the environment in $1 unless it is there. Finished steps are not repeated.
ensure_environment() {
  local prefix=$1 digest interfaces
  digest=$(pins_digest "$prefix") interfaces=$(interfaces_digest)
  export SIMRIG_ENV_DIGEST=$digest$interfaces
  [[ -e $prefix/.simrig-steps/$digest.interfaces.$interfaces ]] && return 0
  # shellcheck source=env/setup_steps.sh
  source "$SIMRIG_ROOT/env/setup_steps.sh"
  set_up_environment "$prefix" "$digest" "$interfaces"
}

activate_environment() {
  local prefix=$1
  [[ ${SIMRIG_PREFIX-} == "$prefix" ]] && return 0
  # Another ROS, Gazebo or Python on these paths would be loaded in place of the pinned one.
  unset PYTHONPATH PYTHONHOME COLCON_PREFIX_PATH GZ_CONFIG_PATH
  export SIMRIG_PREFIX=$prefix
  export SIMRIG_INSTALL_PARTS=$SIMRIG_ROOT/env/install_parts.sh
  export PATH=$prefix/bin:$PATH
  unset PYTHONDONTWRITEBYTECODE  # Every node would compile its modules at every start.
  export PYTHONNOUSERSITE=1
  export ROS_DISTRO=jazzy ROS_VERSION=2 ROS_PYTHON_VERSION=3 RMW_IMPLEMENTATION=rmw_fastrtps_cpp
  export AMENT_PREFIX_PATH=$prefix CMAKE_PREFIX_PATH=$prefix
  export ROS_AUTOMATIC_DISCOVERY_RANGE=${ROS_AUTOMATIC_DISCOVERY_RANGE:-LOCALHOST}
  export GZ_IP=${GZ_IP:-127.0.0.1}
  # The wheels' start-up hook re-executes Python to set this path, which aborts Gazebo.
  export _ROS_WHEELS_BOOTSTRAP_COMPLETE=1 LD_LIBRARY_PATH=$prefix/lib/ros
  export OGRE_RESOURCE_PATH=$prefix/lib/OGRE OGRE2_RESOURCE_PATH=$prefix/lib/OGRE-Next
  export GEM_HOME=$prefix/share/rubygems GDAL_DATA=$prefix/share/gdal PROJ_DATA=$prefix/share/proj
}
