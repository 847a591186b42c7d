import type { Checker, Event, Hooks, Outcome, Rule } from "../engine/checker.js";
import { forEachOperand } from "../engine/flow.js";
import { doubted } from "../engine/report.js";
import type { Run } from "../engine/run.js";
import type { State } from "../engine/state.js";
import { rootOf, type Term } from "../engine/terms.js";
import { stepsOf } from "../engine/witness.js";
import type { Hazard, Step } from "../hazard.js";
import type { Site } from "../ir/instructions.js";

const MEMBER_LEAK: Rule = {
  id: "member-leak",
  cwe: 401,
  evidence: {
    /** The file gives the member only new blocks, and the function that frees the others leaves this one. */
    destructor: 0.6,
    /** The same, but another function releases it, perhaps always first. */
    elsewhere: 0.3,
  },
  examples: {
    flawed: `struct s { char *a, *b; }; void set(struct s *p) { p->a = strdup("a"); p->b = strdup("b"); }
void drop(struct s *p) { free(p->a); free(p); }`,
    safe: `struct s { char *a, *b; }; void set(struct s *p) { p->a = strdup("a"); p->b = p->a; }
void drop(struct s *p) { free(p->a); free(p); }`,
  },
};

/** A member with such a name mostly points into a list that something else owns. */
const LINK = /[._](?:next|prev|previous|tail|last|parent|cur|curr|current|cursor)(?:_|$)/;

/** A function frees an object and some of its members. */
interface Destruction {
  readonly owner: string;
  readonly site: Site;
  readonly step: Step;
  /** The members that it releases, or so much as mentions. */
  readonly handled: Set<string>;
}

/** Members go by `owner.name`. */
interface Facts {
  readonly owned: Map<string, readonly Step[]>;
  /** Those that are given something that is not new. */
  readonly shared: Set<string>;
  readonly released: Set<string>;
  readonly destructions: Map<number, Destruction>;
}

function memberAt(address: Term | undefined): string | undefined {
  return address?.field?.owner && !address.field.isInUnion ? `${address.field.owner}.${address.field.name}` : undefined;
}

class Members implements Hooks {
  readonly facts: Facts = { owned: new Map(), shared: new Set(), released: new Set(), destructions: new Map() };
  readonly on = { store: this.store.bind(this), release: this.release.bind(this), drop: this.drop.bind(this) };
  private readonly homes: Map<Term, string> = new Map();

  constructor(private readonly run: Run) {}

  private store(state: State, { value, size: address, subject }: Event): void {
    const member = memberAt(address);
    if (value.kind === "number") return;
    const home = this.homes.get(value);
    const resource = state.resources.get(value);
    // A block in two places has no one owner.
    if (home && home !== member && rootOf(address as Term).kind !== "local") this.facts.shared.add(home);
    if (!member || state.ranges.get(value)?.most === 0) return;
    // A descriptor's number is often kept beside the stream that owns it.
    const isOwn = resource?.status === "held" && resource.kind !== "descriptor" && !resource.isPresumed;
    if (!isOwn || resource.loans.length > 0 || (home && home !== member)) {
      this.facts.shared.add(member);
    } else if (!this.facts.owned.has(member)) {
      const { path, at } = this.run;
      const kept = { path, line: at.site.line, message: `${subject()} keeps it.` };
      this.facts.owned.set(member, [...stepsOf(resource.acquired, path), kept]);
    }
    this.homes.set(value, member);
  }

  private drop(_: State, { value }: Event): void {
    const member = memberAt(rootOf(value).left);
    if (member) this.facts.released.add(member);
  }

  private release(state: State, event: Event): void {
    const { run } = this;
    const { value, subject, actor } = event;
    this.drop(state, event);
    // A class has destructors, whose work on its members is not followed.
    if (event.detail === "new") return;
    if (!value.isInput || rootOf(value) !== value || state.resources.get(value)) return;
    const members = state.resources.keys().filter((term) => term.kind === "load" && term.left?.left === value);
    const owner = members.find((term) => state.resources.get(term)?.status === "released")?.left?.field?.owner;
    if (!owner) return;
    const { site } = run.at;
    const step = { path: run.path, line: site.line, message: `${actor} frees ${subject()}` };
    const destruction = this.facts.destructions.get(site.line) ?? { owner, site, step, handled: this.mentioned() };
    for (const term of members) destruction.handled.add(memberAt(term.left) ?? "");
    this.facts.destructions.set(site.line, destruction);
  }

  private mentioned(): Set<string> {
    const members = new Set<string>();
    for (const instruction of this.run.procedure.blocks.flatMap(({ instructions }) => instructions)) {
      forEachOperand(instruction, (operand) => {
        if (operand.op === "field") members.add(`${operand.field.owner}.${operand.field.name}`);
      });
    }
    return members;
  }

  onEnd(outcomes: readonly Outcome[]): void {
    for (const { value } of outcomes)
      if (value && this.homes.has(value)) this.facts.shared.add(this.homes.get(value) as string);
  }
}

function compare(own: Facts, others: () => readonly Facts[]): Hazard[] {
  if (own.destructions.size === 0) return [];
  const all = others();
  const owned = new Map(all.toReversed().flatMap((facts) => [...facts.owned]));
  return [...own.destructions.values()].flatMap(({ owner, site, step, handled }) => {
    const forgotten = [...owned.keys()].filter(
      (member) =>
        member.startsWith(`${owner}.`) && !handled.has(member) && !all.some(({ shared }) => shared.has(member)),
    );
    const plain = forgotten.filter(
      (member) => !all.some((facts) => facts.released.has(member) && !facts.owned.has(member)),
    );
    const owners = plain.filter((member) => !LINK.test(member));
    const told = owners.length > 0 ? owners : plain.length > 0 ? plain : forgotten;
    if (told.length === 0) return [];
    const evidence = plain.length > 0 ? "destructor" : "elsewhere";
    const names = told.map((member) => member.slice(owner.length + 1)).join(", ");
    const last = { ...step, message: `${step.message} and other members, but not its ${names}.` };
    const { id: rule, cwe, evidence: scores } = MEMBER_LEAK;
    const score = doubted(scores[evidence], Number(plain.length > 0 && owners.length === 0));
    const { line, column } = site;
    const witness = [...(owned.get(told[0]) ?? []), last];
    return [{ rule, key: `${rule} ${line}`, cwe, evidence, score, line, column, witness }];
  });
}

export const members: Checker<Facts> = { rules: [MEMBER_LEAK], start: (run) => new Members(run), compare };
