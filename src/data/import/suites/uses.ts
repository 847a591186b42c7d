import type { Declaration, Outline } from "./outline.js";

/** What an entry function uses, directly or not. */
export interface Uses {
  readonly declarations: readonly Declaration[];
  /** The names of the classes and other types among them. */
  readonly types: readonly string[];
  /** Source text that declares them, with each declaration's text as `print` gives it. */
  context(print: (declaration: Declaration) => string): string;
}

/** Finds declarations by name in C or C++ files. The first file that has a name wins. */
export function usesInC(entry: Declaration, files: readonly Outline[]): Uses {
  const all = files.flatMap((file) => file.declarations);
  const byName = new Map<string, Declaration>();
  // Within a file the last wins, which is the arm of `#ifdef _WIN32` that is for other systems.
  for (const file of files.toReversed()) {
    for (const declaration of file.declarations) if (!declaration.owner) byName.set(declaration.name, declaration);
  }
  const seen = new Set([entry]);
  const ordered: Declaration[] = [];
  const visit = (declaration: Declaration | undefined): void => {
    if (!declaration || seen.has(declaration)) return;
    seen.add(declaration);
    for (const name of declaration.names) visit(byName.get(name));
    ordered.push(declaration);
    if (declaration.kind === "type") for (const member of all) if (member.owner === declaration.name) visit(member);
  };
  for (const declaration of byName.values()) if (declaration.kind === "using") visit(declaration);
  for (const name of entry.names) visit(byName.get(name));
  return {
    declarations: ordered,
    types: ordered.filter(({ kind }) => kind === "type").map(({ name }) => name),
    context: (print) => ordered.map(print).join("\n"),
  };
}

/**
 * Finds the classes that are named, and in them the members that are named, constructors and initialisers. The
 * context begins with `own`, the entry's class. `kept` are members of it that belong there even if nothing names them.
 */
export function usesInJava(
  entry: Declaration,
  own: Declaration,
  others: readonly Declaration[],
  kept: readonly Declaration[] = [],
): Uses {
  const names = new Set(entry.names);
  const used = new Set([own]);
  const isNeeded = (member: Declaration, type: Declaration): boolean =>
    member !== entry && (names.has(member.name) || ["", type.name].includes(member.name) || kept.includes(member));
  const add = (declaration: Declaration, mentioned: Iterable<string>): void => {
    used.add(declaration);
    for (const name of mentioned) names.add(name);
  };
  for (let before = 0; before < used.size; ) {
    before = used.size;
    for (const type of [own, ...others]) {
      if (!used.has(type) && names.has(type.name)) add(type, type.head.split(/\W+/));
      if (!used.has(type)) continue;
      for (const member of type.members) if (!used.has(member) && isNeeded(member, type)) add(member, member.names);
    }
  }
  const classes = [own, ...others].filter((type) => used.has(type));
  const membersOf = (type: Declaration): Declaration[] => type.members.filter((member) => used.has(member));
  const declarations = classes.flatMap(membersOf);
  return {
    declarations,
    types: [...classes, ...declarations].filter(({ kind }) => kind === "type").map(({ name }) => name),
    context: (print) =>
      classes
        .map((type) => {
          // One file may hold only one public class.
          const head = type.head.replace(/^public\s+/, "");
          return [head, "{", ...membersOf(type).map((member) => print(member)), "}"].join("\n");
        })
        .join("\n"),
  };
}
