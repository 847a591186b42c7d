import { createHash } from "node:crypto";
import { basename, join } from "node:path";
import { UserError } from "../../base/errors.js";
import { readSourceNow } from "../../code/source/files.js";
import { lex } from "../../code/source/tokens/lexer.js";
import { SourceUnit } from "../../code/source/unit.js";
import { entriesOf, keyOf } from "../../facts/entries.js";
import type { Libraries } from "../../facts/library.js";
import type { FileEntries } from "../../facts/project-index.js";
import type { Shelf } from "../../facts/shelf.js";

/** What each Java file declares. One that cannot be read declares nothing; if it is scanned, the scan gives the reason. */
export function indexFiles(
  paths: readonly string[],
  root: string,
  libraries: Libraries,
  { texts, shelf }: { readonly texts?: ReadonlyMap<string, string>; readonly shelf?: Shelf } = {},
): FileEntries[] {
  return paths.map((path) => {
    try {
      const text = texts?.get(path) ?? readSourceNow(join(root, path));
      const { declared, assigned } = entriesIn(path, text, libraries, shelf);
      const contentHash = createHash("sha256").update(text).digest().readUIntBE(0, 6);
      return { path, contentHash, declared: Int32Array.from(declared), assigned: Int32Array.from(assigned) };
    } catch (error) {
      if (!(error instanceof UserError || error instanceof RangeError)) throw error;
      return { path, contentHash: 0, declared: new Int32Array(0), assigned: new Int32Array(0) };
    }
  });
}

function entriesIn(
  path: string,
  text: string,
  libraries: Libraries,
  shelf?: Shelf,
): { declared: number[]; assigned: number[] } {
  if (path.endsWith(".properties")) return { declared: [keyOf("properties", basename(path))], assigned: [] };
  const unit = new SourceUnit(lex(text, "java"), "java");
  shelf?.offer(path, text, unit);
  return entriesOf(unit, libraries.of("java"));
}
