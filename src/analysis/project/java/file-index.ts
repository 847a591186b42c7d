import type { PackedRun } from "../../ir/java/packed-run.js";
import { parseFile } from "../../ir/java/parse-declarations.js";
import { PRIMITIVES } from "../../ir/java/parser.js";
import type { ClassSyntax } from "../../ir/java/syntax.js";
import { tokensOf } from "../../ir/java/tokens.js";
import { simpleName } from "../../ir/java/types.js";
import { namespaceOf } from "./mappers.js";
import { isPage, pageTokens } from "./pages.js";

import { versionsIn } from "./versions.js";

/** What the rest of a project needs to know of a file to find its way there. Plain data. */
export interface JavaFileIndex {
  readonly path: string;
  /** Each qualified, and followed by the simple names of its supertypes. */
  readonly classes: readonly (readonly string[])[];
  /** The methods that it calls and the classes that it names, with a space on each side. */
  readonly calls: string;
  /** Of a MyBatis mapper. */
  readonly namespace?: string;
  /** Of a Maven file. */
  readonly versions?: Readonly<Record<string, string>>;
  readonly isEmpty: boolean;
}

/** Among a page's `calls`, it starts the name of a parameter that the page gives to one that it includes. */
export const PARAMETER = "param:";
const PASSED = /:param\s+name\s*=\s*["']([\w.-]+)/g;

export function isJavaProjectFile(path: string): boolean {
  return /\.(java|properties|xml)$/i.test(path) || isPage(path);
}

export function tokensIn(path: string, text: string): PackedRun {
  return isPage(path) ? pageTokens(text) : tokensOf(text);
}

function listed(start: string, { name, supertypes, classes }: ClassSyntax): string[][] {
  const own = start + name;
  return [
    [own, ...supertypes.map((each) => simpleName(each.name))],
    ...classes.flatMap((each) => listed(`${own}.`, each)),
  ];
}

/** As classes are named by custom. Constants are too, which does no harm. */
export function isClassName(name: string): boolean {
  return name[0] >= "A" && name[0] <= "Z";
}

function callsIn(run: PackedRun): string {
  const names = new Set<string>();
  for (let at = 1; at < run.length; at++) {
    if (!run.isIdentifier(at)) continue;
    if (isClassName(run.text(at))) names.add(run.text(at));
    const before = run.text(at - 1);
    if (before !== "::" && run.text(at + 1) !== "(") continue;
    const isDeclared = run.isIdentifier(at - 1) || before === ">" || before === "]" || PRIMITIVES.has(before);
    if (!isDeclared) names.add(run.text(at));
  }
  return ` ${[...names].join(" ")} `;
}

export function indexJavaFile(path: string, text: string): JavaFileIndex {
  if (/(^|\/)pom\.xml$/.test(path)) return { path, classes: [], calls: "", versions: versionsIn(text), isEmpty: false };
  if (/\.xml$/i.test(path)) {
    const namespace = namespaceOf(text);
    return { path, classes: [], calls: "", namespace, isEmpty: namespace === undefined };
  }
  if (/\.properties$/i.test(path)) return { path, classes: [], calls: "", isEmpty: text.trim() === "" };
  const run = tokensIn(path, text);
  const { package: own, classes } = parseFile(run);
  return {
    path,
    classes: classes.flatMap((each) => (each.name ? listed(own && `${own}.`, each) : [])),
    calls:
      callsIn(run) +
      (isPage(path) ? Array.from(text.matchAll(PASSED), ([, name]) => `${PARAMETER}${name} `).join("") : ""),
    isEmpty: false,
  };
}
