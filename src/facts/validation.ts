import type { Call, Expression } from "../code/source/syntax.js";
import type { Cell } from "./cell.js";
import type { Outcomes } from "./conditions.js";
import { dangerBit } from "./flags.js";
import type { Frame } from "./frame.js";
import { targetsOf } from "./memory.js";
import { textIn } from "./numbers.js";
import type { State } from "./state.js";
import { Use } from "./uses.js";

/** Clears the dangers that a test such as `name.matches(…)` rules out, on the branch that passes it. */
export function validate(frame: Frame, { callee, arguments: values }: Call, outcomes: Outcomes): void {
  const name = callee.kind === "member" ? callee.field : callee.kind === "name" ? callee.text : "";
  for (const { of, passes, clears, mentions } of frame.analysis.library.validatorsOf(name)) {
    const literal = values.find((value) => value.kind === "literal");
    if (mentions && literal && ![...mentions].some((character) => textIn(literal.text).includes(character))) continue;
    const subjects = of === "arguments" ? values : callee.kind === "member" ? [callee.object] : [];
    for (const subject of subjects) {
      const cell = variableBehind(frame, subject);
      if (!cell) continue;
      if (passes !== false && outcomes[0]) clear(frame, outcomes[0], cell, clears);
      if (passes !== true && outcomes[1]) clear(frame, outcomes[1], cell, clears);
    }
  }
}

const VIEWS = /^(getCanonical\w+|toPath|toRealPath|toAbsolutePath|normalize|toString|trim|to(Lower|Upper)Case|c_str)$/;

/** `file` in `file.getCanonicalPath()`, and `text` in `pattern.matcher(text)`. */
function variableBehind(frame: Frame, expression: Expression): Cell | undefined {
  if (expression.kind === "name") return expression.variable && frame.cellOf(expression.variable);
  if (expression.kind !== "call" || expression.callee.kind !== "member") return undefined;
  if (expression.callee.field === "matcher" && expression.arguments.length === 1)
    return variableBehind(frame, expression.arguments[0]);
  return VIEWS.test(expression.callee.field) ? variableBehind(frame, expression.callee.object) : undefined;
}

function clear(frame: Frame, state: State, variable: Cell, dangers: number): void {
  for (const cell of [variable, ...targetsOf(state.get(variable))]) {
    const value = state.get(cell);
    if (!(value.danger & dangers)) continue;
    frame.note(Use.sanitiser, value);
    // A path is made first and checked afterwards.
    if (dangers & dangerBit("path"))
      for (const key of frame.warningsBehind("path", value)) frame.analysis.hazards.delete(key);
    const clean = value.copy();
    clean.danger &= ~dangers;
    state.set(cell, clean);
  }
}
