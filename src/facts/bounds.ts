import type { Cell } from "./cell.js";
import * as F from "./flags.js";
import { type Frame, originOf } from "./frame.js";
import type { Evidence, HazardKind } from "./hazards.js";
import { Use } from "./uses.js";
import type { Value } from "./value.js";

/** A read or write of some bytes, counted from where a pointer points. */
export interface Reach {
  readonly pointer: Value;
  readonly subject: () => string;
  /** Absent means 0. */
  readonly start?: Value;
  readonly end: Value;
  readonly isWrite: boolean;
  readonly form: "index" | "length" | "string";
}

export function checkReach(frame: Frame, reach: Reach): void {
  const { pointer, end } = reach;
  const buffers = pointer.targets?.filter(({ size }) => size) ?? [];
  frame.note(buffers.length > 0 ? Use.sizedBuffer : Use.unsizedBuffer, end);
  for (const buffer of buffers) {
    const past = evidencePastEnd(frame, reach, buffer);
    if (past)
      warn(frame, reach, buffer, overKind(reach, buffer), past === "certain" && buffers.length > 1 ? "possible" : past);
    const before = evidenceBeforeStart(reach);
    if (before) warn(frame, reach, buffer, reach.isWrite ? "underwrite" : "underread", before);
  }
  if (buffers.length === 0 && isWild(end) && reach.form !== "string")
    warn(frame, reach, undefined, overKind(reach, undefined), originOf(end));
}

/** Untrusted, and never tested against an upper bound. */
function isWild({ danger, flags, high }: Value): boolean {
  return (danger & F.NUMBER_DANGER) !== 0 && (flags & (F.NO_UPPER | F.MEASURED)) === F.NO_UPPER && high > 256;
}

function overKind({ isWrite }: Reach, buffer: Cell | undefined): HazardKind {
  if (!isWrite) return "overread";
  return buffer?.storage === "frame" ? "stack-overflow" : buffer?.storage === "heap" ? "heap-overflow" : "overwrite";
}

function warn(frame: Frame, reach: Reach, buffer: Cell | undefined, kind: HazardKind, evidence: Evidence): void {
  const { pointer, end, form } = reach;
  const size = !buffer ? "unknown size" : buffer.size?.isExact ? "fixed size" : "varying size";
  const extent = end.flags & F.LOOPED ? ", looped" : end.flags & F.DECODED ? ", decoded" : "";
  // What comes from a table or a global is more often known to fit than what any caller may pass.
  const giver = evidence === "unchecked" && end.flags & F.PARAMETER ? ", given" : "";
  const circumstance = `${form}, ${size}${extent}${giver}`;
  const moved = pointer.low < 0 ? pointer.trail : undefined;
  frame.warn(kind, evidence, reach.subject(), [buffer?.origin, moved, end.trail], circumstance);
}

function evidencePastEnd(frame: Frame, { pointer, end, form }: Reach, buffer: Cell): Evidence | undefined {
  const size = buffer.size as Value;
  const offset = Math.max(pointer.low, 0);
  if (end.unit !== size.unit) {
    // The size of the whole struct, used for one of its fields.
    const whole = buffer.parent?.record?.name || buffer.parent?.type?.base;
    return end.unit !== undefined && end.unit === whole && (buffer.parent?.record?.fields.size ?? 0) > 1
      ? "certain"
      : undefined;
  }
  const bound = end.form?.symbol === size.form?.symbol ? end.form : end.limit;
  if (bound && size.form && bound.symbol === size.form.symbol) {
    const isPast =
      bound.scale > size.form.scale || (bound.scale === size.form.scale && offset + bound.shift > size.form.shift);
    if (!isPast) frame.note(Use.provedInBounds, end);
    return isPast ? "loose" : undefined;
  }
  if (!size.isExact) return isWild(end) && form !== "string" ? originOf(end) : undefined;
  if (offset + end.high <= size.high) {
    frame.note(Use.provedInBounds, end);
    return undefined;
  }
  if (offset + end.low > size.high) return "certain";
  if (end.flags & F.NO_UPPER) return end.danger ? originOf(end) : "unchecked";
  if (!Number.isFinite(end.high)) return undefined;
  return end.flags & (F.LOOPED | (F.ORIGINS & ~F.CONSTANT)) ? "loose" : "possible";
}

function evidenceBeforeStart({ pointer, start }: Reach): Evidence | undefined {
  if (!Number.isFinite(pointer.low) || pointer.flags & (F.NO_LOWER | F.LOOPED)) return undefined;
  const [low, high] = [pointer.low + (start?.low ?? 0), pointer.high + (start?.high ?? 0)];
  if (low >= 0) return undefined;
  if (high < 0) return "certain";
  if (start && start.flags & F.NO_LOWER)
    return start.danger & F.NUMBER_DANGER && !(start.flags & F.MEASURED) ? originOf(start) : undefined;
  return Number.isFinite(low) && !(start && start.flags & F.ORIGINS & ~F.CONSTANT) ? "possible" : undefined;
}
