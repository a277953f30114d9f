import { MathUtils, Vector3 } from "three";
import type { Motion } from "../ros/helm";
import { Odometer } from "../ros/odometer";
import type { Simulation } from "../simulation";
import { facts, html, isShortcut, setChildren, setText } from "../ui/dom";
import { drawIcon } from "../ui/icons";
import { fixed } from "../ui/units";
import type { Tool } from "./tool";

const REFRESH_MS = 200;

/** Keys go by their place, so that W, A, S and D are a cross on every keyboard layout. */
const DIRECTIONS: { name: string; axis: keyof Motion; sign: number; keys: string[] }[] = [
  { name: "forward", axis: "forward", sign: 1, keys: ["KeyW", "ArrowUp"] },
  { name: "back", axis: "forward", sign: -1, keys: ["KeyS", "ArrowDown"] },
  { name: "left", axis: "turn", sign: 1, keys: ["KeyA", "ArrowLeft"] },
  { name: "right", axis: "turn", sign: -1, keys: ["KeyD", "ArrowRight"] },
  { name: "slide left", axis: "left", sign: 1, keys: ["KeyQ"] },
  { name: "slide right", axis: "left", sign: -1, keys: ["KeyE"] },
  { name: "rise", axis: "up", sign: 1, keys: ["KeyR", "PageUp"] },
  { name: "dive", axis: "up", sign: -1, keys: ["KeyF", "PageDown"] },
];

/** Keys, or a pad for fingers, to the helm; and how the chosen robot really moves. */
export class Drive implements Tool {
  readonly label = "Drive";
  readonly icon = "drive";
  readonly hint = "Hold an arrow to drive";
  readonly keysHint = ", or W A S D";
  readonly worksAnywhere = true;
  readonly card: HTMLElement;
  private readonly name = html("h2");
  private readonly remark = html("p");
  private readonly moreKeys = html("small", { class: "keys" });
  private readonly readout = html("dl");
  private readonly odometers = new Map(
    this.simulation.robots
      .filter(({ offer }) => offer.cmd_vel_topic)
      .map((robot) => [robot, new Odometer(this.simulation.frames, () => robot.rootFrame)]),
  );
  private timer = 0;

  constructor(private readonly simulation: Simulation) {
    const { helm } = simulation;
    const pad = html("div", { class: "pad" }, ...DIRECTIONS.map((each) => this.padButton(each)));
    const throttle = html("label", {}, "Throttle", this.throttleSlider());
    this.card = html(
      "div",
      { class: "drive" },
      this.name,
      this.remark,
      pad,
      this.readout,
      throttle,
      this.moreKeys,
    );
    addEventListener("keydown", (event) => {
      const direction = DIRECTIONS.find(({ keys }) => keys.includes(event.code));
      if (!this.timer || !direction || !this.hasAxis(direction.axis) || !isShortcut(event)) return;
      event.preventDefault();
      if (!event.repeat) helm.hold(event.code, { [direction.axis]: direction.sign });
    });
    addEventListener("keyup", (event) => helm.letGo(event.code));
    addEventListener("blur", () => helm.stop());
    simulation.chosenRobot.watch(() => {
      pad.hidden = throttle.hidden = !this.hasAxis("forward");
      this.show();
    });
  }

  activate(): void {
    const { chosenRobot } = this.simulation;
    if (!this.hasAxis("forward")) chosenRobot.value = [...this.odometers.keys()][0];
    this.timer = setInterval(() => this.show(), REFRESH_MS);
  }

  deactivate(): void {
    clearInterval(this.timer);
    this.timer = 0;
    this.simulation.helm.stop();
  }

  private hasAxis(axis: keyof Motion): boolean {
    const offer = this.simulation.chosenRobot.value?.offer;
    if (axis === "left") return Boolean(offer?.cmd_vel_limits?.lateral);
    return Boolean(axis === "up" ? offer?.cmd_vel_limits?.vertical : offer?.cmd_vel_topic);
  }

  private padButton({ name, axis, sign, keys }: (typeof DIRECTIONS)[number]): HTMLElement {
    const { helm, chosenRobot } = this.simulation;
    const title = `${name} (${keys[0]!.replace("Key", "")})`;
    const icon = drawIcon(
      ({ forward: "arrow", turn: "turn", left: "arrow", up: "rise" } as const)[axis],
    );
    const key = html("button", { type: "button", "aria-label": name, title }, icon);
    key.addEventListener("pointerdown", ({ pointerId }) => {
      key.setPointerCapture(pointerId);
      helm.hold(pointerId, { [axis]: sign });
    });
    key.addEventListener("lostpointercapture", ({ pointerId }) => helm.letGo(pointerId));
    key.addEventListener("contextmenu", (event) => event.preventDefault());
    helm.command.watch((command) => key.classList.toggle("lit", command[axis] * sign > 0));
    chosenRobot.watch(() => (key.hidden = !this.hasAxis(axis)));
    return key;
  }

  private throttleSlider(): HTMLElement {
    const { throttle } = this.simulation.helm;
    const slider = html("input", { type: "range", min: 0.1, max: 1, step: 0.05, value: 1 });
    slider.addEventListener("input", () => (throttle.value = slider.valueAsNumber));
    // Or the arrow keys would go on moving the slider, and not the robot.
    slider.addEventListener("pointerup", () => slider.blur());
    throttle.watch((share) => slider.style.setProperty("--value", String((share - 0.1) / 0.9)));
    return slider;
  }

  private show(): void {
    const { chosenRobot, frames, isPaused } = this.simulation;
    const robot = chosenRobot.value!;
    const odometer = this.odometers.get(robot);
    const speed = odometer?.speed ?? null;
    const isKnown = odometer && frames.isPlaced(robot.rootFrame);
    const depth = -robot.rootFrame.getWorldPosition(new Vector3()).z;
    setText(this.name, robot.name);
    setText(
      this.remark,
      odometer ? (isPaused.value ? "The run is paused." : "") : "It has no drive.",
    );
    const keys = [
      this.hasAxis("left") && "Q and E slide.",
      this.hasAxis("up") && "R and F rise and dive.",
    ];
    setText(this.moreKeys, keys.filter(Boolean).join(" "));
    const rows = facts({
      Speed: speed === null ? "–" : `${fixed(speed, 2)} m/s`,
      Heading: `${fixed(MathUtils.radToDeg(robot.heading), 0)}°`,
      Depth: robot.offer.is_submersible ? `${fixed(depth, 2)} m` : undefined,
    });
    setChildren(this.readout, ...(isKnown ? rows : []));
  }
}
