"""How another device finds a server: this machine's addresses, and a QR code of one."""

import ipaddress
import socket

import psutil
import qrcode

_VIRTUAL = ("docker", "br-", "veth", "virbr", "lxc", "lxd", "tun", "tap")
"""How the names of interfaces start that a headset is unlikely to be on."""

_BLOCKS = " ▄▀█"
"""By whether the upper and the lower half are light, as two bits."""


def network_addresses(address: str) -> list[str]:
    """Return those at which other machines reach a server on this one, the likeliest first."""
    wanted = ipaddress.ip_address(address)
    if not wanted.is_unspecified:
        return [] if wanted.is_loopback else [address]
    family = socket.AF_INET if wanted.version == 4 else socket.AF_INET6
    states = psutil.net_if_stats()
    found = [
        (name.startswith(_VIRTUAL), ipaddress.ip_address(each.address))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == family and name in states and states[name].isup
    ]
    ranked = sorted(found, key=lambda pair: pair[0])
    return [str(ip) for _, ip in ranked if not (ip.is_loopback or ip.is_link_local)]


def qr_code(text: str) -> str:
    """Return lines for a terminal. The light squares are drawn, as most terminals are dark."""
    code = qrcode.QRCode(error_correction=qrcode.ERROR_CORRECT_L, border=3)
    code.add_data(text)
    rows = [[not is_dark for is_dark in row] for row in code.get_matrix()]
    rows.append([True] * len(rows))
    pairs = zip(rows[::2], rows[1::2], strict=True)
    return "".join(
        "".join(_BLOCKS[2 * above + below] for above, below in zip(*pair, strict=True)) + "\n"
        for pair in pairs
    )
