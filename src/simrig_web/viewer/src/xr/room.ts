import { Group, Quaternion, Vector3 } from "three";
import { BODY_FROM_CAMERA } from "../views/head";

const UP = new Vector3(0, 0, 1);

/** A place and a rotation in the room. */
export interface RoomPose {
  position: Vector3;
  rotation: Quaternion;
}

export function roomPose({ position, orientation: { x, y, z, w } }: XRRigidTransform): RoomPose {
  return { position: new Vector3().copy(position), rotation: new Quaternion(x, y, z, w) };
}

const locatedOnce = new WeakSet<object>();

/**
 * Whether a device's pose is measured. One that has lost sight of it goes on guessing, and says so;
 * but a simpler device says that all the time.
 */
export function isTracked<Pose extends XRPose>(device: object, pose?: Pose | null): pose is Pose {
  if (pose && !pose.emulatedPosition) locatedOnce.add(device);
  return Boolean(pose) && !(pose!.emulatedPosition && locatedOnce.has(device));
}

/** The user's own floor, on which y is up. It stands level in the world, and is never scaled. */
export class Room extends Group {
  head: RoomPose = { position: new Vector3(), rotation: new Quaternion() };
  /** Radians from the world's x to the room's -z. */
  heading = 0;

  /** Radians to the left of the room's -z that the head faces. */
  get headYaw(): number {
    // From the ears, since the nose gives no heading while it points down.
    const { x, z } = new Vector3(1, 0, 0).applyQuaternion(this.head.rotation);
    return Math.atan2(-z, x);
  }

  get headInWorld(): Vector3 {
    return this.localToWorld(this.head.position.clone());
  }

  get gazeInWorld(): Vector3 {
    return new Vector3(0, 0, -1)
      .applyQuaternion(this.head.rotation)
      .applyQuaternion(this.quaternion);
  }

  /** Put the head at a place in the world. */
  putHead(place: Vector3, heading = this.heading): void {
    this.heading = heading;
    this.quaternion.setFromAxisAngle(UP, heading).multiply(BODY_FROM_CAMERA);
    this.position.copy(this.head.position).applyQuaternion(this.quaternion).negate().add(place);
    this.updateMatrixWorld(true);
  }

  /** Put the feet there. */
  putFeet(place: Vector3, heading = this.heading): void {
    this.putHead(place.clone().setZ(place.z + this.head.position.y), heading);
  }
}
