import { BufferAttribute, BufferGeometry, DoubleSide, Mesh, PlaneGeometry } from "three";
import type { Sea } from "../ros/sea";
import { depthsOf } from "./depths";
import type { Markers } from "./markers";
import { surface } from "./shapes";
import type { Stage } from "./stage";
import { heightAt, LINES, liftGrid } from "./waves";

/** Where a world shows no water of its own. */
const OPEN_SEA = { centre: [0, 0], size: [1200, 1200], colour: [0.02, 0.3, 0.5, 0.85] } as const;

/** Draw any waves in the place of the world's flat water, and the water round a camera that is in it. */
export function showWater(sea: Sea, stage: Stage, markers: Markers): void {
  const { centre, size, colour } = { ...OPEN_SEA, ...sea.offer };
  const [r, g, b, a] = colour;
  const points = new BufferAttribute(new Float32Array(3 * LINES ** 2), 3);
  const normals = new BufferAttribute(new Float32Array(3 * LINES ** 2), 3);
  const geometry = new BufferGeometry().setAttribute("position", points);
  geometry.setAttribute("normal", normals).setIndex(gridIndex());
  const paint = surface({ r, g, b, a });
  Object.assign(paint, { side: DoubleSide, forceSinglePass: true, depthWrite: true });
  paint.onBeforeCompile = (shader) => {
    shader.fragmentShader = shader.fragmentShader.replace("#include <opaque_fragment>", ASLANT);
  };
  const water = Object.assign(new Mesh(geometry, paint), { frustumCulled: false });
  water.receiveShadow = true;
  stage.scene.add(water);

  const hasWaves = () => Boolean(sea.state.value?.phase.length);
  sea.state.watch(() => stage.invalidate());
  sea.time.watch(() => hasWaves() && stage.invalidate());
  const showDepth = depthsOf(stage);
  stage.beforeDraw.listen(() => {
    const { x, y, z } = stage.camera.position;
    const depth = (sea.state.value ? heightAt(sea.state.value, sea.time.value, x, y) : 0) - z;
    const isInside = Math.abs(x - centre[0]) < size[0] / 2 && Math.abs(y - centre[1]) < size[1] / 2;
    showDepth(depth > 0 && isInside ? depth : null);
    water.visible = hasWaves();
    for (const [model, name] of sea.offer.links) {
      for (const flat of markers.visualsOf({ model, name })) flat.visible = !water.visible;
    }
    if (!water.visible) return;
    const arrays = [points.array as Float32Array, normals.array as Float32Array] as const;
    liftGrid(sea.state.value!, sea.time.value, stage.centre, { centre, size }, ...arrays);
    points.needsUpdate = normals.needsUpdate = true;
  });
}

/** Water that is seen aslant hides more, and mirrors the sky. Without that a wave has no shape. */
const ASLANT = `
  float facing = abs(dot(normal, normalize(vViewPosition)));
  outgoingLight = mix(outgoingLight * (0.45 + 0.4 * (1.0 - facing)), vec3(0.6, 0.75, 0.9), 0.8 * pow(1.0 - facing, 4.0));
  diffuseColor.a = 1.0 - pow(1.0 - min(diffuseColor.a, 0.999), 1.0 / max(facing, 0.01));
  #include <opaque_fragment>
`;

/** Return triangles that face up. A plane's rows run from the north, and the grid's to it. */
function gridIndex(): number[] {
  return [...new PlaneGeometry(1, 1, LINES - 1, LINES - 1).index!.array].reverse();
}
