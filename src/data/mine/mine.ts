import { basename, resolve } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { UserError } from "../../base/errors.js";
import { Repository } from "../../base/git.js";
import { languageOfPath } from "../../code/source/files.js";
import { MAX_FILE_BYTES } from "../../code/source/limits.js";
import { importRows } from "../import/pipeline.js";
import type { PipelineOptions, ReadItem } from "../import/reader.js";
import type { ImportReport } from "../import/report.js";
import type { FileChanges } from "./changes.js";
import { type Fix, type FixChoice, type Fixes, findFixes } from "./fixes.js";
import { isTestFile } from "./paths.js";

export interface MineOptions
  extends FixChoice,
    Pick<PipelineOptions, "output" | "keepComments" | "seed" | "onProgress"> {
  /** A commit that changes more functions than this says too little about which was flawed. By default, 3. */
  readonly maxFunctions?: number;
  /** By default, the name of the repository's folder. */
  readonly project?: string;
}

/** Writes a data set of the functions that a repository's fixes changed, and of their neighbours. */
export async function mineRepository(path: string, options: MineOptions): Promise<ImportReport> {
  const repository = await Repository.open(path);
  const project = options.project ?? basename(resolve(path).replace(/[\\/]?\.git$/, ""));
  const miner = new Miner(repository, project, options.maxFunctions ?? 3);
  return importRows(
    [{ path, layout: "git history", items: miner.items(await findFixes(repository, options)) }],
    options,
  );
}

class Miner {
  constructor(
    private readonly repository: Repository,
    private readonly project: string,
    private readonly maxFunctions: number,
  ) {}

  async *items({ found, missing }: Fixes): AsyncGenerator<ReadItem> {
    yield* missing;
    for (const fix of found) {
      try {
        const items = await this.itemsOf(fix);
        yield* typeof items === "string" ? [{ at: fix.id, skipped: items }] : items;
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        yield { at: fix.id, problem: error.message };
      }
    }
  }

  /** A commit's rows, or why it has none. */
  private async itemsOf({ id, isNamed, note }: Fix): Promise<ReadItem[] | string> {
    const { project, repository } = this;
    const { parents, year, message } = await repository.commit(id);
    if (parents.length === 0) return "a first commit, with nothing before it";
    // A merge's message often repeats those of its commits, which are mined themselves.
    if (parents.length > 1 && !isNamed) return "a merge";
    if (!(await repository.resolve(parents[0]))) return "its parent is not in this shallow clone";
    const files = await this.compare(parents[0], id);
    if (typeof files === "string") return files;

    const text = `${note}\n${message}`.toUpperCase();
    const cwe = [...new Set(text.match(/\bCWE-\d+/g))];
    const advisory = { cve: /\bCVE-\d{4}-\d{4,}/.exec(text)?.[0], cwe: cwe.length > 0 ? cwe : undefined };
    return [...files].flatMap(([path, { language, changed, untouched }]) => {
      const facts = { source: "history", project, commit: id, path, language, year };
      const place = ({ name, line }: { name: string; line: number }): string =>
        `${id.slice(0, 12)}:${path}:${line}:${name}`;
      return [
        ...changed.map(({ before, after }) => ({
          at: place(before),
          row: { id: place(before), ...facts, ...advisory, before: before.code, after: after.code },
        })),
        ...untouched.map((found) => ({
          at: place(found),
          row: { id: place(found), ...facts, role: "neighbour" as const, code: found.code },
        })),
      ];
    });
  }

  /** The files in which functions changed, or why the commit is of no use. */
  private async compare(parent: string, commit: string): Promise<Map<string, FileChanges> | string> {
    const { compareVersions } = await import("./changes.js");
    const files = new Map<string, FileChanges>();
    let count = 0;
    for (const { path, before, after } of await this.repository.changedFiles(parent, commit)) {
      const language = languageOfPath(path);
      if (!language || isTestFile(path)) continue;
      let changes: FileChanges;
      try {
        changes = await compareVersions(await this.read(before), await this.read(after), language);
      } catch (error) {
        throw error instanceof UserError ? new UserError(`${path}: ${error.message}`) : error;
      }
      if (changes.changed.length > 0) files.set(path, changes);
      count += changes.changed.length;
      if (count > this.maxFunctions) return `it changes more than ${this.maxFunctions} functions (see --max-functions)`;
    }
    return count > 0 ? files : "it changes no C, C++ or Java function outside tests";
  }

  private async read(blob: string): Promise<string> {
    return legacyHookDecode(await this.repository.blob(blob, MAX_FILE_BYTES), "utf-8");
  }
}
