import {
  BackSide,
  BufferAttribute,
  Color,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  SphereGeometry,
} from "three";

const DEFAULT_BACKGROUND = "0.55 0.72 0.93";

/** A dome that fades from the world's background colour, overhead, to haze at the horizon. */
export class Sky extends Mesh {
  readonly haze: Color;

  /** `background` is as in SDF: linear red, green and blue, with spaces between. */
  constructor(background = DEFAULT_BACKGROUND) {
    const colour = new Color().fromArray(background.trim().split(/\s+/).map(Number));
    const zenith = colour.clone().multiply(colour).multiplyScalar(0.9);
    const haze = colour.clone().lerp(new Color(0.9, 0.92, 0.95), 0.6);
    const geometry = new SphereGeometry(1, 16, 32).rotateX(Math.PI / 2);
    const corners = geometry.getAttribute("position");
    const colours = new BufferAttribute(new Float32Array(corners.count * 3), 3);
    for (let index = 0; index < corners.count; index++) {
      const height = MathUtils.clamp(corners.getZ(index) * 1.8, 0, 1);
      colour.lerpColors(haze, zenith, height ** 0.7).toArray(colours.array, index * 3);
    }
    super(
      geometry.setAttribute("color", colours),
      new MeshBasicMaterial({
        vertexColors: true,
        side: BackSide,
        depthWrite: false,
        fog: false,
        toneMapped: false,
      }),
    );
    this.haze = haze;
    // Last of what is opaque, so that only the pixels that show it are shaded.
    this.renderOrder = 1;
  }
}
