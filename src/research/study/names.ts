import { UserError } from "../../base/errors.js";

/** What a detector, an explainer or a measure may be called. */
export const NAME: RegExp = /^[\p{L}\p{N}][\p{L}\p{N}_.+-]{0,39}$/u;
export const NAME_RULE: string = "a name is up to 40 letters, digits and _.+- and starts with a letter or digit";

/** Refuses a name that breaks the rule or comes twice. */
export function namesOf(kind: string, entries: readonly (string | { readonly name: string })[]): string[] {
  const names = entries.map((entry) => (typeof entry === "string" ? entry : entry.name));
  for (const [at, name] of names.entries()) {
    if (typeof name !== "string" || !NAME.test(name))
      throw new UserError(`"${name}" cannot name ${kind}: ${NAME_RULE}`);
    if (names.indexOf(name) < at) throw new UserError(`${name} is given twice as ${kind}`);
  }
  return names;
}
