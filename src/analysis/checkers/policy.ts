import type { World } from "../engine/run.js";
import type { State } from "../engine/state.js";
import type { Origin } from "../engine/terms.js";

/** What a project does about failed allocations, as its calls show. */

const ALLOCATORS: readonly string[] = ["malloc", "calloc", "realloc", "strdup"];
/** This many calls with no test are no longer slips. */
const MANY = 10;

/** Calls of FreeRTOS, ESP-IDF, Zephyr and RT-Thread. */
const FIRMWARE_CALLS: readonly string[] = [
  "pvPortMalloc",
  "xSemaphoreCreateMutex",
  "xQueueCreate",
  "heap_caps_malloc",
  "k_malloc",
  "rt_malloc",
];

/** On a microcontroller the heap is small and does run out, whatever the code's habit. */
export function isFirmware(world: World): boolean {
  const { tested, untested } = countsOf(world, FIRMWARE_CALLS);
  return tested + untested >= MANY / 2;
}

/** Whether so many of these functions' callers leave the result untested that the project means it. */
export function isLeftUntested(world: World, callees: readonly string[]): boolean {
  const { tested, untested } = countsOf(world, callees);
  return untested >= MANY && untested > tested / 3;
}

/** Whether a project means not to survive an allocator's failure. One with few calls goes with the standard ones. */
export function ignoresFailureOf(world: World, allocator: string): boolean {
  const { tested, untested } = world.conventionOf(allocator);
  const isMostlyTested = tested >= MANY / 2 && tested >= 3 * untested;
  const isUntested = isLeftUntested(world, [allocator]) || (!isMostlyTested && isLeftUntested(world, ALLOCATORS));
  return isUntested && !isFirmware(world);
}

/** Whether a path needs a failed allocation that its project does not mean to survive. */
export function needsIgnoredFailure(world: World, state: State): boolean {
  const failed = failedAllocationOf(state);
  return state.isOutOfMemory && ignoresFailureOf(world, failed?.note.site.macro ?? failed?.callee ?? "malloc");
}

/** The last allocation that a path knows to have failed. */
export function failedAllocationOf({ ranges }: State): Origin | undefined {
  return ranges.keys().findLast((term) => term.origin?.failure === "allocation" && ranges.get(term)?.most === 0)
    ?.origin;
}

/** Whether the project has enough allocations for their tests to show a policy. */
export function hasPolicy(world: World, callee: string): boolean {
  const { tested, untested } = countsOf(world, [...new Set([callee, ...ALLOCATORS])]);
  return tested + untested >= MANY;
}

function countsOf(world: World, callees: readonly string[]): { tested: number; untested: number } {
  const counts = { tested: 0, untested: 0 };
  for (const callee of callees) {
    const { tested, untested } = world.conventionOf(callee);
    counts.tested += tested;
    counts.untested += untested;
  }
  return counts;
}
