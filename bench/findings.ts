import { scan } from "../src/scan/scan.js";

export interface Found {
  readonly path: string;
  readonly name: string;
  /** 0 for a finding that names none. */
  readonly cwe: number;
}

/** What a scan finds with a model. */
export async function findingsOf(
  paths: readonly string[],
  root: string,
  model: string,
  cache?: string,
  threshold?: number,
): Promise<Found[]> {
  const { functions } = await scan(paths, { root, model, cache, threshold });
  return functions.flatMap(({ path, name, findings }) =>
    findings.map(({ cwe }) => ({ path, name, cwe: Number(cwe?.slice(4) ?? 0) })),
  );
}
