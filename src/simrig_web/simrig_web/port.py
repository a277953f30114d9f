"""Opens the server's port, or says why it cannot."""

import errno
import socket

from simrig_core.errors import InputError, SimrigError


def listen(address: str, port: int) -> socket.socket:
    """Return a listening socket. `address` is an IP address or `localhost`."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        return socket.create_server((address, port), family=family, backlog=128)
    except OverflowError:
        raise InputError(f"port must be from 1 to 65535, not {port}") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SimrigError(
                f"port {port} on {address} is busy. Stop the program that has it, or give another "
                "port:=, or rosbridge:=false. Beside another simrig, this one needs its own ROS "
                "domain too, as in: ROS_DOMAIN_ID=1 ./simrig up SCENARIO port:=9091"
            ) from None
        if error.errno == errno.EADDRNOTAVAIL:
            raise InputError(f"address {address} is not one of this machine's") from None
        raise SimrigError(f"cannot listen on port {port} of {address}: {error}") from None
