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
import { Push } from "./push";
import { type Bench, Pointer, type Tool } from "./tool";

/** Pixels that a press may wander and still be a click. */
const CLICK_SLACK = 5;

/** Picking tests every triangle of a mesh, so it is not done for every move of the mouse. */
const HOVER_MS = 60;

/** Return the tools that the scenario has a use for. */
function offeredTools(bench: Bench): [Tool, ...Tool[]] {
  const { robots } = bench.simulation.scenario;
  const anyRobotHas = (key: keyof RobotOffer) => robots.some((robot) => robot[key]);
  const tools: [Tool, ...Tool[]] = [new Inspect(bench)];
  if (anyRobotHas("joint_command_topic")) tools.push(new DragJoint(bench));
  if (anyRobotHas("position_topic")) tools.push(new Move(bench));
  if (anyRobotHas("force_topic")) tools.push(new Push(bench));
  if (anyRobotHas("cmd_vel_topic")) tools.push(new Drive(bench.simulation));
  if (anyRobotHas("footprint")) tools.push(new DrawPath(bench));
  if (anyRobotHas("go_to")) tools.push(new GoTo(bench));
  return tools;
}

/** The selection wheel, its button, and the active tool's card. It hands that tool the pointer. */
export class Toolbox {
  readonly active: State<Tool>;
  readonly button: HTMLElement;
  readonly card = html("section", { class: "tool-card card", "aria-label": "Tool" });
  readonly wheel: Wheel<Tool>;
  private isDragging = false;

  /** `surface` holds the canvas. The pointer is the tool's only while `isObserving`. */
  constructor(
    private readonly bench: Bench,
    private readonly surface: HTMLElement,
    private readonly isObserving: State<boolean>,
  ) {
    this.wheel = new Wheel("Tools", offeredTools(bench), (tool) => drawIcon(tool.icon));
    this.active = this.wheel.selected;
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
      if (this.wheel.isOpen) this.wheel.close();
      else this.wheel.open();
    });
    this.passDrags();
    this.passClicks();
    this.passHovers();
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
      const gesture = this.pointerTool?.press?.(Pointer.of(down, stage));
      if (!gesture) return null;
      this.isDragging = true;
      return {
        move: (event) => gesture.move(Pointer.of(event, stage)),
        finish: () => gesture.finish?.(),
        end: () => {
          this.isDragging = false;
          gesture.end?.();
        },
      };
    });
  }

  private passClicks(): void {
    let down: PointerEvent | null = null;
    this.surface.addEventListener("pointerdown", (event) => (down = event));
    this.surface.addEventListener("contextmenu", (event) => event.preventDefault());
    this.surface.addEventListener("pointerup", (up) => {
      const way = down ? Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) : NaN;
      down = null;
      if (!(way <= CLICK_SLACK)) return;
      if (up.button === 2) this.wheel.open(up.clientX, up.clientY);
      if (up.button === 0) this.pointerTool?.click?.(Pointer.of(up, this.bench.stage));
    });
  }

  private passHovers(): void {
    let newest: PointerEvent | null = null;
    const hover = () => {
      if (newest && !newest.buttons && !this.isDragging) {
        const canPress = this.pointerTool?.hover?.(Pointer.of(newest, this.bench.stage));
        this.surface.classList.toggle("can-press", Boolean(canPress));
      }
      newest = null;
    };
    this.surface.addEventListener("pointermove", (event) => {
      if (!newest) setTimeout(hover, HOVER_MS);
      newest = event;
    });
  }
}
