import { Group, type Object3D, Quaternion, Vector3 } from "three";
import { Signal } from "../signal";
import { seconds, type TransformStamped } from "./messages";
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
  /** Gives the simulated seconds of each frame in a message, unless that is of static ones. */
  readonly stamped = new Signal<Map<Object3D, number>>();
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

  /** Those that are joined to `root`, itself included. */
  get placed(): Group[] {
    return [...this.groups.values()].filter((frame) => this.isPlaced(frame));
  }

  /** Return the frame that a robot with a TF of its own, and so a prefix, means by a name. */
  named(name: string, prefix: string): Group {
    return this.get(SHARED.includes(name) ? name : prefix + name);
  }

  update(transforms: TransformStamped[], prefix = "", isStatic = false): void {
    if (transforms.filter((each) => this.place(each, prefix)).length) this.moved.emit();
    if (isStatic) return;
    const stamps = new Map<Object3D, number>();
    for (const { header, child_frame_id } of transforms) {
      stamps.set(this.named(child_frame_id, prefix), seconds(header.stamp));
    }
    this.stamped.emit(stamps);
  }

  private place({ header, child_frame_id, transform }: TransformStamped, prefix: string): boolean {
    const [parent, child] = [
      this.named(header.frame_id, prefix),
      this.named(child_frame_id, prefix),
    ];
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
