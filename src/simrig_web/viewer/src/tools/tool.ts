import { type Camera, Plane, Raycaster, Vector2, Vector3 } from "three";
import type { Glow } from "../scene/glow";
import type { Stage } from "../scene/stage";
import type { Simulation } from "../simulation";
import type { IconName } from "../ui/icons";

const FARTHEST = 300;

/** What every tool works with. */
export interface Bench {
  simulation: Simulation;
  stage: Stage;
  glow: Glow;
}

/** What the selection wheel switches between. The pointer reaches it in the Observer view only. */
export interface Tool {
  readonly label: string;
  readonly icon: IconName;
  /** How to use it, in a line. */
  readonly hint: string;
  /** Its readouts and buttons. */
  readonly card: HTMLElement;
  /** Whether it needs no pointer, and so works in every view. */
  readonly worksAnywhere?: boolean;
  /** Whether the camera should rise to show the whole scene. */
  readonly needsOverview?: boolean;
  activate?(): void;
  deactivate?(): void;
  /** Return whether a press here would do something. */
  hover?(pointer: Pointer): boolean;
  /** Return null to leave the press to the camera. */
  press?(pointer: Pointer): Gesture | null;
  /** A press that was left to the camera has ended where it began. */
  click?(pointer: Pointer): void;
}

export interface Gesture {
  move(pointer: Pointer): void;
  /** The pointer was lifted. */
  finish?(): void;
  /** The gesture is over, whether it was finished or cancelled. */
  end?(): void;
}

/** A mouse or a finger over the 3D scene. */
export class Pointer {
  readonly caster = new Raycaster();

  /** `screen` runs from -1 to 1, rightwards and upwards. */
  constructor(
    readonly screen: Vector2,
    readonly camera: Camera,
    readonly hasShift = false,
  ) {
    this.caster.setFromCamera(screen, camera);
  }

  static of(event: MouseEvent, { canvas, camera }: Stage): Pointer {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const [x, y] = [(event.clientX - left) / width, (event.clientY - top) / height];
    return new Pointer(new Vector2(2 * x - 1, 1 - 2 * y), camera, event.shiftKey);
  }

  /** Return where it points on a plane; by default, on one that faces the camera. */
  onPlane(through: Vector3, normal = this.camera.getWorldDirection(new Vector3())): Vector3 | null {
    const plane = new Plane().setFromNormalAndCoplanarPoint(normal, through);
    return this.caster.ray.intersectPlane(plane, new Vector3());
  }

  /** Return where it points on a level floor, unless that is near the horizon. */
  onFloor(height: number): Vector3 | null {
    const point = this.onPlane(new Vector3(0, 0, height), new Vector3(0, 0, 1));
    return point && point.distanceTo(this.camera.position) < FARTHEST ? point : null;
  }
}
