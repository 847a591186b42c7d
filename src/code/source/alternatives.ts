import type { Block, Span, Statement, Token } from "./syntax.js";
import type { KeptGroup } from "./tokens/conditionals.js";

export function blockOf(body: readonly Statement[], span: Span): Block {
  return { kind: "block", first: span.first, last: span.last, body };
}

/** The statements from `start` on that fill each arm exactly, if they do. */
function fillArms(
  statements: readonly Statement[],
  start: number,
  group: KeptGroup,
  tokens: readonly Token[],
): Statement[][] | undefined {
  const arms: Statement[][] = [];
  let at = start;
  for (const [first, last] of group.arms) {
    const armStart = at;
    if (at >= statements.length || tokens[statements[at].first] !== first) return undefined;
    while (at < statements.length && tokens[statements[at].last].offset <= last.offset) at++;
    if (at === armStart || tokens[statements[at - 1].last] !== last) return undefined;
    arms.push(statements.slice(armStart, at));
  }
  return arms;
}

/** The grammar read an `#if`'s arms one after another. This makes them branches again. */
export function groupAlternatives(
  statements: readonly Statement[],
  tokens: readonly Token[],
  kept: ReadonlyMap<Token, readonly KeptGroup[]>,
  entered: readonly KeptGroup[] = [],
): Statement[] {
  const grouped: Statement[] = [];
  for (let at = 0; at < statements.length; ) {
    const group = kept.get(tokens[statements[at].first])?.find((candidate) => !entered.includes(candidate));
    const filled = group && fillArms(statements, at, group, tokens);
    if (!group || !filled) {
      grouped.push(statements[at++]);
      continue;
    }
    const arms = filled.map((arm) =>
      blockOf(groupAlternatives(arm, tokens, kept, [...entered, group]), {
        first: arm[0].first,
        last: arm[arm.length - 1].last,
      }),
    );
    grouped.push({
      kind: "alternatives",
      first: arms[0].first,
      last: arms[arms.length - 1].last,
      arms,
      exhaustive: group.exhaustive,
    });
    at += filled.reduce((count, arm) => count + arm.length, 0);
  }
  return grouped;
}
