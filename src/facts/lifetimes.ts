import type { Expression, SourceFunction, Variable } from "../code/source/syntax.js";
import { Cell, type Storage } from "./cell.js";
import * as F from "./flags.js";
import { type Frame, originOf } from "./frame.js";
import { pointeeOf, targetsOf, watch } from "./memory.js";
import type { State } from "./state.js";
import { Use } from "./uses.js";
import { pointerTo, unknown, type Value } from "./value.js";

/** Every exit visits every block. */
const MOST_BLOCKS = 64;
/** GCC's attribute, and the macros that systemd, GLib and Linux put around it. */
const CLEANUP = /^(?:_*cleanup_*|_cleanup_\w+|g_auto\w*|__free)$/;
/** How many tokens from its variable an attribute may be. */
const ATTRIBUTE_REACH = 12;

export interface Allocation {
  readonly by: string;
  readonly storage: Storage;
  readonly size: Value | undefined;
  readonly isSet: boolean;
  readonly mayFail: boolean;
  readonly isOwned: boolean;
}

export function allocate(frame: Frame, { by, storage, size, isSet, mayFail, isOwned }: Allocation): Value {
  const { analysis } = frame;
  const block = new Cell(storage, `the block from ${by}`);
  block.size = size;
  block.origin = frame.event("allocated", by);
  const isTracked = isOwned && analysis.blocks.length < MOST_BLOCKS;
  const content = unknown(0).withFlags(F.LIVE | (isTracked ? F.OWNED : 0) | (isSet ? 0 : F.UNSET), isSet ? 0 : F.SET);
  content.trail = block.origin;
  analysis.state.set(block, content);
  if (isTracked) analysis.blocks.push(block);
  if (size && !size.isExact) checkSize(frame, by, size);
  const pointer = pointerTo(block, F.RESULT | (mayFail ? F.MAY_FAIL | F.NO_ZERO_TEST : 0));
  if (mayFail) pointer.trail = frame.event("may fail", by);
  return pointer;
}

function checkSize(frame: Frame, by: string, size: Value): void {
  frame.note(Use.allocationSize, size);
  if (!(size.flags & F.NO_UPPER) || size.flags & F.MEASURED || size.high < 2 ** 24) return;
  const evidence = size.danger & F.NUMBER_DANGER ? originOf(size) : "unchecked";
  if (size.flags & F.COMPUTED)
    frame.warn(
      "size-overflow",
      evidence,
      by,
      [size.trail],
      size.flags & F.DECODED ? "decoded" : size.form ? "" : "several factors",
    );
  else if (evidence !== "unchecked") frame.warn("huge-allocation", evidence, by, [size.trail]);
}

/** `holder` is the cell that the pointer was read from. */
export function release(frame: Frame, pointer: Value, holder: Cell | undefined, by: string): void {
  const { state } = frame.analysis;
  frame.note(Use.freed, pointer);
  if (!(pointer.flags & F.NONZERO) || (!pointer.targets && !pointer.form)) return;
  const blocks = pointer.targets ?? [pointeeOf(pointer)];
  for (const block of blocks) {
    const content = state.get(block);
    if (block.storage === "frame") continue;
    if (content.flags & F.FREED)
      frame.warn("double-free", evidenceOfFreed(frame, blocks), by, [content.trail], circumstanceOf(block));
    const freed = content
      .withFlags(F.FREED | F.HANDED_ON, F.LIVE | F.OWNED | F.UNSET | F.UNTERMINATED)
      .withTrail(frame.event("freed", by));
    freed.danger = 0;
    state.set(block, freed);
  }
  if (!holder || holder.storage === "frame") return;
  // Unseen code may give a field a new block. Writing the field out lets `softened` see that it must forget this one.
  if (watch(frame, holder)) state.set(holder, pointer);
  else state.set(holder, unknown(F.OUTSIDE));
}

function evidenceOfFreed({ analysis }: Frame, blocks: readonly Cell[]): "certain" | "possible" {
  return blocks.some((block) => analysis.state.get(block).flags & F.LIVE) ? "possible" : "certain";
}

function circumstanceOf({ storage }: Cell): string {
  return storage === "heap" ? "own block" : "";
}

export function checkFreed(frame: Frame, pointer: Value, expression: Expression): void {
  const blocks = targetsOf(pointer);
  for (const block of blocks) {
    const { flags, trail } = frame.analysis.state.get(block);
    if (flags & F.FREED)
      frame.warn(
        "use-after-free",
        evidenceOfFreed(frame, blocks),
        frame.spell(expression),
        [trail],
        circumstanceOf(block),
      );
  }
}

/** Others can now reach what a value points to, so it is not this function's to release. */
export function handOn(frame: Frame, { targets }: Value, how: number = F.HANDED_ON, depth: number = 0): void {
  if (!targets || depth > 2) return;
  const { state } = frame.analysis;
  for (const target of targets) {
    const content = state.get(target);
    if (content.flags & F.OWNED) state.set(target, content.withFlags(how, how === F.LENT ? 0 : F.OWNED));
    handOn(frame, content, how, depth + 1);
    for (const child of target.children?.values() ?? []) handOn(frame, state.get(child), how, depth + 1);
  }
}

export function hasCleanup({ tokens }: SourceFunction, { token }: Variable): boolean {
  for (const direction of [-1, 1]) {
    for (let away = 1; away <= ATTRIBUTE_REACH; away++) {
      const text = tokens[token + direction * away]?.text ?? ";";
      if (text === ";" || text === "=" || text === "{" || text === "}") break;
      if (CLEANUP.test(text)) return tokens[token + direction * away + 1].text !== ":";
    }
  }
  return false;
}

/** Call for a value that the analysed function returns. */
export function checkReturned(frame: Frame, { targets, flags }: Value): void {
  const local = flags & F.AGGREGATE ? undefined : targets?.find(({ storage, size }) => storage === "frame" && size);
  // C++ may make a string of the array.
  if (local?.name && frame.source.language === "c")
    frame.warn("dangling", targets?.length === 1 ? "certain" : "possible", local.name, [local.origin]);
}

/** Call on each way out of the analysed function. */
export function checkLeaks(frame: Frame, state: State): void {
  for (const block of frame.analysis.blocks) {
    const { flags } = state.get(block);
    if (!(flags & F.OWNED) || !block.isHeld) continue;
    const evidence = flags & F.LENT ? "unchecked" : flags & F.HANDED_ON ? "possible" : "certain";
    frame.warn(
      "leak",
      evidence,
      block.origin?.subject ?? "",
      [block.origin],
      frame.source.name === "main" ? "at the program's end" : "",
    );
  }
}
