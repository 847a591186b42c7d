import type { Checker, Hooks } from "../engine/checker.js";
import type { Run } from "../engine/run.js";
import type { Procedure } from "../ir/instructions.js";

/**
 * A probe of C and C++. A function is also run as a callee, with fewer of its own calls followed, so what it shows
 * travels as its facts, and `take` gets only those of the run that a scan would judge. Lambdas add to their function's.
 */
export function probeOf<Notebook, Facts>(
  open: () => Notebook,
  watch: (run: Run, notebook: Notebook) => Hooks,
  factsIn: (notebook: Notebook) => Facts,
  take: (facts: Facts) => void,
): Checker<Facts> {
  const ofLambdas = new WeakMap<Procedure, Notebook>();
  return {
    rules: [],
    start(run) {
      const notebook = ofLambdas.get(run.procedure) ?? open();
      for (const nested of run.procedure.nested) ofLambdas.set(nested, notebook);
      return { ...watch(run, notebook), facts: factsIn(notebook) };
    },
    compare(own) {
      take(own);
      return [];
    },
  };
}
