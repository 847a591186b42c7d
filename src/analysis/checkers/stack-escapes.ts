import type { Checker, Hooks, Rule } from "../engine/checker.js";
import type { Run } from "../engine/run.js";
import { rootOf, type Term } from "../engine/terms.js";

const STACK_ESCAPE: Rule = {
  id: "stack-address-escape",
  cwe: 562,
  evidence: {
    returned: 0.9,
    /** It is left in the caller's own pointer. */
    given: 0.55,
    /** It is left in a field or a global, which is seldom read again. */
    stored: 0.2,
  },
  examples: {
    flawed: "int *f(void) { int v = 1; return &v; }",
    safe: "int *f(void) { static int v = 1; return &v; }",
  },
};

function start(run: Run): Hooks {
  return {
    onEnd(outcomes) {
      for (const { state, value, exit } of outcomes) {
        const report = (pointer: Term, evidence: string): void => {
          const root = rootOf(pointer);
          const block = state.resources.get(root);
          if (root.kind !== "local" && block?.family !== "stack") return;
          const harm = (): string => `The address of ${root.name || "a temporary"} outlives the function.`;
          run.report(state, {
            rule: STACK_ESCAPE,
            evidence,
            causes: [block?.acquired],
            harm,
            site: exit.site,
            key: root.name,
          });
        };
        if (exit.op !== "return") continue;
        if (value && run.procedure.returns?.kind === "pointer") report(value, "returned");
        for (const [address, held] of state.cells) {
          const holder = rootOf(address);
          if (!holder.isInput) continue;
          const isResult = holder.kind === "parameter" && holder.value < 0;
          report(held, isResult ? "returned" : address.kind === "parameter" ? "given" : "stored");
        }
      }
    },
  };
}

export const stackEscapes: Checker = { rules: [STACK_ESCAPE], start };
