import type { Checker, Hooks, Rule } from "../engine/checker.js";
import type { Run } from "../engine/run.js";

const USE_AFTER_MOVE: Rule = {
  id: "use-after-move",
  cwe: 672,
  evidence: {
    /** A smart pointer, which is null after a move, is reached through. */
    pointer: 0.85,
    /** What a string or a container holds is read. Assigning, clearing, adding to it and `empty` are harmless. */
    content: 0.6,
  },
  examples: {
    flawed: "int f(std::unique_ptr<int> p) { auto q = std::move(p); return *p; }",
    safe: "int f(std::unique_ptr<int> p) { auto q = std::move(p); return *q; }",
  },
};

function start(run: Run): Hooks {
  return {
    on: {
      moved(state, { value, detail = "content", subject }) {
        const cause = value.origin?.note;
        const loss = detail === "pointer" ? "is null" : "has lost its content";
        const harm = (): string => `${subject()} is used after the move, when it ${loss}.`;
        run.report(state, { rule: USE_AFTER_MOVE, evidence: detail, causes: [cause], harm, key: cause?.site.line });
        state.isOver = detail === "pointer";
      },
    },
  };
}

export const moves: Checker = { rules: [USE_AFTER_MOVE], start, language: "cpp" };
