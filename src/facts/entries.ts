import { Attachment } from "../base/attachment.js";
import type { Macro } from "../code/source/outline.js";
import { words } from "../code/source/tokens/keywords.js";
import type { Definition, SourceUnit } from "../code/source/unit.js";
import type { Library } from "./library.js";

/** What a project's index knows of a file. It is read from tokens alone, which takes a fraction of a scan's time. */

export type NameKind = "function" | "macro" | "record" | "alias" | "variable" | "assigned" | "properties";

/** A function that may give untrusted data, a block or a constant, or release what it is given. */
export const NOTABLE: number = 1;

/** The most tokens of a function that is followed for each reason. */
const LONGEST = { input: 700, memory: 160, trivial: 32 };
const ASSIGNING = words("= += -= *= /= %= &= |= ^= <<= >>= >>>= ++ --");

const notable = new Attachment<Definition, boolean>();
const assigned = new Attachment<SourceUnit, Set<string>>();

/** FNV-1a, with the lowest bit left free for a flag. Indexes hold these in place of names. */
export function keyOf(kind: NameKind, name: string): number {
  let hash = 0x811c9dc5 ^ kind.charCodeAt(0) ^ (kind.length << 8);
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
  return (hash ^ (hash << 16)) & ~NOTABLE;
}

function reasonIn(word: string, { notable: words }: Library): "input" | "memory" | undefined {
  return words.get(word) ?? (word.length > 3 && word.charCodeAt(1) < 97 ? words.get(word.toLowerCase()) : undefined);
}

export function isNotable(definition: Definition, library: Library): boolean {
  let answer = notable.get(definition);
  if (answer === undefined) {
    answer = isWorthFollowing(definition, library);
    notable.set(definition, answer);
  }
  return answer;
}

function isWorthFollowing({ site, configuration, unit }: Definition, library: Library): boolean {
  const length = site.last - site.body;
  if (length > LONGEST.input) return false;
  let [hasCall, hasArrow] = [false, false];
  for (let at = site.body; at < site.last; at++) {
    const { kind, text } = configuration.tokens[at];
    const isManaging = unit.language === "cpp" && (text === "new" || text === "delete");
    const reason = kind === "identifier" ? reasonIn(text, library) : isManaging ? "memory" : undefined;
    if (reason && length <= LONGEST[reason]) return true;
    hasCall ||= kind === "identifier" && configuration.tokens[at + 1].text === "(";
    hasArrow ||= text === "->";
  }
  // A short function may give a constant, or be a thin layer over a source.
  return (
    length <= LONGEST.trivial && !hasArrow && (!hasCall || site.parameters.length === 0 || unit.language === "java")
  );
}

export function isNotableMacro({ parameters, body }: Macro, library: Library): boolean {
  return parameters?.length === 0 || body.some((word) => reasonIn(word, library));
}

/** The names that a file assigns or takes the address of, other than where it declares them. */
export function assignedNames(unit: SourceUnit): ReadonlySet<string> {
  let names = assigned.get(unit);
  if (names) return names;
  names = new Set();
  const { tokens, directives } = unit.lexed;
  for (let at = 1; at < tokens.length - 1; at++) {
    if (tokens[at].kind !== "identifier") continue;
    const before = tokens[at - 1];
    const after = tokens[at + 1].text;
    const isDeclared =
      before.kind === "identifier" ||
      (before.kind === "keyword" && before.text !== "else" && before.text !== "do" && before.text !== "return");
    const isChanged = ASSIGNING.has(after) && !(isDeclared && after === "=");
    // A macro in capitals, or a kernel's `module_param`, can hand a variable to others by its bare name.
    const isHanded =
      before.text === "(" && /^(module_param\w*|EXPORT_\w+|WRITE_ONCE)$/.test(tokens[at - 2]?.text ?? "");
    if (isChanged || isHanded || before.text === "&" || before.text === "++" || before.text === "--")
      names.add(tokens[at].text);
  }
  for (const { words } of directives) {
    for (let at = 2; at < words.length - 1; at++) if (ASSIGNING.has(words[at + 1])) names.add(words[at]);
  }
  assigned.set(unit, names);
  return names;
}

/** The keys of what a Java file declares and assigns. */
export function entriesOf(unit: SourceUnit, library: Library): { declared: number[]; assigned: number[] } {
  const entries = new Map<number, number>();
  const add = (kind: NameKind, name: string, flags: number = 0): void => {
    entries.set(keyOf(kind, name), (entries.get(keyOf(kind, name)) ?? 0) | flags);
  };
  for (const definition of unit.definitions) {
    const { owners, name } = definition.site;
    add("function", `${owners.at(-1) ?? ""}.${name}`, isNotable(definition, library) ? NOTABLE : 0);
  }
  const { variables, records } = unit.outline;
  for (const { isStatic, owner, name } of [...variables.values()].flat())
    if (isStatic) add("variable", `${owner}.${name}`);
  for (const name of records.keys()) add("record", name);
  const declared = Array.from(entries, ([key, flag]) => key | flag);
  return { declared, assigned: Array.from(assignedNames(unit), (name) => keyOf("assigned", name)) };
}
