import { diffArrays } from "diff";

/** The diff's work is about the square of this. Unlike a timeout, it gives every machine the same labels. */
const MAX_EDITS = 4000;

export interface Sequence {
  readonly keys: readonly string[];
  /** The cost of a hunk starting or ending just before each key, and after the last. Free when absent. */
  readonly cutCosts?: readonly number[];
}

/** The old items from `start` up to `end` were deleted or replaced. An empty range is an insertion before `start`. */
export interface Hunk {
  readonly start: number;
  readonly end: number;
  /** The range of the new items that took their place. */
  readonly added: readonly [start: number, end: number];
}

/** Where two sequences differ, in order. A hunk that could sit in several places takes the cheapest, then the last. */
export function diffHunks(before: Sequence, after: Sequence): Hunk[] {
  const [removed, added] = markChanges(before.keys, after.keys);
  settle(before, removed, gapsWithChanges(added));
  settle(after, added, gapsWithChanges(removed));

  const hunks: Hunk[] = [];
  for (let start = 0, fresh = 0; start <= removed.length; ) {
    const end = endOfRun(removed, start);
    const freshEnd = endOfRun(added, fresh);
    if (end > start || freshEnd > fresh) hunks.push({ start, end, added: [fresh, freshEnd] });
    fresh = freshEnd + 1;
    start = end + 1;
  }
  return hunks;
}

function markChanges(before: readonly string[], after: readonly string[]): [removed: boolean[], added: boolean[]] {
  const changes = diffArrays([...before], [...after], { maxEditLength: MAX_EDITS });
  if (!changes) return markMiddle(before, after);
  return [
    changes.filter((change) => !change.added).flatMap((change) => change.value.map(() => change.removed)),
    changes.filter((change) => !change.removed).flatMap((change) => change.value.map(() => change.added)),
  ];
}

/** Takes a rewrite too large to diff as one hunk, from the first difference to the last. */
function markMiddle(before: readonly string[], after: readonly string[]): [removed: boolean[], added: boolean[]] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const mark = (keys: readonly string[]): boolean[] => keys.map((_, at) => at >= head && at < keys.length - tail);
  return [mark(before), mark(after)];
}

/** A gap is numbered by the unchanged items before it, so its number is the same on both sides. */
function gapsWithChanges(changed: readonly boolean[]): Set<number> {
  const gaps = new Set<number>();
  let gap = 0;
  for (const isChanged of changed) {
    if (isChanged) gaps.add(gap);
    else gap++;
  }
  return gaps;
}

function endOfRun(changed: readonly boolean[], start: number): number {
  let end = start;
  while (changed[end]) end++;
  return end;
}

/**
 * Among equally short diffs, picks the one a person would write. A run of changes can slide along equal items: the
 * `free(p)` in a new error branch may have been matched with the old one that follows it. Runs that can reach each
 * other are joined, and each then settles opposite a change on the other side or, failing that, where cuts cost least.
 */
function settle({ keys, cutCosts }: Sequence, changed: boolean[], opposite: ReadonlySet<number>): void {
  let start = 0;
  let end = 0;
  let gap = 0;
  const canRise = (): boolean => start > 0 && keys[start - 1] === keys[end - 1];
  const canSink = (): boolean => end < keys.length && keys[start] === keys[end];
  const rise = (): void => {
    changed[--start] = true;
    changed[--end] = false;
    gap--;
    while (changed[start - 1]) start--;
  };
  const sink = (): void => {
    changed[start++] = false;
    changed[end] = true;
    gap++;
    end = endOfRun(changed, end);
  };
  const cost = (): number => (opposite.has(gap) ? -1 : cutCosts ? cutCosts[start] + cutCosts[end] : 0);

  for (; start < keys.length; start = end + 1, gap++) {
    end = endOfRun(changed, start);
    if (end === start) continue;
    let length: number;
    do {
      length = end - start;
      while (canRise()) rise();
      while (canSink()) sink();
    } while (end - start > length);

    let best = { start, cost: cost() };
    while (canRise()) {
      rise();
      if (cost() < best.cost) best = { start, cost: cost() };
    }
    while (start < best.start) sink();
  }
}
