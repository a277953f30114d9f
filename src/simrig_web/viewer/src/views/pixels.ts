import type { Image } from "../ros/messages";

/** Bytes a pixel, and where red, green and blue are among them. */
const LAYOUTS = new Map<string, readonly [number, number, number, number]>([
  ["rgb8", [3, 0, 1, 2]],
  ["bgr8", [3, 2, 1, 0]],
  ["rgba8", [4, 0, 1, 2]],
  ["bgra8", [4, 2, 1, 0]],
  ["mono8", [1, 0, 0, 0]],
]);

/** Return an image's pixels as opaque RGBA, top row first. Throws if it cannot be read. */
export function toRgba(image: Image): Uint8ClampedArray<ArrayBuffer> {
  const { width, height, encoding, step, data } = image;
  const layout = LAYOUTS.get(encoding);
  if (!layout) {
    throw new Error(`its encoding is ${encoding}; valid: ${[...LAYOUTS.keys()].join(", ")}`);
  }
  const [size, red, green, blue] = layout;
  if (!width || !height || step < width * size || data.length < height * step) {
    throw new Error(`${data.length} bytes in rows of ${step} are not ${width} × ${height} pixels`);
  }
  const rgba = new Uint8ClampedArray(width * height * 4);
  for (let row = 0, to = 0; row < height; row++) {
    for (let column = 0, from = row * step; column < width; column++, from += size) {
      rgba[to++] = data[from + red]!;
      rgba[to++] = data[from + green]!;
      rgba[to++] = data[from + blue]!;
      rgba[to++] = 255;
    }
  }
  return rgba;
}
