/** Making elements. Strings only ever become text nodes, so no name can turn into markup. */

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

/** Whether a key is the page's to take, and not a field's or the browser's. */
export function isShortcut(event: KeyboardEvent): boolean {
  const { target } = event;
  const isInField = target instanceof Element && target.matches("select, input[type=text]");
  const isOnSlider = target instanceof HTMLInputElement && event.key.startsWith("Arrow");
  const isModified = event.ctrlKey || event.metaKey || event.altKey;
  return !(isInField || isOnSlider || isModified || event.defaultPrevented);
}
