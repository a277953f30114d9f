name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  self-contained:
    name: Self-contained environment
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4.2.2
      - uses: mamba-org/setup-micromamba@v2.0.5
      - run: ./simrig test

  jazzy-harmonic:
    name: Ubuntu 24.04, ROS 2 Jazzy with ${{ matrix.beside }}, and Gazebo Harmonic
    strategy:
      fail-fast: false
      matrix:
        # The first one's vendored Gazebo hides `gz sim`, and the second one's shadows it.
        beside: [ros-jazzy-ros-gz-bridge, ros-jazzy-ros-gz-sim]
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container: ros:jazzy-ros-base
    defaults:
      run:
        shell: bash
    env:
      DEBIAN_FRONTEND: noninteractive
    steps:
      - uses: actions/checkout@v4.2.2

      - name: Install Gazebo's own packages, which have the Python bindings
        run: |
          key=/usr/share/keyrings/gazebo.gpg
          curl --fail --silent --show-error https://packages.osrfoundation.org/gazebo.gpg --output "$key"
          echo "deb [signed-by=$key] https://packages.osrfoundation.org/gazebo/ubuntu-stable noble main" \
            > /etc/apt/sources.list.d/gazebo.list
          apt-get update
          apt-get install --yes gz-harmonic python3-gz-sim8 python3-gz-transport13 python3-gz-msgs10 \
            python3-sdformat14 libegl1 libgl1-mesa-dri npm python3-pip

      - name: Install what a run needs, and a vendored Gazebo
        run: |
          rosdep update --rosdistro jazzy
          rosdep install --yes --ignore-src --rosdistro jazzy --from-paths src -t buildtool -t build -t exec
          apt-get install --yes ${{ matrix.beside }} ros-jazzy-robot-state-publisher

      - name: Run with nothing of the tests' installed
        run: |
          source /opt/ros/jazzy/setup.bash
          ./simrig doctor
          ./simrig up corridor duration:=2 bridge:=stock state_publisher:=stock

      - name: Test
        run: |
          source /opt/ros/jazzy/setup.bash
          rosdep install --yes --ignore-src --from-paths src tests
          ./simrig exec pytest --version # This installs the tests' tools.
          .simrig/system/test_tools/bin/playwright install-deps chromium
          ./simrig test
