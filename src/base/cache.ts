import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { attempt, DAY, type Shelf, sweep, sweepIfDue } from "./cache-sweep.js";

/** Part of every key, so that an entry in another format is never read. */
const FORMAT_VERSION = 2;
const DIGEST_LENGTH = 64;
/** The quickest level already leaves a sixth of the results of functions. */
const ZLIB = { level: 1, chunkSize: 64 * 1024 };

const ENTRIES: Shelf = { folder: "entries", names: /^[0-9a-f]{64}(\..+\.tmp)?$/, limitBytes: 2 ** 30 };
/** Training's graphs are few and large, and have their own limit so that they never push out a scan's results. */
const GRAPHS: Shelf = { folder: "graphs", names: /^[0-9a-f]+\.graphs(\..+\.tmp)?$/, limitBytes: 8 * 2 ** 30 };

/** A key for a value that depends on these parts and nothing else. The first should name the kind of value. */
export function cacheKey(...parts: readonly string[]): string {
  const hash = createHash("sha256").update(`${FORMAT_VERSION}`);
  for (const part of parts) hash.update(`:${part.length}:`).update(part);
  return hash.digest("hex");
}

/**
 * Compressed JSON values on disk, one file for each key, which any number of processes may share. Nothing here throws: a value
 * that cannot be written, or read back whole, is a miss.
 */
export class Cache {
  private readonly entries: string;
  private writtenBytes = 0;

  private constructor(private readonly root: string) {
    this.entries = join(root, ENTRIES.folder);
  }

  /** Undefined if the folder cannot be made, or is another user's, who could then decide what we read. */
  static open(root: string): Cache | undefined {
    const cache = new Cache(root);
    return attempt(() => {
      mkdirSync(cache.entries, { recursive: true, mode: 0o700 });
      const { uid } = statSync(cache.entries);
      return uid === (process.getuid?.() ?? uid) ? cache : undefined;
    });
  }

  get<Value>(key: string): Value | undefined {
    const path = join(this.entries, key);
    return attempt(() => {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats?.isFile()) return undefined;
      const bytes = readFileSync(path);
      const packed = bytes.subarray(DIGEST_LENGTH);
      if (bytes.toString("latin1", 0, DIGEST_LENGTH) !== checksumOf(key, packed)) return undefined;
      if (Date.now() - stats.mtimeMs > DAY) markUsed(path);
      return JSON.parse(inflateRawSync(packed, ZLIB).toString());
    });
  }

  /** There is no wait for the disk, as `writeAtomically` has: the checksum catches what a power cut leaves. */
  set(key: string, value: unknown): void {
    const path = join(this.entries, key);
    const temporary = `${path}.${randomUUID()}.tmp`;
    try {
      const packed = deflateRawSync(JSON.stringify(value), ZLIB);
      const bytes = Buffer.concat([Buffer.from(checksumOf(key, packed)), packed]);
      writeFileSync(temporary, bytes, { flag: "wx", mode: 0o600 });
      renameSync(temporary, path);
      this.writtenBytes += bytes.length;
    } catch {
      attempt(() => rmSync(temporary, { force: true }));
    }
  }

  /** Call when the work is done. From time to time it removes old entries. */
  close(): void {
    sweepIfDue(this.root, [ENTRIES, GRAPHS], this.writtenBytes);
    this.writtenBytes = 0;
  }
}

/** The sweep goes by a file's time, so one in use stays. */
function markUsed(path: string): void {
  attempt(() => utimesSync(path, new Date(), new Date()));
}

/** Call when work on these graph files is done, so that old ones go even if no scan ever runs. */
export function releaseGraphs(root: string, paths: readonly string[]): void {
  for (const path of paths) markUsed(path);
  sweep(root, GRAPHS);
}

function checksumOf(key: string, bytes: Uint8Array): string {
  return createHash("sha256").update(key).update(bytes).digest("hex");
}
