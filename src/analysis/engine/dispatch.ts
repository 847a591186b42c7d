/** Calls through a pointer, and of virtual methods. */
import { type Call, type Callee, CLASS, type Dispatch, POINTER } from "../ir/instructions.js";
import { type Invocation, subjectOf } from "./calls.js";
import { load } from "./memory.js";
import { acquire, release } from "./resources.js";
import type { Run } from "./run.js";
import type { State } from "./state.js";
import type { Case, Summary, Transfer } from "./summary.js";
import type { Term } from "./terms.js";

/** In tokens. Allocators, frees and exits that stand behind a pointer are short. */
const LONGEST_TARGET = 150;

/** What chooses the function: the pointer, or the class of a virtual method's object. */
export function selectorOf(run: Run, state: State, at: Call, values: readonly Term[]): Term | undefined {
  if (!at.dispatch?.inClass || values[0].kind === "number") return undefined;
  return load(run.terms, state, run.terms.field(values[0], CLASS), POINTER);
}

export function selected(selector: Term | undefined, dispatch: Dispatch | undefined): Callee | undefined {
  const callee = selector?.callee;
  return callee && dispatch?.inClass ? dispatch.inClass(callee) : callee;
}

/** Whether the function's callers choose it: they give the pointer, or the object. */
export function isGiven({ kind, left, isInput }: Term): boolean {
  return kind === "parameter" || (isInput && left?.field === CLASS && left.left?.kind === "parameter");
}

/** What every function that a call may reach does. */
export interface Agreement {
  readonly exits: boolean;
  /** The argument that is released. */
  readonly released?: Transfer;
  /** The result. */
  readonly made?: Transfer;
}

function isNullCase({ when }: Case, index: number): boolean {
  return when.some(({ value, range }) => value.kind === "parameter" && value.index === index && range.most === 0);
}

function effectsOf({ cases }: Summary): Agreement {
  const transfers = cases.flatMap((each) => each.transfers);
  const released = transfers.find(({ value }) => {
    const index = value.kind === "parameter" ? value.index : -1;
    const releases = ({ value, status, kind }: Transfer): boolean =>
      value.kind === "parameter" && value.index === index && status === "released" && kind !== "lock";
    return index >= 0 && cases.every((each) => each.transfers.some(releases) || isNullCase(each, index));
  });
  const results = cases
    .filter(({ result }) => result?.kind !== "number")
    .map(({ result, transfers, stores }) =>
      transfers.find(
        ({ value, isNew, status, isPresumed }) =>
          value === result && isNew && status === "held" && !isPresumed && stores.every((one) => one[1] !== result),
      ),
    );
  return { exits: cases.length === 0, released, made: results.every(Boolean) ? results[0] : undefined };
}

function shared(a: Transfer | undefined, b: Transfer | undefined): Transfer | undefined {
  const indexOf = ({ value }: Transfer): number | undefined => (value.kind === "parameter" ? value.index : undefined);
  if (!a || !b || a.kind !== b.kind || indexOf(a) !== indexOf(b)) return undefined;
  return a.family === b.family ? a : { ...a, family: undefined };
}

/** It stops at the first target that leaves nothing to agree on, so most calls read one body or none. */
export function agreementOf({ world }: Run, call: Call, dispatch: Dispatch): Agreement | undefined {
  // A method that answers with a number or an object, or only reads, is none of these.
  const isQuery = call.type.kind === "integer" || call.into !== undefined || call.arguments[0]?.isReadOnly;
  if (dispatch.inClass && call.type.kind !== "pointer" && isQuery) return undefined;
  let agreed: Agreement | undefined;
  for (const target of dispatch.targets()) {
    const behaviour = (target.definition()?.size ?? Infinity) <= LONGEST_TARGET ? world.behaviourOf(target) : undefined;
    if (!behaviour || !("summary" in behaviour)) return undefined;
    const own = effectsOf(behaviour.summary);
    agreed = agreed
      ? {
          exits: agreed.exits && own.exits,
          released: shared(agreed.released, own.released),
          made: shared(agreed.made, own.made),
        }
      : own;
    if (!agreed.exits && !agreed.released && !agreed.made) return undefined;
  }
  return agreed;
}

/** Adds what the targets agree on to a call that has been run as unknown code. */
export function enactAgreement(invocation: Invocation, state: State, { exits, released, made }: Agreement): void {
  const { run, call, values } = invocation;
  state.isOver ||= exits;
  const index = released?.value.kind === "parameter" ? released.value.index : values.length;
  if (released && index < values.length)
    release(invocation, state, values[index], released, subjectOf(invocation, index), released.steps);
  if (!made || call.to === undefined) return;
  const result = state.registers[run.flow.slots[call.to]] as Term;
  acquire(invocation, state, result, { kind: made.kind, family: made.family }, made.steps);
}
