import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { createGunzip } from "node:zlib";
import { messageOf, UserError } from "./errors.js";

export interface Line {
  /** Counting from 1, blank lines included. */
  readonly number: number;
  readonly text: string;
}

export const GZIP_SUFFIX: RegExp = /\.gz$/i;
export const MAX_ROW_LENGTH: number = 64 << 20;

/**
 * Streams a file's lines that are not blank, trimmed, unpacking a `.gz` file on the way. Only a line feed ends a line:
 * `readline` in newer Node versions also breaks at U+2028, which JSON allows inside a string.
 */
export async function* readLines(file: string, bytes: AsyncIterable<Buffer> = readBytes(file)): AsyncGenerator<Line> {
  const decoder = new StringDecoder();
  let number = 1;
  let unfinished = "";
  try {
    for await (const chunk of bytes) {
      const pieces = decoder.write(chunk).split("\n");
      pieces[0] = unfinished + pieces[0];
      if (pieces[0].length > MAX_ROW_LENGTH) throw new Error(`the line is longer than ${MAX_ROW_LENGTH >> 20} MB`);
      unfinished = pieces.pop() ?? "";
      for (const piece of pieces) {
        // Trimming also removes a byte order mark and a carriage return.
        const text = piece.trim();
        if (text) yield { number, text };
        number++;
      }
    }
  } catch (error) {
    throw unreadable(`${file}:${number}`, error);
  }
  const text = (unfinished + decoder.end()).trim();
  if (text) yield { number, text };
}

/** Streams a file's bytes, unpacking a `.gz` file on the way. */
export async function* readBytes(file: string): AsyncGenerator<Buffer> {
  const stored = createReadStream(file);
  // The pipeline destroys its last stream with any error, so the reader sees it and the callback need not.
  yield* GZIP_SUFFIX.test(file) ? pipeline(stored, createGunzip({ chunkSize: 1 << 18 }), () => {}) : stored;
}

export function unreadable(place: string, error: unknown): UserError {
  if (error instanceof UserError) return error;
  const isGzipFault = String((error as NodeJS.ErrnoException | undefined)?.code).startsWith("Z_");
  return new UserError(`${place}: ${isGzipFault ? "damaged gzip" : "cannot read"}: ${messageOf(error)}`);
}
