import { DANGERS } from "../analysis/library/vocabulary.js";

/** Each bit says that something may hold on some path, so where paths meet the bits are simply united. */

// Where a value comes from.
export const PARAMETER: number = 1 << 0;
export const CONSTANT: number = 1 << 1;
/** A call that nothing is known about. */
export const RESULT: number = 1 << 2;
/** A global, or a field of the function's own object. */
export const OUTSIDE: number = 1 << 3;
/** A request, a socket or user space. */
export const REMOTE: number = 1 << 4;
/** The environment, the command line, the console, a file or a database. */
export const LOCAL: number = 1 << 5;
export const RANDOM: number = 1 << 6;
/** It was parsed from text or converted from a byte order, as data from outside is. */
export const DECODED: number = 1 << 7;
export const UNTRUSTED: number = REMOTE | LOCAL | RANDOM;
export const ORIGINS: number = PARAMETER | CONSTANT | RESULT | OUTSIDE | UNTRUSTED | DECODED;

// The tests that it has not passed.
export const NO_UPPER: number = 1 << 8;
export const NO_LOWER: number = 1 << 9;
export const NO_ZERO_TEST: number = 1 << 10;
export const UNTESTED: number = NO_UPPER | NO_LOWER | NO_ZERO_TEST;

// What it may be.
/** Zero or null, because the code set it so or found it so. */
export const ZERO: number = 1 << 11;
export const NONZERO: number = 1 << 12;
/** From a call that returns null when it fails. */
export const MAY_FAIL: number = 1 << 13;
export const UNSET: number = 1 << 14;
export const SET: number = 1 << 15;
/** A sum or product that has not been tested since. */
export const COMPUTED: number = 1 << 16;
/** A loop changes it. */
export const LOOPED: number = 1 << 17;
export const FRACTIONAL: number = 1 << 18;
/** The `sizeof` of a pointer. */
export const POINTER_SIZE: number = 1 << 19;
/** Dereferenced before any test for null. */
export const FOLLOWED: number = 1 << 20;
/** The length of something in memory, which is too small to wrap around. */
export const MEASURED: number = 1 << 29;
/** It stands for the whole struct or container that it points to. */
export const AGGREGATE: number = 1 << 21;

// The state of a block of memory or an object.
export const FREED: number = 1 << 22;
export const LIVE: number = 1 << 23;
/** This function must release it. */
export const OWNED: number = 1 << 24;
/** It was released, returned or stored where others can reach it. */
export const HANDED_ON: number = 1 << 25;
/** It was passed to a function that may have kept it. */
export const LENT: number = 1 << 26;
export const UNTERMINATED: number = 1 << 27;
/** Its default configuration is unsafe, and has not been changed. */
export const UNSAFE: number = 1 << 28;
export const LIFE: number = FREED | LIVE | OWNED | HANDED_ON | LENT | UNSAFE;

/** The harms that untrusted data can do. A value has one bit for each that no sanitiser has ruled out. */
export { DANGERS };
export type Danger = (typeof DANGERS)[number];

export function dangerBit(danger: Danger): number {
  return 1 << DANGERS.indexOf(danger);
}

export const NUMBER_DANGER: number = dangerBit("number");
export const ALL_DANGERS: number = (1 << DANGERS.length) - 1;
