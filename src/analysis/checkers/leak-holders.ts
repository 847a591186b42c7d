import type { Run } from "../engine/run.js";
import type { Resource, State } from "../engine/state.js";
import { rootOf, type Term } from "../engine/terms.js";
import type { Note } from "../engine/witness.js";
import { POINTER } from "../ir/instructions.js";

/** The variable that a leak's sentences name. */

/** Where a later turn of a loop has given the variable that held a resource the next one. */
export function replacementOf({ resources }: State, { site, time }: Note, holder = ""): Note | undefined {
  const next = resources.items.find(({ acquired }) => acquired?.site === site && acquired.time > time)?.acquired;
  if (!next || !/^\w+$/.test(holder)) return undefined;
  return { site, time: next.time, say: () => `${holder} is overwritten before what it points to is released.` };
}

/** How the source spells what holds a resource. */
export function holderOf(
  { describer, procedure, outputs: left }: Run,
  { cells }: State,
  term: Term,
  { acquired, kind }: Resource,
): string | undefined {
  const { site } = acquired as Note;
  const held = cells.keys().filter((address) => cells.get(address) === term && rootOf(address).kind === "local");
  const variable = held.find((address) => address.kind === "local" && !address.isArray) ?? left.get(term);
  if (variable?.name) return variable.name;
  const call = describer.callAt(site);
  const [part] = held;
  // A call that is given an array or a struct has filled a part of it.
  if (
    part &&
    rootOf(part).name &&
    call?.arguments.some(({ value }) => value.op === "local" && value.local === rootOf(part).value)
  )
    return part.kind === "field" ? `${part.name} of ${rootOf(part).name}` : `what ${rootOf(part).name} holds`;
  // A call that gives nothing, or a number that tells of success, has mostly stored the resource elsewhere.
  const isVoid = call?.to === undefined && call?.type.kind === "unknown" && !describer.receiverAt(site);
  if (!call || (call.type.kind !== "integer" && !isVoid) || kind === "descriptor") return describer.receiverAt(site);
  const outputs = call.arguments.filter(({ value, isReadOnly }) => {
    const local = value.op === "local" && !isReadOnly ? procedure.locals[value.local] : undefined;
    return local?.size === POINTER.bits / 8 && !local.isArray;
  });
  if (outputs.length === 1) return describer.place(outputs[0].value);
  return term.isPointer ? undefined : describer.receiverAt(site);
}
