import type { Robot } from "../ros/robot";
import { State } from "../signal";
import type { Simulation } from "../simulation";
import { button, html } from "./dom";
import { drawIcon, type IconName } from "./icons";
import { jointSliders } from "./joint_sliders";
import { notifyOf } from "./notices";

interface Action {
  label: string;
  icon: IconName;
  run(): Promise<void>;
}

/** Return the side panel: the simulation's buttons, and the chosen robot's buttons and sliders. */
export function controlPanel(simulation: Simulation): HTMLElement {
  const { bridge, robots, chosenRobot } = simulation;
  const action = (label: string, icon: IconName, service: string, data?: boolean): Action => ({
    label,
    icon,
    run: () => bridge.command(service, data),
  });
  const pause = action("Pause", "pause", "/sim/pause", true);
  const resume = action("Resume", "play", "/sim/pause", false);
  const reset = action("Reset", "reset", "/sim/reset");
  const buttons = html(
    "div",
    { class: "actions" },
    toggle(simulation.isPaused, pause, resume),
    toggle(new State(false), reset, reset),
  );

  const panel = html("aside", { class: "panel card", "aria-label": "Controls" }, buttons);
  if (robots.length > 1) panel.append(robotChoice(simulation));
  for (const robot of robots) {
    const parts = [jointSliders(robot)];
    panel.append(...parts);
    if (robot.offer.dance) {
      const { start_service, stop_service, running_topic } = robot.offer.dance;
      const isDancing = new State(false);
      bridge.subscribe(running_topic, "std_msgs/msg/Bool", ({ data }) => (isDancing.value = data));
      const start = action("Dance", "dance", start_service);
      const dance = toggle(isDancing, start, action("Stop dance", "stop", stop_service));
      buttons.append(dance);
      parts.push(dance);
    }
    const service = robot.offer.hold_service;
    if (service) {
      const release = action("Release", "release", service, false);
      const hold = toggle(robot.isHeld, action("Hold", "hold", service, true), release, false);
      buttons.append(hold);
      parts.push(hold);
    }
    chosenRobot.watch((chosen) => parts.forEach((part) => (part.hidden = chosen !== robot)));
  }
  return panel;
}

/** Return a button whose action depends on a state, and which lights up in the unusual one. */
function toggle(state: State<boolean>, whenOff: Action, whenOn: Action, litWhen = true) {
  const current = () => (state.value ? whenOn : whenOff);
  const element = button({}, () => current().run().catch(notifyOf));
  state.watch((value) => {
    element.replaceChildren(drawIcon(current().icon), current().label);
    element.classList.toggle("lit", value === litWhen);
  });
  return element;
}

function robotChoice({ robots, chosenRobot }: Simulation): HTMLElement {
  const options = robots.map(({ name }) => html("option", {}, name));
  const choice = html("select", { "aria-label": "Robot" }, ...options);
  choice.addEventListener("change", () => (chosenRobot.value = robots[choice.selectedIndex]));
  chosenRobot.watch((robot) => (choice.selectedIndex = robots.indexOf(robot as Robot)));
  return choice;
}
