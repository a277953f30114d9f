import { Mesh, type Object3D, Points } from "three";
import { discard } from "../scene/shapes";
import type { Stage } from "../scene/stage";

export const AMBER = { r: 1, g: 0.42, b: 0.02, a: 1 };

const IN_FRONT = { depthTest: false, transparent: true };

/** One helper object, drawn in front of everything else. */
export class Overlay {
  private shown: Object3D | null = null;

  constructor(private readonly stage: Stage) {}

  static bringToFront(object: Object3D): void {
    object.traverse((each) => {
      each.renderOrder = 2;
      if (each instanceof Mesh || each instanceof Points) Object.assign(each.material, IN_FRONT);
    });
  }

  /** Replace the object. Null shows nothing. */
  show(object: Object3D | null, parent: Object3D = this.stage.scene): void {
    if (!object && !this.shown) return;
    if (this.shown) discard(this.shown);
    this.shown = object;
    if (object) {
      Overlay.bringToFront(object);
      parent.add(object);
    }
    this.stage.invalidate();
  }
}
