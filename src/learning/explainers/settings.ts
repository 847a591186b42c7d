import type { PgWeights } from "./pgexplainer/weights.js";

/** The loss that keeps a mask small and its entries near 0 or 1. */
export interface MaskPenalty {
  /** Weighs the sum of the entries. */
  readonly size: number;
  /** Weighs their mean entropy. */
  readonly entropy: number;
}

export interface MaskSettings extends MaskPenalty {
  readonly rate: number;
  /**
   * Scales all of a mask's steps alike. Plain Adam moves every entry at the same pace, however little it matters, and
   * so leaves near ties at the top.
   */
  readonly sharedScale: boolean;
}

export interface GnnExplainerSettings extends MaskSettings {
  readonly steps: number;
  /** Starts from seeded noise, not from a constant. */
  readonly randomStart: boolean;
  readonly featureMask: boolean;
}

export interface PgTrainingSettings extends MaskPenalty {
  readonly epochs: number;
  readonly rate: number;
  /** The share of a function's edges that a mask may keep before `size` applies. At 0, masks tend to close entirely. */
  readonly budget: number;
  /** The nodes behind each update. Infinity makes one update in each epoch. */
  readonly batchNodes: number;
  readonly firstTemperature: number;
  readonly lastTemperature: number;
  /** The verdict that the mask should keep. */
  readonly target: "vulnerable" | "predicted";
}

export interface SubgraphXSettings {
  readonly rollouts: number;
  readonly exploration: number;
  /** The most children of a subgraph. */
  readonly expand: number;
  /** The answer's largest size, as a share of the statements. */
  readonly share: number;
  /** A subgraph plays against the statements fewer than this many edges away. */
  readonly radius: number;
  /** Random orders behind each Shapley value. */
  readonly samples: number;
  /** The budget: the most subgraphs that the search scores. */
  readonly candidates: number;
}

export interface GnnLrpSettings {
  /** Gamma in the first round of message passing. */
  readonly firstGamma: number;
  readonly gamma: number;
  /** How many walks to list. */
  readonly walks: number;
}

export interface CounterfactualSettings {
  readonly steps: number;
  readonly rate: number;
  /** Weighs the sum of what is removed against the logit. */
  readonly size: number;
  /** The most edges that may be removed. */
  readonly edges: number;
}

export interface ExplainerSettings {
  readonly gnnexplainer: GnnExplainerSettings;
  readonly pgexplainer: PgTrainingSettings;
  readonly subgraphx: SubgraphXSettings;
  readonly "gnn-lrp": GnnLrpSettings;
  readonly counterfactual: CounterfactualSettings;
}

export type Preset = "quick" | "standard" | "thorough" | "paper";

export interface ExplainerOptions {
  /** "standard" by default. */
  readonly preset?: Preset;
  /** Changes to the preset. */
  readonly settings?: { readonly [Name in keyof ExplainerSettings]?: Partial<ExplainerSettings[Name]> };
  /** 0 by default. */
  readonly seed?: number;
  /** By default, PGExplainer reads the file beside the model's. */
  readonly pgWeights?: PgWeights;
}

/** Those of the code behind "Interpreters for GNN-Based Vulnerability Detection: Are We There Yet?". */
const PAPER: ExplainerSettings = {
  gnnexplainer: {
    steps: 400,
    rate: 0.01,
    size: 0.005,
    entropy: 1,
    sharedScale: false,
    randomStart: true,
    featureMask: false,
  },
  pgexplainer: {
    epochs: 100,
    rate: 0.005,
    size: 0.01,
    entropy: 5e-4,
    budget: 0,
    batchNodes: Number.POSITIVE_INFINITY,
    firstTemperature: 5,
    lastTemperature: 1,
    target: "predicted",
  },
  subgraphx: {
    rollouts: 20,
    exploration: 5,
    expand: 12,
    share: 0.2,
    radius: 4,
    samples: 100,
    candidates: Number.POSITIVE_INFINITY,
  },
  "gnn-lrp": { firstGamma: 2, gamma: 1, walks: 0 },
  counterfactual: { steps: 200, rate: 0.05, size: 0.01, edges: 64 },
};

function reduced(steps: number, epochs: number, candidates: number, samples: number): ExplainerSettings {
  const rate = 4 / steps;
  return {
    gnnexplainer: { steps, rate, size: 0.005, entropy: 0.01, sharedScale: true, randomStart: false, featureMask: true },
    pgexplainer: { ...PAPER.pgexplainer, epochs, budget: 0.3, batchNodes: 1024, target: "vulnerable" },
    subgraphx: { ...PAPER.subgraphx, candidates, samples },
    "gnn-lrp": PAPER["gnn-lrp"],
    counterfactual: { ...PAPER.counterfactual, steps, rate },
  };
}

export const PRESETS: Readonly<Record<Preset, ExplainerSettings>> = {
  quick: reduced(15, 5, 40, 3),
  standard: reduced(80, 20, 200, 16),
  thorough: reduced(300, 40, 1000, 50),
  paper: PAPER,
};

export function settingsOf<Name extends keyof ExplainerSettings>(
  name: Name,
  { preset = "standard", settings }: ExplainerOptions = {},
): ExplainerSettings[Name] {
  return { ...PRESETS[preset][name], ...settings?.[name] };
}
