import { Plane, type Ray, Raycaster, Vector2, Vector3 } from "three";
import type { Stage } from "../scene/stage";

const FARTHEST = 300;
const UP = new Vector3(0, 0, 1);

/** How far a press may wander and still be a click: on a screen, and in a hand. */
const SLACK_PIXELS = 5;
const SLACK_RADIANS = 0.015;
const SLACK_METRES = 0.015;

/** A mouse, a finger or a headset's controller, as a ray into the scene. */
export abstract class Pointer {
  readonly caster = new Raycaster();
  readonly hasShift: boolean = false;
  /** The way that its user looks, in the world. */
  protected abstract readonly facing: Vector3;

  /** Return how far it is from where a press began. Up to 1, that is still a click. */
  abstract strayFrom(down: this): number;

  /** Return where a point is now that was gripped at that press. */
  abstract carry(down: this, point: Vector3): Vector3;

  /** Return the radians by which it misses a point, in two directions. */
  missOf(point: Vector3): Vector2 {
    const { origin, direction } = this.caster.ray;
    const right = new Vector3().crossVectors(direction, UP).normalize();
    if (!right.lengthSq()) right.setX(1);
    const way = point.clone().sub(origin).normalize();
    return new Vector2(way.dot(right), way.dot(right.cross(direction)));
  }

  /** Return where it points on a plane; by default, on one that faces its user. */
  onPlane(through: Vector3, normal = this.facing): Vector3 | null {
    const plane = new Plane().setFromNormalAndCoplanarPoint(normal, through);
    return this.caster.ray.intersectPlane(plane, new Vector3());
  }

  /** Return where it points on a level floor, unless that is near the horizon. */
  onFloor(height: number): Vector3 | null {
    const point = this.onPlane(new Vector3(0, 0, height), UP);
    return point && point.distanceTo(this.caster.ray.origin) < FARTHEST ? point : null;
  }
}

export class ScreenPointer extends Pointer {
  override readonly hasShift: boolean;
  protected readonly facing: Vector3;
  private readonly pixel: Vector2;

  constructor(event: MouseEvent, { canvas, camera }: Stage) {
    super();
    const { left, top, width, height } = canvas.getBoundingClientRect();
    this.pixel = new Vector2(event.clientX - left, event.clientY - top);
    const [x, y] = [this.pixel.x / width, this.pixel.y / height];
    this.caster.setFromCamera(new Vector2(2 * x - 1, 1 - 2 * y), camera);
    this.facing = camera.getWorldDirection(new Vector3());
    this.hasShift = event.shiftKey;
  }

  strayFrom(down: this): number {
    return this.pixel.distanceTo(down.pixel) / SLACK_PIXELS;
  }

  carry(_down: this, point: Vector3): Vector3 {
    return this.onPlane(point) ?? point.clone();
  }
}

export class RayPointer extends Pointer {
  protected readonly facing: Vector3;

  constructor(ray: Ray) {
    super();
    this.caster.ray.copy(ray);
    this.facing = this.caster.ray.direction;
  }

  strayFrom({ caster: { ray } }: this): number {
    const { origin, direction } = this.caster.ray;
    const turn = direction.angleTo(ray.direction) / SLACK_RADIANS;
    return Math.max(turn, origin.distanceTo(ray.origin) / SLACK_METRES);
  }

  carry(down: this, point: Vector3): Vector3 {
    return this.caster.ray.at(point.distanceTo(down.caster.ray.origin), new Vector3());
  }
}
