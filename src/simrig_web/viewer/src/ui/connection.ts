import type { Bridge } from "../ros/bridge";
import { State } from "../signal";
import { html } from "./dom";

const UNAUTHORIZED = 401;

/** Return the banner that says what the page is waiting for. It is hidden when all is well. */
export function connectionBanner(bridge: Bridge, hasScenario: State<boolean>): HTMLElement {
  const text = html("p");
  const field = html("input", {
    name: "token",
    type: "password",
    required: true,
    "aria-label": "Token",
  });
  const form = html("form", {}, field, html("button", {}, "Connect"));
  const banner = html("div", { class: "banner card", role: "alert" }, text, form);
  const needsToken = new State(false);
  const show = () => {
    const connection = bridge.connection.value;
    document.body.dataset.connection = connection;
    form.hidden = connection !== "lost" || !needsToken.value;
    text.textContent = {
      connecting: "Connecting…",
      connected: hasScenario.value ? "" : "Waiting for a scenario on /sim/scenario…",
      stalled: "The server does not answer. Commands are dropped until it does…",
      lost: form.hidden
        ? `${hasScenario.value ? "Connection lost" : "No connection"}. Trying again…`
        : "The token is missing or wrong. Give the one that the run was started with:",
    }[connection];
    banner.hidden = !text.textContent;
  };
  // A browser does not say why a WebSocket failed. Without its cookie, the page fails likewise.
  bridge.turnedAway.listen(async () => {
    const answer = await fetch(location.href, { credentials: "omit", cache: "no-store" }).catch(
      () => null,
    );
    needsToken.value = answer?.status === UNAUTHORIZED;
  });
  bridge.connection.watch(show);
  hasScenario.watch(show);
  needsToken.watch(show);
  return banner;
}
