import { isShortcut } from "../ui/dom";
import { type Drag, onDrag } from "../ui/drag";

const RADIANS_A_PIXEL = 0.004;
const RADIANS_A_KEY = Math.PI / 60;

/** A key that is pressed again within this time goes on from its last goal, and not from the head. */
const STREAK_MS = 700;

const KEYS = new Map<string, [left: number, up: number]>([
  ["KeyJ", [1, 0]],
  ["KeyL", [-1, 0]],
  ["KeyI", [0, 1]],
  ["KeyK", [0, -1]],
]);

export const LOOK_KEYS_HINT = ", or press I J K L";

/** Turns the gaze by some radians. */
export type Look = (left: number, up: number) => void;

/** Let a drag, and while the element is on the page the keys, turn what `start` returns. */
export function onLook(element: HTMLElement, start: () => Look | null): void {
  onDrag(element, (down): Drag | null => {
    const look = start();
    let last = down;
    const move = (event: PointerEvent) => {
      const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
      look?.(-dx * RADIANS_A_PIXEL, -dy * RADIANS_A_PIXEL);
      last = event;
    };
    return look && { move };
  });
  let [look, pressedAt] = [null as Look | null, 0];
  addEventListener("keydown", (event) => {
    const way = KEYS.get(event.code);
    if (!way || !element.isConnected || !isShortcut(event)) return;
    if (!look || event.timeStamp - pressedAt > STREAK_MS) look = start();
    pressedAt = event.timeStamp;
    if (look) event.preventDefault();
    look?.(way[0] * RADIANS_A_KEY, way[1] * RADIANS_A_KEY);
  });
}
