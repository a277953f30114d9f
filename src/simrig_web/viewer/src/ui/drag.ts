export interface Drag {
  move(event: PointerEvent): void;
  /** The pointer was lifted. */
  finish?(event: PointerEvent): void;
  /** The drag is over, whether it was finished or cancelled. */
  end?(): void;
}

/** Offer each press to `start`. If that takes it, nothing inside the element hears of it. */
export function onDrag(element: HTMLElement, start: (down: PointerEvent) => Drag | null): void {
  const onDown = (down: PointerEvent) => {
    const isOnControl = (down.target as Element).closest("select, button");
    const drag = down.button === 0 && down.isPrimary && !isOnControl ? start(down) : null;
    if (!drag) return;
    down.stopPropagation();
    element.setPointerCapture(down.pointerId);
    const over = new AbortController();
    const on = (type: `${string}pointer${string}`, react: (event: PointerEvent) => void) => {
      const listener = (event: Event) => {
        if (event instanceof PointerEvent && event.pointerId === down.pointerId) react(event);
      };
      element.addEventListener(type, listener, { signal: over.signal });
    };
    const end = () => {
      over.abort();
      drag.end?.();
    };
    on("pointermove", (event) => drag.move(event));
    on("pointercancel", end);
    on("pointerup", (event) => {
      drag.finish?.(event);
      end();
    });
  };
  element.addEventListener("pointerdown", onDown, { capture: true });
}
