import type { Random } from "../../../base/random.js";
import { meanCentroidPredDiff, predDiff } from "../preddiff.js";
import type { Text } from "./corpus.js";
import type { AttentionLayer, TextModel } from "./model.js";
import { type Scores, scoresOf, verdictsOf } from "./scores.js";

export const BANDS: number = 10;

export interface Deletion extends Scores {
  readonly predDiff: number;
  readonly meanCentroid: number;
}

export interface BandResults extends Readonly<Record<AttentionLayer, readonly Deletion[]>> {
  /** The control: as many tokens, chosen at random. */
  readonly random: Deletion;
}

/** Each token's band, from 0 for the tenth with the least weight. The bands' sizes differ by one at most. */
export function bandsOf(weights: ArrayLike<number>): Uint8Array {
  const bands = new Uint8Array(weights.length);
  const rising = [...bands.keys()].sort((a, b) => weights[a] - weights[b]);
  // Rounded so that the most attended token is in the top band even in a function of a few tokens.
  for (const [rank, at] of rising.entries()) bands[at] = Math.ceil(((rank + 1) * BANDS) / bands.length) - 1;
  return bands;
}

/** Deletes each band on its own, always from the intact functions, and scores the model again. */
export function deleteBands(model: TextModel, texts: readonly Text[], random: Random): BandResults {
  const intact = verdictsOf(model, texts);
  const without = (bands: readonly Uint8Array[], band: number): Deletion => {
    const cut = texts.map((text, at) => ({
      ...text,
      tokens: text.tokens.filter((_, place) => bands[at][place] !== band),
    }));
    const verdicts = verdictsOf(model, cut);
    const maskings = verdicts.map(({ trueLogit }, at) => ({ intact: intact[at].trueLogit, masked: trueLogit }));
    return {
      ...scoresOf(verdicts),
      predDiff: predDiff(maskings),
      meanCentroid: meanCentroidPredDiff(maskings, "absolute"),
    };
  };
  const attention = texts.map(({ tokens }) => model.attention(model.encode(tokens)));
  const eachBand = (layer: AttentionLayer): Deletion[] => {
    const bands = attention.map((weights) => bandsOf(weights[layer]));
    return Array.from({ length: BANDS }, (_, band) => without(bands, band));
  };
  const lots = texts.map(({ tokens }) => bandsOf(tokens.map(() => random.next())));
  return { first: eachBand("first"), last: eachBand("last"), random: without(lots, BANDS - 1) };
}
