import type { Checker, Hooks, Rule } from "../engine/checker.js";
import type { Run } from "../engine/run.js";
import { rootOf, type Term } from "../engine/terms.js";
import type { Instruction, Operand } from "../ir/instructions.js";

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

/**
 * Whether a temporary is made of a literal or by the standard library. Any other is mostly the conversion that a
 * misread type or overload would need, for compilers warn of the real ones.
 */
function isPlainTemporary({ procedure }: Run, temporary: Term): boolean {
  const isIt = (operand: Operand | undefined): boolean => operand?.op === "local" && operand.local === temporary.value;
  return procedure.blocks.some(({ instructions }) =>
    instructions.some((one) => {
      if (one.op === "store") return isIt(one.address) && one.value.op === "number";
      if (one.op === "begin") return one.local === temporary.value && one.content === "zeroed";
      if (one.op !== "call" || one.callee.op !== "function") return false;
      const [object, first] = one.arguments.map(({ value }) => value);
      return isIt(one.into) ? one.callee.callee.name.startsWith("std::") : isIt(object) && first?.op === "string";
    }),
  );
}

/** As `*out = &local` does. An array of pointers is mostly scratch, and a type that is not in sight may be no pointer. */
function setsPointerThrough({ procedure }: Run, { value: parameter }: Term): boolean {
  const isPlain = (one: Instruction): boolean =>
    one.op === "store" &&
    one.type.kind === "pointer" &&
    one.address.op === "register" &&
    one.address.register === parameter;
  return procedure.blocks.some(({ instructions }) => instructions.some(isPlain));
}

function start(run: Run): Hooks {
  return {
    onEnd(outcomes) {
      for (const { state, value, exit } of outcomes) {
        const report = (pointer: Term, evidence: string, isGuess = false): void => {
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
            doubt: isGuess || (root.kind === "local" && !root.name && !isPlainTemporary(run, root)) ? 2 : 0,
          });
        };
        if (exit.op !== "return") continue;
        if (value && run.procedure.returns?.kind === "pointer") report(value, "returned");
        for (const [address, held] of state.cells) {
          const holder = rootOf(address);
          if (!holder.isInput) continue;
          const isResult = holder.kind === "parameter" && holder.value < 0;
          // C++ builds a returned object in its caller's place, and an iterator's copy only seems to point to it.
          const isGuess = !run.path.endsWith(".c") && !rootOf(held).isArray;
          if (isResult) report(held, "returned", isGuess);
          else if (address.kind === "parameter") report(held, "given", !setsPointerThrough(run, address));
          else report(held, "stored");
        }
      }
    },
  };
}

export const stackEscapes: Checker = { rules: [STACK_ESCAPE], start };
