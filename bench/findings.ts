import { scan } from "../src/scan/scan.js";
import type { ScanOptions } from "../src/scan/types.js";

export interface Found {
  readonly path: string;
  readonly name: string;
  /** 0 for a finding that names none. */
  readonly cwe: number;
}

/** What a scan finds. */
export async function findingsOf(paths: readonly string[], options: ScanOptions): Promise<Found[]> {
  const { functions } = await scan(paths, options);
  return functions.flatMap(({ path, name, findings }) =>
    findings.map(({ cwe }) => ({ path, name, cwe: Number(cwe?.slice(4) ?? 0) })),
  );
}
