import type { SourceFunction } from "../../../code/source/syntax.js";
import type { Construct } from "./constructs.js";
import { type Element, elementsOf } from "./tree.js";

export interface PathLimits {
  /** How many words away a path may lead. */
  readonly window: number;
  /** The most constructs on a path. */
  readonly longest: number;
  /** A function is read up to its first word past this many distinct ones. */
  readonly words: number;
}

/** The way through the tree from one token to another. */
export interface Route {
  /** As in `name↑-type↑-decl-name↓`. */
  readonly label: string;
  /** The lowest common ancestor. */
  readonly branch: Construct;
  readonly constructs: readonly Construct[];
}

/** A function's distinct words in order of first appearance, and the distinct paths between them in both directions. */
export interface PathGraph {
  readonly words: readonly string[];
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly routes: readonly Route[];
}

/** Which paths masking a construct takes away: those that turn at it, or all that touch it. */
export const READINGS = ["branch", "anywhere"] as const;
export type Reading = (typeof READINGS)[number];

export function maskersOf(route: Route, reading: Reading): readonly Construct[] {
  return reading === "branch" ? [route.branch] : route.constructs;
}

/** A function that repeats a few words without end is cut at this many occurrences for each word allowed. */
const REPEATS = 10;

/** Finds paths, and gives equal ones the same `Route` in every function. */
export class PathFinder {
  private readonly routes: Map<string, Route> = new Map();

  constructor(private readonly limits: PathLimits) {}

  graphOf(source: SourceFunction): PathGraph {
    const { window, words: most } = this.limits;
    const elements = elementsOf(source);
    const nodes = new Map<string, number>();
    const occurrences: { node: number; element: Element }[] = [];
    for (const [at, { text }] of source.tokens.entries()) {
      const word = text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
      if (word === "") continue;
      if (occurrences.length === most * REPEATS || (nodes.size === most && !nodes.has(word))) break;
      if (!nodes.has(word)) nodes.set(word, nodes.size);
      occurrences.push({ node: nodes.get(word) as number, element: elements[at] });
    }
    const [from, to, routes]: [number[], number[], Route[]] = [[], [], []];
    const seen = new Map<Route, Set<number>>();
    for (const [at, start] of occurrences.entries()) {
      for (const end of occurrences.slice(Math.max(0, at - window), at + window + 1)) {
        const route = start.node !== end.node && this.between(start.element, end.element);
        if (!route) continue;
        const ends = seen.get(route) ?? new Set();
        if (ends.has(start.node * most + end.node)) continue;
        seen.set(route, ends.add(start.node * most + end.node));
        from.push(start.node);
        to.push(end.node);
        routes.push(route);
      }
    }
    return { words: [...nodes.keys()], from: new Int32Array(from), to: new Int32Array(to), routes };
  }

  private between(start: Element, end: Element): Route | undefined {
    const [up, down]: Construct[][] = [[], []];
    let [rising, falling] = [start, end];
    while (rising !== falling) {
      if (up.length + down.length + 2 > this.limits.longest) return undefined;
      if (rising.depth >= falling.depth) {
        up.push(rising.tag);
        rising = rising.parent as Element;
      } else {
        down.push(falling.tag);
        falling = falling.parent as Element;
      }
    }
    const branch = rising.tag;
    let label: string = branch;
    for (let at = up.length - 1; at >= 0; at--) label = `${up[at]}↑-${label}`;
    for (let at = down.length - 1; at >= 0; at--) label += `-${down[at]}↓`;
    const route = this.routes.get(label) ?? { label, branch, constructs: [...new Set([...up, branch, ...down])] };
    this.routes.set(label, route);
    return route;
  }
}
