/** Pixels along a slider that a finger must go, and further than across it, to take hold. */
const LEAST_SLIDE = 12;

/** A tap is followed by a mouse's events, which would set the slider too. */
const AFTERMATH_MS = 500;

/**
 * Return what tells whether a slider's input is meant. A browser moves the knob to wherever a finger
 * lands, even one that only scrolls the list.
 */
export function guardTouches(slider: HTMLInputElement): () => boolean {
  let down: PointerEvent | null = null;
  let deafUntil = 0;
  slider.addEventListener("pointerdown", (event) => {
    down = event.pointerType === "mouse" ? null : event;
    deafUntil = down ? Infinity : 0;
  });
  slider.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!down) return;
    const [along, across] = [Math.abs(clientX - down.clientX), Math.abs(clientY - down.clientY)];
    if (along > Math.max(LEAST_SLIDE, 2 * across)) deafUntil = 0;
  });
  slider.addEventListener("pointercancel", () => (down = null));
  for (const type of ["touchend", "touchcancel", "pointerup"]) {
    slider.addEventListener(type, () => {
      down = null;
      if (deafUntil) deafUntil = performance.now() + AFTERMATH_MS;
    });
  }
  return () => performance.now() >= deafUntil;
}
