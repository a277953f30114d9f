export interface Drag {
  /** Whether it only watches, so that what is inside the element hears of the press too. */
  isShared?: boolean;
  move(event: PointerEvent): void;
  /** The pointer was lifted. */
  finish?(event: PointerEvent): void;
  /** The drag is over, whether it was finished or cancelled. */
  end?(): void;
}

/** Offer each press to `start`. If that takes it, nothing inside the element hears of it. */
export function onDrag(element: HTMLElement, start: (down: PointerEvent) => Drag | null): void {
  const onDown = (down: PointerEvent) => {
    const isOnControl = (down.target as Element).closest("select, button:not(.key)");
    const drag = down.button === 0 && down.isPrimary && !isOnControl ? start(down) : null;
    if (!drag) return;
    if (!drag.isShared) {
      down.stopPropagation();
      element.setPointerCapture(down.pointerId);
    }
    const over = new AbortController();
    const on = (type: `${string}pointer${string}`, react: (event: PointerEvent) => void) => {
      const listener = (event: Event) => {
        if (event instanceof PointerEvent && event.pointerId === down.pointerId) react(event);
      };
      addEventListener(type, listener, { capture: true, signal: over.signal });
    };
    const end = () => {
      over.abort();
      drag.end?.();
    };
    on("pointermove", (event) => drag.move(event));
    on("pointercancel", end);
    // A second finger means a pinch, which must not send a robot to where the first one lay.
    const onOther = ({ isPrimary }: PointerEvent) => isPrimary || end();
    addEventListener("pointerdown", onOther, { capture: true, signal: over.signal });
    on("pointerup", (event) => {
      drag.finish?.(event);
      end();
    });
  };
  element.addEventListener("pointerdown", onDown, { capture: true });
}
