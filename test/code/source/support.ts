import { expect } from "vitest";
import { childrenOf } from "../../../src/code/source/children.js";
import { parseSource } from "../../../src/code/source/parse.js";
import type { Language, SourceFunction, Syntax } from "../../../src/code/source/syntax.js";

export function nodesOf(node: Syntax): Syntax[] {
  return [node, ...childrenOf(node).flatMap(nodesOf)];
}

function labelOf(node: Syntax): string {
  if (node.kind === "declarator") return `let ${node.variable.name}`;
  if (node.kind === "member") return `.${node.field}`;
  if ("operator" in node) return node.operator;
  return "label" in node ? `${node.kind} ${node.label}` : node.kind;
}

/** A tree on one line: `{(if a (return 1))}`. Blocks are braces, and a simple statement is its expressions. */
export function show(node: Syntax): string {
  if (node.kind === "name" || node.kind === "literal") return node.text;
  if (node.kind === "type") return `<${node.type.base}${"*".repeat(node.type.pointers)}>`;
  const children = childrenOf(node).map(show);
  if (node.kind === "block") return `{${children.filter((child) => child !== "{}").join(" ")}}`;
  if (node.kind === "expression" || node.kind === "declaration") return children.join(" ");
  return `(${[labelOf(node), ...children].join(" ")})`;
}

/** `Owner::name(parameters)`, with a mark if the parse is partial. */
export function headOf({ owners, name, parameters, parse }: SourceFunction): string {
  const names = parameters.map(({ variable }) => variable.name).join(", ");
  return `${[...owners, name].join("::")}(${names})${parse === "full" ? "" : " partial"}`;
}

export async function headsIn(text: string, language: Language | "header"): Promise<string[]> {
  const { functions, skipped } = await parseSource(text, language);
  expect(skipped).toEqual([]);
  return functions.map(headOf);
}

/** The tree of some statements, which must parse fully. */
export async function treeOf(statements: string, language: Language): Promise<string> {
  const [found] = (await parseSource(`void f() {\n${statements}\n}`, language)).functions;
  expect(found.parse).toBe("full");
  return show(found.body).slice(1, -1);
}
