import { UserError } from "../../base/errors.js";
import { cloneFunction } from "../../code/clones/clone.js";
import type { FunctionGraph } from "../../code/graph/types.js";
import { graphOfCode } from "../../learning/training/corpus/examples.js";
import { seedFor } from "./seeds.js";
import type { TestFunction } from "./test-split.js";
import { CLONE_LEVELS, type CloneLevel, type Variant } from "./variants.js";

/** A function as it was, or a clone of it. */
export interface Version {
  readonly code: string;
  readonly graph: FunctionGraph;
  /** In a clone, each node's id in the original, or -1 for junk. */
  readonly origins?: Int32Array;
}

export async function originalOf({ id, code, language, context }: TestFunction): Promise<Version> {
  const graph = await graphOfCode(code, language, context);
  if (typeof graph === "string") throw new UserError(`cannot read ${id}: ${graph}`);
  return { code, graph };
}

/** One seed serves all levels, so each clone extends the one before. */
async function cloneOf(specimen: TestFunction, level: CloneLevel, seed: number): Promise<Version> {
  const { id, code, language, context } = specimen;
  const transforms = Array.from({ length: level }, (_, at) => at + 1);
  const clone = await cloneFunction(code, language, { transforms, seed: seedFor(seed, id) });
  // The clone must see the same callees as the original.
  return context === undefined ? clone : { ...clone, ...(await originalOf({ ...specimen, code: clone.code })) };
}

/** A clone for each level, or none for a function that nothing can rewrite, which would only flatter robustness. */
export async function clonesOf(specimen: TestFunction, seed: number): Promise<Version[]> {
  const clones: Version[] = [];
  for (const level of CLONE_LEVELS) clones.push(await cloneOf(specimen, level, seed));
  return clones.some(({ code }) => code !== specimen.code) ? clones : [];
}

/** Gives the version of a function that each variant explains, and makes each only once. */
export function versionsOf(specimen: TestFunction, seed: number): (variant: Variant) => Promise<Version> {
  const made = new Map<CloneLevel | undefined, Promise<Version>>();
  return (variant) => {
    const level = CLONE_LEVELS.find((one) => variant === `clone${one}`);
    const version = made.get(level) ?? (level ? cloneOf(specimen, level, seed) : originalOf(specimen));
    made.set(level, version);
    return version;
  };
}
