import type { Random } from "../../../base/random.js";
import { bootstrap, type Estimate } from "../../../learning/metrics/bootstrap.js";
import { groupBy } from "../../../learning/metrics/groups.js";
import { mean } from "../../../learning/metrics/mean.js";
import { kendallTau } from "../kendall.js";
import { type Masking, meanCentroidPredDiff, predDiff } from "../preddiff.js";
import { type Game, sampledShapley } from "../shapley.js";
import type { Text } from "./corpus.js";
import type { TextModel } from "./model.js";
import type { Token } from "./tokens.js";

/** A token is ranked across functions only if this many of the explained ones have it. */
export const LEAST_FUNCTIONS: number = 3;

/** One distinct token of one function. Its occurrences are deleted together, and their attention is summed. */
export interface TokenEffect extends Masking {
  readonly token: Token;
  readonly count: number;
  readonly first: number;
  readonly last: number;
  /** Two independent estimates, whose agreement shows how much of either is sampling noise. */
  readonly shapley: readonly [number, number];
}

export interface Explained {
  readonly group: string;
  readonly effects: readonly TokenEffect[];
}

export function explainTokens(model: TextModel, text: Text, orders: number, random: Random): Explained {
  const ids = model.encode(text.tokens);
  const places = [...groupBy([...ids.keys()], (at) => text.tokens[at])];
  const playerAt = new Int32Array(ids.length);
  for (const [player, [, members]] of places.entries()) for (const at of members) playerAt[at] = player;
  const payoff = (isPresent: (player: number) => boolean): number =>
    model.logits(ids.filter((_, at) => isPresent(playerAt[at])))[text.truth];
  const game: Game = (coalitions) => coalitions.map((present) => payoff((player) => present[player]));
  const [one, other] = [0, 1].map(() => sampledShapley(places.length, game, orders, random));
  const { first, last } = model.attention(ids);
  const intact = payoff(() => true);
  const effects = places.map(([token, members], player): TokenEffect => {
    const total = (weights: Float32Array): number => members.reduce((sum, at) => sum + weights[at], 0);
    const masked = payoff((each) => each !== player);
    return {
      token,
      count: members.length,
      first: total(first),
      last: total(last),
      intact,
      masked,
      shapley: [one[player], other[player]],
    };
  });
  return { group: text.group, effects };
}

function meanOf(value: (effect: TokenEffect) => number): (effects: readonly TokenEffect[]) => number {
  return (effects) => mean(effects.map(value)) ?? 0;
}

/** Ways to rank a token, from its effects in one function or in several. Attention has no sign, so none of them has. */
const MEASURES = {
  first: meanOf(({ first }) => first),
  last: meanOf(({ last }) => last),
  count: meanOf(({ count }) => count),
  shap: meanOf(({ shapley: [one, other] }) => Math.abs(one + other) / 2),
  shapHalf: meanOf(({ shapley }) => Math.abs(shapley[0])),
  shapOtherHalf: meanOf(({ shapley }) => Math.abs(shapley[1])),
  predDiff,
  meanCentroid: (effects: readonly TokenEffect[]): number => meanCentroidPredDiff(effects, "absolute"),
};
export type Measure = keyof typeof MEASURES;

const COMPARED: readonly (readonly [Measure, Measure])[] = [
  ...(["first", "last", "count"] as const).flatMap((a) =>
    (["shap", "predDiff", "meanCentroid"] as const).map((b) => [a, b] as const),
  ),
  ["shap", "predDiff"],
  ["shapHalf", "shapOtherHalf"],
];

export type RankedToken = { readonly token: Token; readonly functions: number } & Readonly<Record<Measure, number>>;

export interface Agreement {
  readonly measures: readonly [Measure, Measure];
  /** The mean of each function's Kendall tau over its own tokens. */
  readonly within?: Estimate;
  /** Kendall's tau over the ranked tokens. */
  readonly across?: number;
}

export interface AgreementResults {
  readonly functions: number;
  readonly agreements: readonly Agreement[];
  /** By SHAP, the largest first. */
  readonly tokens: readonly RankedToken[];
}

export function agreementOf(explained: readonly Explained[]): AgreementResults {
  const all = explained.flatMap(({ effects }) => effects);
  const tokens = [...groupBy(all, ({ token }) => token)]
    .filter(([, effects]) => effects.length >= LEAST_FUNCTIONS)
    .map(([token, effects]) => {
      const values = Object.entries(MEASURES).map(([name, measure]) => [name, measure(effects)]);
      return { token, functions: effects.length, ...Object.fromEntries(values) } as RankedToken;
    })
    .sort((a, b) => b.shap - a.shap);
  const agreements = COMPARED.map((measures): Agreement => {
    const tauOf = <Item>(items: readonly Item[], value: (item: Item, name: Measure) => number): number | undefined => {
      const [a, b] = measures.map((name) => items.map((item) => value(item, name)));
      return kendallTau(a, b);
    };
    const taus = explained.map(({ group, effects }) => ({
      group,
      tau: tauOf(effects, (effect, name) => MEASURES[name]([effect])),
    }));
    const within = bootstrap(taus, (drawn) => mean(drawn.map(({ tau }) => tau)));
    return { measures, within, across: tauOf(tokens, (token, name) => token[name]) };
  });
  return { functions: explained.length, agreements, tokens };
}
