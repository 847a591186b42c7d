import type { Checker, Hooks, Rule } from "../engine/checker.js";
import { evaluate } from "../engine/evaluate.js";
import { failureTest } from "../engine/outcomes.js";
import type { Run } from "../engine/run.js";
import type { State } from "../engine/state.js";
import { rootOf, type Term } from "../engine/terms.js";
import { hasTurned, isFailedTest } from "./guesses.js";

const HELD: Rule = {
  id: "lock-held-on-exit",
  cwe: 667,
  evidence: {
    /** It is held where the function fails, and released where it succeeds. */
    failure: 0.75,
    /** It is held on some way out, and released on another that gives the same result. */
    inconsistent: 0.45,
  },
  examples: {
    flawed:
      "int f(pthread_mutex_t *m, int n) { pthread_mutex_lock(m); if (n < 0) return -1; pthread_mutex_unlock(m); return 0; }",
    safe: "int f(pthread_mutex_t *m, int n) { pthread_mutex_lock(m); if (n >= 0) return 0; pthread_mutex_unlock(m); return -1; }",
  },
};

const TWICE: Rule = {
  id: "double-lock",
  cwe: 667,
  evidence: {
    /** The lock may be recursive. */ taken: 0.5,
    released: 0.65,
    /** A callee takes it again. */ nested: 0.3,
  },
  examples: {
    flawed: "void f(pthread_mutex_t *m) { pthread_mutex_lock(m); pthread_mutex_unlock(m); pthread_mutex_unlock(m); }",
    safe: "void f(pthread_mutex_t *m) { pthread_mutex_unlock(m); pthread_mutex_lock(m); pthread_mutex_unlock(m); }",
  },
};

function isArgument(run: Run, state: State, lock: Term): boolean {
  const given = run.at.op === "call" ? run.at.arguments : [];
  return given.some(({ value }) => rootOf(evaluate(run, state, value)) === rootOf(lock.left ?? lock));
}

function start(run: Run): Hooks {
  const macroLines = new Set<number>();
  /** The lines at which a macro both takes and releases a lock. Its tests go together. */
  const balanced = new Set<number | undefined>();
  return {
    on: {
      lock(state, { value, subject, actor }) {
        if (run.at.site.macro) macroLines.add(run.at.site.line);
        const { status, acquired } = state.resources.get(value) ?? {};
        if (status !== "held" || acquired?.site === run.at.site || balanced.has(acquired?.site.line)) return;
        const harm = (): string => `${actor} takes ${subject()} again while it is held.`;
        run.report(state, { rule: TWICE, evidence: acquired?.inner ? "nested" : "taken", causes: [acquired], harm });
      },
      unlock(state, { value, subject, actor }) {
        if (run.at.site.macro && macroLines.has(run.at.site.line)) balanced.add(run.at.site.line);
        const { status, released } = state.resources.get(value) ?? {};
        if (status !== "released" || released?.site === run.at.site) return;
        if (balanced.has(run.at.site.line)) return;
        // A callee that releases a lock of its own has mostly taken it first, under another name.
        const isCallees = released?.inner !== undefined && !isArgument(run, state, value);
        run.report(state, {
          rule: TWICE,
          evidence: isCallees ? "nested" : "released",
          causes: [released],
          harm: () => `${actor} releases ${subject()} again.`,
        });
      },
    },
    onEnd(outcomes) {
      const hasFailed = failureTest(outcomes);
      for (const outcome of outcomes) {
        for (const [lock, { kind, status, acquired }] of outcome.state.resources) {
          if (kind !== "lock" || status !== "held" || !acquired || balanced.has(acquired.site.line)) continue;
          const others = outcomes.filter(({ state }) => state.resources.get(lock)?.status === "released");
          const isKeptOnSuccess = outcomes.some(
            (other) => !hasFailed(other) && other.state.resources.get(lock)?.status === "held",
          );
          const isPlain = hasFailed(outcome) && !isKeptOnSuccess && others.some((other) => !hasFailed(other));
          if (!isPlain && (outcome.value?.kind ?? "number") !== "number") continue;
          if (!isPlain && !others.some(({ value }) => value === outcome.value)) continue;
          run.report(outcome.state, {
            rule: HELD,
            evidence: isPlain ? "failure" : "inconsistent",
            causes: [acquired],
            harm: () => "The function leaves from here with the lock still held.",
            site: outcome.exit.site,
            // A lock of an earlier turn goes by another name in a later one.
            doubt: Number(
              isFailedTest(run, outcome.exit.site, hasFailed(outcome)) ||
                (acquired.site.line > outcome.exit.site.line && hasTurned(outcome.state, acquired.time)),
            ),
            key: acquired.site.line,
          });
        }
      }
    },
  };
}

export const locks: Checker = { rules: [HELD, TWICE], start };
