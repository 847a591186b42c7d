import type { Journal } from "../../base/journal.js";
import type { Dataset } from "../../data/dataset.js";
import type { ExplainerOptions } from "../../learning/explainers/settings.js";
import type { Roster, StudyOptions } from "./options.js";
import type { PresetName, StudySettings } from "./presets.js";
import type { RunTasks } from "./runner.js";

/** What the stages of one run share. */
export interface StudyRun {
  readonly options: StudyOptions;
  readonly preset: PresetName;
  readonly settings: StudySettings;
  readonly explainerOptions: ExplainerOptions;
  readonly dataset: Dataset;
  readonly roster: Roster;
  readonly journal: Journal;
  readonly jobs: number;
  readonly runTasks: RunTasks;
}
