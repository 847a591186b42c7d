import type { Checker, Hooks, Outcome, Rule } from "../engine/checker.js";
import { backingOf } from "../engine/memory.js";
import { knownValueOf } from "../engine/ranges.js";
import type { Run } from "../engine/run.js";
import type { State } from "../engine/state.js";
import { rootOf, type Term } from "../engine/terms.js";
import type { Site } from "../ir/instructions.js";

const DANGLING_MEMBER: Rule = {
  id: "dangling-member",
  restsOnCall: true,
  cwe: 825,
  evidence: { replaced: 0.55 },
  examples: {
    flawed:
      "struct s { char *name; }; int f(struct s *p, const char *t) { free(p->name); if (!t) return -1; p->name = strdup(t); return 0; }",
    safe: "struct s { char *name; }; int f(struct s *p, const char *t) { if (!t) return -1; free(p->name); p->name = strdup(t); return 0; }",
  },
};

/** The members of the caller's objects whose blocks a path has freed, where those objects live on. */
function freedMembers({ resources }: State): Term[] {
  return resources.terms.filter((term, at) => {
    const { status, kind, family } = resources.items[at];
    if (status !== "released" || kind !== "memory" || family === "container" || term.kind !== "load") return false;
    const owner = rootOf(term.left as Term);
    return term.left?.kind === "field" && term.stable.isInput && resources.get(owner)?.status !== "released";
  });
}

/** The function names the member where it frees it. What a callee frees by itself is that callee's to replace. */
function isReadAt({ procedure }: Run, { name }: Term, { line }: Site): boolean {
  return procedure.blocks.some(({ instructions }) =>
    instructions.some(
      (one) =>
        one.op === "load" && one.site.line === line && one.address.op === "field" && one.address.field.name === name,
    ),
  );
}

function start(run: Run): Hooks {
  function onEnd(outcomes: readonly Outcome[]): void {
    const returns = outcomes.filter(({ exit }) => exit.op === "return");
    for (const { state, exit } of returns.length > 1 ? returns : []) {
      for (const block of freedMembers(state)) {
        const member = block.left as Term;
        const released = state.resources.get(block)?.released;
        const isReplaced = ({ state: other }: Outcome): boolean => {
          const now = other.cells.get(member);
          const isNew = now !== undefined && now !== block && knownValueOf(other, now) !== 0;
          return isNew && other.resources.get(block)?.released?.site === released?.site;
        };
        // Unknown code that was given the owner since may have set the member.
        const { epoch, source } = backingOf(state, member);
        const isLeft = !state.cells.get(member) && epoch === block.value && !source;
        if (!released || !isLeft || !returns.some(isReplaced) || !isReadAt(run, member, released.site)) continue;
        const harm = (): string =>
          `The function leaves with ${member.name} still pointing there, though other paths replace it.`;
        run.report(state, {
          rule: DANGLING_MEMBER,
          evidence: "replaced",
          causes: [released],
          harm,
          site: exit.site,
          key: member.id,
        });
      }
    }
  }
  return { onEnd };
}

export const danglingMembers: Checker = { rules: [DANGLING_MEMBER], start };
