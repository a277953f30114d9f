/** Making elements. Strings only ever become text nodes, so no name can turn into markup. */

import type { State } from "../signal";

type Attributes = Record<string, string | number | boolean | undefined>;
type Child = Node | string;

function filled<T extends Element>(element: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...children);
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(
  attributes: Attributes,
  onClick: () => void,
  ...children: Child[]
): HTMLButtonElement {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/** Return a label with its box, and that box. */
export function checkbox(
  label: string,
  onChange: (isOn: boolean) => void,
): [HTMLElement, HTMLInputElement] {
  const box = html("input", { type: "checkbox" });
  box.addEventListener("change", () => onChange(box.checked));
  return [html("label", { class: "switch" }, box, label), box];
}

/** Return a row of buttons, of which one is pressed. */
export function choiceButtons<Word extends string>(
  state: State<Word>,
  words: readonly Word[],
): HTMLElement {
  const buttons = words.map((word) => {
    const element = button({}, () => (state.value = word), word);
    state.watch((chosen) => element.setAttribute("aria-pressed", String(chosen === word)));
    return element;
  });
  return html("div", { class: "choices" }, ...buttons);
}

/** Return a list that gives the keyboard back once it has been chosen from. */
export function choiceList(label: string, names: string[], onChoice: (index: number) => void) {
  const list = html(
    "select",
    { "aria-label": label },
    ...names.map((name) => html("option", {}, name)),
  );
  list.addEventListener("change", () => {
    list.blur();
    onChoice(list.selectedIndex);
  });
  return list;
}

/** Return the rows of a `<dl>`. A fact with no value is left out. */
export function facts(values: Record<string, string | undefined>): HTMLElement[] {
  return Object.entries(values).flatMap(([name, value]) =>
    value ? [html("dt", {}, name), html("dd", {}, value)] : [],
  );
}

/** Set an element's text, unless it has that already: a change repaints the page. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** The same for children, whose text can so be selected and copied while it stays true. */
export function setChildren(element: Element, ...children: Element[]): void {
  const text = children.map(({ textContent }) => textContent).join("");
  if (element.textContent !== text) element.replaceChildren(...children);
}

/** Whether a key goes to a field in which one types. */
export function isTyped({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.matches("input:not([type=range], [type=checkbox])");
}

/** Whether a key is the page's to take, and not a field's or the browser's. */
export function isShortcut(event: KeyboardEvent): boolean {
  const { target } = event;
  const isSlider = target instanceof HTMLInputElement && target.type === "range";
  const isOnSlider = isSlider && event.key.startsWith("Arrow");
  const isModified = event.ctrlKey || event.metaKey || event.altKey;
  return !(isTyped(event) || isOnSlider || isModified || event.defaultPrevented);
}
