import type { Language } from "../code/source/syntax.js";
import { type Lexed, lex } from "../code/source/tokens/lexer.js";
import type { SourceUnit } from "../code/source/unit.js";

interface Shelved {
  readonly text: string;
  /** Absent for a file that cannot be read. */
  readonly unit: SourceUnit | undefined;
}

/** The tokens take about fifteen times as much. */
const MOST_CHARACTERS = 4 * 2 ** 20;

/** The files that a thread has lexed lately, by their paths from the root. */
export class Shelf {
  private readonly files: Map<string, Shelved> = new Map();
  private characters = 0;

  /** Makes room by dropping the files that were wanted longest ago. */
  take(path: string, language: Language, open: () => Shelved): SourceUnit | undefined {
    const key = `${language} ${path}`;
    const kept = this.files.get(key);
    const file = kept ?? open();
    if (!kept) this.characters += file.text.length;
    this.files.delete(key);
    this.files.set(key, file);
    for (const [oldest, { text }] of this.files) {
      if (this.characters <= MOST_CHARACTERS) break;
      this.files.delete(oldest);
      this.characters -= text.length;
    }
    return file.unit;
  }

  /** Keeps a file that may be wanted later, if there is room. */
  offer(path: string, text: string, unit: SourceUnit): void {
    if (this.characters + text.length <= MOST_CHARACTERS) this.take(path, unit.language, () => ({ text, unit }));
  }

  /** The tokens of a file's present text. */
  lex(path: string, text: string, language: Language): Lexed {
    const kept = this.files.get(`${language} ${path}`);
    return kept?.unit && kept.text === text ? kept.unit.lexed : lex(text, language);
  }
}
