import { keyText, marksText, VERDICTS } from "../../../scan/findings/marks-format.js";
import type { FindingKey, Mark } from "../../../scan/types.js";
import type { ReportMarks, Row } from "./data.js";

/** What the browser keeps of one finding. */
interface Decision {
  /** Absent when the file's mark was taken away. */
  readonly mark?: Mark;
  /** What the marks file said of the finding then. If it now says something else, that is newer. */
  readonly over: string;
  /** The digest of the file that it was exported on top of. If the file has since changed without it, it was dropped. */
  readonly exportedOver?: string;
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
    readonly file: ReportMarks | null,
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
    const decision = this.decisionOn(row);
    return decision && !this.isDropped(decision) ? decision.mark : row.mark;
  }

  set(row: Row, mark: Mark | undefined, exportedOver?: string): void {
    const decision: Decision = { mark, over: textOf(row.mark), exportedOver };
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

  /** The findings whose exported marks the file lacks: their lines were deleted, or the export was never saved. */
  dropped(): Row[] {
    return this.rows.filter((row) => {
      const decision = this.decisionOn(row);
      return decision && this.isDropped(decision) && textOf(decision.mark) !== textOf(row.mark);
    });
  }

  restore(): void {
    for (const row of this.dropped()) this.set(row, this.decisionOn(row)?.mark);
  }

  /** The whole marks file, with its entries for findings that this report does not list. */
  export(file: ReportMarks): string {
    const markings = this.changed().map((row) => ({ row, keys: row.keys ?? [], mark: this.of(row) }));
    for (const { row, mark } of markings) this.set(row, mark, file.digest);
    return marksText(file, markings);
  }

  private decisionOn(row: Row): Decision | undefined {
    const decision = this.unsaved.get(row) ?? this.stored(row);
    return decision?.over === textOf(row.mark) ? decision : undefined;
  }

  private isDropped({ exportedOver }: Decision): boolean {
    return exportedOver !== undefined && exportedOver !== this.file?.digest;
  }

  private namesOf(row: Row): string[] {
    const [key] = this.canMark(row) ? (row.keys ?? []) : [];
    if (!key) return [];
    const loose = looseKeyOf(key);
    const prefix = `${PREFIX}${this.file?.project} `;
    // The loose name comes first, as every report of the finding writes to it.
    return [...(this.copies.get(loose) === 1 ? [loose] : []), keyText(key)].map((name) => prefix + name);
  }

  private stored(row: Row): Decision | undefined {
    try {
      const text = this.namesOf(row)
        .map((name) => localStorage.getItem(name))
        .find(Boolean);
      const { mark, over, exportedOver } = JSON.parse(text ?? "{}");
      const isSound = !mark || (VERDICTS.includes(mark.verdict) && typeof (mark.note ?? "") === "string");
      return isSound ? { mark, over, exportedOver } : undefined;
    } catch {
      return undefined;
    }
  }
}
