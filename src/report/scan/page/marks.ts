import { keyText, marksText, VERDICTS } from "../../../scan/findings/marks-format.js";
import type { FindingKey, Mark, MarksFile } from "../../../scan/types.js";
import type { Row } from "./data.js";

/** What the browser keeps of one finding. */
interface Decision {
  /** Absent when the file's mark was taken away. */
  readonly mark?: Mark;
  /** What the marks file said of the finding then. If it now says something else, that is newer. */
  readonly over: string;
}

const PREFIX = "vulnlens mark ";

function textOf(mark: Mark | undefined): string {
  return mark ? `${mark.verdict} ${mark.note ?? ""}` : "";
}

/** It outlasts an edit of the neighbouring statements, but does not tell copies of one flaw apart. */
function looseKeyOf({ path, function: name, cwe, statement, source, sink }: FindingKey): string {
  return JSON.stringify([path, name, cwe, statement, source, sink]);
}

/** The marks of the file that the scan read, with the reader's own on top. Those are kept in the browser's storage. */
export class Marks {
  /** The browser has refused to keep one. */
  isUnsaved = false;
  private readonly unsaved: Map<Row, Decision> = new Map();
  private readonly copies: Map<string, number> = new Map();

  constructor(
    private readonly rows: readonly Row[],
    readonly file: MarksFile | null,
  ) {
    const own = rows.flatMap(({ keys }) => keys?.[0] ?? []);
    const shown = new Set(own.map(({ entry }) => entry));
    for (const key of [...own, ...(file?.entries.filter((_, at) => !shown.has(at)) ?? [])].map(looseKeyOf))
      this.copies.set(key, (this.copies.get(key) ?? 0) + 1);
  }

  canMark({ keys }: Row): boolean {
    return this.file !== null && keys !== undefined && keys.length > 0;
  }

  of(row: Row): Mark | undefined {
    const decision = this.unsaved.get(row) ?? this.stored(row);
    return decision?.over === textOf(row.mark) ? decision.mark : row.mark;
  }

  set(row: Row, mark: Mark | undefined): void {
    const decision: Decision = { mark, over: textOf(row.mark) };
    try {
      for (const name of this.namesOf(row)) localStorage.setItem(name, JSON.stringify(decision));
      this.unsaved.delete(row);
    } catch {
      this.unsaved.set(row, decision);
      this.isUnsaved = true;
    }
  }

  /** The findings whose marks are not those of the file. */
  changed(): Row[] {
    return this.rows.filter((row) => textOf(this.of(row)) !== textOf(row.mark));
  }

  /** The whole marks file, with its entries for findings that this report does not list. */
  fileText(file: MarksFile): string {
    return marksText(
      file,
      this.changed().map((row) => ({ keys: row.keys ?? [], mark: this.of(row) })),
    );
  }

  private namesOf(row: Row): string[] {
    const [key] = this.canMark(row) ? (row.keys ?? []) : [];
    if (!key) return [];
    const loose = looseKeyOf(key);
    // The loose name comes first, as every report of the finding writes to it.
    return [...(this.copies.get(loose) === 1 ? [loose] : []), keyText(key)].map((name) => PREFIX + name);
  }

  private stored(row: Row): Decision | undefined {
    try {
      const text = this.namesOf(row)
        .map((name) => localStorage.getItem(name))
        .find(Boolean);
      const { mark, over } = JSON.parse(text ?? "{}");
      const isSound = !mark || (VERDICTS.includes(mark.verdict) && typeof (mark.note ?? "") === "string");
      return isSound ? { mark, over } : undefined;
    } catch {
      return undefined;
    }
  }
}
