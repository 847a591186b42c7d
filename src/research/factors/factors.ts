import { UserError } from "../../base/errors.js";
import { Journal } from "../../base/journal.js";
import { detectorFactors } from "./detectors.js";
import { type Job, type PartRun, PRESET_NAMES, type PresetName, partRun } from "./part.js";
import { METHODS } from "./profile.js";
import type { DatasetFactors, FactorsResults, PartName, PartResults } from "./results.js";
import { loadSamples, type SampleSet } from "./samples.js";
import { chooseCwes } from "./selection.js";
import { type SyntaxSettings, syntaxSettings } from "./settings.js";
import { checkedGroups, DECK_GROUPS } from "./similarity/groups.js";
import { similarityOf } from "./similarity/similarity.js";
import { TREE_VERSION } from "./syntax/constructs.js";
import { constructFactors, recognisedProfiles } from "./syntax/masking.js";
import { READINGS, type Reading } from "./syntax/paths.js";
import { type Pipeline, pipelineOf } from "./syntax/pipeline.js";
import { retrainingFactors } from "./syntax/retraining.js";
import { textFactors } from "./text/run.js";
import { unrankedWarnings, warningsOf } from "./warnings.js";

export interface FactorsOptions {
  /** The folder for the work done so far and the results. */
  readonly output: string;
  /** `standard` by default. */
  readonly preset?: PresetName;
  /** All but `retraining` by default. */
  readonly parts?: readonly PartName[];
  /** `branch` by default. */
  readonly mask?: Reading;
  /** The CWEs that are held to be alike, by the group's name. The deck's by default. */
  readonly groups?: Readonly<Record<string, readonly (string | number)[]>>;
  /** The most CWEs with a construct profile in each data set. */
  readonly cwes?: number;
  /** Changes to the preset's sizes for the syntactic parts. */
  readonly settings?: Partial<SyntaxSettings>;
  readonly seed?: number;
  readonly onProgress?: Job["onProgress"];
}

/** What a part is given. `pipeline` is made once for the parts that share it. */
interface PartInput {
  readonly set: SampleSet;
  readonly run: PartRun;
  readonly settings: SyntaxSettings;
  readonly mask: Reading;
  pipeline(): Promise<Pipeline>;
}

const PARTS: { readonly [Name in PartName]: (input: PartInput) => Promise<PartResults[Name]> } = {
  constructs: async ({ pipeline, mask }) => constructFactors(await pipeline(), mask),
  text: ({ set, run }) => textFactors(set, run),
  retraining: async ({ pipeline, mask }) => retrainingFactors(await pipeline(), mask),
  detectors: ({ set, settings, run }) => detectorFactors(set, settings, run),
};
export const PART_NAMES: readonly PartName[] = Object.keys(PARTS) as PartName[];
const MASKING_PARTS: readonly PartName[] = ["constructs", "retraining"];
const SETTINGS_KEY = "settings of the work on constructs";

function checkChoice(kind: string, choice: string, names: readonly string[]): void {
  if (!names.includes(choice))
    throw new UserError(`there is no ${kind} named "${choice}"; there are ${names.join(", ")}`);
}

/** Finds which constructs and tokens drive a classifier of each data set, going on from whatever work `output` holds. */
export async function factors(paths: readonly string[], options: FactorsOptions): Promise<FactorsResults> {
  const { output, preset = "standard", mask = "branch", seed = 1, onProgress } = options;
  const { parts = PART_NAMES.filter((part) => part !== "retraining") } = options;
  checkChoice("preset", preset, PRESET_NAMES);
  checkChoice("way to mask", mask, READINGS);
  for (const part of parts) checkChoice("part", part, PART_NAMES);
  const settings = syntaxSettings(preset, { ...options.settings, cwes: options.cwes ?? options.settings?.cwes });
  const groups = options.groups ? checkedGroups(options.groups, "the groups") : DECK_GROUPS;
  const sets = await loadAll(paths);
  // Every refusal comes before any work.
  const isSyntactic = parts.some((part) => part !== "text");
  if (isSyntactic) for (const set of sets) chooseCwes(set, settings);
  const job: Job = { journal: await Journal.open(output, "factors"), preset, seed, onProgress };
  job.journal.claim("run", { preset, seed });
  for (const { name, hash } of sets) job.journal.claim(`data set ${name}`, { rows: hash });
  if (parts.some((part) => MASKING_PARTS.includes(part))) job.journal.claim("masking", { mask });
  if (isSyntactic) {
    job.journal.claim("work on constructs", { ...settings });
    job.journal.put(SETTINGS_KEY, settings);
  }

  for (const set of sets) {
    let made: Promise<Pipeline> | undefined;
    const pipeline = (): Promise<Pipeline> => {
      made ??= pipelineOf(set, settings, partRun(job, `paths of ${set.name}`, TREE_VERSION));
      return made;
    };
    for (const part of PART_NAMES.filter((name) => parts.includes(name))) {
      const run = partRun(job, `${part} part of ${set.name}`, part === "text" ? undefined : TREE_VERSION);
      // The bundled models can change between runs, which only the part itself can tell.
      if (part !== "detectors" && job.journal.has(resultKey(part, set))) continue;
      job.journal.put(resultKey(part, set), await PARTS[part]({ set, run, settings, mask, pipeline }));
    }
  }

  // Read afresh, for the parts that other processes have finished meanwhile.
  const journal = await Journal.open(output, "factors");
  const datasets = sets.map((set): DatasetFactors => {
    const finished = PART_NAMES.map((part) => [part, journal.get(resultKey(part, set))]).filter(([, found]) => found);
    return { name: set.name, hash: set.hash, ...Object.fromEntries(finished) };
  });
  const ranked = datasets.flatMap(({ name, constructs }) =>
    (constructs ? recognisedProfiles(constructs) : []).map(([cwe, profile]) => ({ dataset: name, cwe, profile })),
  );
  const similarity = ranked.length > 1 ? METHODS.map((method) => similarityOf(ranked, method, groups, seed)) : [];
  const warnings = datasets.flatMap((dataset, at) => warningsOf(dataset, sets[at]));
  if (options.groups) warnings.push(...unrankedWarnings(groups, datasets));
  return {
    schemaVersion: 1,
    preset,
    seed,
    settings: journal.get(SETTINGS_KEY),
    datasets,
    groups,
    similarity,
    warnings,
  };
}

function resultKey(part: PartName, { name }: SampleSet): string {
  return `result of the ${part} part of ${name}`;
}

async function loadAll(paths: readonly string[]): Promise<SampleSet[]> {
  if (paths.length === 0) throw new UserError("give at least one data set");
  const sets: SampleSet[] = [];
  for (const path of paths) {
    const set = await loadSamples(path);
    if (sets.some(({ name }) => name === set.name)) {
      throw new UserError(`two data sets are named ${set.name}; give each a name of its own`);
    }
    if (!set.samples.some(({ label, cwe }) => label === 1 && cwe !== undefined)) {
      throw new UserError(`${path}: no vulnerable function has a CWE`);
    }
    sets.push(set);
  }
  return sets;
}
