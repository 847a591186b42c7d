type Attributes = Readonly<Record<string, string | number>>;
/** A string always becomes a text node. The page never parses markup, and its policy would not let it. */
export type Child = Node | string | false | null | undefined;

function filled<Made extends Element>(made: Made, attributes: Attributes, children: readonly Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  for (const child of children) if (child) made.append(child);
  return made;
}

export function element(tag: string, attributes: Attributes = {}, ...children: Child[]): HTMLElement {
  return filled(document.createElement(tag), attributes, children);
}

export function shape(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(onPress: () => void, attributes: Attributes, ...children: Child[]): HTMLElement {
  const made = element("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", onPress);
  return made;
}

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

export function dataOf<Value>(id: string): Value {
  return JSON.parse(byId(id).textContent ?? "");
}

/** Marks `chosen` as the current ones of `all`. */
export function markCurrent(all: Iterable<Element>, chosen: readonly (Element | undefined)[]): void {
  for (const each of all) {
    if (chosen.includes(each)) each.setAttribute("aria-current", "true");
    else each.removeAttribute("aria-current");
  }
}

/** Scrolls one pane and nothing around it, so that the source and the graph can both follow a choice. */
export function reveal(pane: Element, target: Element | undefined): void {
  if (!target) return;
  const [outer, inner] = [pane.getBoundingClientRect(), target.getBoundingClientRect()];
  const margin = 2 * inner.height;
  if (inner.top < outer.top + margin || inner.bottom > outer.bottom - margin) {
    pane.scrollTop += inner.top - outer.top - outer.height / 2;
  }
}

/** Tints by a weight, beside the function's largest. */
export function shade(target: HTMLElement | SVGElement, weight: number, largest: number): void {
  target.classList.add(weight < 0 ? "safe" : "risky");
  target.style.setProperty("--share", String(Math.min(1, Math.abs(weight) / largest)));
}

/** For the up and down arrows, -1 and 1. */
export function arrowOf({ key }: KeyboardEvent): number {
  return Number(key === "ArrowDown") - Number(key === "ArrowUp");
}
