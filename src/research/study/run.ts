import type { Journal } from "../../base/journal.js";
import type { Dataset } from "../../data/dataset.js";
import type { ExplainerOptions } from "../../learning/explainers/settings.js";
import type { StudyOptions } from "./options.js";
import type { PresetName, StudySettings } from "./presets.js";
import type { Roster } from "./roster.js";
import type { RunTasks } from "./runner.js";
import type { RunSeeds } from "./seeds.js";

/** What all runs of a study share. */
export interface StudySetup {
  readonly data: string;
  readonly options: StudyOptions;
  readonly preset: PresetName;
  readonly settings: StudySettings;
  readonly k: number;
  readonly dataset: Dataset;
  readonly roster: Roster;
  readonly jobs: number;
}

/** What the stages of one run share. A study has a run for each set of seeds. */
export interface StudyRun extends StudySetup {
  /** From 0. */
  readonly index: number;
  readonly folder: string;
  readonly seeds: RunSeeds;
  readonly explainerOptions: ExplainerOptions;
  readonly journal: Journal;
  readonly runTasks: RunTasks;
}
