/**
 * A static validator or escaper that has neither a body nor a row. It is mostly the project's own, in a module that is
 * not scanned. Its name clears nothing, but counts as two guesses against the harms that it speaks of.
 */
import type { Call, Callee } from "../ir/instructions.js";
import { DeclaredCallee } from "../ir/java/definitions.js";
import { changed, harmsOf, NO_LABELS, united, VOUCHED, withFacts } from "./labels.js";
import { whole } from "./memory.js";
import type { State } from "./state.js";
import { NO_PROOFS, proofsOf, testValue, type Value, withLabels } from "./values.js";

/** A test of a name or a path. One of a length or of an address's form would prove nothing. */
const VALIDATOR = /^is(?:(Valid|Safe|Legal|Allowed)|Invalid|Unsafe|Illegal)\w*(Name|name|Path|File|Prefix|Id)$/;
/** In tokens. */
const LONGEST_TEST = 120;
const ESCAPER = /^((escape|encode)(For)?(Html|Xml)\w*|(html|xml)(Escape|Encode))$/i;

export function guardedElsewhere(state: State, name: string, [given]: readonly Value[], result: Value): Value {
  if (ESCAPER.test(name)) {
    const facts = { lacks: 0, cleared: harmsOf(["html"]) };
    const labels = result.labels.flatMap((label) => [
      withFacts(label, facts),
      changed(label, { doubt: label.doubt + 2 }),
    ]);
    return withLabels(result, united(NO_LABELS, labels));
  }
  const match = given && VALIDATOR.exec(name);
  if (!match) return result;
  const passed = proofsOf(whole(state, given), { lacks: 0, cleared: VOUCHED });
  return match[1] ? testValue(passed) : testValue(NO_PROOFS, passed);
}

/** A short test of a text that lies past the limit on calls. A limit should not show a sink and hide its guard. */
export function outOfReach(state: State, callee: Callee, call: Call, given: readonly Value[]): void {
  const body = callee instanceof DeclaredCallee ? callee.definition() : undefined;
  const returns = body?.method?.returns.name;
  if (!body || body.size > LONGEST_TEST || !(returns === "boolean" || (returns === "void" && body.mentions("throw"))))
    return;
  const texts = given.flatMap((value, at) => (call.arguments[at].holds === "text" ? whole(state, value) : []));
  state.prove(proofsOf(texts, { lacks: 0, cleared: VOUCHED }));
}
