"""The rosbridge server and the viewer, which every scenario has."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlencode

from simrig_bringup.nodes import Node
from simrig_bringup.parts import Part, Tools, Wait
from simrig_core.errors import InputError
from simrig_core.files import write_file
from simrig_web.access import AllowList, check_exposure, is_loopback, read_token
from simrig_web.names import DRIVING_TOPIC
from simrig_web.options import WebOptions, stock_actions
from simrig_web.port import listen


def web_server(
    web: WebOptions, use_sim_time: bool, run_dir: Path, downloads: Path | None = None
) -> Part:
    """Return the server that the arguments ask for, with its address for the `ready` line."""
    if web.rosbridge == "false":
        return Part()
    if web.token and web.token_file:
        raise InputError("give token:= or token_file:=, not both")
    token = read_token(web.token_file) if web.token_file else web.token
    check_exposure(web.address, has_token=bool(token), is_open=web.open)
    # Now, and not after Gazebo has started; and `ready` must not take another's port for ours.
    listen(web.address, web.port).close()

    has_tls = _wants_tls(web)
    place = _place({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(web.address, web.address), web.port)
    if web.rosbridge == "stock":
        if token or web.allow_origin or has_tls:
            raise InputError(
                "the stock server checks no token and no origin, and gets no TLS; leave those "
                "arguments out, or use rosbridge:=simrig"
            )
        note = f"rosbridge ws://{place} (stock, so no viewer)"
        return Part(nodes=_stock_nodes(web), waits=(Wait("port", place),), ready_note=note)
    if token:
        write_file(run_dir / "token", token)
    parameters = {
        "address": web.address,
        "port": web.port,
        "token_file": run_dir / "token" if token else "",
        "open": web.open,
        "allow_origin": web.allow_origin or [],
        "allow_topics": [*web.allow_topics, DRIVING_TOPIC] if web.allow_topics else [],
        "allow_services": web.allow_services or [],
        "follow_clock": use_sim_time,
        "downloads": downloads or "",
    }
    scheme = "https" if has_tls else "http"
    addresses, lines = _invitation(web, scheme, has_token=bool(token))
    if has_tls:
        from simrig_web import certificate  # Its library is slow to load.

        file = web.tls_cert or certificate.own_certificate(addresses)
        certificate.server_context(file, key := web.tls_key or file)
        parameters |= {"tls_cert": file.absolute(), "tls_key": key.absolute()}
        lines.append(f"the certificate's SHA-256 is {certificate.fingerprint(file)}")
    url = f"{scheme}://{place}/"
    return Part(
        nodes=(Node("simrig_web", "server", parameters, "rosbridge"),),
        waits=(Wait("port", place),),
        viewer_url=url + (f"?{urlencode({'token': token})}" if token else ""),
        ready_note=f"viewer {url}" + ("?token=YOUR_TOKEN" if token else ""),
        ready_lines=tuple(lines),
    )


def deadman(web: WebOptions, robots: Sequence[Tools]) -> Part:
    """Return what stops the robots that a page may drive, when that page falls silent."""
    allowed = AllowList("allow_topics", web.allow_topics or [])
    parameters: dict[str, list[str]] = {}
    for tools in robots:
        if (topic := tools.get("cmd_vel_topic")) and topic in allowed:
            key = "stamped_topics" if tools.get("cmd_vel_is_stamped") else "twist_topics"
            parameters.setdefault(key, []).append(topic)
    if not parameters or web.rosbridge in ("false", "stock"):
        return Part()
    # Beside Gazebo, so that it also works when the other machine of a split run is lost.
    return Part(nodes=(Node("simrig_web", "deadman", parameters, side="sim"),))


def _wants_tls(web: WebOptions) -> bool:
    if web.tls_key and not web.tls_cert:
        raise InputError("tls_key:= needs tls_cert:=, the certificate that it is the key of")
    if web.tls_cert and web.tls is False:
        raise InputError("give tls_cert:= or tls:=false, not both")
    return bool(web.tls or web.tls_cert)


def _place(address: str, port: int) -> str:
    return f"[{address}]:{port}" if ":" in address else f"{address}:{port}"


def _invitation(web: WebOptions, scheme: str, *, has_token: bool) -> tuple[list[str], list[str]]:
    """Return the addresses that other devices can use, and the lines that say so."""
    if is_loopback(web.address):
        return [], []
    from simrig_web.invitation import network_addresses, qr_code  # Few runs need its libraries.

    if not (addresses := network_addresses(web.address)):
        return [], []
    urls = [f"{scheme}://{_place(address, web.port)}/" for address in addresses]
    lines = [f"other devices open {' or '.join(urls)}" + ", and then give the token" * has_token]
    lines += ["a headset needs tls:=true"] * (scheme == "http")
    return addresses, [*qr_code(urls[0]).splitlines(), *lines]


def _stock_nodes(web: WebOptions) -> tuple[Node, ...]:
    topics, services = web.allow_topics or [], web.allow_services or []
    lists = {"topics_glob": topics, "services_glob": services}
    globs = {name: f"[{','.join(patterns)}]" for name, patterns in lists.items() if patterns}
    parameters = {"address": web.address, "port": web.port, **globs}
    if globs:
        parameters["actions_glob"] = f"[{','.join(stock_actions(topics, services))}]"
    return (
        Node("rosbridge_server", "rosbridge_websocket", parameters, follows_clock=True),
        Node("rosapi", "rosapi_node", globs, "rosapi", follows_clock=True),
    )
