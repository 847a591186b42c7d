import { lstatSync, readdirSync, readFileSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const DAY: number = 24 * 60 * 60 * 1000;
const LONGEST_UNUSED = 30 * DAY;
/** Listing a full cache takes longer than most scans, so it waits for a day to pass or for this much to be written. */
const BYTES_BETWEEN_SWEEPS = 64 * 2 ** 20;

/** One folder of the cache. */
export interface Shelf {
  readonly folder: string;
  /** The files that are ours. The user chooses the cache's place, and may keep others there. */
  readonly names: RegExp;
  readonly limitBytes: number;
}

interface Ledger {
  readonly version: 1;
  readonly sweptAt: number;
  readonly writtenBytes: number;
}

/** Undefined if `action` fails. A cache is never a reason for work to fail. */
export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** The ledger is in the first shelf. One that is damaged, as by two writers at once, only brings a sweep forward. */
export function sweepIfDue(root: string, shelves: readonly Shelf[], newBytes: number): void {
  const path = join(root, shelves[0].folder, "ledger.json");
  const record = (ledger: Ledger): void => attempt(() => writeFileSync(path, JSON.stringify(ledger), { mode: 0o600 }));
  const last = attempt((): Ledger => JSON.parse(readFileSync(path, "utf8")));
  const now = Date.now();
  if (
    last?.version === 1 &&
    Math.abs(now - last.sweptAt) < DAY &&
    last.writtenBytes + newBytes < BYTES_BETWEEN_SWEEPS
  ) {
    if (newBytes > 0) record({ ...last, writtenBytes: last.writtenBytes + newBytes });
    return;
  }
  for (const shelf of shelves) sweep(root, shelf);
  record({ version: 1, sweptAt: now, writtenBytes: 0 });
}

/** Removes abandoned temporary files, files long unused, and the least recently used of those past the limit. */
export function sweep(root: string, { folder, names, limitBytes }: Shelf): void {
  const files = (attempt(() => readdirSync(join(root, folder))) ?? [])
    .filter((name) => names.test(name))
    .flatMap((name) => {
      const path = join(root, folder, name);
      const stats = attempt(() => lstatSync(path));
      if (!stats) return [];
      // A small file still fills a block.
      const bytes = Math.max(stats.size, stats.blocks * 512);
      return [{ path, bytes, idle: Date.now() - Math.max(stats.mtimeMs, stats.atimeMs) }];
    });
  let filled = 0;
  for (const { path, bytes, idle } of files.sort((a, b) => a.idle - b.idle)) {
    // A recent temporary file is still being written.
    const isTemporary = path.endsWith(".tmp");
    if (!isTemporary) filled += bytes;
    if (isTemporary ? idle > DAY : idle > LONGEST_UNUSED || filled > limitBytes) attempt(() => unlinkSync(path));
  }
}
