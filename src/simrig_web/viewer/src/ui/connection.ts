import type { Bridge } from "../ros/bridge";
import type { State } from "../signal";
import { html } from "./dom";

/** Return the banner that says what the page is waiting for. It is hidden when all is well. */
export function connectionBanner(bridge: Bridge, hasScenario: State<boolean>): HTMLElement {
  const banner = html("p", { class: "banner card", role: "alert" });
  const show = () => {
    const connection = bridge.connection.value;
    document.body.dataset.connection = connection;
    banner.textContent = {
      connecting: "Connecting…",
      connected: hasScenario.value ? "" : "Waiting for a scenario on /sim/scenario…",
      lost: `${hasScenario.value ? "Connection lost" : "No connection"}. Trying again…`,
    }[connection];
    banner.hidden = !banner.textContent;
  };
  bridge.connection.watch(show);
  hasScenario.watch(show);
  return banner;
}
