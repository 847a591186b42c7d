import { UserError } from "../base/errors.js";
import { causeOf } from "../base/system-error.js";
import { neutralise } from "../report/common/terminal.js";

/** Writes a command's result, whole or in pieces, to standard output or atomically to a file. */
export async function writeResult(
  text: string | Iterable<string> | AsyncIterable<string>,
  outputPath?: string,
): Promise<void> {
  if (outputPath !== undefined) {
    const { writeAtomically } = await import("../base/atomic.js");
    return writeAtomically(outputPath, text);
  }
  for await (const piece of typeof text === "string" ? [text] : text) {
    const error = await new Promise<NodeJS.ErrnoException | null | undefined>((done) => {
      process.stdout.write(piece, done);
    });
    // The reader, such as `head`, has all that it wants.
    if (error?.code === "EPIPE") return;
    if (error) throw new UserError(`cannot write to standard output: ${causeOf(error)}`);
  }
}

/** Writes an error or a warning as one line on standard error. */
export function writeMessage(message: string): void {
  process.stderr.write(`vulnlens: ${neutralise(message)}\n`);
}

/** Colour is for terminals only, and NO_COLOR turns it off. */
export function wantsColour(outputPath?: string): boolean {
  return outputPath === undefined && process.stdout.isTTY === true && process.stdout.hasColors();
}
