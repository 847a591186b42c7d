import type { Split } from "../../../data/rows.js";
import { classOf, commonCwes, OTHER, SAFE } from "../classes.js";
import { drawSamples, type Sample } from "../samples.js";
import type { TextSettings } from "./settings.js";
import { type Token, tokensOf } from "./tokens.js";

/** A CWE with less than this share of the vulnerable training functions has no class of its own. */
const LEAST_CLASS_SHARE = 0.1;

export interface Text extends Sample {
  readonly tokens: readonly Token[];
  /** The place of its class in the corpus's `classes`. */
  readonly truth: number;
}

export interface Corpus extends Readonly<Record<Split, readonly Text[]>> {
  readonly classes: readonly string[];
}

/** Draws from each split as many safe functions as vulnerable ones, while both last, and the CWEs as they come. */
export function drawCorpus(samples: readonly Sample[], settings: TextSettings, seed: number): Corpus {
  const draw = (split: Split): Sample[] => {
    const pool = samples.filter((one) => one.split === split).map((one) => ({ ...one, cwe: undefined, original: one }));
    return drawSamples(pool, settings[split], seed).map(({ original }) => original);
  };
  const train = draw("train");
  const cwes = commonCwes(train, LEAST_CLASS_SHARE * train.filter(({ label }) => label === 1).length);
  const read = (drawn: readonly Sample[]): Text[] =>
    drawn.map((sample) => ({ ...sample, tokens: tokensOf(sample), truth: classOf(sample, cwes) }));
  return { classes: [SAFE, ...cwes, OTHER], train: read(train), valid: read(draw("valid")), test: read(draw("test")) };
}

/** The same functions, each with other tokens. */
export function edited(texts: readonly Text[], edit: (tokens: readonly Token[]) => readonly Token[]): Text[] {
  return texts.map((text) => ({ ...text, tokens: edit(text.tokens) }));
}
