import { POINTER } from "../ir/instructions.js";
import { isNamedAsRelease, productOf } from "../library/releasers.js";
import { type Invocation, loanOf, subjectOf } from "./calls.js";
import { backingOf } from "./memory.js";
import { BORROWED, escapeValue, escapeWithin, NO_LOANS } from "./ownership.js";
import { intervalOf } from "./ranges.js";
import type { Run } from "./run.js";
import { type Loan, resourceWith, type State } from "./state.js";
import { rootOf, type Term } from "./terms.js";

/** Where neither a row nor a summary tells who owns a pointer, what the code around it does may. */

/** The names by which libraries tell a borrowing getter from its owning twin. */
const BORROWS = /get0|peek|borrow/i;

function presume(
  { run, name, isOpaque }: Invocation,
  state: State,
  value: Term,
  product: string,
  loans: readonly Loan[],
): void {
  if (BORROWS.test(product)) return;
  // What no caller in the project releases is not worth following.
  if (!state.resources.get(value) && run.world.conventionOf(product).released === 0) return;
  const acquired = run.once("presumed", () => run.note(() => `${name} gives a resource.`));
  state.resources.set(
    value,
    resourceWith(BORROWED, {
      status: "held",
      kind: "memory",
      acquired,
      isPresumed: true,
      isOpaque: isOpaque || value.origin?.isUnknown || state.resources.get(value)?.isOpaque,
      product,
      loans,
    }),
  );
}

/** After a call: what it gave, of which nothing else is known, may need releasing. */
export function presumeProducts(invocation: Invocation, state: State): void {
  const { run, call, name, values } = invocation;
  if (call.callee.op === "unknown") return;
  const given = call.to === undefined ? undefined : state.registers[run.flow.slots[call.to]];
  const result = given?.base && state.resources.get(given.base) ? given.base : given;
  const isPointer = call.type.kind === "pointer" || call.type.kind === "unknown";
  if (
    result?.kind === "symbol" &&
    isPointer &&
    result.origin?.failure !== "search" &&
    result.atoms.length === 0 &&
    intervalOf(state, result).most > 0
  ) {
    const known = state.resources.get(result);
    if (!known && !values.includes(result)) presume(invocation, state, result, name, NO_LOANS);
    else if (known?.isPresumed && known.acquired?.site === call.site)
      state.resources.set(result, resourceWith(known, { product: name }));
  }
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (value.kind !== "local" || value.size !== POINTER.bits / 8 || value.isArray || !value.name) continue;
    let made = state.cells.get(value);
    if (
      !made &&
      backingOf(state, value).epoch === run.time &&
      run.world.conventionOf(productOf(name, index)).released > 0
    ) {
      made = run.symbol(`made ${index}`);
      state.cells.set(value, made);
      run.outputs.set(made, value);
    }
    const known = made && state.resources.get(made);
    const isNew = made?.kind === "symbol" && made.id > invocation.firstNewTerm && (!known || known.isPresumed);
    if (made && isNew && intervalOf(state, made).most > 0)
      presume(invocation, state, made, productOf(name, index), [loanOf(invocation, result, "makes")]);
  }
}

/** Before a call: one that is named for releasing shows that its caller owns the argument. */
export function presumeRelease(invocation: Invocation, state: State): Term | undefined {
  const { run, call, name, values } = invocation;
  if (!run.once("named", () => isNamedAsRelease(name, values.length))) return undefined;
  const pointers = [...values.keys()].filter(
    (at) => call.arguments[at].type.kind !== "integer" && values[at].kind !== "number",
  );
  const meantBy = (value: Term): Term => (value.kind === "local" && state.cells.get(value)) || value;
  // A length that came with a block goes with it too.
  for (const value of values)
    if (state.resources.get(value)?.isPresumed && !value.isPointer && value !== values[pointers[0]])
      escapeValue(state, value);
  // A context or a length may follow what is released.
  const index =
    pointers.findLast((at) => state.resources.get(meantBy(values[at]))?.status === "held") ?? pointers.at(-1) ?? -1;
  if (index < 0) return undefined;
  const value = meantBy(values[index]);
  if (rootOf(value).kind === "local" || value.kind === "field") return value;
  run.emit(state, { kind: "disown", value, subject: subjectOf(invocation, index), actor: name });
  return value;
}

function isFollowedByReturn({ procedure: { blocks }, block: { exit } }: Run): boolean {
  return (
    (exit.op === "jump" && blocks[exit.to].instructions.length === 0 ? blocks[exit.to].exit : exit).op === "return"
  );
}

/** After such a call, what was not seen to be released is no longer the caller's to release. */
export function disown(run: Run, state: State, value: Term): void {
  const resource = state.resources.get(rootOf(value));
  if (value.kind !== "field" && (resource?.isPresumed || resource?.loans.length)) escapeValue(state, value, true);
  // A function that goes on working with its argument has released only some part of it.
  else if (value.kind === "parameter" && run.once("leaves", () => isFollowedByReturn(run))) escapeValue(state, value);
  escapeWithin(state, value, true);
}
