import type { Effort } from "../code/source/effort.js";
import type { Cell } from "./cell.js";
import { NO_LOWER, SET, UNSET } from "./flags.js";
import { derived, either, NOTHING, type Value } from "./value.js";

const PAGE_BITS = 4;
const PAGE_SIZE = 1 << PAGE_BITS;
/** Merging two values makes a third. */
const STEPS_PER_MERGE = 8;
/** From this size on, it pays to remember what has been merged. */
const MANY_PAGES = 64;

const EMPTY_PAGE: readonly (Value | undefined)[] = Array.from({ length: PAGE_SIZE });

interface Page {
  /** Only the state with this stamp may change it in place. */
  readonly stamp: object;
  readonly values: (Value | undefined)[];
  /** Each cell that was written here holds nothing until it is written. */
  hasOnlyLocals: boolean;
}

/** The value of every cell at one point. Copies share the pages that neither has changed, so branches are cheap. */
export class State {
  private stamp: object = {};
  /** The pages that were merged in last, while nothing has changed since. Thousands of jumps to one label share most. */
  private absorbed: readonly (Page | undefined)[] | undefined = undefined;

  /** `cells` lists the cells by slot, for all the states of one analysis. */
  constructor(
    private readonly effort: Effort,
    private readonly cells: Cell[] = [],
    private readonly pages: (Page | undefined)[] = [],
  ) {}

  fork(): State {
    this.stamp = {};
    this.effort.spend(1 + (this.pages.length >> PAGE_BITS));
    return new State(this.effort, this.cells, this.pages.slice());
  }

  /** Undefined if the cell has not been written on the way here. */
  written({ slot }: Cell): Value | undefined {
    this.effort.spend(1);
    const page = slot < 0 || slot >> PAGE_BITS >= this.pages.length ? undefined : this.pages[slot >> PAGE_BITS];
    return page?.values[slot & (PAGE_SIZE - 1)];
  }

  get(cell: Cell): Value {
    const value = this.written(cell);
    if (value || !cell.parent) return value ?? cell.initial;
    const whole = this.get(cell.parent);
    if (cell.inheritedFrom !== whole) {
      cell.inheritedFrom = whole;
      cell.initial = partOf(whole, cell);
    }
    return cell.initial;
  }

  set(cell: Cell, value: Value | undefined): void {
    this.absorbed = undefined;
    if (cell.slot < 0) cell.slot = this.cells.push(cell) - 1;
    const index = cell.slot >> PAGE_BITS;
    while (this.pages.length <= index) this.pages.push(undefined);
    let page = this.pages[index];
    if (page?.stamp !== this.stamp) {
      const values = page ? page.values.slice() : EMPTY_PAGE.slice();
      page = { stamp: this.stamp, values, hasOnlyLocals: page?.hasOnlyLocals ?? true };
      this.pages[index] = page;
    }
    if (cell.parent || cell.initial !== NOTHING) page.hasOnlyLocals = false;
    page.values[cell.slot & (PAGE_SIZE - 1)] = value;
  }

  /** Lets a cell's fields and elements follow from its own value again. */
  clearParts({ children }: Cell): void {
    if (!children) return;
    for (const child of children.values()) {
      if (this.written(child)) this.set(child, undefined);
      this.clearParts(child);
    }
  }

  /**
   * The cells whose values are not the very same in the two states. For a merge, it may leave out those merged
   * before, and variables that only this state has, of which a long `switch` gathers thousands.
   */
  differences(other: State, isForMerge: boolean = false): Cell[] {
    const cells: Cell[] = [];
    this.effort.spend(Math.max(this.pages.length, other.pages.length) >> PAGE_BITS);
    for (let index = Math.max(this.pages.length, other.pages.length) - 1; index >= 0; index--) {
      const own = this.pageAt(index);
      const others = other.pageAt(index);
      if (own === others) continue;
      if (isForMerge && (others ? others === this.absorbed?.[index] : own?.hasOnlyLocals)) continue;
      this.effort.spend(1);
      for (let at = 0; at < PAGE_SIZE; at++) {
        if (own?.values[at] !== others?.values[at]) cells.push(this.cells[(index << PAGE_BITS) + at]);
      }
    }
    return cells;
  }

  private pageAt(index: number): Page | undefined {
    return index < this.pages.length ? this.pages[index] : undefined;
  }

  /** Becomes the state where this path and another meet. */
  absorb(other: State): this {
    const cells = this.differences(other, true);
    this.effort.spend(STEPS_PER_MERGE * cells.length);
    // All are read before any is written, since a child may take its value from its parent.
    const values = cells.map((cell) => either(this.get(cell), other.get(cell)));
    for (let at = 0; at < cells.length; at++) this.set(cells[at], values[at]);
    if (this.pages.length >= MANY_PAGES) this.absorbed = other.fork().pages;
    return this;
  }
}

export function merge(a: State | undefined, b: State | undefined): State | undefined {
  return a && b ? a.absorb(b) : (a ?? b);
}

function partOf(whole: Value, cell: Cell): Value {
  if (whole === NOTHING) return NOTHING;
  const part = derived(whole);
  // Which of a buffer's elements are set is judged by how far it has been filled.
  if (whole.flags & UNSET && !cell.parent?.size) {
    part.flags = (part.flags & ~(SET | NO_LOWER)) | (whole.flags & (SET | UNSET));
    part.trail = whole.trail;
  }
  part.form = { symbol: cell, scale: 1, shift: 0 };
  return part;
}
