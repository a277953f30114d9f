import { Box3, Raycaster, Vector3 } from "three";
import type { Hit } from "../scene/markers";
import { State } from "../signal";
import type { Simulation } from "../simulation";
import { choiceButtons } from "../ui/dom";
import type { Pointer } from "./pointer";

const UP = new Vector3(0, 0, 1);
const DOWN = new Vector3(0, 0, -1);

/** Below this sine, the level plane is seen so nearly edge on that a pixel would be metres. */
const LEAST_SLANT = 0.1;

/** Takes a model over the ground, or up and down, and never into what lies beneath it. */
export class Carrying {
  private readonly way = new State<"Slide" | "Lift">("Slide");
  readonly buttons = choiceButtons(this.way, ["Slide", "Lift"]);

  constructor(private readonly simulation: Simulation) {}

  /** Return what tells, for each move of a drag, how far the model is from where it began. */
  grip({ model, point }: Hit, down: Pointer): (pointer: Pointer) => Vector3 {
    const { markers } = this.simulation;
    const bounds = markers
      .visualsOf({ model })
      .reduce((box, v) => box.expandByObject(v, true), new Box3());
    const top = bounds.getCenter(new Vector3()).setZ(bounds.max.z);
    /** The least height of a shift. */
    const lowest = (shift: Vector3) => {
      const ray = new Raycaster(
        top
          .clone()
          .add(shift)
          .setZ(top.z + Math.max(0, shift.z)),
        DOWN,
      );
      const below = markers.pick(
        ray,
        (link) => link.model !== model && !this.simulation.isWater(link),
      );
      return (below?.point.z ?? -Infinity) - bounds.min.z;
    };
    // A visual may reach a little into the ground on which its model rests.
    const sunk = Math.max(0, lowest(new Vector3()));
    const held = point.clone();
    let last = down;
    return (pointer) => {
      const isLifting = pointer.hasShift || this.way.value === "Lift";
      held.add(step(held, last, pointer, isLifting));
      last = pointer;
      const shift = held.clone().sub(point);
      shift.z = Math.max(shift.z, lowest(shift) - sunk);
      if (isLifting) held.z = point.z + shift.z;
      return shift;
    };
  }
}

/** Return how far a held point goes when the pointer moves. */
function step(held: Vector3, from: Pointer, to: Pointer, isLifting: boolean): Vector3 {
  const slants = [from, to].map(({ caster }) => Math.abs(caster.ray.direction.z));
  const isOnLevel = !isLifting && Math.min(...slants) > LEAST_SLANT;
  const [start, end] = [from, to].map((each) => each.onPlane(held, isOnLevel ? UP : undefined));
  if (!start || !end) return new Vector3();
  const way = end.sub(start);
  if (isLifting) return new Vector3(0, 0, way.z);
  const away = to.caster.ray.direction.clone().setZ(0).normalize();
  return way.addScaledVector(away, way.z).setZ(0);
}
