import { UserError } from "../../base/errors.js";
import type { Progress } from "../../base/runner.js";
import type { Shard } from "../../base/shard.js";
import type { Detector } from "../../learning/detectors/detector.js";
import { DETECTOR_NAMES, detectorNamed, registerDetector } from "../../learning/detectors/registry.js";
import type { Settings } from "../../learning/detectors/settings.js";
import type { Explainer } from "../../learning/explainers/explainer.js";
import { BASELINES, EXPLAINER_NAMES, explainerNamed, PAPER_EXPLAINERS } from "../../learning/explainers/registry.js";
import type { ExplainerOptions } from "../../learning/explainers/settings.js";
import type { DeviceOptions } from "../../learning/tensor/index.js";
import { byDetector } from "./models.js";
import { NAME, NAME_RULE, type OutsideWork } from "./outside-file.js";
import type { PresetName, StudySettings } from "./presets.js";

export interface OwnExplainer extends Explainer {
  /** Its explanations are made again when this or the text of `explain` changes. */
  readonly version?: string | number;
}

export interface StudyOptions extends DeviceOptions {
  /** The folder for the models, the work done so far and the results. */
  readonly output: string;
  /** `standard` by default. */
  readonly preset?: PresetName;
  /** Names, or architectures of your own. By default those of `models`, or else the paper's four. */
  readonly detectors?: readonly (string | Detector)[];
  /** Names, or explainers of your own. By default the paper's six. The baselines always join them. */
  readonly explainers?: readonly (string | OwnExplainer)[];
  /** Bundled models' names or model files, to use in place of training. Each says which detector it is. */
  readonly models?: readonly string[];
  readonly twins?: readonly string[];
  /** Files of another program's scores and explanations. */
  readonly explanations?: readonly string[];
  /** Changes to the preset: to the sample, to each detector that has the setting, and to the explainers. */
  readonly settings?: Partial<StudySettings>;
  readonly training?: Partial<Settings>;
  readonly explainerSettings?: ExplainerOptions["settings"];
  /** Stop once the models and their PGExplainers are trained. */
  readonly trainOnly?: boolean;
  /** Do one part of the explanations or, with `trainOnly`, of the detectors. */
  readonly shard?: Shard;
  /** The most threads to use. The results do not depend on it. */
  readonly jobs?: number;
  /** A folder in which to keep training graphs for the next run. */
  readonly cache?: string;
  readonly onProgress?: (progress: Progress) => void;
}

/** Who takes part. */
export interface Roster {
  /** The detectors that run here, and those that joined through a file. */
  readonly detectors: readonly string[];
  readonly outsiders: readonly string[];
  readonly bases: ReadonlyMap<string, string>;
  readonly twins: ReadonlyMap<string, string>;
  readonly explainers: readonly string[];
  readonly ownExplainers: readonly OwnExplainer[];
}

const PAPER_DETECTORS = ["deepwukong", "devign", "ivdetect", "reveal"];

function namesOf(kind: string, entries: readonly (string | { readonly name: string })[]): string[] {
  const names = entries.map((entry) => (typeof entry === "string" ? entry : entry.name));
  for (const [at, name] of names.entries()) {
    if (typeof name !== "string" || !NAME.test(name))
      throw new UserError(`"${name}" cannot name ${kind}: ${NAME_RULE}`);
    if (names.indexOf(name) < at) throw new UserError(`${name} is given twice as ${kind}`);
  }
  return names;
}

export async function rosterOf(options: StudyOptions, outside: ReadonlyMap<string, OutsideWork>): Promise<Roster> {
  const [bases, twins] = [options.models, options.twins].map((models) => byDetector(models ?? []));
  const chosen = options.detectors ?? (bases.size > 0 ? [...bases.keys()] : PAPER_DETECTORS);
  const named = namesOf("a detector", chosen);
  for (const detector of chosen) if (typeof detector !== "string") registerDetector(detector);
  const isOurs = (name: string): boolean =>
    DETECTOR_NAMES.includes(name) || typeof chosen[named.indexOf(name)] === "object";
  const outsiders = [...outside.keys()].filter((name) => !isOurs(name));
  const detectors = named.filter((name) => !outsiders.includes(name));
  for (const name of detectors) await detectorNamed(name);
  if (detectors.length + outsiders.length === 0) throw new UserError("a study needs a detector");
  for (const [detector, model] of [...bases, ...twins]) {
    if (!detectors.includes(detector))
      throw new UserError(`${model} is a ${detector} model, and the study has no ${detector}`);
  }

  const entries = options.explainers ?? PAPER_EXPLAINERS;
  const explainers = [...namesOf("an explainer", entries).filter((name) => !BASELINES.includes(name)), ...BASELINES];
  for (const entry of entries) {
    if (typeof entry === "string") await explainerNamed(entry);
    else if (EXPLAINER_NAMES.includes(entry.name)) throw new UserError(`"${entry.name}" is a bundled explainer's name`);
  }
  for (const [name, work] of outside) {
    if (isOurs(name) && (!detectors.includes(name) || work.scores.base.size + work.scores.twin.size > 0)) {
      const remedy = detectors.includes(name) ? "give your detector another name" : "add it to the detectors";
      throw new UserError(`the explanations name ${name}, which vulnlens runs itself; ${remedy}`);
    }
    const taken = (isOurs(name) ? explainers : BASELINES).find((explainer) => work.explainers.has(explainer));
    if (taken) throw new UserError(`the explanations name ${taken}, which the study already runs on ${name}`);
  }
  const ownExplainers = entries.filter((entry) => typeof entry !== "string");
  return { detectors, outsiders, bases, twins, explainers, ownExplainers };
}
