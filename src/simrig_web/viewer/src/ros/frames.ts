import { Group, type Object3D, Quaternion, Vector3 } from "three";
import { Signal } from "../signal";
import type { TransformStamped } from "./messages";
import { FIXED_FRAME } from "./scenario";

/** Metres, and radians. Anything less is not worth drawing again. */
const LEAST_MOVE = 1e-4;

/** The frames that all robots have in common, so that they take no prefix. */
const SHARED = [FIXED_FRAME, "map"];

const position = new Vector3();
const rotation = new Quaternion();

/** TF as a scene graph. What is added to a frame is drawn once that frame is joined to `root`. */
export class Frames {
  readonly moved = new Signal();
  private readonly groups = new Map<string, Group>();
  readonly root = this.get(FIXED_FRAME);

  get(name: string): Group {
    const key = name.replace(/^\//, "");
    let group = this.groups.get(key);
    if (!group) {
      group = new Group();
      group.name = key;
      this.groups.set(key, group);
    }
    return group;
  }

  isPlaced(frame: Object3D): boolean {
    return isWithin(frame, this.root);
  }

  update(transforms: TransformStamped[], prefix = ""): void {
    if (transforms.filter((each) => this.place(each, prefix)).length) this.moved.emit();
  }

  private place({ header, child_frame_id, transform }: TransformStamped, prefix: string): boolean {
    const named = (frame: string) => (SHARED.includes(frame) ? frame : prefix + frame);
    const parent = this.get(named(header.frame_id));
    const child = this.get(named(child_frame_id));
    const { translation: t, rotation: q } = transform;
    if (![t.x, t.y, t.z, q.x, q.y, q.z, q.w].every(Number.isFinite)) return false;
    position.copy(t);
    rotation.set(q.x, q.y, q.z, q.w).normalize();
    if (child.parent !== parent) {
      if (child === this.root || isWithin(parent, child)) return false;
      parent.add(child);
    } else if (
      position.distanceTo(child.position) < LEAST_MOVE &&
      rotation.angleTo(child.quaternion) < LEAST_MOVE
    ) {
      return false;
    }
    child.position.copy(position);
    child.quaternion.copy(rotation);
    return true;
  }
}

/** Whether an object is `ancestor`, or hangs below it. */
export function isWithin(object: Object3D | null, ancestor: Object3D): boolean {
  while (object && object !== ancestor) object = object.parent;
  return object !== null;
}
