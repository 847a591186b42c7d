import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Hazard } from "../../analysis/hazard.js";
import { PRELUDE_PATH } from "../../analysis/project/prelude.js";
import { UserError } from "../../base/errors.js";
import { readSource } from "../../code/source/files.js";
import { HAZARDS_VERSION, type HazardRow, type Label } from "../../data/hazards.js";
import { findConfig } from "../files/config.js";
import { discover } from "../files/discover.js";
import { repositoryOf } from "../files/root.js";
import { withConfig } from "../files/with-config.js";
import { readMarks } from "../findings/marks.js";
import { analyseTraced } from "../pipeline/analyse-traced.js";
import type { StoredFinding } from "../pipeline/detail.js";
import { resolvePlan } from "../pipeline/plan.js";
import { openCodebase } from "../pipeline/project.js";
import { Quoter } from "../pipeline/quoter.js";
import type { Mark } from "../types.js";

export interface Marked {
  readonly rows: readonly HazardRow[];
  /** The marks whose findings the project no longer has. */
  readonly stale: number;
}

/** What a team accepts, it will not fix. */
const LABELS: Readonly<Record<Mark["verdict"], Label>> = { real: "true", false: "false", accepted: "hardening" };

/** By its steps, since several hazards of one rule may share a line, as leaks do at one `return`. */
function hazardBehind({ rule, steps }: StoredFinding, hazards: readonly Hazard[]): Hazard | undefined {
  return hazards.find(
    (hazard) =>
      hazard.rule === rule &&
      hazard.witness.length === steps.length &&
      hazard.witness.every(
        ({ path, line, message }, at) =>
          message === steps[at].message && (path === PRELUDE_PATH ? hazard.line : line) === steps[at].line,
      ),
  );
}

/** The hazards that a marks file has verdicts on, as its project's files have them now. */
export async function markedHazards(path: string): Promise<Marked> {
  const folder = dirname(resolve(path));
  const marks = readMarks(path, repositoryOf(folder) ?? folder);
  const { entries } = marks.file;
  const paths = [...new Set(entries.map((entry) => join(marks.folder, entry.path)))].filter(existsSync);
  if (paths.length === 0) throw new UserError(`${path} has no mark on a file that is in ${marks.folder}`);
  const options = withConfig({ config: await findConfig([marks.folder]), root: marks.folder });
  const { files } = await discover(paths);
  const codebase = await openCodebase(paths, files, options);
  const plan = await resolvePlan({ threshold: 0 }, async () => codebase);
  const rows: HazardRow[] = [];
  for (const { real, language } of files) {
    const { analysis } = await analyseTraced({ text: await readSource(real), language, real }, plan);
    const [project, place] = [codebase.projectFor(language), codebase.pathOf(real)];
    if (!project || place === undefined) continue;
    const traced = project.trace(place);
    const quoter = new Quoter(place, traced.language, (each) => project.lexedOf(each, traced.language));
    const hazards = traced.functions.flatMap((found) => found.hazards);
    for (const [finding, { verdict }] of marks.of(real, analysis)) {
      const hazard = hazardBehind(finding, hazards);
      const facts = {
        schemaVersion: HAZARDS_VERSION,
        project: basename(marks.folder),
        label: LABELS[verdict],
      } as const;
      if (hazard) rows.push({ ...facts, ...quoter.caseOf(hazard) });
    }
  }
  return { rows, stale: Math.max(0, entries.length - rows.length) };
}
