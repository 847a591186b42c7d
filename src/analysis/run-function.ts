import { CHECKERS } from "./checkers/index.js";
import type { Checker, Outcome as Way } from "./engine/checker.js";
import { explore } from "./engine/explore.js";
import { MODELS } from "./engine/models/index.js";
import { Run, type World } from "./engine/run.js";
import { summarise } from "./engine/summarise.js";
import type { Summary } from "./engine/summary.js";
import type { Hazard } from "./hazard.js";
import type { Callee, Definition, Procedure } from "./ir/instructions.js";
import { isOfPlatform } from "./library/library.js";
import type { Row } from "./library/rows.js";
import { memo } from "./project/memo.js";
import type { Outcome } from "./results/routine.js";

/** The code around a function. */
export interface Surroundings extends Pick<World, "library" | "conventionOf"> {
  readonly checkers?: readonly Checker[];
  /** Nothing for a callee that is not followed. */
  summaryOf(callee: Definition): Summary | undefined;
}

type Behaviour = ReturnType<World["behaviourOf"]>;

/** A row that says what no body shows: a real allocator's, or a real `memcpy`'s. */
function isPrimitive(row: Row): boolean {
  const { allocates, frees, drops, locks, unlocks, copies, copiesString, fills, formats, writes, source, value } = row;
  return [
    allocates,
    frees,
    drops,
    locks,
    unlocks,
    copies,
    copiesString,
    fills,
    formats?.to,
    writes,
    source,
    // A project's own `strstrip` may give a copy.
    value === "same" || (value === "part" && !row.mayFail) ? undefined : value,
  ].some((key) => key !== undefined);
}

/** A user's row comes first, then a definition in sight, and then a bundled row. */
function behaviourOf(callee: Callee, caller: Definition, { library, summaryOf }: Surroundings): Behaviour {
  const own = library.ownRowOf(callee.name);
  if (own) return { row: own };
  const row = library.rowOf(callee.name);
  const definition = callee.definition();
  if (row && (!definition || (definition.path !== caller.path && isOfPlatform(row) && isPrimitive(row)))) {
    return row.exits && callee.isDeclared && !callee.neverReturns && !definition
      ? { row: { ...row, exits: /exit|abort/.test(callee.name) } }
      : { row };
  }
  const summary = definition && summaryOf(definition);
  return summary && { summary };
}

/** Runs a function's paths and its lambdas', with every checker. Throws a `LimitError` if it is past a limit. */
export function runFunction(
  definition: Definition,
  procedure: Procedure,
  surroundings: Surroundings,
): Pick<Outcome, "summary" | "report"> {
  const { library, conventionOf, checkers = CHECKERS } = surroundings;
  const behaviours = new Map<Callee, Behaviour>();
  const find = (callee: Callee): Behaviour => behaviourOf(callee, definition, surroundings);
  const world: World = {
    library,
    models: MODELS,
    conventionOf,
    behaviourOf: (callee) => memo(behaviours, callee, find),
  };
  const hazards: Hazard[] = [];
  let facts: unknown[] = [];
  let isCut = false;
  function runOne(each: Procedure, isHasty = false): Summary | undefined {
    // A callee's hazards cost little more than its summary, and spare it a second run when its own file is scanned.
    const run = new Run(each, definition.name, definition.path, world, checkers);
    let outcomes: Way[];
    try {
      outcomes = explore(run, isHasty);
    } catch (error) {
      if (isHasty || !run.effort.isSpent) throw error;
      return runOne(each, true);
    }
    for (const hooks of run.hooks) hooks.onEnd?.(outcomes);
    for (const nested of each.nested) runOne(nested);
    hazards.push(...run.hazards());
    facts = run.hooks.map((hooks) => hooks.facts);
    isCut ||= run.isCut;
    // Callers are better off not knowing than trusting paths so coarse.
    return isHasty ? undefined : summarise(run, outcomes);
  }
  const summary = runOne(procedure);
  return { summary, report: { isPartial: procedure.isPartial, isCut, hazards, facts } };
}
