import { Random } from "../../../base/random.js";
import type { Split } from "../../../data/rows.js";
import { auc } from "../../../learning/metrics/auc.js";
import { bootstrap, type Estimate } from "../../../learning/metrics/bootstrap.js";
import type { PartRun } from "../part.js";
import type { SampleSet } from "../samples.js";
import { type AgreementResults, agreementOf, explainTokens } from "./agreement.js";
import { type BandResults, deleteBands } from "./bands.js";
import { type Corpus, drawCorpus, edited, type Text } from "./corpus.js";
import { fitModel } from "./fit.js";
import { findShortcutTokens, type ShortcutToken } from "./leaks.js";
import type { TextModel } from "./model.js";
import { type Scores, scoresOf, trivialScores, verdictsOf } from "./scores.js";
import { TEXT_PRESETS, type TextSettings } from "./settings.js";
import { TOKEN_TYPES, type Token, type TokenType, typeOf } from "./tokens.js";

/** What a model is shown of a function: the tokens of some types, and of those the first `length`. */
export interface View {
  readonly types: readonly TokenType[];
  readonly length: number;
}

export interface ViewResults extends View {
  /** A model trained and tested on this view. */
  readonly retrained: Scores;
  /** Its AUC on the test functions that are longer than the shortest input. */
  readonly longAuc?: Estimate;
  /** The reference model, which was trained on everything, tested on this view. */
  readonly fixed: Scores;
  /** The share of test functions that lose their end. */
  readonly cut: number;
}

export interface TextFactors {
  readonly settings: TextSettings;
  readonly classes: readonly string[];
  readonly functions: Readonly<Record<Split, number>>;
  /** Each type's share of the training tokens. */
  readonly shares: Readonly<Record<TokenType, number>>;
  readonly trivial: Scores;
  readonly reference: ViewResults;
  /** The reference model from another seed: a smaller difference than theirs means nothing. */
  readonly reseeded: Scores;
  readonly lengths: readonly ViewResults[];
  readonly types: readonly ViewResults[];
  readonly bands: BandResults;
  readonly agreement: AgreementResults;
  readonly telltales: readonly ShortcutToken[];
}

export type TextResults = TextFactors | { readonly skipped: string };

/** Every combination of code, comments and imports, and everything but separators. */
const TYPE_SETS: readonly (readonly TokenType[])[] = [
  TOKEN_TYPES,
  ["code", "comments", "imports"],
  ["code", "separators", "comments"],
  ["code", "separators", "imports"],
  ["code", "separators"],
  ["comments", "imports"],
  ["comments"],
  ["imports"],
];

function shown(texts: readonly Text[], { types, length }: View): Text[] {
  const keeps = (token: Token): boolean => types.some((type) => token.startsWith(type));
  return edited(texts, (tokens) => tokens.filter(keeps).slice(0, length));
}

function sharesOf(texts: readonly Text[]): Record<TokenType, number> {
  const shares = { code: 0, separators: 0, comments: 0, imports: 0 };
  const total = texts.reduce((sum, { tokens }) => sum + tokens.length, 0);
  for (const { tokens } of texts) for (const token of tokens) shares[typeOf(token)] += 1 / total;
  return shares;
}

function obstacleOf(corpus: Corpus): string | undefined {
  const lopsided = (["train", "test"] as const).find(
    (split) => new Set(corpus[split].map(({ label }) => label)).size < 2,
  );
  if (lopsided) return `the ${lopsided} split needs both vulnerable and safe functions`;
  return corpus.train.some(({ tokens }) => tokens.length > 0) ? undefined : "the training functions are all empty";
}

/** Measures how input length, token type and attention bear on a Transformer that is trained on the set. */
export async function textFactors(
  { samples }: Pick<SampleSet, "samples">,
  run: PartRun,
  settings: TextSettings = TEXT_PRESETS[run.preset],
): Promise<TextResults> {
  const { seed } = run;
  run.claim({ "text settings": settings });
  const corpus = drawCorpus(samples, settings, seed);
  const skipped = obstacleOf(corpus);
  if (skipped) return { skipped };

  const { classes, train, valid, test } = corpus;
  const shares = sharesOf(train);
  const present = TOKEN_TYPES.filter((type) => shares[type] > 0);
  const whole: View = { types: present, length: Math.max(...settings.lengths) };
  const trainOn = (view: View, from: number = seed): TextModel =>
    fitModel({ classes, train: shown(train, view), valid: shown(valid, view) }, settings, from);
  // Training is repeatable, so a resumed run that needs the reference model again gets the same one.
  let trained: TextModel | undefined;
  const model = (): TextModel => (trained ??= trainOn(whole));
  const step = <Value>(key: string, work: () => Value): Promise<Value> => {
    run.progress(key, 0);
    return run.step(key, work);
  };

  const longest = Math.max(
    ...[train, valid, test].map((texts) => Math.max(0, ...texts.map(({ tokens }) => tokens.length))),
  );
  const isWhole = ({ types, length }: View): boolean =>
    types.length === present.length && length >= Math.min(whole.length, longest);
  const measure = (view: View): Promise<ViewResults> =>
    step(`${view.length} tokens of ${view.types.join(", ")}`, () => {
      const texts = shown(test, view);
      const verdicts = verdictsOf(isWhole(view) ? model() : trainOn(view), texts);
      const long = verdicts.filter((_, at) => test[at].tokens.length > settings.lengths[0]);
      const cut = shown(test, { ...view, length: view.length + 1 }).filter(({ tokens }) => tokens.length > view.length);
      const fixed = scoresOf(verdictsOf(model(), texts));
      return {
        ...view,
        retrained: scoresOf(verdicts),
        longAuc: bootstrap(long, auc),
        fixed,
        cut: cut.length / test.length,
      };
    });

  const reference = await measure(whole);
  const intact = shown(test, whole);
  const reseeded = await step("another seed", () => scoresOf(verdictsOf(trainOn(whole, seed + 1), intact)));
  const lengths: ViewResults[] = [];
  for (const length of settings.lengths) lengths.push(await measure({ ...whole, length }));
  // Sets that differ only in types that the data lacks are one set.
  const typeSets = TYPE_SETS.map((set) => present.filter((type) => set.includes(type))).filter((set) => set.length > 0);
  const types: ViewResults[] = [];
  for (const set of new Map(typeSets.map((one) => [one.join(), one])).values()) {
    types.push(await measure({ ...whole, types: set }));
  }
  const bands = await step("attention bands", () => deleteBands(model(), intact, new Random(seed)));
  const agreement = await step("SHAP and PredDiff", () => {
    const random = new Random(seed);
    const chosen = intact
      .filter(({ tokens }) => tokens.length <= settings.longestExplained)
      .slice(0, settings.explained);
    return agreementOf(chosen.map((text) => explainTokens(model(), text, settings.orders, random)));
  });
  const telltales = await step("leaks", () => findShortcutTokens(corpus, ["comments", "imports", "code"]));
  const functions = { train: train.length, valid: valid.length, test: test.length };
  const trivial = trivialScores(corpus);
  return {
    settings,
    classes,
    functions,
    shares,
    trivial,
    reference,
    reseeded,
    lengths,
    types,
    bands,
    agreement,
    telltales,
  };
}
