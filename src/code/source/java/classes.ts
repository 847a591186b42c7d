import { afterAnnotation, afterQualifiedName } from "../tokens/declarations.js";
import { words } from "../tokens/keywords.js";
import type { TokenRun } from "../tokens/run.js";

const ENDS_HEAD = words("{ } ; class interface enum");

export interface ClassSite {
  /** For an anonymous class, the type that it extends. */
  readonly name: string;
  readonly keyword: string;
  /** The brace that opens its body. */
  readonly open: number;
}

/** The class, interface, enum or record that the word at `at` declares, or the anonymous class that a `new` makes. */
export function classAt(run: TokenRun, at: number): ClassSite | undefined {
  const keyword = run.text(at);
  if (keyword === "new") {
    let name = run.afterTypeArguments(at + 1);
    while (run.text(name) === "@") name = afterAnnotation(run, name);
    const brackets = afterQualifiedName(run, name, ".");
    const open = run.next(brackets);
    return run.text(brackets) === "(" && run.text(open) === "{" ? { name: run.text(name), keyword, open } : undefined;
  }
  const record = keyword === "record" && run.text(run.afterTypeArguments(at + 2)) === "(";
  if (!record && keyword !== "class" && keyword !== "interface" && keyword !== "enum") return undefined;
  if (!run.isIdentifier(at + 1)) return undefined;
  let open = at + 2;
  while (open < run.length && !ENDS_HEAD.has(run.text(open))) open = run.next(open);
  return run.text(open) === "{" ? { name: run.text(at + 1), keyword, open } : undefined;
}
