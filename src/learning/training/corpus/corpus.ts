import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { deserialize } from "node:v8";
import { UserError } from "../../../base/errors.js";
import type { Entry, Example } from "./examples.js";

/** A file holds each function's example, then this index, then the index's position. */
export interface CorpusIndex {
  readonly entries: readonly Entry[];
  /** Entry e's example lies from `offsets[e]` up to `offsets[e + 1]`. */
  readonly offsets: readonly number[];
}

export const TRAILER_BYTES: number = 8;

function readRange(descriptor: number, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafeSlow(end - start);
  if (readSync(descriptor, bytes, 0, bytes.length, start) < bytes.length) throw new RangeError("cut short");
  return bytes;
}

/** Undefined when the file is damaged, which for a cache only means building it again. */
export function readIndex(path: string): CorpusIndex | undefined {
  const descriptor = openSync(path, "r");
  try {
    const end = fstatSync(descriptor).size - TRAILER_BYTES;
    return deserialize(readRange(descriptor, readRange(descriptor, end, end + TRAILER_BYTES).readDoubleLE(), end));
  } catch {
    return undefined;
  } finally {
    closeSync(descriptor);
  }
}

/** The functions of some data sets, by number. Examples stay on disk, so memory does not grow with their size. */
export class Corpus {
  readonly entries: Entry[] = [];
  private readonly parts: { first: number; descriptor: number; offsets: readonly number[] }[] = [];

  constructor(readonly paths: readonly string[]) {
    for (const path of paths) {
      const index = readIndex(path);
      if (!index) throw new UserError(`${path} is damaged; run the command again to rebuild it`);
      this.parts.push({ first: this.entries.length, descriptor: openSync(path, "r"), offsets: index.offsets });
      for (const entry of index.entries) this.entries.push(entry);
    }
  }

  /** The numbers of the functions that pass a test. */
  select(test: (entry: Entry, index: number) => boolean): number[] {
    return [...this.entries.keys()].filter((index) => test(this.entries[index], index));
  }

  /** Only for a function with no `failure`. */
  example(index: number): Example {
    const { first, descriptor, offsets } = this.parts.findLast((part) => part.first <= index) ?? this.parts[0];
    return deserialize(readRange(descriptor, offsets[index - first], offsets[index - first + 1]));
  }

  close(): void {
    for (const { descriptor } of this.parts.splice(0)) closeSync(descriptor);
  }
}
