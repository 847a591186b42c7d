import type { World } from "../engine/run.js";

/** What a project does about failed allocations, as its calls show. */

const ALLOCATORS: readonly string[] = ["malloc", "calloc", "realloc", "strdup"];
/** This many calls with no test are no longer slips. */
const MANY = 10;

/** Whether so many of these functions' callers leave the result untested that the project means it. */
export function isLeftUntested(world: World, callees: readonly string[] = ALLOCATORS): boolean {
  const { tested, untested } = countsOf(world, callees);
  return untested >= MANY && untested > tested / 3;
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
