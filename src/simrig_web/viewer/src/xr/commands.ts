/** What a headset's menu and desk offer. It is all the page's, so the two always agree. */

import { notices, notifyOf } from "../ui/notices";
import { commandsIn, textsIn } from "./desk";
import type { Command } from "./key";
import type { Page } from "./visit";

export function toolCommands({ toolbox: { tools, active } }: Page, close: () => void): Command[] {
  return tools.map((tool) => ({
    label: tool.label,
    icon: tool.icon,
    isLit: tool === active.value,
    run: () => {
      active.value = tool;
      close();
    },
  }));
}

export function viewCommands({ views, shown }: Page, close: () => void): Command[] {
  return views.map((view) => ({
    label: view.label,
    icon: view.icon,
    isLit: view === shown.value,
    run:
      "element" in view
        ? () => {
            shown.value = view;
            close();
          }
        : undefined,
  }));
}

/** Return those of the run, of the chosen robot's timeline, and of the active tool if it is in use. */
export function deskCommands(
  { simulation, timeline, toolbox }: Page,
  hasTool: boolean,
  close: () => void,
): Command[] {
  const { bridge, isPaused, history, robots, chosenRobot } = simulation;
  const commands: Command[] = [
    {
      label: isPaused.value ? "Resume" : "Pause",
      isLit: isPaused.value,
      run: () => bridge.command("/sim/pause", !isPaused.value).catch(notifyOf),
    },
    { label: "Reset", run: () => bridge.command("/sim/reset").catch(notifyOf) },
  ];
  const { editor } = timeline;
  if (editor) {
    const mode = editor.mode.value;
    const toggle = (label: string, own: typeof mode, start: () => void) =>
      mode === own
        ? { label: "Stop", isLit: true, run: () => editor.stop() }
        : {
            label,
            run: () => {
              start();
              close();
            },
          };
    commands.push(
      { label: "Undo posing", run: history.canUndo.value ? () => history.undo() : undefined },
      { label: "Key pose", run: () => editor.key() },
      toggle("Record", "recording", () => editor.record()),
      toggle("Play", "playing", () => editor.play()),
    );
  }
  const next = () =>
    (chosenRobot.value = robots[(robots.indexOf(chosenRobot.value!) + 1) % robots.length]);
  if (robots.length > 1) commands.push({ label: "Next robot", run: next });
  return [...commands, ...(hasTool ? commandsIn(toolbox.active.value.card) : [])];
}

export function warnings({ simulation }: Page): string[] {
  return [
    ...notices(),
    ...(simulation.bridge.isConnected ? [] : ["No connection: commands are dropped."]),
  ];
}

export function hints({ simulation, toolbox }: Page, isObserving: boolean): string[] {
  const [tool, robot] = [toolbox.active.value, simulation.chosenRobot.value];
  const lines = isObserving
    ? [
        !tool.worksAnywhere && `${tool.label}: ${tool.hint}.`,
        "The left stick turns you, or aims a jump.",
      ]
    : [
        robot?.isDancing.value
          ? `${robot.name} is dancing, so it does not follow you.`
          : `You are ${robot?.name}.`,
        robot?.offer.hands?.[0] &&
          "Hold a grip, or curl your last three fingers, to move that hand.",
      ];
  return [...lines, robot?.offer.cmd_vel_topic && `The right stick drives ${robot.name}.`].flatMap(
    (line) => line || [],
  );
}

export function readouts({ toolbox }: Page, isObserving: boolean): string[] {
  const tool = toolbox.active.value;
  return isObserving || tool.worksAnywhere ? textsIn(tool.card) : [];
}
