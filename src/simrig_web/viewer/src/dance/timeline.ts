import type { Robot } from "../ros/robot";
import { State } from "../signal";
import type { Simulation } from "../simulation";
import { button, checkbox, html } from "../ui/dom";
import { drawIcon, type IconName } from "../ui/icons";
import { notifyOf } from "../ui/notices";
import { keyTimes, withoutKey } from "./dance";
import { MOST_BYTES } from "./dance_file";
import { Editor } from "./editor";
import { Ruler } from "./ruler";

/** The bar in which dances are made: one editor for each robot that can be posed. */
export class Timeline {
  readonly element = html("section", { class: "timeline card", "aria-label": "Timeline" });
  readonly isOpen = new State(false);
  private readonly editors = new Map<Robot | undefined, Editor>();

  constructor(private readonly simulation: Simulation) {
    const { robots, chosenRobot } = simulation;
    const bars = new Map<Robot | undefined, HTMLElement[]>();
    for (const robot of robots.filter(({ offer }) => offer.joint_command_topic)) {
      const editor = new Editor(simulation, robot);
      this.editors.set(robot, editor);
      bars.set(robot, [controls(editor), new Ruler(editor).element]);
      editor.dance.watch(({ tracks }) => tracks.size && (this.isOpen.value = true));
    }
    const show = () => (this.element.hidden = !this.isOpen.value || !this.editor);
    chosenRobot.watch((robot) => {
      this.element.replaceChildren(...(bars.get(robot) ?? []));
      show();
    });
    this.isOpen.watch((isSo) => {
      if (!isSo) this.editor?.stop();
      show();
    });
  }

  /** The chosen robot's. */
  get editor(): Editor | undefined {
    return this.editors.get(this.simulation.chosenRobot.value);
  }
}

function controls(editor: Editor): HTMLElement {
  const { dance, time, mode } = editor;
  const transport = (label: string, icon: IconName, own: typeof mode.value, start: () => void) => {
    const element = button({}, () => (mode.value === own ? editor.stop() : start()));
    mode.watch((now) => {
      const isOn = now === own;
      element.replaceChildren(drawIcon(isOn ? "stop" : icon), isOn ? "Stop" : label);
      element.classList.toggle("lit", isOn);
    });
    return element;
  };
  const setting = (label: string, name: "smooth" | "loop") => {
    const [element, box] = checkbox(label, (isOn) =>
      editor.edit((old) => ({ ...old, [name]: isOn })),
    );
    dance.watch((now) => (box.checked = now[name]));
    return element;
  };
  const play = transport("Play", "play", "playing", () => editor.play());
  const remove = button({}, () => editor.edit((old) => withoutKey(old, time.value)), "Delete key");
  const save = button(
    {},
    () => download(`${editor.robot.name}_dance.yaml`, editor.text),
    "Download",
  );
  const clear = button({}, () => editor.open(), "New");
  let keys = new Set<number>();
  const allow = () => (remove.disabled = !keys.has(time.value));
  dance.watch((now) => {
    keys = new Set(keyTimes(now));
    play.disabled = save.disabled = clear.disabled = !keys.size;
    allow();
  });
  time.watch(allow);
  return html(
    "div",
    { class: "transport" },
    play,
    transport("Record", "record", "recording", () => editor.record()),
    button({}, () => editor.key(), drawIcon("key"), "Key pose"),
    remove,
    timeField(editor),
    setting("Smooth", "smooth"),
    setting("Loop", "loop"),
    html("span", {}, clear, ...opener(editor), save),
  );
}

function timeField(editor: Editor): HTMLElement {
  const field = html("input", {
    type: "number",
    min: 0,
    step: 0.1,
    "aria-label": "Playhead, in seconds",
  });
  const show = () => (field.valueAsNumber = Number(editor.time.value.toFixed(3)));
  editor.time.watch(show);
  field.addEventListener("change", () => {
    const time = field.valueAsNumber;
    if (!(time >= 0)) return show();
    editor.beginScrubbing();
    editor.scrub(time);
  });
  return html("label", {}, field, "s");
}

function opener(editor: Editor): HTMLElement[] {
  const chooser = html("input", { type: "file", accept: ".yaml,.yml", hidden: true });
  const open = async (file: File) => {
    if (file.size > MOST_BYTES) throw new Error(`${file.name} is larger than a dance's 2 MiB`);
    editor.open({ name: file.name, text: await file.text() });
  };
  chooser.addEventListener("change", () => {
    const [file] = chooser.files ?? [];
    if (file) open(file).catch(notifyOf);
    chooser.value = ""; // So that the same file can be opened again.
  });
  return [button({}, () => chooser.click(), "Open"), chooser];
}

function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
