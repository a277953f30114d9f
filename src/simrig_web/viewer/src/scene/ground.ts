import type { Material, Vector3Like } from "three";

/** `/scene` has an SDF plane as a slab a millimetre thick. */
export function isGround({ x, y, z }: Vector3Like): boolean {
  return z < 0.0011 && Math.min(x, y) >= 5;
}

const GRID = `
  varying vec2 groundPosition;

  float gridLine(float spacing) {
    vec2 cell = groundPosition / spacing;
    vec2 pixel = max(fwidth(cell), 1e-6);
    vec2 gap = abs(fract(cell - 0.5) - 0.5) / pixel;
    float fade = 1.0 - smoothstep(0.02, 0.16, max(pixel.x, pixel.y));
    return (1.0 - min(min(gap.x, gap.y), 1.0)) * fade;
  }
`;

/** Draw a line every metre and every ten, for scale and for a sense of motion. */
export function paintAsGround(material: Material): void {
  // What lies flat on the ground must win against it.
  Object.assign(material, { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 2 });
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = `varying vec2 groundPosition;\n${shader.vertexShader}`.replace(
      "#include <begin_vertex>",
      "$&\ngroundPosition = (modelMatrix * vec4(position, 1.0)).xy;",
    );
    shader.fragmentShader = (GRID + shader.fragmentShader).replace(
      "#include <color_fragment>",
      "$&\ndiffuseColor.rgb *= 1.0 - 0.22 * gridLine(1.0) - 0.2 * gridLine(10.0);",
    );
  };
}
