// What the Java benchmarks share: their lists, and scans of a repository as it was at a commit.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { isJavaProjectFile } from "../src/analysis/java.js";
import { UserError } from "../src/base/errors.js";
import { Repository } from "../src/base/git.js";
import { scan } from "../src/scan/scan.js";
import type { Finding, ScannedFunction, ScanOptions, Skipped, Step } from "../src/scan/types.js";
import { cloneOf } from "./repositories.js";

/** Its paths count from the repository's top. */
export interface Scanned {
  readonly functions: readonly ScannedFunction[];
  readonly skipped: readonly Skipped[];
}

export type Lines = Pick<ScannedFunction, "path" | "startLine" | "endLine">;

export const REPOSITORIES_HELP: string = "a folder with each clone as owner+name/repo, owner+name, owner/name or name";

export function readList<Row>(path: string): Row[] {
  const lines = readFileSync(path, "utf8").split("\n");
  return lines.filter((line) => line.trim() !== "").map((line) => JSON.parse(line));
}

export function isWithin(step: Pick<Step, "path" | "line">, { path, startLine, endLine }: Lines): boolean {
  return step.path === path && startLine <= step.line && step.line <= endLine;
}

export function findingsOf({ functions }: Scanned, cwe: string): (Finding & { owner: ScannedFunction })[] {
  return functions.flatMap((owner) => owner.findings.flatMap((each) => (each.cwe === cwe ? { ...each, owner } : [])));
}

/** Scans `part` of a folder, with all of the folder as its project. */
export async function scanFolder(folder: string, part: string, options: ScanOptions): Promise<Scanned> {
  const { functions, skipped } = await scan([join(folder, part)], { ...options, root: folder, config: false });
  const moved = <Item extends { path: string }>(item: Item): Item => ({
    ...item,
    path: relative(folder, resolve(item.path)).replaceAll(sep, "/"),
  });
  return {
    functions: functions.map((each) => ({
      ...moved(each),
      findings: each.findings.map((finding) => ({ ...finding, steps: finding.steps.map(moved) })),
    })),
    skipped: skipped.map(moved),
  };
}

/** The project is the files under `part`, with the Maven files that give its libraries' versions. */
export async function scanCommit(
  repositories: string,
  { repo, commit, part }: { repo: string; commit: string; part: string },
  options: ScanOptions,
): Promise<Scanned> {
  const clone = cloneOf(repositories, repo);
  if (!clone) throw new UserError(`${repositories} has no clone of ${repo}`);
  const repository = await Repository.open(clone);
  const start = part === "." ? "" : `${part}/`;
  const isWanted = (path: string): boolean =>
    path.startsWith(start)
      ? isJavaProjectFile(path)
      : basename(path) === "pom.xml" && start.startsWith(path.slice(0, -"pom.xml".length));
  const entries = (await repository.tree(commit)).filter(
    ({ path, kind }) => kind === "file" && !path.split("/").includes("..") && isWanted(path),
  );
  const contents = await repository.blobs(
    entries.map(({ id }) => id),
    commit,
  );
  const folder = mkdtempSync(join(tmpdir(), "vulnlens-java-"));
  try {
    for (const [at, { path }] of entries.entries()) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), contents[at]);
    }
    return await scanFolder(folder, part, options);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
