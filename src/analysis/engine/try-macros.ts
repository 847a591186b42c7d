import type { Call, Exit } from "../ir/instructions.js";
import { hasCall } from "./flow.js";
import type { Run } from "./run.js";
import type { State } from "./state.js";

/** C's exceptions: macros over `setjmp`, whose tests go together by a state that is not followed. */

const ROLE = /(?:^|_)(try|always|finally|catch)$/i;

function roleOf({ site: { macro } }: Pick<Exit, "site">): string | undefined {
  return macro && ROLE.exec(macro)?.[1].toLowerCase();
}

/** Whether a path can go past the block that such a macro guards. Only a handler is left out, after a body that ran. */
export function canSkipBlock({ procedure, describer }: Run, { trail }: State, exit: Exit): boolean {
  const role = roleOf(exit);
  if (role === undefined || role === "try") return true;
  const isTry = (call: Call): boolean => roleOf(call) === "try" && describer.callee(call).includes("setjmp");
  if (!hasCall(procedure, isTry)) return true;
  let choice = trail;
  while (choice && roleOf(choice.at) !== "try") choice = choice.previous;
  return role === "catch" && (choice?.at.op !== "branch" || choice.to === choice.at.ifTrue);
}
