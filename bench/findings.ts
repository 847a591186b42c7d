import { buildGraph } from "../src/code/graph/build.js";
import { parseFile } from "../src/code/source/files.js";
import { factsOf } from "../src/facts/facts.js";
import { cweOf, type Hazard } from "../src/facts/hazards.js";
import { discover } from "../src/scan/files/discover.js";
import { openCodebase } from "../src/scan/pipeline/project.js";
import { scan } from "../src/scan/scan.js";

export interface Found {
  readonly path: string;
  readonly name: string;
  /** 0 for a finding that names none. */
  readonly cwe: number;
}

/** The rule that stands in for the model when the facts are measured alone. */
export function isTraced({ evidence }: Hazard): boolean {
  return evidence !== "unchecked";
}

/** What a default scan finds with a model or, given `facts`, every hazard that rests on more than a missing test. */
export async function findingsOf(
  paths: readonly string[],
  root: string,
  model: string,
  cache?: string,
  threshold?: number,
): Promise<Found[]> {
  if (model !== "facts") {
    const { functions } = await scan(paths, { root, model, cache, threshold });
    return functions.flatMap(({ path, name, findings }) =>
      findings.map(({ cwe }) => ({ path, name, cwe: Number(cwe?.slice(4) ?? 0) })),
    );
  }
  const { files } = await discover(paths);
  const codebase = await openCodebase(paths, files, { root, cache });
  const found: Found[] = [];
  for (const { path, real } of files) {
    const { functions } = await parseFile(path).catch(() => ({ functions: [] }));
    codebase.place(functions, real);
    for (const source of functions) {
      for (const hazard of factsOf(buildGraph(source)).hazards.filter(isTraced))
        found.push({ path, name: source.name, cwe: cweOf(hazard) });
    }
  }
  return found;
}
