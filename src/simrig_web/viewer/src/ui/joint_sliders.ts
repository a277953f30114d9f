import type { Robot } from "../ros/robot";
import type { Joint } from "../ros/urdf";
import { html, setText } from "./dom";
import { guardTouches } from "./touch_guard";
import { fixed, limitsText, positionText, unitOf } from "./units";

/** How long a slider stays where it was put, while the command is on its way. */
const ECHO_MS = 700;

/** Return a slider for each of a robot's free joints. They only show, if it takes no commands. */
export function jointSliders(robot: Robot, onGrip: (joint: Joint) => void): HTMLElement {
  const list = html("div", { class: "joints" });
  const remark = html(
    "p",
    { class: "remark" },
    "Dancing: the dance overrides the sliders of its joints.",
  );
  robot.isDancing.watch((isSo) => (remark.hidden = !isSo));
  let sliders: JointSlider[] = [];
  robot.description.watch(({ joints }) => {
    sliders = joints
      .filter(({ isFree }) => isFree)
      .map((joint) => new JointSlider(robot, joint, onGrip));
    list.replaceChildren(
      ...(sliders.length ? [remark] : []),
      ...sliders.map(({ element }) => element),
    );
  });
  robot.jointsMoved.listen(() => sliders.forEach((slider) => slider.show()));
  return list;
}

class JointSlider {
  readonly element: HTMLElement;
  private readonly input: HTMLInputElement;
  private readonly readout = html("output", { "aria-live": "off" });
  private readonly factor = unitOf(this.joint).factor;
  private readonly isEndless = !Number.isFinite(this.joint.lower);
  private isInHand = false;
  private handOver = 0;

  constructor(
    private readonly robot: Robot,
    private readonly joint: Joint,
    private readonly onGrip: (joint: Joint) => void,
  ) {
    const limits = this.isEndless ? [-Math.PI, Math.PI] : [joint.lower, joint.upper];
    const [min, max] = limits.map((limit) => Number(fixed(limit * this.factor, 1)));
    this.input = html("input", {
      type: "range",
      min,
      max,
      step: "any",
      "aria-label": joint.name,
      disabled: !robot.isPosable(joint),
    });
    const isMeant = guardTouches(this.input);
    this.input.addEventListener("input", () =>
      isMeant() ? this.command(this.input.valueAsNumber) : this.show(),
    );
    this.input.addEventListener("dblclick", () => this.command(0));
    this.element = html(
      "div",
      { class: "joint" },
      html("span", { class: "joint-name", title: joint.name }, joint.name),
      html("small", {}, limitsText(joint)),
      this.readout,
      this.input,
    );
    this.input.style.setProperty("--zero", this.fractionAt(0));
    this.show();
  }

  show(): void {
    const raw = this.robot.positionOf(this.joint);
    const position = this.isEndless && Math.abs(raw) > Math.PI + 1e-3 ? wrapped(raw) : raw;
    setText(this.readout, positionText(this.joint, position));
    if (!this.isInHand) this.moveTo(Number(fixed(position * this.factor, 1)));
  }

  private command(shown: number): void {
    if (!this.isInHand) this.onGrip(this.joint);
    this.robot.command([[this.joint, shown / this.factor]]);
    this.moveTo(shown);
    this.isInHand = true;
    clearTimeout(this.handOver);
    this.handOver = setTimeout(() => {
      this.isInHand = false;
      this.show();
    }, ECHO_MS);
  }

  private moveTo(shown: number): void {
    if (this.input.valueAsNumber !== shown) this.input.valueAsNumber = shown;
    this.input.style.setProperty("--value", this.fractionAt(shown));
  }

  private fractionAt(shown: number): string {
    const [min, max] = [Number(this.input.min), Number(this.input.max)];
    return String(Math.max(0, Math.min(1, (shown - min) / (max - min || 1))));
  }
}

function wrapped(angle: number): number {
  return Math.atan2(Math.sin(angle), Math.cos(angle));
}
