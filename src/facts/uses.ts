import * as F from "./flags.js";
import type { Value } from "./value.js";

/** What a statement does with a value. Models store these numbers, so new ones go at the end. */
export const Use = {
  dereference: 1,
  index: 2,
  writtenIndex: 3,
  length: 4,
  divisor: 5,
  allocationSize: 6,
  sum: 7,
  difference: 8,
  product: 9,
  shift: 10,
  argument: 11,
  returned: 12,
  smaller: 13,
  larger: 14,
  zeroTest: 15,
  stored: 16,
  freed: 17,
  pointerOffset: 18,
  narrowed: 19,
  signChanged: 20,
  sizedBuffer: 21,
  unsizedBuffer: 22,
  provedInBounds: 23,
  copiedString: 24,
  sink: 25,
  source: 26,
  sanitiser: 27,
  decided: 28,
  assertion: 29,
  followedCall: 30,
} as const;
export type Use = (typeof Use)[keyof typeof Use];

const ORIGINS_BY_RANK = [F.REMOTE, F.LOCAL, F.RANDOM, F.DECODED, F.PARAMETER, F.RESULT, F.OUTSIDE, F.CONSTANT];

/** The parts of a note, as masks. */
export const NOTE = { use: 0x1f, origin: 0xf << 5, tests: 0x7 << 9, history: 0xf << 12 } as const;

export function readNote(note: number): { use: number; origin: number; lacksUpper: boolean; lacksZeroTest: boolean } {
  const untested = ((note & NOTE.tests) >> 9) * F.NO_UPPER;
  const [lacksUpper, lacksZeroTest] = [(untested & F.NO_UPPER) !== 0, (untested & F.NO_ZERO_TEST) !== 0];
  return { use: note & NOTE.use, origin: (note & NOTE.origin) >> 5, lacksUpper, lacksZeroTest };
}

/** A use and what was known of the value, as one number: its strongest origin, its tests and its history. */
export function noteOf(use: Use, { flags, low }: Value): number {
  let rank = 0;
  while (rank < ORIGINS_BY_RANK.length && !(flags & ORIGINS_BY_RANK[rank])) rank++;
  const untested = (flags & F.UNTESTED & ~(low >= 0 ? F.NO_LOWER : 0)) / F.NO_UPPER;
  const history =
    (flags & F.COMPUTED ? 1 : 0) |
    (flags & F.LOOPED ? 2 : 0) |
    (flags & (F.ZERO | F.MAY_FAIL) ? 4 : 0) |
    (flags & F.UNSET ? 8 : 0);
  return use | (rank << 5) | (untested << 9) | (history << 12);
}
