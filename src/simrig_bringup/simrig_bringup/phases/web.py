"""The rosbridge server and the viewer, which every scenario has."""

from pathlib import Path
from urllib.parse import urlencode

from simrig_bringup.nodes import Node
from simrig_bringup.parts import Part, Wait
from simrig_core.errors import InputError
from simrig_core.files import write_file
from simrig_web.access import check_exposure, read_token
from simrig_web.options import WebOptions, stock_actions
from simrig_web.port import listen


def web_server(web: WebOptions, use_sim_time: bool, run_dir: Path) -> Part:
    """Return the server that the arguments ask for, with its address for the `ready` line."""
    if web.rosbridge == "false":
        return Part()
    if web.token and web.token_file:
        raise InputError("give token:= or token_file:=, not both")
    token = read_token(web.token_file) if web.token_file else web.token
    check_exposure(web.address, has_token=bool(token), is_open=web.open)
    # Now, and not after Gazebo has started; and `ready` must not take another's port for ours.
    listen(web.address, web.port).close()

    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(web.address, web.address)
    place = f"[{reachable}]:{web.port}" if ":" in reachable else f"{reachable}:{web.port}"
    if web.rosbridge == "stock":
        if token or web.allow_origin:
            raise InputError(
                "the stock server checks no token and no origin; leave those arguments out, or "
                "use rosbridge:=simrig"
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
        "allow_topics": web.allow_topics or [],
        "allow_services": web.allow_services or [],
        "follow_clock": use_sim_time,
    }
    url = f"http://{place}/"
    note = f"viewer {url}" + ("?token=YOUR_TOKEN" if token else "")
    node = Node("simrig_web", "server", parameters, "rosbridge")
    url += f"?{urlencode({'token': token})}" if token else ""
    return Part(nodes=(node,), waits=(Wait("port", place),), viewer_url=url, ready_note=note)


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
