/** What a scan of the repository would be told today, which holds for every fix. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { UserError } from "../../base/errors.js";
import type { Repository, TreeEntry } from "../../base/git.js";
import { JUDGE } from "../../learning/detectors/judging.js";
import { readModel } from "../../learning/detectors/model-file.js";
import { CONFIG_FILE, checkConfig, findConfig, withPaths } from "../files/config.js";
import { fileWithin } from "../files/json-file.js";
import { commonFolder, fromFolder } from "../files/root.js";
import { threatsOf } from "../files/threats.js";
import { withConfig } from "../files/with-config.js";
import { furtherHeaders, textAt } from "../pipeline/c-indexing.js";
import { type Description, flagsOf, macrosOf, OWN_LIBRARY, readLibraries } from "../pipeline/description.js";
import type { BuildOptions, Config, ScanOptions } from "../types.js";

export interface SettingOptions extends BuildOptions, Pick<ScanOptions, "libraries" | "threats"> {
  /** Findings count from this score up. By default, as in a scan. */
  readonly threshold?: number;
  /** A judge's file, or `false` for the analysis' own scores. By default, the config's `model` if that is a judge. */
  readonly judge?: string | false;
  /** By default, the repository's own. `false` wants none. */
  readonly config?: Config | false;
}

export interface ReplaySettings extends Description {
  readonly root: string;
  readonly threshold?: number;
  readonly judge?: string | false;
  readonly exclude?: readonly string[];
  /** The texts of those in include paths that git does not track, by their paths from the root. */
  readonly headers?: Readonly<Record<string, string>>;
}

export async function settingsOf(repository: Repository, path: string, given: SettingOptions): Promise<ReplaySettings> {
  const root = commonFolder([path]);
  const head = await repository.resolve("HEAD");
  const files = head ? (await repository.tree(head)).filter(({ kind }) => kind === "file") : [];
  return existsSync(join(root, ".git")) ? ofCheckout(root, files, given) : ofBareClone(root, files, given, repository);
}

function commonPart(
  root: string,
  options: ScanOptions & SettingOptions,
): Omit<ReplaySettings, "libraryFiles" | "flags"> {
  const { threshold, threats, config, model } = options;
  const judge =
    options.judge ?? (typeof model === "string" && readModel(model).description.detector === JUDGE ? model : undefined);
  return { root, threshold, judge, threats: threatsOf(threats), exclude: config ? config.exclude : undefined };
}

async function ofCheckout(root: string, files: readonly TreeEntry[], given: SettingOptions): Promise<ReplaySettings> {
  const options = withConfig({ ...given, config: given.config ?? (await findConfig([root], root)) });
  const own = existsSync(join(root, OWN_LIBRARY)) ? [fileWithin(root, OWN_LIBRARY)] : [];
  const libraryFiles = await readLibraries([...own, ...(options.libraries ?? [])]);
  const flags = flagsOf(root, options);
  const tracked = files.map(({ path }) => path);
  const headers = Object.fromEntries(furtherHeaders(root, tracked, flags).map((path) => [path, textAt(root, path)]));
  return { ...commonPart(root, options), libraryFiles, flags, headers };
}

/** Its files of settings are those of HEAD, and include paths count from its top. */
async function ofBareClone(
  root: string,
  files: readonly TreeEntry[],
  given: SettingOptions,
  repository: Repository,
): Promise<ReplaySettings> {
  const placeOf = (path: string): string => fromFolder(root, resolve(root, path));
  async function readerOf(path: string): Promise<(() => string) | undefined> {
    const entry = files.find((each) => each.path === placeOf(path));
    const [bytes] = entry ? await repository.blobs([entry.id]) : [];
    return bytes && (() => legacyHookDecode(bytes, "utf-8"));
  }
  const read = given.config === undefined ? await readerOf(CONFIG_FILE) : undefined;
  const own = read && withPaths(await checkConfig(CONFIG_FILE, read), root, (file) => fileWithin(root, file));
  const options = withConfig({ ...given, config: given.config ?? own });
  if (options.compileCommands !== undefined)
    throw new UserError(`compile commands need a checkout, and ${root} is bare`);

  const libraryFiles = [];
  const isOwn = await readerOf(OWN_LIBRARY);
  for (const path of [...(isOwn ? [join(root, OWN_LIBRARY)] : []), ...(options.libraries ?? [])])
    libraryFiles.push(...(await readLibraries([path], await readerOf(resolve(path)))));
  const includePaths = options.includePaths?.map(placeOf);
  const absent = includePaths?.find(
    (folder) => folder !== "" && !files.some(({ path }) => path.startsWith(`${folder}/`)),
  );
  if (absent !== undefined) throw new UserError(`cannot look for headers in ${absent}: HEAD has no such folder`);
  return { ...commonPart(root, options), libraryFiles, flags: { ...macrosOf(options), includePaths } };
}
