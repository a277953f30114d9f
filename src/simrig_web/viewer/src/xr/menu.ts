import { RingGeometry, Vector3 } from "three";
import { type Command, Key } from "./key";
import { Panel } from "./panel";
import type { Room } from "./room";

/** Metres. The wheel's hub is straight before the eyes, and the views are in a row above it. */
const DISTANCE = 0.9;
const [INNER, OUTER] = [0.09, 0.25];
const VIEW = { width: 0.15, height: 0.09, gap: 0.008, above: 0.32 };

/** The selection wheel and the view menu, as objects that hang where they were opened. */
export class Menu extends Panel {
  constructor() {
    super();
    this.visible = false;
  }

  open({ head, headYaw }: Room): void {
    this.rotation.y = headYaw;
    this.position.copy(head.position).add(new Vector3(0, 0, -DISTANCE).applyEuler(this.rotation));
    this.visible = true;
  }

  show(tools: Command[], views: Command[]): void {
    this.fill([...tools, ...views], [], () => [
      ...tools.map((tool, index) => sector(tool, index, tools.length)),
      ...views.map((view, index) => {
        const key = new Key(view, VIEW.width, VIEW.height);
        key.position.set((index - (views.length - 1) / 2) * (VIEW.width + VIEW.gap), VIEW.above, 0);
        return key;
      }),
    ]);
  }
}

/** As on the page, the first is at the top, and they run clockwise. */
function sector(tool: Command, index: number, count: number): Key {
  const [width, gap] = [(2 * Math.PI) / count, 0.03];
  const middle = Math.PI / 2 - index * width;
  const shape = new RingGeometry(INNER, OUTER, 24, 1, middle - (width - gap) / 2, width - gap);
  const key = new Key(tool, 0.11, 0.085, shape);
  key.writing.position
    .set(Math.cos(middle), Math.sin(middle), 0)
    .multiplyScalar((INNER + OUTER) / 2 + 0.005);
  return key;
}
