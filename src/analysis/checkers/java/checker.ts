import type { Rule } from "../../engine/checker.js";
import type { Hazard, Step } from "../../hazard.js";
import type { JavaDefinition } from "../../ir/java/definitions.js";
import type { LibraryMethod } from "../../library/java/method.js";
import type { Flaw } from "../../library/java/rows.js";
import type { JavaClasspath } from "../../project/java/classpath.js";
import type { FlowChecker, Use } from "../../taint/checker.js";
import { textOf, whole } from "../../taint/memory.js";
import { isUnsafeFor } from "../../taint/run.js";
import type { State } from "../../taint/state.js";
import { isConstant } from "../../taint/texts.js";
import type { Spot } from "./spots.js";

export interface JavaChecker extends FlowChecker {
  /** The hazards that show in how a function is written, with no need to run it. */
  inspect?(definition: JavaDefinition, classpath: JavaClasspath): Hazard[];
}

export function hazardAt(spot: Spot, rule: Rule, evidence: string, message: string, after: Step[] = []): Hazard {
  const [line, column] = [spot.tokens.line(spot.at), spot.tokens.column(spot.at)];
  const witness = [...after, spot.step(message)];
  const score = rule.evidence[evidence];
  return { rule: rule.id, cwe: rule.cwe, key: `${rule.id} ${line}`, evidence, score, line, column, witness };
}

/** Whether some row of a method, with or without its condition, speaks of a flaw. */
export function concerns({ rows }: Pick<LibraryMethod, "rows">, flaw: Flaw): boolean {
  return rows.some((row) => row.flaw === flaw || row.unsafe === flaw || row.needsSecured?.flaw === flaw);
}

export function isFlawed({ rows }: Use, flaw: Flaw): boolean {
  return rows.some((row) => row.flaw === flaw);
}

/** The constant by which a call names a cipher or a hash. */
export function algorithmOf(state: State, { rows, rest }: Use, kind: "cipher" | "hash"): string | undefined {
  const text = rows.some(({ algorithm }) => algorithm === kind) && rest[0] ? textOf(state, rest[0]) : undefined;
  return isConstant(text) ? text : undefined;
}

/** Whether a call is given an object that needed securing against a flaw, and has not been secured. */
export function isLeftUnsafe(state: State, { method, rows, given }: Use, flaw: Flaw): boolean {
  return rows
    .flatMap(({ needsSecured }) => (needsSecured?.flaw === flaw ? method.placesOf(needsSecured.of, given.length) : []))
    .flatMap((place) => whole(state, given[place]))
    .some((label) => isUnsafeFor(label, flaw) && label.origin.within(state.secured) === undefined);
}

/** A method around one or two statements, for a rule's examples. */
export function method(statements: string, parameters: string = ""): string {
  return `void run(${parameters}) throws Exception {\n  ${statements}\n}`;
}
