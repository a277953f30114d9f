import { checkbox, html } from "../ui/dom";
import type { Sense } from "./senses";

/** Return a switch for each thing that can be drawn over the scene. */
export function senseSwitches(senses: Sense[]): HTMLElement {
  const switches = senses.map(({ label, whyMissing, start }) => {
    let stops: (() => void)[] = [];
    const [element, box] = checkbox(label, (isOn) => {
      for (const stop of stops) stop();
      stops = isOn ? start() : [];
    });
    box.disabled = Boolean(whyMissing);
    element.title = whyMissing ?? "";
    return element;
  });
  return html(
    "details",
    { class: "senses" },
    html("summary", {}, "Show"),
    html("div", {}, ...switches),
  );
}
