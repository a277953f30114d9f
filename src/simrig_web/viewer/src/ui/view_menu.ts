import type { State } from "../signal";
import type { MissingView, View } from "../views/view";
import { button, html, isShortcut } from "./dom";
import { drawIcon } from "./icons";

/** Return a button for each view. The number keys press them too. */
export function viewMenu(views: (View | MissingView)[], shown: State<View | undefined>): Element {
  const buttons = views.map((view, index) => {
    const isMissing = "whyMissing" in view;
    const title = isMissing ? view.whyMissing : `${view.label} (${index + 1})`;
    const element = button(
      { title, disabled: isMissing, "aria-label": view.label },
      () => isMissing || (shown.value = view),
      drawIcon(view.icon),
      html("span", {}, view.label),
    );
    shown.watch((current) => element.setAttribute("aria-pressed", String(current === view)));
    return element;
  });
  addEventListener("keydown", (event) => {
    const chosen = isShortcut(event) && buttons[Number(event.key) - 1];
    if (!chosen) return;
    event.preventDefault();
    chosen.click();
  });
  return html("nav", { class: "views card", "aria-label": "View" }, ...buttons);
}
