import { BufferAttribute, BufferGeometry, Color, MathUtils, Points, PointsMaterial } from "three";
import type { Stage } from "./stage";

const SHALLOW = new Color(0.03, 0.26, 0.34);
const DEEP = new Color(0.004, 0.035, 0.08);
/** Metres in which the light goes from the one to the other. */
const DARK_DEPTH = 40;

const SPECKS = 900;
/** Metres along each side of the box round the camera that holds them. */
const SPECK_BOX = 8;

/** Return what makes a picture look as from this many metres under water, or with none, from above. */
export function depthsOf(stage: Stage): (depth: number | null) => void {
  // Specks that stand still in the water show that one moves where there is nothing else to see.
  const homes = Float32Array.from(
    { length: 3 * SPECKS },
    () => SPECK_BOX * MathUtils.seededRandom(),
  );
  const places = new BufferAttribute(homes.slice(), 3);
  const paint = new PointsMaterial({
    color: 0xcfe8ee,
    size: 2,
    sizeAttenuation: false,
    opacity: 0.5,
    transparent: true,
  });
  const specks = new Points(new BufferGeometry().setAttribute("position", places), paint);
  specks.frustumCulled = false;
  stage.scene.add(specks);
  return (depth) => {
    specks.visible = depth !== null;
    stage.submerge(
      depth === null ? null : SHALLOW.clone().lerp(DEEP, Math.min(1, depth / DARK_DEPTH)),
    );
    if (depth === null) return;
    const { x, y, z } = stage.camera.position;
    const corner = [
      x - SPECK_BOX / 2,
      y - SPECK_BOX / 2,
      z + Math.min(depth, SPECK_BOX / 2) - SPECK_BOX,
    ];
    homes.forEach((home, index) => {
      const low = corner[index % 3]!;
      places.array[index] = low + MathUtils.euclideanModulo(home - low, SPECK_BOX);
    });
    places.needsUpdate = true;
  };
}
