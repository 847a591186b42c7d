import type { Random } from "../../../base/random.js";
import type { Syntax } from "../../source/syntax.js";
import type { Rule, Site } from "../rule.js";
import type { Subject } from "../subject.js";

const RETURNS_NUMBER = /^(?:int|long|short|char|unsigned|float|double|size_t)$/;

/** A `return` that is valid before this statement, if the function's head makes that plain. */
function returnFor(subject: Subject, statement: Syntax): string | undefined {
  for (let node = subject.parent(statement); node; node = subject.parent(node)) {
    if (node.kind === "lambda" || node.kind === "embedded") return undefined;
  }
  const { name, signature } = subject.source;
  if (subject.tokens.some(({ text }) => text.startsWith("co_"))) return undefined;
  const at = subject.tokens.findIndex(({ text }) => text === name);
  if (at > signature.last || subject.text(at + 1) !== "(" || subject.text(at - 2) === "(") return undefined;
  const type = subject.text(at - 1);
  return type === "void" ? "return;" : RETURNS_NUMBER.test(type) ? "return 0;" : undefined;
}

/** One of six dead blocks: two tests that never hold, around a return, arithmetic or a loop. */
function deadBlock(subject: Subject, statement: Syntax, random: Random): string[] {
  const name = subject.file.freshName(random);
  // The product of two neighbours is even.
  const guard = random.pick([subject.language === "c" ? "0" : "false", `${name} * (${name} - 1) % 2 == 1`]);
  const bodies = [`${name} = ${name} * 3 + 1;`, `while (${name} > 0) ${name} = ${name} - 2;`];
  const body = random.pick([...bodies, returnFor(subject, statement) ?? bodies[0]]);
  return [`{ int ${name} = ${2 + random.below(98)};`, `if (${guard}) { ${body} } }`];
}

function acceptsJunkBefore(subject: Subject, node: Syntax): boolean {
  const block = subject.parent(node);
  if (block?.kind !== "block" || node.kind === "case" || !subject.standsInList(node)) return false;
  // A macro could start with `else`, or close what another opened.
  if (!subject.isPlain({ first: node.first, last: node.first }) || subject.text(node.first) === "__label__")
    return false;
  if (block.body[0] !== node) return true;
  // Nothing runs before the first case, and a constructor's call of another must come first.
  const callsConstructor = (text: string, at: number): boolean =>
    (text === "this" || text === "super") && subject.text(at + 1) === "(";
  return subject.parent(block)?.kind !== "switch" && !subject.someToken(node, callsConstructor);
}

/** Inserts one dead block. */
export const addJunk: Rule = {
  takes: "one",
  sites(subject) {
    if (subject.isConstexpr()) return [];
    return subject.nodes
      .filter((node) => acceptsJunkBefore(subject, node))
      .map(
        (node): Site =>
          (random) => {
            const line = subject.newLine(node.first);
            const text = deadBlock(subject, node, random).join(line) + line;
            const token = { first: node.first, last: node.first };
            return [subject.replace(token, { text, from: null }, subject.range(token))];
          },
      );
  },
};
