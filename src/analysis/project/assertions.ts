/** Finds the macros that assert their argument in one arm of an `#if` and discard it in another. */
import { words } from "../../code/source/tokens/keywords.js";
import { closingOf, isWord, type Macro } from "./macros.js";

/** A name's definitions, in all arms. */
type Arms = (name: string) => readonly Macro[];

const STOPS = words(`abort exit _exit _Exit __builtin_trap __builtin_abort __builtin_unreachable __debugbreak panic BUG
  terminate`);
/** A handler that a failed assertion calls, such as `__assert_fail`. */
const HANDLER = /assert|assfail/i;
const HINT = /likely$|^__builtin_expect$|predict_(?:true|false)$/i;
const DEEPEST = 4;

function stops(body: readonly string[], armsOf: Arms, depth: number): boolean {
  return body.some(
    (word) =>
      isWord(word) &&
      (STOPS.has(word) ||
        HANDLER.test(word) ||
        (depth < DEEPEST && armsOf(word).some((macro) => stops(macro.body, armsOf, depth + 1)))),
  );
}

/** The truth that its first argument must have for the code after the macro to run, if it must have one. */
function requiredBy({ body, parameters }: Macro, armsOf: Arms, depth: number): boolean | undefined {
  let first = body.findIndex((word, at) => word === parameters?.[0] && body[at - 1] !== "#");
  if (first < 0 || depth > DEEPEST) return undefined;
  let end = first + 1;
  let truth = true;
  for (;;) {
    const caller = body[first - 2] ?? "";
    const isArgument = body[first - 1] === "(" && (body[end] === ")" || body[end] === ",");
    if (body[first - 1] === "!") [first, truth] = [first - 1, !truth];
    else if (isArgument && HINT.test(caller)) [first, end] = [first - 2, closingOf(body, first - 1) + 1];
    else if (isArgument && !isWord(caller) && body[end] === ")") [first, end] = [first - 1, end + 1];
    else if (isArgument && caller !== "if") {
      const inner = caller === "assert" ? [true] : armsOf(caller).map((macro) => requiredBy(macro, armsOf, depth + 1));
      const required = inner.find((one) => one !== undefined);
      return required === undefined ? undefined : required === truth;
    } else {
      const rest = body.slice(end + 1);
      const divider = rest.indexOf(isArgument ? "else" : ":");
      if (body[end] === "||") return stops(rest, armsOf, depth) ? truth : undefined;
      if (!isArgument && body[end] !== "?") return undefined;
      const stopsIfTrue = stops(divider < 0 ? rest : rest.slice(0, divider), armsOf, depth);
      const stopsIfFalse = divider >= 0 && stops(rest.slice(divider), armsOf, depth);
      return stopsIfTrue === stopsIfFalse ? undefined : stopsIfFalse === truth;
    }
  }
}

function discardsArguments({ body, parameters = [] }: Macro): boolean {
  for (let at = 0; at < body.length; at++) {
    if (body[at] === "sizeof" && body[at + 1] === "(") at = closingOf(body, at + 1);
    else if (
      parameters.includes(body[at]) ||
      (isWord(body[at]) && !["void", "do", "while", "static_cast", "false"].includes(body[at]))
    )
      return false;
  }
  return parameters.length > 0;
}

/** The macro, or one that assumes what its other arms assert. */
export function withAssumption(macro: Macro, armsOf: Arms): Macro {
  if (!macro.parameters || !discardsArguments(macro)) return macro;
  const required = armsOf(macro.name)
    .map((other) => requiredBy(other, armsOf, 0))
    .find((one) => one !== undefined);
  if (required === undefined) return macro;
  // A body that is a whole statement may be used without a semicolon after it.
  const ending = macro.body.at(-1) === ";" || macro.body.at(-1) === "}" ? [";"] : [];
  const test = required ? [macro.parameters[0]] : ["!", "(", macro.parameters[0], ")"];
  return { ...macro, body: ["__builtin_assume", "(", ...test, ")", ...ending] };
}
