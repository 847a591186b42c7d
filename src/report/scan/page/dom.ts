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

/**
 * Scrolls the window until these, from the top of the first to the bottom of the last, lie below whatever sticks to its
 * top. If they are too tall for that, their start does.
 */
export function reveal(targets: readonly Element[]): void {
  if (targets.length === 0) return;
  const heading = targets[0].closest(".listing")?.querySelector("h4");
  const top = (document.querySelector(".bar")?.clientHeight ?? 0) + (heading?.clientHeight ?? 0) + 8;
  const bottom = document.documentElement.clientHeight - 8;
  const [first, last] = [targets[0].getBoundingClientRect(), targets[targets.length - 1].getBoundingClientRect()];
  if (first.top >= top && last.bottom <= bottom) return;
  // What leads to a step stands above it, so that gets more of the room.
  const room = Math.max(0, bottom - top - (last.bottom - first.top));
  scrollBy(0, first.top - top - 0.65 * room);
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
