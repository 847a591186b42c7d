import { z } from "zod";
import { numberIn, type OptionShape, optionsOf, satisfying, wholeIn } from "../../base/options.js";
import type {
  CounterfactualSettings,
  ExplainerSettings,
  GnnExplainerSettings,
  GnnLrpSettings,
  MaskPenalty,
  PgTrainingSettings,
  SubgraphXSettings,
} from "./settings.js";

const POSITIVE = satisfying("a number above 0", (value) => Number.isFinite(value) && Number(value) > 0);
const COUNT_OR_INFINITY = satisfying(
  "a whole number from 1 up, or Infinity",
  (value) => value === Number.POSITIVE_INFINITY || wholeIn(1).safeParse(value).success,
);
const PENALTY: OptionShape<MaskPenalty> = { size: numberIn(0), entropy: numberIn(0) };

/** Checks a user's changes to the explainers' preset. */
export const EXPLAINER_SETTINGS: z.ZodType = optionsOf<ExplainerSettings>({
  gnnexplainer: optionsOf<GnnExplainerSettings>({
    ...PENALTY,
    steps: wholeIn(1),
    rate: POSITIVE,
    sharedScale: z.boolean(),
    randomStart: z.boolean(),
    featureMask: z.boolean(),
  }),
  pgexplainer: optionsOf<PgTrainingSettings>({
    ...PENALTY,
    epochs: wholeIn(1),
    rate: POSITIVE,
    budget: numberIn(0, 1),
    batchNodes: COUNT_OR_INFINITY,
    firstTemperature: POSITIVE,
    lastTemperature: POSITIVE,
    target: z.enum(["vulnerable", "predicted"]),
  }),
  subgraphx: optionsOf<SubgraphXSettings>({
    rollouts: wholeIn(1),
    exploration: numberIn(0),
    expand: wholeIn(1),
    share: numberIn(0, 1),
    radius: wholeIn(1),
    samples: wholeIn(1),
    candidates: COUNT_OR_INFINITY,
  }),
  "gnn-lrp": optionsOf<GnnLrpSettings>({ firstGamma: numberIn(0), gamma: numberIn(0), walks: wholeIn(0) }),
  counterfactual: optionsOf<CounterfactualSettings>({
    steps: wholeIn(1),
    rate: POSITIVE,
    size: numberIn(0),
    edges: wholeIn(1),
  }),
});
