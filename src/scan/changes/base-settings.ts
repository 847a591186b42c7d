import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { LibraryFile } from "../../analysis/library/schema.js";
import { attempt } from "../../base/cache-sweep.js";
import { UserError } from "../../base/errors.js";
import { loadModel } from "../../learning/detectors/model.js";
import { isModelName } from "../../learning/detectors/model-file.js";
import { readCommands, USUAL_COMMANDS } from "../files/compile-commands.js";
import { CONFIG_FILE, checkConfig, withPaths } from "../files/config.js";
import type { SourceFile } from "../files/discover.js";
import { type Exclusions, exclusionsFor, IGNORE_FILE, readIgnoreFile } from "../files/exclusions.js";
import { holds, projectFolder, rootChoices } from "../files/root.js";
import { wokenIn } from "../files/rule-names.js";
import { threatsOf } from "../files/threats.js";
import { withConfig } from "../files/with-config.js";
import { type Baseline, readBaseline } from "../findings/baseline.js";
import { type Marks, readMarks, usualMarks } from "../findings/marks.js";
import { Policy } from "../findings/policy.js";
import { type Description, includePathOf, macrosOf, OWN_LIBRARY, readLibraries } from "../pipeline/description.js";
import { type Plan, resolvePlan } from "../pipeline/plan.js";
import { openCodebase } from "../pipeline/project.js";
import type { Config, ScanOptions } from "../types.js";
import type { BaseFiles } from "./base-files.js";

/** A change may be the mending of a file that the base has damaged, so such a file counts as absent. */
function absentIfDamaged(error: unknown): undefined {
  if (error instanceof UserError) return undefined;
  throw error;
}

/** What the same command would have been told by the config, library, baseline, marks and ignore files of a base. */
export class BaseSettings {
  private constructor(
    private readonly paths: readonly string[],
    private readonly given: ScanOptions,
    readonly files: BaseFiles,
    readonly config: Config | undefined,
    readonly exclusions: Exclusions,
  ) {}

  /** `given` are the caller's options, without the config's. */
  static async read(paths: readonly string[], given: ScanOptions, files: BaseFiles): Promise<BaseSettings> {
    const config = await configAt(paths, given, files);
    const exclusions = exclusionsFor(paths, { ...given, config }, await ignoreFilesAt(files));
    return new BaseSettings(paths, given, files, config, exclusions);
  }

  private get options(): ScanOptions {
    return withConfig({ ...this.given, config: this.config });
  }

  async baseline(): Promise<Baseline | undefined> {
    const path = this.options.baseline;
    const text = path ? await this.files.text(path, true) : undefined;
    return path && text !== undefined
      ? attempt(() => readBaseline(path, this.files.base.folder, () => text))
      : undefined;
  }

  policy(): Policy {
    return Policy.of(this.paths, this.options);
  }

  async marks(): Promise<Marks | undefined> {
    const { marks: named } = this.options;
    if (named === false) return undefined;
    for (const path of named ? [named] : usualMarks(this.paths, this.options)) {
      const text = await this.files.text(path, named !== undefined);
      if (text !== undefined) return attempt(() => readMarks(path, this.files.base.folder, () => text));
    }
    return undefined;
  }

  /** How the base would have `found` analysed. Undefined if that is as the `present` plan has it. */
  async plan(present: Plan, found: readonly SourceFile[]): Promise<{ plan: Plan; options: ScanOptions } | undefined> {
    const { paths } = this;
    const [own, now] = [{ ...this.options, model: await this.model() }, withConfig(this.given)];
    const root = present.codebase?.root ?? projectFolder(paths, own.root);
    const [libraryFiles, flags] = [await this.libraries(root), await this.flags(root)];
    const threats = threatsOf(own.threats);
    const { codebase } = present;
    const isSame =
      (["model", "explainer", "threshold"] as const).every((key) => own[key] === now[key]) &&
      isDeepStrictEqual(wokenIn(own), wokenIn(now)) &&
      (!codebase || isDeepStrictEqual(libraryFiles, codebase.description.libraryFiles)) &&
      (!codebase?.c || isDeepStrictEqual(flags, codebase.description.flags)) &&
      (!codebase?.java || isDeepStrictEqual(threats, codebase.description.threats)) &&
      isDeepStrictEqual(macrosOf(own), macrosOf(now));
    if (isSame) return undefined;
    const { checkers, javaCheckers } = own;
    const planned = async (options: ScanOptions): Promise<{ plan: Plan; options: ScanOptions }> => ({
      options,
      plan: await resolvePlan(options, () =>
        openCodebase(paths, found, options, { libraryFiles, threats, flags, checkers, javaCheckers }),
      ),
    });
    return (await planned(own).catch(absentIfDamaged)) ?? planned({ ...own, model: undefined, explainer: undefined });
  }

  private async libraries(root: string): Promise<LibraryFile[]> {
    const libraryFiles: LibraryFile[] = [];
    for (const [at, path] of [join(root, OWN_LIBRARY), ...(this.options.libraries ?? [])].entries()) {
      const text = await this.files.text(path, at > 0);
      if (text !== undefined)
        libraryFiles.push(...((await readLibraries([path], () => text).catch(absentIfDamaged)) ?? []));
    }
    return libraryFiles;
  }

  private async flags(root: string): Promise<Description["flags"]> {
    const { compileCommands: named, includePaths = [] } = this.options;
    let commands: Description["flags"]["commands"];
    for (const path of named ? [named] : USUAL_COMMANDS.map((usual) => join(root, usual))) {
      // The change's own build may have made an untracked one, so only one that is named is trusted.
      if (!named && !(await this.files.isTracked(path))) continue;
      const bytes = await this.files.bytes(path, true);
      if (!bytes) continue;
      const read = bytes === "same" ? undefined : () => legacyHookDecode(bytes, "utf-8");
      commands = attempt(() => readCommands(path, root, read));
      break;
    }
    const folders = includePaths.flatMap((folder) => attempt(() => includePathOf(root, folder)) ?? []);
    return { ...macrosOf(this.options), includePaths: folders, commands };
  }

  private async model(): Promise<ScanOptions["model"]> {
    const { model } = this.options;
    if (typeof model !== "string" || isModelName(model)) return model;
    const bytes = await this.files.bytes(model, true);
    if (bytes === "same" || bytes === undefined) return bytes && model;
    const folder = await mkdtemp(join(tmpdir(), "vulnlens-"));
    try {
      await writeFile(join(folder, basename(model)), bytes);
      return await loadModel(join(folder, basename(model))).catch(absentIfDamaged);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
}

async function configAt(
  paths: readonly string[],
  { config, root }: ScanOptions,
  files: BaseFiles,
): Promise<Config | undefined> {
  if (config === false) return undefined;
  if (config && !config.origin) return config;
  const usual = rootChoices(paths, root).map(({ folder }) => join(folder, CONFIG_FILE));
  // A caller who passes no config though there is one wants none. Otherwise the change may have deleted it.
  if (!config && usual.some((path) => existsSync(path))) return undefined;
  const named = config?.origin?.isNamed ? config.origin.path : undefined;
  for (const path of named ? [named] : usual) {
    const text = await files.text(path, named !== undefined);
    if (text === undefined) continue;
    const stored = await checkConfig(path, () => text).catch(absentIfDamaged);
    const folder = await files.base.follow(dirname(path));
    // Its paths are not to be led astray by a link that the change adds.
    return stored && withPaths(stored, folder, (file) => resolve(folder, file));
  }
  return undefined;
}

async function ignoreFilesAt(files: BaseFiles): Promise<(path: string) => string | undefined> {
  const { base, changed } = files;
  const texts = new Map<string, string | undefined>();
  for (const [real, { kind }] of base.blobs) {
    if (kind === "file" && basename(real) === IGNORE_FILE) texts.set(real, await files.text(real, false));
  }
  return (path) => {
    if (!holds(base.folder, path)) return readIgnoreFile(path);
    if (!texts.has(path) && existsSync(path)) changed.add(path);
    return texts.get(path);
  };
}
