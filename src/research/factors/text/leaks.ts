import { bootstrap, type Estimate } from "../../../learning/metrics/bootstrap.js";
import { mean } from "../../../learning/metrics/mean.js";
import type { Corpus, Text } from "./corpus.js";
import { lineWith, type Token, type TokenType, typeOf } from "./tokens.js";

const TOKENS_PER_TYPE = 5;
/** The smallest gap that is called a leak. */
export const LEAST_GAP: number = 0.1;
/** Differences of shares are exact only to within this. */
const ROUNDING = 1e-9;

/** A token whose presence goes with a label. It is chosen on the training split, and measured on the test split. */
export interface ShortcutToken {
  readonly token: Token;
  /** The label that it went with in training. */
  readonly marks: "vulnerable" | "safe";
  /** The shares of the test functions with each label that have it. */
  readonly vulnerable: number;
  readonly safe: number;
  /** The share under the label that it marks, less the other share. */
  readonly gap?: Estimate;
  /** Whether the gap reaches `LEAST_GAP`, with all of its interval above zero. */
  readonly holds: boolean;
  /** A training function that has it, and the line. */
  readonly example: { readonly id: string; readonly line?: string };
}

/** For each token, the share of vulnerable functions that have it less the share of safe ones. */
function gapsOf(texts: readonly Text[]): Map<Token, number> {
  const gaps = new Map<Token, number>();
  const vulnerable = texts.filter(({ label }) => label === 1).length;
  for (const { tokens, label } of texts) {
    const share = label === 1 ? 1 / vulnerable : -1 / (texts.length - vulnerable);
    for (const token of new Set(tokens)) gaps.set(token, (gaps.get(token) ?? 0) + share);
  }
  return gaps;
}

function measure({ train, test }: Corpus, token: Token, marked: 0 | 1): ShortcutToken {
  const held = test.map(({ group, label, tokens }) => ({ group, label, has: Number(tokens.includes(token)) }));
  const share = (among: readonly (typeof held)[number][], label: number): number | undefined =>
    mean(among.filter((one) => one.label === label).map(({ has }) => has));
  const gap = bootstrap(held, (drawn) => {
    const [here, there] = [share(drawn, marked), share(drawn, 1 - marked)];
    return here === undefined || there === undefined ? undefined : here - there;
  });
  const example = train.find(({ label, tokens }) => label === marked && tokens.includes(token)) as Text;
  return {
    token,
    marks: marked === 1 ? "vulnerable" : "safe",
    vulnerable: share(held, 1) ?? 0,
    safe: share(held, 0) ?? 0,
    gap,
    holds: gap?.interval !== undefined && gap.value > LEAST_GAP - ROUNDING && gap.interval.low > 0,
    example: { id: example.id, line: lineWith(example, token) },
  };
}

/** The tokens of each type that say most about the label on their own. */
export function findShortcutTokens(corpus: Corpus, types: readonly TokenType[]): ShortcutToken[] {
  const ranked = [...gapsOf(corpus.train)]
    .filter(([, gap]) => Math.abs(gap) > ROUNDING)
    .sort(([, a], [, b]) => Math.abs(b) - Math.abs(a));
  return types
    .flatMap((type) => ranked.filter(([token]) => typeOf(token) === type).slice(0, TOKENS_PER_TYPE))
    .map(([token, gap]) => measure(corpus, token, gap > 0 ? 1 : 0));
}
