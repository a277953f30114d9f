"""Which machines, and which other runs, a run can hear."""

import ipaddress
import os
import socket

from simrig_core.yaml_reader import Value


def environment(network: str | None, role: str) -> dict[str, str]:
    """Return the variables that keep DDS and gz-transport on loopback, or take them off it."""
    if network is None:
        variables = {"GZ_IP": "127.0.0.1", "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
    else:
        variables = {"GZ_IP": network, "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"}

    # Gazebo's default partition is host:user. Two machines would not share it, and two runs in
    # different ROS domains would.
    domain = os.environ.get("ROS_DOMAIN_ID") or "0"
    if not os.environ.get("GZ_PARTITION") and (domain != "0" or role != "all"):
        variables["GZ_PARTITION"] = f"simrig-{domain}"
    return variables


def own_address(network: Value) -> str:
    """Read an IPv4 address that this machine has."""
    try:
        address = str(ipaddress.IPv4Address(network.text()))
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.bind((address, 0))
    except (ValueError, OSError):
        problem = f"network must be an IPv4 address of this machine, not {network.text()!r}"
        raise network.error(problem) from None
    return address
