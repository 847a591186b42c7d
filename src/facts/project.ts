import { createHash } from "node:crypto";
import { join } from "node:path";
import { Attachment } from "../base/attachment.js";
import { UserError } from "../base/errors.js";
import { readSourceNow } from "../code/source/files.js";
import type { Language } from "../code/source/syntax.js";
import { lex } from "../code/source/tokens/lexer.js";
import { SourceUnit } from "../code/source/unit.js";
import { editedIn, type Parts } from "./parts.js";
import { ANY_FILE, KEY_STEP, type ProjectIndex, placeOf } from "./project-index.js";
import { Shelf } from "./shelf.js";

export interface UsedFile {
  readonly path: string;
  readonly contentHash: number | undefined;
  /** Absent for a file that is no source, in which any change counts. */
  readonly parts?: Parts;
  /** A finding names its lines, which any change may move. */
  readonly isQuoted: boolean;
}

/** What a file's analysis took from the rest of its project. */
export interface Dependencies {
  readonly language: Language;
  readonly keys: readonly number[];
  /** Of which files declare the keys. */
  readonly digest: string;
  readonly files: readonly UsedFile[];
}

/** Longer files are not looked into from others. */
export const LONGEST_SHARED_FILE: number = 2 ** 20;
const MOST_CANDIDATES = 32;
const MOST_SIGNATURES = 100_000;

const pathsOfUnits = new Attachment<SourceUnit, string>();

/** The absolute path of a file that was opened as part of a project. */
export function pathOfUnit(unit: SourceUnit): string | undefined {
  return pathsOfUnits.get(unit);
}

/** One thread's way into a project's files. */
export class Project {
  private readonly paths: readonly string[];
  private numbers: Map<string, number> | undefined;
  private readonly signatures: Map<number, number> = new Map();

  constructor(
    readonly index: ProjectIndex,
    readonly shelf: Shelf = new Shelf(),
  ) {
    this.paths = Buffer.from(index.paths).toString().split("\0").slice(0, -1);
  }

  pathOf(file: number): string {
    return this.paths[file];
  }

  /** Each is a file's number, doubled, plus its flag. Of very many, those whose paths sort beside `near`. */
  candidates(key: number, near: string): number[] {
    const { entries } = this.index;
    const least = key * KEY_STEP;
    const limit = least + KEY_STEP;
    let at = placeOf(this.index, least);
    if (at + MOST_CANDIDATES < entries.length && entries[at + MOST_CANDIDATES] < limit) {
      at = Math.max(at, placeOf(this.index, least + 2 * (this.numberOf(near) ?? 0)) - MOST_CANDIDATES / 2);
    }
    const found: number[] = [];
    for (; at < entries.length && entries[at] < limit && found.length < MOST_CANDIDATES; at++) {
      found.push((entries[at] - least) | 0);
    }
    return found;
  }

  numberOf(path: string): number | undefined {
    this.numbers ??= new Map(this.paths.map((known, number) => [known, number]));
    return this.numbers.get(path);
  }

  text(file: number): string | undefined {
    try {
      return readSourceNow(join(this.index.root, this.paths[file]));
    } catch (error) {
      if (error instanceof UserError) return undefined;
      throw error;
    }
  }

  /** A file read in the language of the one that asks, whose parser is at hand. */
  unit(file: number, language: Language): SourceUnit | undefined {
    const path = this.paths[file];
    const unit = this.shelf.take(path, language, () => this.open(file, language));
    if (unit && !pathsOfUnits.get(unit)) pathsOfUnits.set(unit, join(this.index.root, path));
    return unit;
  }

  private open(file: number, language: Language): { text: string; unit: SourceUnit | undefined } {
    const text = this.text(file);
    try {
      return { text: text ?? "", unit: text === undefined ? undefined : new SourceUnit(lex(text, language), language) };
    } catch (error) {
      if (error instanceof UserError) return { text: "", unit: undefined };
      throw error;
    }
  }

  /** Whether an analysis would take the same from this project. */
  satisfies(used: Dependencies): boolean {
    const hasMoved = used.files.some((file) => file.isQuoted && !this.isUnchanged(file));
    return !hasMoved && this.editedSince(used)?.length === 0;
  }

  /** The names of the bodies that an analysis read and that differ now. Undefined if anything else that it used does. */
  editedSince({ language, keys, digest, files }: Dependencies): string[] | undefined {
    if (this.digestOf(keys) !== digest) return undefined;
    const edited: string[][] = [];
    for (const used of files) {
      if (this.isUnchanged(used)) continue;
      const file = this.numberOf(used.path);
      const unit = used.parts && file !== undefined ? this.unit(file, language) : undefined;
      const own = unit && used.parts && editedIn(unit, used.parts);
      if (!own) return undefined;
      edited.push(own);
    }
    return edited.flat();
  }

  isUnchanged({ path, contentHash }: UsedFile): boolean {
    const file = this.numberOf(path);
    return file !== undefined && this.index.contentHashes[file] === contentHash;
  }

  digestOf(keys: readonly number[]): string {
    const signatures = new Float64Array(keys.map((key) => this.signatureOf(key)));
    return createHash("sha256").update(signatures).digest("base64url");
  }

  /** Changes when another set of files declares the key. */
  private signatureOf(key: number): number {
    let signature = this.signatures.get(key);
    if (signature !== undefined) return signature;
    const { entries, pathHashes } = this.index;
    signature = 0;
    for (let at = placeOf(this.index, key * KEY_STEP); entries[at] < (key + 1) * KEY_STEP; at++) {
      const entry = entries[at] - key * KEY_STEP;
      signature =
        (Math.imul(signature, 31) + (entry >> 1 === ANY_FILE ? 2 : pathHashes[entry >> 1]) + (entry & 1) + 1) | 0;
    }
    if (this.signatures.size >= MOST_SIGNATURES) this.signatures.clear();
    this.signatures.set(key, signature);
    return signature;
  }
}
