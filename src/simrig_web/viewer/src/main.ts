import { showPage } from "./page";
import { Rosbridge } from "./ros/bridge";
import { State } from "./signal";
import { Simulation } from "./simulation";
import { connectionBanner } from "./ui/connection";

/** The server that gave out this page, with the token that the page was opened with. */
function serverAddress(): string {
  const address = new URL(".", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  const token = new URLSearchParams(location.search).get("token");
  if (token) address.searchParams.set("token", token);
  return address.href;
}

const bridge = new Rosbridge(serverAddress());
const hasScenario = new State(false);
document.body.append(connectionBanner(bridge, hasScenario));

let shown: string | undefined;
bridge.subscribe("/sim/scenario", "std_msgs/msg/String", ({ data }) => {
  if (shown === undefined) {
    shown = data;
    showPage(new Simulation(bridge, JSON.parse(data)));
    hasScenario.value = true;
  } else if (data !== shown) {
    location.reload(); // Another scenario has taken over the port.
  }
});
