import { createReadStream } from "node:fs";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { messageOf, UserError } from "../base/errors.js";

export interface Line {
  /** Counting from 1, blank lines included. */
  readonly number: number;
  readonly text: string;
}

export const GZIP_SUFFIX: RegExp = /\.gz$/i;

/**
 * Streams a file's lines that are not blank, trimmed, unpacking a `.gz` file on the way. Only a line feed ends a line:
 * `readline` in newer Node versions also breaks at U+2028, which JSON allows inside a string.
 */
export async function* readLines(file: string): AsyncGenerator<Line> {
  let number = 1;
  let unfinished = "";
  try {
    for await (const chunk of openText(file)) {
      const pieces: string[] = chunk.split("\n");
      pieces[0] = unfinished + pieces[0];
      unfinished = pieces.pop() ?? "";
      for (const piece of pieces) {
        // Trimming also removes a byte order mark and a carriage return.
        const text = piece.trim();
        if (text) yield { number, text };
        number++;
      }
    }
  } catch (error) {
    const isGzipFault = (error as NodeJS.ErrnoException).code?.startsWith("Z_");
    throw new UserError(`${file}:${number}: ${isGzipFault ? "damaged gzip" : "cannot read"}: ${messageOf(error)}`);
  }
  if (unfinished.trim()) yield { number, text: unfinished.trim() };
}

function openText(file: string): Readable {
  const stored = createReadStream(file);
  // The pipeline destroys its last stream with any error, so the reader sees it and the callback need not.
  const bytes = GZIP_SUFFIX.test(file) ? pipeline(stored, createGunzip({ chunkSize: 1 << 18 }), () => {}) : stored;
  return bytes.setEncoding("utf8");
}
