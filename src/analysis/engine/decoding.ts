/** Numbers that code puts together from a buffer's bytes, which it does only for a packet or a file. */
import type { Run } from "./run.js";
import type { Term } from "./terms.js";

function isByte({ kind, type, left }: Term): boolean {
  return kind === "load" && type.bits === 8 && !type.isSigned && left?.kind !== "field";
}

function isShiftedByte(term: Term): boolean {
  const inner = term.name === "|" ? (term.right as Term) : term;
  return inner.name === "<<" && inner.right?.value === 8 && isByte(inner.left as Term);
}

/** Marks the result of `|` as outside data, if it joins two bytes. */
export function noteDecoding(run: Run, value: Term, actor: () => string): void {
  const { kind, name, left, right, taint } = value;
  if (kind !== "operation" || name !== "|" || taint || !left || !right) return;
  if ((isByte(left) && isShiftedByte(right)) || (isByte(right) && isShiftedByte(left)))
    value.taint = { source: "decoded", note: run.note(() => `${actor()} decodes a number from a packet or a file.`) };
}
