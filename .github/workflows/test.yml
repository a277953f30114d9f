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
    name: Ubuntu 24.04, ROS 2 Jazzy and Gazebo Harmonic
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container: ros:jazzy-ros-base
    defaults:
      run:
        shell: bash
    env:
      DEBIAN_FRONTEND: noninteractive
      PIP_BREAK_SYSTEM_PACKAGES: "1"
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

      - name: Install the dependencies
        run: |
          rosdep update --rosdistro jazzy
          rosdep install --yes --ignore-src --rosdistro jazzy --from-paths src tests --skip-keys python3-numba
          pip install --requirement env/ubuntu-requirements.txt
          playwright install-deps chromium

      - name: Build and test
        run: |
          source /opt/ros/jazzy/setup.bash
          ./simrig doctor
          ./simrig test
