import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { writeAtomically } from "../base/atomic.js";
import type { SourceKind } from "../code/source/files.js";
import { MAX_FILE_BYTES } from "../code/source/limits.js";
import { loadModel } from "../learning/detectors/model.js";
import { findConfig, readConfig } from "../scan/files/config.js";
import { type Exclusions, exclusionsFor } from "../scan/files/exclusions.js";
import { IgnoreRules } from "../scan/files/gitignore.js";
import { commonFolder, fromFolder, holds, projectFolder, repositoryOf } from "../scan/files/root.js";
import { wokenIn } from "../scan/files/rule-names.js";
import { withConfig } from "../scan/files/with-config.js";
import { type Baseline, readBaseline } from "../scan/findings/baseline.js";
import { Collector } from "../scan/findings/collector.js";
import { Comments } from "../scan/findings/comments.js";
import { findMarks, type Marks } from "../scan/findings/marks.js";
import { marksText } from "../scan/findings/marks-format.js";
import { Policy } from "../scan/findings/policy.js";
import { analyseText } from "../scan/pipeline/analyse-text.js";
import { explainerFor, type Plan, readsFacts } from "../scan/pipeline/plan.js";
import { openCodebase } from "../scan/pipeline/project.js";
import type { BuildOptions, Mark, Notice, Override, ProjectOptions, ScannedFunction, Skipped } from "../scan/types.js";

export interface WorkspaceOptions
  extends BuildOptions,
    Pick<ProjectOptions, "root" | "libraries" | "threats" | "cache"> {
  /** A config file to use instead of the project's own. */
  readonly config?: string;
  /** `false` overrides the config's. */
  readonly baseline?: string | false;
  readonly marks?: string | false;
  readonly overrides?: readonly Override[];
  readonly model?: string;
  readonly threshold?: number;
}

/** What is to be shown for one file. Its paths count from `root`. */
export interface FileReport {
  readonly root: string;
  readonly functions: readonly ScannedFunction[];
  readonly skipped: readonly Omit<Skipped, "path">[];
  readonly notices?: readonly Notice[];
}

/** A path with its links resolved, as far as it exists: a new file is not on disk until it is saved. */
export function realPlace(path: string): string {
  return existsSync(path) || dirname(path) === path
    ? realpathSync.native(path)
    : join(realPlace(dirname(path)), basename(path));
}

/** What `scan` would be given to report on this file: the editor's folder, or else its repository, or the file. */
export function scanPathOf(real: string, folders: readonly string[]): string {
  const repository = repositoryOf(dirname(real));
  const around = folders.filter((folder) => holds(folder, real) && repositoryOf(folder) === repository);
  return around.sort((a, b) => b.length - a.length)[0] ?? repository ?? real;
}

/** A scan of one path, held open: its config, model and index as they were when it was opened. */
export class Workspace {
  private ignoreRules: Promise<IgnoreRules> | undefined;

  private constructor(
    private readonly path: string,
    private readonly root: string,
    private readonly plan: Plan,
    private readonly exclusions: Exclusions,
    private readonly baseline: Baseline | undefined,
    private readonly marks: Marks,
    private readonly policy: Policy,
  ) {}

  static async open(path: string, options: WorkspaceOptions): Promise<Workspace> {
    const config = await (options.config === undefined ? findConfig([path], options.root) : readConfig(options.config));
    const root = projectFolder([path], options.root);
    const known = options.baseline ?? config?.baseline;
    const baseline = known ? readBaseline(known, repositoryOf(commonFolder([path])) ?? root) : undefined;
    const model = await loadModel(options.model ?? config?.model ?? "lens");
    const codebase = readsFacts(model) ? await openCodebase([path], [], withConfig({ ...options, config })) : undefined;
    const explainer = await explainerFor(model, config?.explainer);
    const plan = {
      model,
      explainer,
      codebase,
      threshold: options.threshold ?? config?.threshold,
      woken: wokenIn({ ...options, config }),
    };
    const marks = findMarks([path], { ...options, config });
    return new Workspace(
      path,
      root,
      plan,
      exclusionsFor([path], { root: options.root, config }),
      baseline,
      marks,
      Policy.of([path], withConfig({ ...options, config })),
    );
  }

  /** The findings in `text`, as if it were saved as `real`. */
  async check(real: string, text: string, language: SourceKind): Promise<FileReport> {
    const nothing = { root: this.root, functions: [], skipped: [] };
    if (this.exclusions.has(real) || (await this.isGitIgnored(real))) return nothing;
    if (Buffer.byteLength(text) > MAX_FILE_BYTES) {
      return { ...nothing, skipped: [{ reason: `larger than ${MAX_FILE_BYTES / 2 ** 20} MB` }] };
    }
    const analysis = new Comments({}).addTo(await analyseText({ text, language, real }, this.plan), real);
    const collector = new Collector(this.plan.model, { threshold: this.plan.threshold });
    collector.add(fromFolder(this.root, real), analysis, {
      policy: this.policy.in({ real, text }),
      marks: this.marks.in(real),
      baselined: this.baseline?.in(real, analysis),
    });
    const { functions, skipped, notices = [] } = collector.result();
    // Only a scan of all the files can tell that a comment hides nothing.
    return { root: this.root, functions, skipped, notices: notices.filter(({ kind }) => kind === "misspelt-comment") };
  }

  /** Writes a mark to the marks file, as that was when this was opened. False if the finding is gone. */
  async mark(real: string, text: string, language: SourceKind, fingerprint: string, mark: Mark): Promise<boolean> {
    const { functions } = await this.check(real, text, language);
    const finding = functions.flatMap(({ findings }) => findings).find((each) => each.fingerprint === fingerprint);
    const keys = finding?.keys;
    // A quick fix gives no note, and must not lose the one that is there.
    const noted = { ...mark, note: mark.note ?? finding?.mark?.note };
    if (keys) await writeAtomically(this.marks.file.path, marksText(this.marks.file, [{ keys, mark: noted }]));
    return keys !== undefined;
  }

  private async isGitIgnored(real: string): Promise<boolean> {
    if (real === this.path) return false;
    this.ignoreRules ??= IgnoreRules.inside(this.path);
    let [place, rules] = [this.path, await this.ignoreRules];
    for (const name of fromFolder(this.path, real).split("/")) {
      place = join(place, name);
      if (await rules.ignores(place, place !== real)) return true;
      if (place !== real) rules = await rules.enter(place);
    }
    return false;
  }
}
