import type { Jump } from "../source/syntax.js";
import { type Draft, Point, type Wiring } from "./wiring.js";

/** Later computed `goto`s go by way of the first, or an interpreter would have handlers × handlers edges. */
const MAX_COMPUTED_GOTOS = 32;

/** Something around the current statement that a jump or an exception can aim at or must pass through. */
export type Enclosure =
  | { readonly kind: "loop"; readonly labels: readonly string[]; readonly end: Point; readonly again: Point }
  | { readonly kind: "labelled"; readonly labels: readonly string[]; readonly end: Point }
  | { readonly kind: "switch"; readonly end: Point; readonly results: Draft[] | undefined }
  | { readonly kind: "handlers"; readonly starts: readonly Point[]; readonly catchesAll: boolean }
  | { readonly kind: "finally"; readonly start: Point; readonly end: Point };

/** Routes the jumps and exceptions of one function or lambda body. A jump with no target goes to the body's end. */
export class Jumps {
  readonly enclosures: Enclosure[] = [];
  /** The statements that return a value. */
  readonly results: Draft[] = [];
  private labels: Map<string, Point> | undefined = undefined;
  private readonly anyLabel = new Point();
  private readonly computed: Draft[] = [];

  constructor(
    private readonly wiring: Wiring,
    private readonly end: Point,
  ) {}

  get insideTry(): boolean {
    for (const { kind } of this.enclosures) if (kind === "handlers" || kind === "finally") return true;
    return false;
  }

  /** A label may be defined in several arms of an `#if`, so its point forks. */
  defineLabel(label: string): void {
    const here = new Point();
    this.wiring.fork(this.labelPoint(label), here);
    this.wiring.fork(this.anyLabel, here);
    this.wiring.flowTo(here);
  }

  jump(node: Draft, jump: Jump): void {
    if (jump.kind === "throw") this.raise(node, true);
    else if (jump.kind === "goto") this.wiring.edge(node, this.gotoTarget(node, jump.label));
    else {
      const depth = jump.kind === "return" ? -1 : this.enclosures.findLastIndex((outer) => isTarget(outer, jump));
      const target = depth < 0 ? undefined : this.enclosures[depth];
      let point = target && "end" in target ? target.end : this.end;
      if (target?.kind === "loop" && jump.kind === "continue") point = target.again;
      if (jump.value) (target?.kind === "switch" ? target.results : this.results)?.push(node);
      for (const passed of this.enclosures.slice(depth + 1)) {
        if (passed.kind !== "finally") continue;
        this.wiring.fork(passed.end, point);
        point = passed.start;
      }
      this.wiring.edge(node, point);
    }
  }

  /** Unless it is `certain` or has passed a `finally`, an exception that nothing here catches gets no edge. */
  raise(node: Draft, certain: boolean): void {
    let after: Point | undefined;
    const lead = (to: Point): Point => (after ? this.wiring.fork(after, to) : this.wiring.edge(node, to, "exception"));
    for (const outer of this.enclosures.toReversed()) {
      if (outer.kind === "finally") {
        lead(outer.start);
        after = outer.end;
      } else if (outer.kind === "handlers") {
        for (const start of outer.starts) lead(start);
        if (outer.catchesAll) return;
      }
    }
    if (certain || after) lead(this.end);
  }

  private gotoTarget(node: Draft, label: string | undefined): Point {
    if (label !== undefined) return this.labelPoint(label);
    if (this.computed.push(node) <= MAX_COMPUTED_GOTOS) return this.anyLabel;
    const first = new Point();
    first.node = this.computed[0];
    return first;
  }

  private labelPoint(label: string): Point {
    this.labels ??= new Map();
    const point = this.labels.get(label) ?? new Point();
    this.labels.set(label, point);
    return point;
  }
}

function isTarget(outer: Enclosure, jump: Jump): boolean {
  if (jump.kind === "yield") return outer.kind === "switch" && outer.results !== undefined;
  if (jump.label !== undefined) return "labels" in outer && outer.labels.includes(jump.label);
  return outer.kind === "loop" || (outer.kind === "switch" && jump.kind === "break");
}
