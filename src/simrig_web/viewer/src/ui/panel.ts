import type { Timeline } from "../dance/timeline";
import type { Robot } from "../ros/robot";
import { State } from "../signal";
import type { Simulation } from "../simulation";
import { button, choiceList, html } from "./dom";
import { drawIcon, type IconName } from "./icons";
import { jointSliders } from "./joint_sliders";
import { notifyOf } from "./notices";
import { recordButtons } from "./record";
import { weatherForm } from "./weather";

interface Action {
  label: string;
  icon: IconName;
  run(): Promise<void>;
}

/** Return the side panel: the simulation's buttons, and the chosen robot's buttons and sliders. */
export function controlPanel(
  simulation: Simulation,
  timeline: Timeline,
  sections: HTMLElement[],
): HTMLElement {
  const { bridge, robots, chosenRobot, scenario } = simulation;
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

  const panel = html("aside", { class: "panel card", "aria-label": "Controls" });
  if (!scenario.replay) panel.append(buttons);
  if (robots.length > 1) panel.append(robotChoice(simulation));
  if (simulation.sea && !scenario.replay) panel.append(weatherForm(simulation.sea));
  panel.append(...sections);
  for (const robot of robots) {
    const own: HTMLElement[] = [];
    const { dance, hold_service: service, joint_command_topic } = robot.offer;
    if (dance) {
      const start = action("Dance", "dance", dance.start_service);
      own.push(toggle(robot.isDancing, start, action("Stop dance", "stop", dance.stop_service)));
    }
    if (service) {
      const release = action("Release", "release", service, false);
      own.push(toggle(robot.isHeld, action("Hold", "hold", service, true), release, false));
    }
    if (joint_command_topic) {
      const { isOpen } = timeline;
      const flip = {
        label: "Timeline",
        icon: "timeline",
        run: async () => void (isOpen.value = !isOpen.value),
      } as const;
      own.push(toggle(isOpen, flip, flip));
    }
    const sliders = jointSliders(robot, (joint) => simulation.beginPosing(robot, [joint]));
    buttons.append(...own);
    panel.append(sliders);
    chosenRobot.watch((chosen) =>
      [sliders, ...own].forEach((part) => (part.hidden = chosen !== robot)),
    );
  }
  if (scenario.record) buttons.append(...recordButtons(bridge, scenario.record));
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
  const names = robots.map(({ name }) => name);
  const choice = choiceList("Robot", names, (index) => (chosenRobot.value = robots[index]));
  chosenRobot.watch((robot) => (choice.selectedIndex = robots.indexOf(robot as Robot)));
  return choice;
}
