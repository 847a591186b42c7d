import type { FunctionGraph } from "../../code/graph/types.js";
import type { SourceFunction } from "../../code/source/syntax.js";
import { JUDGE } from "../../learning/detectors/judging.js";
import { loadModel, type NetworkModel } from "../../learning/detectors/model.js";
import { DETECTOR_NAMES } from "../../learning/detectors/registry.js";
import { mean } from "../../learning/metrics/mean.js";
import { logistic } from "../../learning/tensor/index.js";
import { graphOfCode } from "../../learning/training/corpus/examples.js";
import type { PartRun } from "./part.js";
import { type Attribution, attribute, type Profiles, profilesOf } from "./profile.js";
import type { Sample, SampleSet } from "./samples.js";
import { candidatesOf, chooseCwes, type LeftOut, parseSample } from "./selection.js";
import type { SyntaxSettings } from "./settings.js";
import type { Construct } from "./syntax/constructs.js";
import { type Element, elementsOf } from "./syntax/tree.js";

export interface DetectorFactors {
  readonly detectors: readonly (Profiles & {
    readonly name: string;
    readonly hash: string;
    /** Of the explained functions, which are all vulnerable. */
    readonly meanScore: number;
  })[];
  /** How many of the explained functions are outside the data set's training split. */
  readonly heldOut: number;
  /** The CWEs with too few functions that are short enough. */
  readonly leftOut: readonly LeftOut[];
}

/** Every mask is parsed and analysed afresh, so the detectors get one order and its reverse. */
const ORDERS = 1;

/** A function's text with the names and literals under some constructs replaced, each by a name found nowhere else. */
export class TokenMasker {
  readonly occurring: ReadonlySet<Construct>;
  private readonly maskers: readonly (readonly Construct[])[];

  constructor(
    private readonly code: string,
    private readonly source: SourceFunction,
  ) {
    // Keywords and punctuation stay, so that the text still parses.
    const elements = elementsOf(source);
    this.maskers = source.tokens.map(({ kind }, at) =>
      kind === "keyword" || kind === "punctuation" ? [] : withinStatement(elements[at]),
    );
    this.occurring = new Set(this.maskers.flat());
  }

  without(masked: ReadonlySet<Construct>): string {
    let [text, copied] = ["", 0];
    for (const [at, { kind, offset, text: own }] of this.source.tokens.entries()) {
      if (!this.maskers[at].some((construct) => masked.has(construct))) continue;
      // Two names could not stand side by side as C's strings can.
      const continues = kind === "string" && this.source.tokens[at - 1]?.kind === "string";
      text += this.code.slice(copied, offset) + (continues ? "" : `masked${at}_`);
      copied = offset + own.length;
    }
    return text + this.code.slice(copied);
  }
}

/** The constructs above a token, up to its own statement. Otherwise a block or a loop would stand for all that it holds. */
function withinStatement(leaf: Element): Construct[] {
  const tags: Construct[] = [];
  for (let at: Element | undefined = leaf; at && at.tag !== "block_content"; at = at.parent) tags.push(at.tag);
  return tags;
}

/** The construct profile of each bundled detector of whole functions. They have one logit, for "vulnerable". */
export async function detectorFactors(
  set: SampleSet,
  settings: SyntaxSettings,
  run: PartRun,
): Promise<DetectorFactors> {
  const models = await Promise.all(DETECTOR_NAMES.filter((name) => name !== JUDGE).map((name) => loadModel(name)));
  run.claim(Object.fromEntries(models.map(({ name, hash }) => [`${name} model`, hash])));
  const byCwe = new Map<string, Attribution[][]>();
  const leftOut: LeftOut[] = [];
  let heldOut = 0;
  for (const cwe of chooseCwes(set, settings).cwes) {
    if (byCwe.size === settings.detectorCwes) break;
    const chosen: [Sample, SourceFunction][] = [];
    for (const sample of candidatesOf(set, cwe, run.seed)) {
      const source = await parseSample(sample);
      if (source?.parse !== "full" || source.tokens.length > settings.detectorTokens) continue;
      if (chosen.push([sample, source]) === settings.leastExplained) break;
    }
    if (chosen.length < settings.leastExplained) {
      leftOut.push({ cwe, functions: chosen.length, reason: "too few" });
      continue;
    }
    const attributions: Attribution[][] = [];
    for (const [at, [sample, source]] of chosen.entries()) {
      run.progress(`masking ${cwe}`, at, chosen.length);
      const own = await run.step(`${cwe} ${at}`, () => attributeAll(models, sample, source, run.seed + at));
      if (own.length > 0) attributions.push(own);
    }
    if (attributions.length === chosen.length) {
      byCwe.set(cwe, attributions);
      heldOut += chosen.filter(([{ split }]) => split !== "train").length;
    } else leftOut.push({ cwe, functions: attributions.length, reason: "too few" });
  }
  const detectors = (byCwe.size > 0 ? models : []).map(({ name, hash }, at) => {
    const own = new Map([...byCwe].map(([cwe, all]) => [cwe, all.map((ofModels) => ofModels[at])]));
    const meanScore = mean([...own.values()].flat().map(({ intact }) => logistic(intact))) ?? 0;
    return { name, hash, meanScore, ...profilesOf(own) };
  });
  return { detectors, heldOut, leftOut };
}

/** One attribution for each model, or none if some mask leaves no function to read. */
async function attributeAll(
  models: readonly NetworkModel[],
  sample: Sample,
  source: SourceFunction,
  seed: number,
): Promise<Attribution[]> {
  const masker = new TokenMasker(sample.code, source);
  // Parsing is asynchronous, so a dry run first collects the texts. Many masks give the same one.
  const texts: string[] = [];
  attribute(masker.occurring, (masked) => texts.push(masker.without(masked)), ORDERS, seed);
  const distinct = [...new Set(texts)];
  const graphs: FunctionGraph[] = [];
  for (const text of distinct) {
    const graph = await graphOfCode(text, source.language, sample.context);
    if (typeof graph === "string") return [];
    graphs.push(graph);
  }
  const places = texts.map((text) => distinct.indexOf(text));
  return models.map((model) => {
    const logits = model.assess(graphs).map(({ score }) => Math.log(score / Math.max(1 - score, Number.EPSILON)));
    let asked = 0;
    return attribute(masker.occurring, () => logits[places[asked++]], ORDERS, seed);
  });
}
