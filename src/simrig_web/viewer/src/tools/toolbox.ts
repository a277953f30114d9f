import type { RobotOffer } from "../ros/scenario";
import type { State } from "../signal";
import { button, html, isShortcut } from "../ui/dom";
import { onDrag } from "../ui/drag";
import { drawIcon } from "../ui/icons";
import { Wheel } from "../ui/wheel";
import { DragJoint } from "./drag_joint";
import { DrawPath } from "./draw_path";
import { Drive } from "./drive";
import { GoTo } from "./go_to";
import { Inspect } from "./inspect";
import { Move } from "./move";
import { Objects } from "./objects";
import { type Pointer, ScreenPointer } from "./pointer";
import { Push } from "./push";
import { Reach } from "./reach";
import type { Bench, Tool } from "./tool";

/** Picking tests every triangle of a mesh, so it is not done for every move of the mouse. */
const HOVER_MS = 60;

/** One press of a pointer, from its start to its end. */
export interface Press {
  /** Whether the tool has gripped something. If not, the press is the camera's. */
  readonly isTaken: boolean;
  move(pointer: Pointer): void;
  /** `isLifted` is false for one that is cancelled. */
  end(isLifted: boolean): void;
}

/** Return the tools that the scenario has a use for. */
function offeredTools(bench: Bench): [Tool, ...Tool[]] {
  const { robots, replay } = bench.simulation.scenario;
  const anyRobotHas = (key: keyof RobotOffer) => robots.some((robot) => robot[key]);
  const tools: [Tool, ...Tool[]] = [new Inspect(bench)];
  if (anyRobotHas("joint_command_topic")) tools.push(new DragJoint(bench));
  if (anyRobotHas("position_topic")) tools.push(new Move(bench));
  if (anyRobotHas("force_topic")) tools.push(new Push(bench));
  if (anyRobotHas("cmd_vel_topic")) tools.push(new Drive(bench.simulation));
  if (anyRobotHas("footprint")) tools.push(new DrawPath(bench));
  if (anyRobotHas("go_to")) tools.push(new GoTo(bench));
  if (anyRobotHas("reach_topic")) tools.push(new Reach(bench));
  return replay ? tools : [...tools, new Objects(bench)];
}

/** The selection wheel, its button, and the active tool's card. It hands that tool the pointer. */
export class Toolbox {
  readonly tools: [Tool, ...Tool[]];
  readonly active: State<Tool>;
  readonly button: HTMLElement;
  readonly card = html("section", { class: "tool-card card", "aria-label": "Tool" });
  readonly wheel: Wheel<Tool>;
  private isGripping = false;

  /** `surface` holds the canvas. The pointer is the tool's only while `isObserving`. */
  constructor(
    private readonly bench: Bench,
    private readonly surface: HTMLElement,
    private readonly isObserving: State<boolean>,
  ) {
    this.tools = offeredTools(bench);
    this.wheel = new Wheel("Tools", this.tools, (tool) => drawIcon(tool.icon));
    this.active = this.wheel.selected;
    if (bench.simulation.chosenRobot.value?.offer.cmd_vel_topic) {
      this.active.value = this.tools.find((tool) => tool instanceof Drive)!;
    }
    const attributes = { class: "tool-button", "aria-label": "Tools", "aria-haspopup": "menu" };
    this.button = button(attributes, () => this.wheel.open());
    let previous: Tool | undefined;
    this.active.watch((tool) => {
      previous?.deactivate?.();
      previous = tool;
      this.rest();
      tool.activate?.();
      this.button.replaceChildren(drawIcon(tool.icon), tool.label, html("kbd", {}, "T"));
      this.card.replaceChildren(tool.card);
    });
    isObserving.watch((isSo) => isSo || this.rest());
    addEventListener("keydown", (event) => {
      if (event.code !== "KeyT" || event.repeat || !isShortcut(event)) return;
      event.preventDefault();
      if (this.wheel.isOpen) this.wheel.close();
      else this.wheel.open();
    });
    this.passDrags();
    this.passClicks();
    this.passHovers();
  }

  /** Give the active tool a press. */
  press(down: Pointer): Press {
    const tool = this.pointerTool;
    const gesture = this.isGripping ? null : tool?.press?.(down);
    let isDrag = false;
    if (gesture) this.isGripping = true;
    return {
      isTaken: Boolean(gesture),
      move: (pointer) => {
        if (!isDrag && pointer.strayFrom(down) > 1) {
          isDrag = true;
          gesture?.begin?.();
        }
        if (isDrag) gesture?.move(pointer);
      },
      end: (isLifted) => {
        if (gesture) this.isGripping = false;
        if (isLifted) gesture?.finish?.();
        gesture?.end?.();
        if (isLifted && !isDrag) tool?.click?.(down);
      },
    };
  }

  hover(pointer: Pointer): void {
    if (this.isGripping) return;
    this.surface.classList.toggle("can-press", Boolean(this.pointerTool?.hover?.(pointer)));
  }

  private get pointerTool(): Tool | null {
    return this.isObserving.value ? this.active.value : null;
  }

  private rest(): void {
    this.bench.glow.show([]);
    this.surface.classList.remove("can-press");
  }

  private passDrags(): void {
    const { stage } = this.bench;
    onDrag(this.surface, (down) => {
      const press = this.press(new ScreenPointer(down, stage));
      let isLifted = false;
      return {
        isShared: !press.isTaken,
        move: (event) => press.move(new ScreenPointer(event, stage)),
        finish: () => (isLifted = true),
        end: () => press.end(isLifted),
      };
    });
  }

  private passClicks(): void {
    let down: ScreenPointer | null = null;
    const pointerOf = (event: PointerEvent) => new ScreenPointer(event, this.bench.stage);
    this.surface.addEventListener("pointerdown", (event) => (down = pointerOf(event)));
    this.surface.addEventListener("contextmenu", (event) => event.preventDefault());
    this.surface.addEventListener("pointerup", (up) => {
      const isClick = down && pointerOf(up).strayFrom(down) <= 1;
      if (isClick && up.button === 2) this.wheel.open(up.clientX, up.clientY);
      down = null;
    });
  }

  private passHovers(): void {
    let newest: PointerEvent | null = null;
    const hover = () => {
      if (newest && !newest.buttons) this.hover(new ScreenPointer(newest, this.bench.stage));
      newest = null;
    };
    this.surface.addEventListener("pointermove", (event) => {
      if (!newest) setTimeout(hover, HOVER_MS);
      newest = event;
    });
  }
}
