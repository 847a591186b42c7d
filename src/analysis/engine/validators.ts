import type { Validator } from "../library/library.js";
import { argumentsOf, type Row } from "../library/rows.js";
import { relate } from "./assume.js";
import type { Invocation } from "./calls.js";
import type { State } from "./state.js";
import { contentOf, mixed, writeText } from "./strings.js";
import type { Term } from "./terms.js";

/** Calls that a library file says make text safe: by testing it, or by giving a clean copy. */

function isAbout({ values }: Invocation, { mentions }: Validator): boolean {
  const literal = values.find(({ kind }) => kind === "string" || kind === "number");
  if (!mentions || !literal) return true;
  const text = literal.kind === "string" ? literal.name : String.fromCharCode(literal.value);
  return [...mentions].some((character) => text.includes(character));
}

/** Parts a path that has come back from a test by its answer. The valid side knows its texts to be safe. */
export function validate(invocation: Invocation, state: State, validators: readonly Validator[]): State[] {
  const { run, call, values } = invocation;
  const { terms } = run;
  const answer = call.to === undefined ? undefined : state.registers[run.flow.slots[call.to]];
  if (!answer) return [state];
  return [true, false].flatMap((isTrue) => {
    const side = state.fork();
    if (!relate(terms, side, answer, isTrue ? "!=" : "==", terms.zero)) return [];
    for (const validator of validators) {
      if ((validator.passes ?? isTrue) !== isTrue || !isAbout(invocation, validator)) continue;
      for (const at of argumentsOf(validator.of, values.length)) {
        const text = contentOf(terms, side, values[at]);
        for (const harm of [validator.clears].flat())
          relate(terms, side, terms.operation(`unsafe ${harm}`, text), "==", terms.zero);
      }
    }
    return [side];
  });
}

/** A sanitiser's result has its arguments' text, which can still do every other harm. */
export function sanitise({ run, values, into }: Invocation, state: State, { sanitises }: Row, result: Term): void {
  if (!sanitises || sanitises === "all") return;
  const { terms } = run;
  const text = values.reduce((all, value) => mixed(terms, all, contentOf(terms, state, value)), terms.zero);
  if (!text.taint && !text.isOpen) return;
  const content = terms.operation(`safe ${sanitises.join(" ")}`, text);
  writeText(terms, state, into ?? result, { content }, run.epoch(content));
}
