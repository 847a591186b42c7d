import type { Checker, Event, Hooks, Rule } from "../engine/checker.js";
import { hasCall } from "../engine/flow.js";
import type { Run } from "../engine/run.js";
import type { State } from "../engine/state.js";
import { partsOf } from "../engine/strings.js";
import type { Term } from "../engine/terms.js";
import type { Argument, Site } from "../ir/instructions.js";
import type { Harm } from "../library/rows.js";
import { hasTurned, isArgument, testsSince } from "./guesses.js";

function received(use: string): string {
  return `void f(int s, void *db) { char b[64] = {0}; recv(s, b, 63, 0); ${use} }`;
}

function rule(id: string, cwe: number, flawed: string, safe: string, local = 0.7, operator = 0.6): Rule {
  return {
    id,
    cwe,
    evidence: { remote: 0.9, local, operator },
    examples: { flawed: received(flawed), safe: received(safe) },
  };
}

interface Injection {
  readonly rule: Rule;
  readonly harm: string;
  /** Text that lacks all the strings of one of these lists is safe. */
  readonly dangers: readonly (readonly string[])[];
}

const INJECTIONS: Readonly<Record<Harm, Injection>> = {
  command: {
    rule: rule("command-injection", 78, "system(b);", 'if (!strcmp(b, "date")) system(b);'),
    harm: "runs it as part of a command",
    dangers: [[";", "|", "&", "$", "`", "\n"], ["'"]],
  },
  format: {
    rule: rule("format-string", 134, "printf(b);", 'printf("%s", b);'),
    harm: "takes it as a format string",
    dangers: [["%"]],
  },
  sql: {
    rule: rule(
      "sql-injection",
      89,
      "sqlite3_exec(db, b, 0, 0, 0);",
      "if (!strchr(b, '\\'')) sqlite3_exec(db, b, 0, 0, 0);",
    ),
    harm: "takes it as part of the SQL text",
    dangers: [["'"]],
  },
  // Whoever runs a program is meant to name its files, and so are the files that they give it.
  path: {
    rule: rule("path-traversal", 22, "unlink(b);", 'if (!strstr(b, "..")) unlink(b);', 0.2, 0.05),
    harm: "takes it as a file's path, which may lead out of the intended folder",
    dangers: [["/"], [".."], ["."]],
  },
  code: {
    rule: rule("code-injection", 94, "dlclose(dlopen(b, 0));", 'dlclose(dlopen("libm.so", 0));', 0.2, 0.05),
    harm: "loads it as code",
    dangers: [["/"]],
  },
};

/** Whether the path's tests prove that a text cannot do this harm. */
export function isCleared(state: State, text: Term, harm: Harm): boolean {
  if (text.kind === "operation" && text.name.startsWith("safe ")) {
    const isSafe = text.name.split(" ").some((name) => name === harm || name === "all");
    return isSafe || partsOf(text.left as Term).every((part) => !part.taint || isCleared(state, part, harm));
  }
  const absent: string[] = [];
  for (const [test, { least, most }] of state.ranges) {
    if (test.kind !== "operation" || least !== 0 || most !== 0 || !test.left || !partsOf(test.left).includes(text))
      continue;
    if (test.name === "compared" || test.name === `unsafe ${harm}` || test.name === "unsafe all") return true;
    if (test.name === "contains") absent.push(test.right?.name ?? "");
    else if (test.name === "contains any") absent.push(...(test.right?.name ?? ""));
  }
  return INJECTIONS[harm].dangers.some((strings) => strings.every((string) => absent.includes(string)));
}

/** The variables of the environment in which users name a program to be run. */
const PROGRAM_SETTING = /(^|_)(EDITOR|VISUAL|PAGER|SHELL|TERMINAL|BROWSER|ASKPASS|COMSPEC)$/;

const OPTION_TESTS = 3;

function namesProgram({ procedure }: Run, site: Site): boolean {
  const isSetting = ({ value }: Argument): boolean => value.op === "string" && PROGRAM_SETTING.test(value.text);
  return hasCall(procedure, (call) => call.site === site && call.arguments.some(isSetting));
}

function start(run: Run): Hooks {
  function sink(state: State, event: Event): void {
    // Whoever starts a program may as well choose another that it runs.
    const isProgram = event.detail === "program";
    const harm = isProgram ? "command" : (event.detail as Harm);
    if (!(harm in INJECTIONS)) return;
    const { rule: broken, harm: sentence } = INJECTIONS[harm];
    for (const text of partsOf(event.value)) {
      if (!(text.taint || text.isOpen) || isCleared(state, text, harm)) continue;
      if (!text.taint) run.defer(state, { ...event, value: text });
      else if (text.taint.source in broken.evidence && !(isProgram && text.taint.source === "operator")) {
        const { source, note } = text.taint;
        const isSetting = harm === "command" && source === "operator" && namesProgram(run, note.site);
        // What a loop has left in a buffer, its later turns have mostly passed over.
        const isCarried = source === "operator" && hasTurned(state, note.time);
        // A tool that has gone through its options, and then runs a whole argument, is there to do so.
        const isWhole = harm === "command" && !event.within && isArgument(run, state, text);
        const isAsked = source === "operator" && isWhole && testsSince(state, note.time) >= OPTION_TESTS;
        const key = `${run.at.site.line} ${event.within?.line} ${note.site.line}`;
        run.report(state, {
          rule: broken,
          evidence: source,
          causes: [note],
          harm: () => `${event.actor} ${sentence}.`,
          event,
          key,
          // Far down, a callee's own tests mostly tell what kind of thing it has been given.
          doubt:
            event.within?.isConditional && event.within.calls.length > 1 && harm === "path"
              ? 2
              : Number(isSetting || isAsked || isCarried || (isProgram && source === "local")),
        });
      }
    }
  }
  return { on: { sink } };
}

export const injections: Checker = { rules: Object.values(INJECTIONS).map((injection) => injection.rule), start };
