/** Flat things with writing on them, which a headset shows in front of the scene. */

import {
  type BufferGeometry,
  CanvasTexture,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  SRGBColorSpace,
} from "three";
import { type IconName, PATHS } from "../ui/icons";

const PIXELS_A_METRE = 1600;
const LETTER = 0.019;
const LINE = 1.4 * LETTER;
const MARGIN = 0.014;

export const Ink = {
  card: "#131923",
  raised: "#263041",
  hover: "#4a5c80",
  text: "#eef2f8",
  accent: "#ffb23e",
  onAccent: "#1d1404",
};

export type Plate = Mesh<BufferGeometry, MeshBasicMaterial>;

/** Return a shape of one colour. Of two that overlap, the one in the higher layer is seen. */
export function plate(geometry: BufferGeometry, colour: string, layer = 0): Plate {
  const paint = {
    color: colour,
    depthTest: false,
    transparent: true,
    fog: false,
    toneMapped: false,
  };
  return Object.assign(new Mesh(geometry, new MeshBasicMaterial(paint)), {
    renderOrder: 10 + layer,
  });
}

export function textureOf(canvas: HTMLCanvasElement): CanvasTexture {
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace, anisotropy: 4 });
}

/** Return a word or two in the middle of so many metres, under an icon if it has one. */
export function caption(text: string, width: number, height: number, icon?: IconName): Plate {
  return written(width, height, (pen) => {
    const size = icon ? 0.5 * height : 0;
    pen.textAlign = "center";
    pen.fillText(text, pixels(width / 2), pixels((height + size) / 2), pixels(0.94 * width));
    if (!icon) return;
    pen.translate(pixels((width - size) / 2), pixels((height - size - LINE) / 2));
    pen.scale(pixels(size) / 24, pixels(size) / 24);
    Object.assign(pen, { lineWidth: 1.8, lineCap: "round", lineJoin: "round" });
    pen.stroke(new Path2D(PATHS[icon]));
  });
}

/** Return paragraphs on a card of this width, with its origin in the middle, and its height. */
export function sheet(paragraphs: string[], width: number): [Plate, number] {
  const ruler = penFor(document.createElement("canvas"));
  const lines = paragraphs.flatMap((text) =>
    text.split(" ").reduce<string[]>((done, word) => {
      const longer = `${done.at(-1)} ${word}`;
      const fits = done.length && ruler.measureText(longer).width < pixels(width - 2 * MARGIN);
      return fits ? [...done.slice(0, -1), longer] : [...done, word];
    }, []),
  );
  const height = LINE * lines.length + 2 * MARGIN;
  const text = written(width, height, (pen) => {
    lines.forEach((line, row) =>
      pen.fillText(
        line,
        pixels(MARGIN),
        pixels(MARGIN + LINE * (row + 0.5)),
        pixels(width - 2 * MARGIN),
      ),
    );
  });
  return [plate(new PlaneGeometry(width, height), Ink.card).add(text), height];
}

/** It is written in white, so that its material's colour is that of the ink. */
function written(
  width: number,
  height: number,
  write: (pen: CanvasRenderingContext2D) => void,
): Plate {
  const canvas = Object.assign(document.createElement("canvas"), {
    width: pixels(width),
    height: pixels(height),
  });
  write(penFor(canvas));
  const result = plate(new PlaneGeometry(width, height), Ink.text, 1);
  result.material.map = textureOf(canvas);
  return result;
}

function penFor(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const font = `500 ${pixels(LETTER)}px ${getComputedStyle(document.body).fontFamily}`;
  return Object.assign(canvas.getContext("2d")!, {
    font,
    fillStyle: "#fff",
    strokeStyle: "#fff",
    textBaseline: "middle",
  });
}

function pixels(metres: number): number {
  return Math.round(metres * PIXELS_A_METRE);
}
