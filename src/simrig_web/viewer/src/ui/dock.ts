import type { State } from "../signal";
import type { Simulation } from "../simulation";
import type { Toolbox } from "../tools/toolbox";
import type { Observer } from "../views/observer";
import type { View } from "../views/view";
import { button, html } from "./dom";
import { drawIcon } from "./icons";
import { undoButtons } from "./undo";

/** Return the active tool's card, and the bar that names the tool and says how to use it. */
export function toolDock(
  { history, robots }: Simulation,
  toolbox: Toolbox,
  observer: Observer,
  shown: State<View | undefined>,
): HTMLElement[] {
  const hint = html("p", { class: "hint" });
  const recentre = button(
    { class: "square", "aria-label": "Find the robot", title: "Find the robot" },
    () => observer.recentre(),
    drawIcon("recentre"),
  );
  const update = () => {
    const tool = toolbox.active.value;
    const isUsable = shown.value === observer || tool.worksAnywhere;
    const { hint: text = "", keysHint = "" } = (isUsable ? tool : shown.value) ?? {};
    hint.replaceChildren(text, html("span", { class: "keys" }, keysHint));
    toolbox.card.hidden = !isUsable;
    recentre.hidden = shown.value !== observer;
  };
  shown.watch(update);
  let wasOverview = false;
  toolbox.active.watch((tool) => {
    if (tool.needsOverview || wasOverview) observer.recentre(tool.needsOverview);
    wasOverview = Boolean(tool.needsOverview);
    if (!tool.worksAnywhere) shown.value = observer;
    update();
  });
  const undo = robots.some(({ offer }) => offer.joint_command_topic) ? undoButtons(history) : [];
  return [
    toolbox.card,
    html("div", { class: "dock card" }, toolbox.button, hint, ...undo, recentre),
  ];
}
