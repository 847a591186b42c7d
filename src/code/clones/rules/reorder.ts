import type { Expression, Simple, Statement, Syntax } from "../../source/syntax.js";
import { isBuiltIn, isPure, mayThrow } from "../effects.js";
import type { Rule, Site } from "../rule.js";
import { descendants, type Subject } from "../subject.js";
import { isScalar } from "../value-types.js";
import { isPrivate } from "../variables.js";

/** What a statement touches. Memory is everything but the variables that have no alias. */
interface Footprint {
  readonly statement: Simple;
  readonly written: readonly string[];
  readonly readsMemory: boolean;
  readonly writesMemory: boolean;
  readonly throws: boolean;
}

function isMemory(subject: Subject, node: Syntax): boolean {
  if (node.kind === "name") return !node.variable || !isPrivate(subject, node.variable);
  return node.kind === "member" || node.kind === "index" || (node.kind === "unary" && node.operator === "*");
}

/** The variable that a store goes into, as `s` in `s.field = 1`, if any. */
function rootName(target: Expression): string[] {
  if (target.kind === "name") return [target.text];
  return target.kind === "member" || target.kind === "index" ? rootName(target.object) : [];
}

/** Only for declarations and stores with no call or other effect inside them. */
function footprintOf(subject: Subject, statement: Statement): Footprint | undefined {
  if (statement.kind !== "declaration" && statement.kind !== "expression") return undefined;
  if (!subject.standsInList(statement) || !subject.isPlain(statement) || subject.text(statement.last) !== ";")
    return undefined;
  const inert = (part: Expression | undefined): boolean => !part || (isPure(subject, part) && isBuiltIn(subject, part));
  const written: string[] = [];
  let writesMemory = false;
  for (const part of statement.expressions) {
    if (part.kind === "declarator") {
      const { type, name, token } = part.variable;
      const constructs = subject.language === "cpp" && !isScalar({ ...type, dimensions: 0 }, false);
      // A call in the type or after the name is a macro or an attribute, which may run code at the scope's end.
      const annotated = subject.someToken({ first: statement.first, last: token + 1 }, (text) => text === "(");
      if (constructs || annotated || !/^[=,;[]$/.test(subject.text(token + 1))) return undefined;
      if (![part.value, ...part.sizes].every(inert)) return undefined;
      written.push(name);
    } else if (part.kind === "assignment" || part.kind === "update") {
      const [target, value] = part.kind === "update" ? [part.operand] : [part.target, part.value];
      if (!inert(target) || !inert(value) || subject.text(statement.first) === "assert") return undefined;
      // Appending to a string calls `toString`.
      if (subject.java && part.operator === "+=" && value && mayThrow(subject, value)) return undefined;
      writesMemory ||= isMemory(subject, target);
      written.push(...rootName(target));
    } else return undefined;
  }
  const readsMemory = descendants(statement).some((node) => isMemory(subject, node));
  return { statement, written, readsMemory, writesMemory, throws: mayThrow(subject, statement) };
}

function disturbs(subject: Subject, one: Footprint, other: Footprint, guarded: boolean): boolean {
  if (one.writesMemory && other.readsMemory) return true;
  // After an exception, a handler or the caller could see which of the two had run.
  if (one.throws && (guarded || other.throws || other.writesMemory)) return true;
  return subject.someToken(other.statement, (text) => one.written.includes(text));
}

/** Swaps neighbouring statements that do not depend on each other. */
export const swapStatements: Rule = {
  takes: "some",
  sites(subject) {
    const guarded = subject.nodes.some(({ kind }) => kind === "try");
    const sites: Site[] = [];
    for (const block of subject.nodes) {
      if (block.kind !== "block") continue;
      const footprints = block.body.map((statement) => footprintOf(subject, statement));
      for (let at = 0; at + 1 < footprints.length; at++) {
        const [a, b] = [footprints[at], footprints[at + 1]];
        if (!a || !b || a.statement.last + 1 !== b.statement.first) continue;
        if (disturbs(subject, a, b, guarded) || disturbs(subject, b, a, guarded)) continue;
        // C wants a statement after a label, and a declaration is none.
        if (subject.text(a.statement.first - 1) === ":" && b.statement.kind === "declaration") continue;
        const [first, second] = [subject.range(a.statement), subject.range(b.statement)];
        const between = { start: first.end, end: second.start };
        sites.push(() => [{ start: first.start, end: second.end, pieces: [second, between, first] }]);
        at++;
      }
    }
    return sites;
  },
};
