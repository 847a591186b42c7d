import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { DETECTOR_NAMES } from "../../learning/detectors/registry.js";
import type { Config, ConfigFile } from "../types.js";
import { fileWithin, inFile, readJson } from "./json-file.js";
import { repositoryOf, rootChoices } from "./root.js";
import { validate } from "./validate.js";

export const CONFIG_FILE: string = "vulnlens.config.json";

/** The config file at the root of the project that holds `paths`, if it has one. */
export async function findConfig(paths: readonly string[], root?: string): Promise<Config | undefined> {
  const folder = rootChoices(paths, root).find((choice) => existsSync(join(choice.folder, CONFIG_FILE)))?.folder;
  if (folder === undefined) return undefined;
  fileWithin(folder, CONFIG_FILE);
  const path = join(folder, CONFIG_FILE);
  return { ...(await readConfig(relative("", path))), origin: { path, isNamed: false } };
}

export async function readConfig(path: string): Promise<Config> {
  const stored = await checkConfig(path);
  const folder = realpathSync.native(dirname(path));
  const project = repositoryOf(folder) ?? folder;
  const config = withPaths(stored, folder, (file) => inFile(path, () => fileWithin(project, file, folder)));
  return { ...config, origin: { path: resolve(path), isNamed: true } };
}

export async function checkConfig(path: string, read?: (path: string) => string): Promise<ConfigFile> {
  const stored = readJson(path, read);
  const { configSchema } = await import("./config-schema.js");
  return validate(configSchema, stored, path, "a valid config file");
}

/** `within` makes a path of the file's absolute. */
export function withPaths(stored: ConfigFile, folder: string, within: (file: string) => string): Config {
  const { model, explainer, threshold, failOn, strict, exclude, baseline, marks, libraries, threats } = stored;
  const { defines, undefines, includePaths, compileCommands, rules, overrides, failOnTests } = stored;
  return {
    folder,
    explainer,
    threshold,
    failOn,
    strict,
    exclude,
    rules,
    overrides,
    failOnTests,
    model: model && (DETECTOR_NAMES.includes(model) ? model : within(model)),
    baseline: baseline && within(baseline),
    marks: marks && within(marks),
    libraries: libraries?.map(within),
    threats,
    defines,
    undefines,
    includePaths: includePaths?.map(within),
    compileCommands: compileCommands && within(compileCommands),
  };
}
