import type { Robot } from "../ros/robot";
import type { Simulation } from "../simulation";
import { facts, html, isShortcut } from "../ui/dom";
import { drawIcon } from "../ui/icons";
import { fixed } from "../ui/units";
import type { Tool } from "./tool";

/** Well inside the half second after which robots stop for want of a command. */
const REPEAT_MS = 100;

const DIRECTIONS = ["forward", "left", "back", "right"] as const;
type Direction = (typeof DIRECTIONS)[number] | "slide left" | "slide right";

/** By the key's place, so that W, A, S and D are a cross on every keyboard layout. */
const KEYS = new Map<string, Direction>([
  ["KeyW", "forward"],
  ["KeyA", "left"],
  ["KeyS", "back"],
  ["KeyD", "right"],
  ["KeyQ", "slide left"],
  ["KeyE", "slide right"],
  ["ArrowUp", "forward"],
  ["ArrowLeft", "left"],
  ["ArrowDown", "back"],
  ["ArrowRight", "right"],
]);

/** Keys, or a pad for fingers, to `cmd_vel`. It is silent while nothing is held down. */
export class Drive implements Tool {
  readonly label = "Drive";
  readonly icon = "drive";
  readonly hint = "Drive with the arrow keys, or W A S D";
  readonly worksAnywhere = true;
  readonly card: HTMLElement;
  private readonly senders = new Map<Robot, (message: object) => void>();
  /** What each key or finger that is down asks for. */
  private readonly held = new Map<string | number, Direction>();
  private readonly pad = new Map(DIRECTIONS.map((each) => [each, this.padButton(each)]));
  private readonly readout = html("dl");
  private readonly throttle = html("input", { type: "range", min: 0.1, max: 1, step: 0.05 });
  private driven: Robot | undefined;
  private isActive = false;
  private timer = 0;

  constructor(simulation: Simulation) {
    for (const robot of simulation.robots) {
      const { cmd_vel_topic: topic, cmd_vel_is_stamped: isStamped } = robot.offer;
      if (!topic) continue;
      const type = isStamped ? "geometry_msgs/msg/TwistStamped" : "geometry_msgs/msg/Twist";
      const publish = simulation.bridge.publisher(topic, type);
      this.senders.set(robot, isStamped ? (twist) => publish({ twist }) : publish);
    }
    this.throttle.value = "1";
    this.throttle.addEventListener("input", () => this.update());
    // Or the arrow keys would go on moving the slider, and not the robot.
    this.throttle.addEventListener("pointerup", () => this.throttle.blur());
    this.card = html(
      "div",
      { class: "drive" },
      html("div", { class: "pad" }, ...this.pad.values()),
      this.readout,
      html("label", {}, "Throttle", this.throttle),
    );
    addEventListener("keydown", (event) => {
      const direction = KEYS.get(event.code);
      if (!this.isActive || !direction || !isShortcut(event)) return;
      event.preventDefault();
      if (!event.repeat) this.hold(event.code, direction);
    });
    addEventListener("keyup", (event) => this.letGo(event.code));
    addEventListener("blur", () => this.stop());
    simulation.bridge.connection.watch(() => this.stop());
    simulation.chosenRobot.watch((robot) => {
      this.stop();
      this.driven = robot && this.senders.has(robot) ? robot : [...this.senders.keys()][0];
    });
  }

  activate(): void {
    this.isActive = true;
  }

  deactivate(): void {
    this.isActive = false;
    this.stop();
  }

  private padButton(direction: Direction): HTMLElement {
    const key = html("button", { type: "button", "aria-label": direction }, drawIcon("arrow"));
    key.addEventListener("pointerdown", ({ pointerId }) => {
      key.setPointerCapture(pointerId);
      this.hold(pointerId, direction);
    });
    key.addEventListener("lostpointercapture", ({ pointerId }) => this.letGo(pointerId));
    key.addEventListener("contextmenu", (event) => event.preventDefault());
    return key;
  }

  private hold(by: string | number, direction: Direction): void {
    this.held.set(by, direction);
    this.send();
  }

  private letGo(by: string | number): void {
    if (this.held.delete(by)) this.send();
  }

  private stop(): void {
    const wasMoving = this.held.size > 0;
    this.held.clear();
    if (wasMoving) this.send();
    else this.update();
  }

  private send(): void {
    clearTimeout(this.timer);
    const twist = this.update();
    if (this.driven) this.senders.get(this.driven)?.(twist);
    if (this.held.size) this.timer = setTimeout(() => this.send(), REPEAT_MS);
  }

  /** Show the command that the keys give, and return it. */
  private update(): object {
    const { linear = 1, angular = 1, lateral = 0 } = this.driven?.offer.cmd_vel_limits ?? {};
    const wanted = new Set(this.held.values());
    const share = (plus: Direction, minus: Direction) =>
      (Number(wanted.has(plus)) - Number(wanted.has(minus))) * this.throttle.valueAsNumber;
    const x = linear * share("forward", "back");
    const y = lateral * share("slide left", "slide right");
    const z = angular * share("left", "right");
    for (const [direction, key] of this.pad) key.classList.toggle("lit", wanted.has(direction));
    this.throttle.style.setProperty("--value", String((this.throttle.valueAsNumber - 0.1) / 0.9));
    this.readout.replaceChildren(
      ...facts({
        Speed: `${fixed(x, 2)} m/s`,
        Sideways: lateral ? `${fixed(y, 2)} m/s` : undefined,
        Turn: `${fixed(z, 2)} rad/s`,
      }),
    );
    return { linear: { x, y, z: 0 }, angular: { x: 0, y: 0, z } };
  }
}
