/**
 * A static validator or escaper that has neither a body nor a row. It is mostly the project's own, in a module that is
 * not scanned. Its name clears nothing, but counts as two guesses against the harms that it speaks of.
 */
import { changed, harmsOf, NO_LABELS, united, VOUCHED, withFacts } from "./labels.js";
import { whole } from "./memory.js";
import type { State } from "./state.js";
import { NO_PROOFS, proofsOf, testValue, type Value, withLabels } from "./values.js";

/** A test of a name or a path. One of a length or of an address's form would prove nothing. */
const VALIDATOR = /^is(?:(Valid|Safe|Legal|Allowed)|Invalid|Unsafe|Illegal)\w*(Name|name|Path|File|Prefix|Id)$/;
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
