import { MathUtils, Quaternion, Vector3 } from "three";
import type { Joint } from "../ros/urdf";

const ROUNDS = 12;

/** A joint between the base of a neck and its head, and where it stands. */
export interface Vertebra {
  joint: Pick<Joint, "type" | "rotation" | "axis" | "lower" | "upper">;
  position: number;
  /** Whether it is one of the look joints. The others stay as they are. */
  turns: boolean;
}

/** Return the rotation of the last link in the parent of the first joint. */
export function rotationThrough(chain: Vertebra[]): Quaternion {
  return chain.reduce((rotation, { joint, position }) => {
    const turn = new Quaternion().setFromAxisAngle(
      joint.axis,
      joint.type === "prismatic" ? 0 : position,
    );
    return rotation.multiply(joint.rotation).multiply(turn);
  }, new Quaternion());
}

/**
 * Turn the look joints until the gaze, which is given in the head, points as nearly as their limits
 * allow along `wanted`, which is given in the neck's base. Their order and their axes may be any.
 */
export function aimNeck(chain: Vertebra[], gaze: Vector3, wanted: Vector3): void {
  for (let round = 0; round < ROUNDS; round++) {
    chain.forEach((vertebra, index) => {
      if (!vertebra.turns) return;
      const { axis, lower, upper } = vertebra.joint;
      const from = gaze
        .clone()
        .applyQuaternion(rotationThrough(chain.slice(index + 1)))
        .projectOnPlane(axis);
      const to = wanted
        .clone()
        .applyQuaternion(rotationThrough(chain.slice(0, index + 1)).invert())
        .projectOnPlane(axis);
      const angle = Math.atan2(axis.dot(from.clone().cross(to)), from.dot(to));
      vertebra.position = MathUtils.clamp(vertebra.position + angle, lower, upper);
    });
  }
}
