import type { History } from "../history";
import { button, isTyped } from "./dom";
import { drawIcon } from "./icons";

/** Return the buttons that undo and redo. Ctrl+Z presses the one, and with Shift the other. */
export function undoButtons(history: History): HTMLElement[] {
  const make = (label: string, icon: "undo" | "redo") =>
    button(
      { class: "square", "aria-label": label, title: label },
      () => history[icon](),
      drawIcon(icon),
    );
  const [undo, redo] = [make("Undo posing", "undo"), make("Redo posing", "redo")];
  history.canUndo.watch((can) => (undo.disabled = !can));
  history.canRedo.watch((can) => (redo.disabled = !can));
  addEventListener("keydown", (event) => {
    if (event.key.toLowerCase() !== "z" || !(event.ctrlKey || event.metaKey) || isTyped(event))
      return;
    event.preventDefault();
    (event.shiftKey ? redo : undo).click();
  });
  return [undo, redo];
}
