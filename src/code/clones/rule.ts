import type { Random } from "../../base/random.js";
import type { Syntax } from "../source/syntax.js";
import type { Edit } from "./edits.js";
import type { Subject } from "./subject.js";

/** The edits that rewrite one place, made only if it is chosen. */
export type Site = (random: Random) => Edit[];

export interface Rule {
  /** How many of a function's sites are rewritten. `some` is a number from one to all, each as likely. */
  readonly takes: "all" | "some" | "one";
  /** The places where the rewrite keeps the function's behaviour. */
  readonly sites: (subject: Subject) => Site[];
}

/** A rule whose sites are nodes of one kind. `siteAt` returns nothing where the rewrite is not safe. */
export function ruleFor<Kind extends Syntax["kind"]>(
  kind: Kind,
  siteAt: (subject: Subject, node: Syntax & { readonly kind: Kind }) => Site | undefined,
): Rule {
  const matches = (node: Syntax): node is Syntax & { readonly kind: Kind } => node.kind === kind;
  return {
    takes: "some",
    sites: (subject) => subject.nodes.filter(matches).flatMap((node) => siteAt(subject, node) ?? []),
  };
}
