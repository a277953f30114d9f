import { html } from "./dom";

const SHOWN_MS = 6000;
const MOST_SHOWN = 3;

const list = html("div", { class: "notices", role: "log" });

/** Show a line of text for a few seconds. */
export function notify(text: string): void {
  if (notices().includes(text)) return;
  if (list.children.length === MOST_SHOWN) list.firstChild?.remove();
  const notice = html("p", { class: "card" }, text);
  list.append(notice);
  document.body.append(list);
  setTimeout(() => notice.remove(), SHOWN_MS);
}

export function notifyOf(error: Error): void {
  notify(error.message);
}

/** Return the lines that are shown now. */
export function notices(): string[] {
  return [...list.children].map(({ textContent }) => textContent ?? "");
}
