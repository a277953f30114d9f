import { BoxGeometry, Mesh, Vector3 } from "three";
import { Entities, type Solid } from "../ros/entities";
import type { Hit } from "../scene/markers";
import { surface } from "../scene/shapes";
import { State } from "../signal";
import { button, choiceButtons, html, isShortcut } from "../ui/dom";
import { notifyOf } from "../ui/notices";
import { Carrying } from "./carrying";
import { AMBER, Overlay } from "./overlay";
import type { Pointer } from "./pointer";
import type { Bench, Gesture, Tool } from "./tool";

const MODES = ["Pick", "Box", "Sphere", "Cylinder"] as const;
const SIZES = ["4 cm", "30 cm", "100 cm"] as const;

/** Metres across. What is larger, such as terrain, must be picked before a drag moves it. */
const LARGEST_LOOSE = 6;

/** Add, move and delete what is not a robot. */
export class Objects implements Tool {
  readonly label = "Objects";
  readonly icon = "objects";
  readonly hint = "Drag an object, or choose a shape and pick its place";
  readonly card: HTMLElement;
  private readonly entities = new Entities(this.bench.simulation.bridge);
  private readonly carrying = new Carrying(this.bench.simulation);
  private readonly ghost = new Overlay(this.bench.stage);
  private readonly mode = new State<(typeof MODES)[number]>("Pick");
  private readonly size = new State<(typeof SIZES)[number]>("30 cm");
  private readonly picked = new State<string | null>(null);

  constructor(private readonly bench: Bench) {
    const name = html("h2");
    const sizes = choiceButtons(this.size, SIZES);
    const remove = button({}, () => this.remove(), "Delete");
    this.carrying.buttons.append(remove);
    this.card = html(
      "div",
      {},
      name,
      choiceButtons(this.mode, MODES),
      sizes,
      this.carrying.buttons,
    );
    this.mode.watch((mode) => {
      sizes.hidden = mode === "Pick";
      this.carrying.buttons.hidden = !sizes.hidden;
      this.picked.value = null;
    });
    this.picked.watch((model) => {
      name.textContent = model;
      remove.disabled = model === null;
      this.light();
    });
    bench.simulation.markers.changed.listen(() => this.picked.value !== null && this.light());
    addEventListener("keydown", (event) => {
      if (event.key === "Delete" && isShortcut(event)) this.remove();
    });
  }

  deactivate(): void {
    this.picked.value = null;
  }

  hover(pointer: Pointer): boolean {
    return Boolean(this.mode.value === "Pick" ? this.objectAt(pointer) : this.placeAt(pointer));
  }

  click(pointer: Pointer): void {
    const place = this.mode.value !== "Pick" && this.placeAt(pointer);
    if (!place) {
      this.picked.value = this.objectAt(pointer)?.model ?? null;
      return;
    }
    const size = Number.parseFloat(this.size.value) / 100;
    const solid = this.mode.value.toLowerCase() as Solid;
    // A little above, and back along the ray, so that it starts inside nothing.
    place.addScaledVector(pointer.caster.ray.direction, -0.02 * size).z += 0.5 * size;
    this.entities.add(solid, size, place).catch(notifyOf);
  }

  press(down: Pointer): Gesture | null {
    const hit = this.mode.value === "Pick" && this.objectAt(down);
    if (!hit) return null;
    const bounds = this.bench.simulation.markers.boundsOf(hit.model);
    const size = bounds.getSize(new Vector3());
    if (size.length() > LARGEST_LOOSE && hit.model !== this.picked.value) return null;
    const shiftAt = this.carrying.grip(hit, down);
    // Only an outline follows the drag: each move of a static model has the whole scene read again.
    const outline = new Mesh(new BoxGeometry(...size), surface({ ...AMBER, a: 0.45 }));
    let shift: Vector3 | null = null;
    return {
      begin: () => {
        this.picked.value = hit.model;
        this.ghost.show(outline);
      },
      move: (pointer) => {
        bounds.getCenter(outline.position).add((shift = shiftAt(pointer)));
        this.bench.stage.invalidate();
      },
      finish: () => shift && this.entities.moveBy(hit.model, shift).catch(notifyOf),
      end: () => this.ghost.show(null),
    };
  }

  private objectAt({ caster }: Pointer): Hit | null {
    const { simulation } = this.bench;
    const hit = simulation.markers.pick(caster, (link) => !simulation.isWater(link));
    return hit && !hit.isGround && !simulation.robotNamed(hit.model) ? hit : null;
  }

  private placeAt(pointer: Pointer): Vector3 | null {
    return this.bench.simulation.markers.pick(pointer.caster)?.point ?? pointer.onFloor(0);
  }

  private light(): void {
    const { glow, simulation } = this.bench;
    const model = this.picked.value;
    glow.show(model === null ? [] : simulation.markers.visualsOf({ model }));
  }

  private remove(): void {
    if (this.picked.value !== null) this.entities.remove(this.picked.value).catch(notifyOf);
    this.picked.value = null;
  }
}
