import { type Arithmetic, type Comparison, LONG } from "../ir/instructions.js";
import { compare, compute, convert, FLOAT, floatOf, magnitudeOf, wrap } from "./arithmetic.js";
import { NEGATION } from "./assume.js";
import type { Invocation } from "./calls.js";
import { isCutDown, noteDecoding } from "./decoding.js";
import { globalTerm, memberOf, stringTerm } from "./evaluate.js";
import { load } from "./memory.js";
import type { Run } from "./run.js";
import type { State } from "./state.js";
import { contentOf, lengthOf, mixed } from "./strings.js";
import type { Shape } from "./summary.js";
import { rootOf, type Term } from "./terms.js";
import { abridged, stepsOf } from "./witness.js";

/** Terms on their way from a callee to its callers. */

const MOST_LOADS = 3;
const DEEPEST = 10;
const MOST_PLAIN_BLOCKS = 40;
const ARITHMETIC: ReadonlySet<string> = new Set(["*", "/", "%", "&", "|", "^", "<<", ">>"]);

/** A caller can tell what it is. */
export function isShared(term: Term): boolean {
  return term.isInput && term.depth <= MOST_LOADS && !isThroughNull(term);
}

function isThroughNull(term: Term): boolean {
  const root = rootOf(term);
  return root.kind === "load" ? isThroughNull(root.left as Term) : root.kind === "number" && root !== term;
}

/** Turns the terms of one path into shapes. */
export class Export {
  private readonly shapes: Map<Term, Shape> = new Map();
  /** The terms that have become symbols. */
  readonly symbols: Set<Term> = new Set();

  constructor(
    private readonly run: Run,
    private readonly state: State,
  ) {}

  of(term: Term, depth = 0): Shape {
    let shape = this.shapes.get(term);
    if (!shape) {
      shape = this.shapeOf(term, depth + 1);
      this.shapes.set(term, shape);
    }
    return shape;
  }

  private shapeOf(term: Term, depth: number): Shape {
    const { kind, left, right, name, type } = term;
    switch (depth > DEEPEST && kind !== "number" ? "symbol" : kind) {
      case "number":
        return { kind: "number", value: term.value };
      case "parameter":
        return { kind: "parameter", index: term.value };
      case "constant":
        return { kind: "constant", name };
      case "global":
        return { kind: "global", name, size: term.size, isArray: term.isArray };
      case "string":
        return { kind: "string", text: name, size: term.size as number, width: term.value };
      case "function":
        return { kind: "function", callee: term.callee as NonNullable<Term["callee"]> };
      case "field":
        return { kind: "field", base: this.of(left as Term, depth), field: term.field as NonNullable<Term["field"]> };
      case "sum": {
        const atoms = term.atoms.map((atom) => this.of(atom, depth));
        return { kind: "sum", atoms, factors: term.factors, value: term.value, base: term.base && this.of(term.base) };
      }
      case "load":
        return isShared(term)
          ? { kind: "load", address: this.of(left as Term, depth), type }
          : this.symbolOf(term, depth);
      case "operation":
        if (!isShared(term) && (name === "length" || name === "content")) return this.symbolOf(term, depth);
        return {
          kind: "operation",
          name,
          left: this.of(left as Term, depth),
          right: right && this.of(right, depth),
          type,
        };
      default:
        return this.symbolOf(term, depth);
    }
  }

  private symbolOf(term: Term, depth: number): Shape {
    const { path } = this.run;
    const { type, least, most, origin } = term;
    // A long function bounds its numbers in more ways than its summary keeps.
    const isBounded =
      (type.kind === "integer" && this.run.procedure.blocks.length > MOST_PLAIN_BLOCKS) || isCutDown(term);
    const taint = isBounded ? undefined : term.taint;
    this.symbols.add(term);
    const isFollowed = term.from?.isOpen && !taint && depth <= DEEPEST && !this.state.ranges.get(term)?.isCapped;
    return {
      kind: "symbol",
      id: this.run.exported.numberOf(term),
      type,
      least,
      most,
      isCounter: term.step !== 0,
      from: isFollowed ? this.of(term.from as Term, depth) : undefined,
      taint: taint && { source: taint.source, steps: abridged(stepsOf(taint.note, path)) },
      origin:
        origin && term.kind !== "undefined"
          ? {
              // Once it is tested, how others treat that callee's result says nothing of it.
              callee: !origin.failure && this.state.ranges.get(term)?.isFloored ? "" : origin.callee,
              failure:
                this.state.ranges.get(term)?.mostTest && origin.failure !== "excess" ? undefined : origin.failure,
              isUnknown: origin.isUnknown,
              steps: origin.failure ? abridged(stepsOf(origin.note, path)) : [],
            }
          : undefined,
    };
  }
}

/** Turns shapes into a caller's terms, as they are before the call. */
export class Import {
  /** Each shape that has been asked for, and then its term. They are too few to repay a map. */
  private readonly known: (Shape | Term)[] = [];

  /** Symbols of different `scope`s are different. */
  constructor(
    private readonly invocation: Invocation,
    private readonly state: State,
    private readonly scope: string | number,
    /** Of a case. */
    private readonly result?: Shape,
  ) {}

  of(shape: Shape): Term {
    const { kind } = shape;
    if (kind === "parameter" || kind === "number" || kind === "field") return this.termOf(shape);
    const { known } = this;
    for (let at = 0; at < known.length; at += 2) if (known[at] === shape) return known[at + 1] as Term;
    const term = this.termOf(shape);
    known.push(shape, term);
    return term;
  }

  private termOf(shape: Shape): Term {
    const { state, invocation } = this;
    const { run, values, into } = invocation;
    const { terms } = run;
    switch (shape.kind) {
      case "number":
        return terms.number(shape.value);
      case "parameter":
        return (shape.index < 0 ? into : values[shape.index]) ?? run.symbol(`missing ${shape.index}`);
      case "constant":
        return terms.named("constant", shape.name);
      case "global":
        return globalTerm(terms, shape.name, shape.size, shape.isArray);
      case "string":
        return stringTerm(terms, shape.text, shape.size, shape.width);
      case "function":
        return terms.named("function", shape.callee.name, (term) => {
          term.callee = shape.callee;
        });
      case "load":
        return load(terms, state, this.of(shape.address), shape.type);
      case "field":
        return memberOf(terms, this.of(shape.base), shape.field);
      case "sum": {
        let rest = terms.number(shape.value);
        for (let at = 0; at < shape.atoms.length; at++) {
          const atom = shape.atoms[at];
          if (atom !== shape.base) rest = terms.add(rest, this.of(atom), shape.factors[at]);
        }
        return shape.base ? terms.moved(this.of(shape.base), rest) : rest;
      }
      case "operation":
        return noteDecoding(run, this.operationOf(shape));
      default:
        return this.symbolOf(shape);
    }
  }

  private operationOf(shape: Extract<Shape, { kind: "operation" }>): Term {
    const { name, type } = shape;
    const { state } = this;
    const { terms } = this.invocation.run;
    const left = this.of(shape.left);
    const right = shape.right && this.of(shape.right);
    if (name === "content") return contentOf(terms, state, left);
    if (name === "length") return lengthOf(terms, state, left);
    if (name === "convert") return convert(terms, state, left, left.type.kind === "integer" ? left.type : LONG, type);
    if (name === "lock") return left;
    if (name === "wrap") return wrap(terms, state, left, type);
    if (name === "float") return floatOf(terms, left);
    if (name === "abs") return magnitudeOf(terms, left, type);
    if (!right) return terms.operation(name, left, right, type);
    if (name === "mixed") return mixed(terms, left, right);
    if (name in NEGATION) return compare(terms, name as Comparison, left, right, LONG);
    if (name.startsWith("float ")) return compare(terms, name.slice("float ".length) as Comparison, left, right, FLOAT);
    if (ARITHMETIC.has(name)) return compute(terms, state, name as Arithmetic, left, right, type);
    return terms.operation(name, left, right, type);
  }

  private symbolOf(shape: Extract<Shape, { kind: "symbol" }>): Term {
    const { run, name } = this.invocation;
    const from = shape.from && this.of(shape.from);
    return run.once(from ? `${this.scope}:${shape.id}:${from.id}` : shape, () => {
      const { taint, origin } = shape;
      const term = run.terms.symbol(shape.type, from);
      term.least = shape.least;
      term.most = shape.most;
      if (shape.isCounter) term.step = 1;
      if (taint) term.taint = { source: taint.source, note: run.note(() => `${name} hands it back.`, taint.steps) };
      if (origin) {
        // How callers treat a function's result says nothing of what it leaves in a member.
        const isInner = this.result !== undefined && this.result !== shape && !origin.failure;
        const note = run.note(() => {
          if (origin.failure) return `${name} gives that result.`;
          return `${name} gives ${isInner && origin.callee ? `the result of ${origin.callee}` : "its result"}.`;
        }, origin.steps);
        term.origin = {
          callee: isInner ? origin.callee : name,
          failure: origin.failure,
          isUnknown: origin.isUnknown,
          note,
        };
      }
      return term;
    });
  }
}
