import { type Access, isUse, type Place } from "./places.js";
import type { Version, Versions } from "./versions.js";

/** Searches for one variable are exact until they have taken this many steps, plus a few for each use. */
const EXACT_STEPS = 2048;
const SHORT_SEARCH = 16;
/** A longer list of definitions is handed on through the statement that first read them. */
const MAX_REMEMBERED = 8;

/** A definition and the places, as bits, for which it arrives. */
interface Reach {
  readonly node: number;
  readonly place: Place;
  readonly bits: number;
  readonly overwrites: boolean;
}

/** What an earlier search found beyond a version, for the places in `bits`. */
interface Shortcut {
  readonly bits: number;
  readonly found: readonly Reach[];
  readonly next: Shortcut | undefined;
}

export type FlowListener = (from: number, to: number, place: Place) => void;

/**
 * Reaching definitions, by searching back from each use through its variable's versions. Where n definitions reach
 * n uses the exact answer is quadratic, so past a budget each long search leaves a shortcut for later ones. Shortcuts
 * keep every dependence as a path, and so can only widen a slice.
 */
export class ReachingDefinitions {
  private shortcuts: Map<Version, Shortcut> | undefined = undefined;
  private searches = 0;
  private budget = 0;
  private readonly pending: Version[] = [];
  private readonly pendingBits: number[] = [];

  constructor(
    private readonly versions: Versions,
    private readonly report: FlowListener,
  ) {}

  /** Takes the accesses of one variable, in the dominator tree's order. */
  connect(accesses: readonly Access[]): void {
    const met = this.versions.load(accesses);
    this.shortcuts = undefined;
    this.budget = EXACT_STEPS;
    for (let index = 0; index < accesses.length; index++) {
      const start = met[index];
      if (start && isUse(accesses[index])) this.search(accesses[index], start);
    }
  }

  private search(use: Access, start: Version): void {
    const { pending, pendingBits } = this;
    const search = this.searches++;
    const wanted = use.kind === "read" ? use.place.near : use.place.deep;
    const trail = this.budget < 0 ? { visited: [] as Version[], found: [] as Reach[] } : undefined;
    let steps = 0;
    pending.push(start);
    pendingBits.push(wanted);
    while (pending.length > 0) {
      let bits = pendingBits.pop() as number;
      for (let version = pending.pop(); version; version = version.previous) {
        steps++;
        if (version.search !== search) {
          version.search = search;
          version.searched = 0;
          trail?.visited.push(version);
        }
        bits &= ~version.searched;
        version.searched |= bits;
        if (trail && bits !== 0) bits = this.takeShortcuts(version, bits, use, trail.found);
        if (bits === 0) break;
        const { write } = version;
        if (!write) {
          for (const arriving of this.versions.arrivingAt(version)) {
            pending.push(arriving);
            pendingBits.push(bits);
          }
          break;
        }
        const { node, place, kind } = write;
        const hit = bits & (kind === "step" ? place.near : place.deep);
        if (hit === 0) continue;
        const overwrites = kind !== "mayWrite" && kind !== "call";
        this.report(node, use.node, place);
        trail?.found.push({ node, place, bits: hit, overwrites });
        if (overwrites) bits &= ~hit;
        if (bits === 0) break;
      }
    }
    if (!trail) this.budget -= Math.max(0, steps - SHORT_SEARCH);
    else if (steps > SHORT_SEARCH) this.leaveShortcuts(use, wanted, trail.visited, trail.found);
  }

  /** Returns the bits that are still to be searched for. */
  private takeShortcuts(version: Version, wanted: number, use: Access, found: Reach[]): number {
    let bits = wanted;
    for (let shortcut = this.shortcuts?.get(version); shortcut; shortcut = shortcut.next) {
      for (const reach of shortcut.found) {
        const hit = reach.bits & bits & shortcut.bits;
        if (hit === 0) continue;
        this.report(reach.node, use.node, reach.place);
        found.push({ node: reach.node, place: reach.place, bits: hit, overwrites: reach.overwrites });
      }
      bits &= ~shortcut.bits;
    }
    return bits;
  }

  private leaveShortcuts(use: Access, wanted: number, visited: readonly Version[], all: readonly Reach[]): void {
    let found = mergeByNode(all);
    if (found.length > MAX_REMEMBERED) {
      const certain = found.filter((reach) => reach.overwrites);
      found = certain.length < MAX_REMEMBERED ? certain : [];
      found.push({ node: use.node, place: use.place, bits: wanted, overwrites: false });
    }
    this.shortcuts ??= new Map();
    for (const version of visited) {
      const next = this.shortcuts.get(version);
      let bits = version.searched;
      for (let older = next; older; older = older.next) bits &= ~older.bits;
      if (bits !== 0) this.shortcuts.set(version, { bits, found, next });
    }
  }
}

function mergeByNode(reaches: readonly Reach[]): Reach[] {
  const merged = new Map<number, Reach>();
  for (const reach of reaches) {
    const known = merged.get(reach.node);
    merged.set(reach.node, known ? { ...known, bits: known.bits | reach.bits } : reach);
  }
  return [...merged.values()];
}
