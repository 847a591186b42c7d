import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { DETECTOR_NAMES } from "../detectors/registry.js";
import { fileWithin, inFile, readJson } from "./json-file.js";
import { repositoryOf, rootChoices } from "./root.js";
import { validate } from "./validate.js";
import type { FailLevel } from "./verdict.js";

export const CONFIG_FILE: string = "vulnlens.config.json";

export interface ConfigFile {
  readonly model?: string;
  readonly explainer?: string;
  readonly threshold?: number;
  readonly failOn?: FailLevel;
  readonly strict?: boolean;
  readonly exclude?: readonly string[];
  readonly baseline?: string;
  readonly libraries?: readonly string[];
}

/** A config file's settings, with its paths made absolute. */
export interface Config extends ConfigFile {
  /** Where the file is. Its `exclude` patterns count from here. */
  readonly folder: string;
}

/** The config file at the root of the project that holds `paths`, if it has one. */
export async function findConfig(paths: readonly string[], root?: string): Promise<Config | undefined> {
  const folder = rootChoices(paths, root).find((choice) => existsSync(join(choice.folder, CONFIG_FILE)))?.folder;
  if (folder === undefined) return undefined;
  fileWithin(folder, CONFIG_FILE);
  return readConfig(relative("", join(folder, CONFIG_FILE)));
}

export async function readConfig(path: string): Promise<Config> {
  const stored = readJson(path);
  const { configSchema } = await import("./config-schema.js");
  const { model, explainer, threshold, failOn, strict, exclude, baseline, libraries } = validate(
    configSchema,
    stored,
    path,
    "a valid config file",
  );
  const folder = realpathSync.native(dirname(path));
  const project = repositoryOf(folder) ?? folder;
  const within = (file: string): string => inFile(path, () => fileWithin(project, file, folder));
  return {
    folder,
    explainer,
    threshold,
    failOn,
    strict,
    exclude,
    model: model && (DETECTOR_NAMES.includes(model) ? model : within(model)),
    baseline: baseline && within(baseline),
    libraries: libraries?.map(within),
  };
}
