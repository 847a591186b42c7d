import { attempt } from "../../base/cache-sweep.js";
import { firstWhere } from "../../base/search.js";
import { declarationOf, definitionOf } from "../ir/c/definitions.js";
import type { Declaration } from "../ir/c/unit.js";
import type { Definition } from "../ir/instructions.js";
import { memo } from "../project/memo.js";
import type { Project } from "../project/project.js";
import { digestOf } from "../project/tree.js";
import type { Archive } from "./archive.js";
import type { Ruler } from "./codec.js";
import { type Listing, type Page, pageAfter, type StoredFunction } from "./page.js";
import { Routine } from "./routine.js";
import { Sheet } from "./sheet.js";

/**
 * A function's id has its configuration's digest, its place among its file's functions, that file's outline, and its
 * path. A plus sign marks a configuration that differs from the usual one.
 */
const ID = /^(\S+) (\d+) (\S*) (.*)$/s;

/** One project's functions, with what earlier scans have found of them. It reads a file only if that has changed. */
export class Ledger implements Ruler {
  /** Roughly the bytes that it keeps in memory. */
  weight = 0;
  private readonly sheets = new Map<string, Sheet>();
  private readonly changed = new Map<Sheet, number>();
  private readonly byId = new Map<string, Routine | undefined>();
  private readonly byDefinition = new Map<Definition, Routine>();
  private readonly digests = new Map<string, string>();
  private readonly answers = new Map<string, string>();

  constructor(
    private readonly project: Project,
    private readonly archive: Archive,
  ) {}

  /** Whether an earlier scan has gone through this very text. */
  knows(path: string): boolean {
    const page = this.sheets.get(path)?.page ?? this.archive.get(this.keyOf(path));
    if (page?.stamp !== this.project.stampOf(path)) return false;
    return this.sheetOf(path, page).page.listing !== undefined;
  }

  /** Throws a `LimitError` for a file that is past a limit. */
  listingOf(path: string): Omit<Listing, "ids"> & { readonly routines: readonly Routine[] } {
    const { project } = this;
    const sheet = this.sheetOf(path);
    const kept = sheet.page.listing;
    const known = kept?.ids.map((id) => this.routineNamed(id));
    if (kept && known?.every((routine) => routine !== undefined)) return { ...kept, routines: known };
    const units = project.unitsOf(path);
    const routines = units.flatMap(({ functions }) => functions.map((each) => this.routineOf(definitionOf(each))));
    const listing = { language: units[0].language, uncovered: project.uncoveredIn(path) };
    sheet.page.listing = { ...listing, ids: routines.map(({ id }) => id) };
    this.grow(sheet, 50 * routines.length);
    return { ...listing, routines };
  }

  routineOf(definition: Definition): Routine {
    return memo(this.byDefinition, definition, () => {
      const { path } = definition;
      const declaration = declarationOf(definition);
      const { configuration: spelling, isUsual, ordinal } = this.project.placeOf(declaration);
      const configuration = memo(
        this.digests,
        spelling,
        () => `${isUsual ? "" : "+"}${digestOf([spelling]).slice(0, 12)}`,
      );
      const id = `${configuration} ${ordinal} ${this.outlineOf(path)} ${path}`;
      const sheet = this.sheetFor(path, configuration);
      sheet.page.configurations[configuration] = spelling;
      const routine = this.byId.get(id) ?? this.enter(id, path, sheet, () => declaration);
      this.byId.set(id, routine);
      return routine;
    });
  }

  /** Nothing if the function may have gone, or cannot be found again. */
  routineNamed(id: string): Routine | undefined {
    return memo(this.byId, id, () => {
      const [, configuration, ordinal, outline, path] = ID.exec(id) as string[];
      if (outline !== this.outlineOf(path)) return undefined;
      const sheet = this.sheetFor(path, configuration);
      const spelling = sheet.page.configurations[configuration];
      const find = (): Declaration => this.project.functionAt(path, spelling, Number(ordinal));
      // A file may change after it was indexed, or an edit may take it past a limit.
      const isFound = spelling !== undefined && (id in sheet.page.functions || attempt(find));
      return isFound ? this.enter(id, path, sheet, find) : undefined;
    });
  }

  private enter(id: string, path: string, sheet: Sheet, find: () => Declaration): Routine {
    sheet.page.functions[id] ??= this.describe(find(), sheet.page);
    return new Routine(id, path, sheet.page.functions[id], sheet, () => definitionOf(find()));
  }

  private describe(declaration: Declaration, { stretches }: Page): StoredFunction {
    const { name, owners, startLine, endLine, size } = declaration;
    const { last, hasArms } = this.project.placeOf(declaration);
    const at = firstWhere(stretches, (stretch) => stretch.last >= last);
    const isWithin = at < stretches.length && startLine >= (stretches[at - 1]?.endLine ?? 0);
    return { name, owners, startLine, endLine, size, stretch: isWithin ? at : undefined, hasArms, runs: [] };
  }

  answerTo(key: string): string {
    return memo(this.answers, key, () => this.project.answerStamp(key));
  }

  stretchAt(path: string, line: number): number {
    return firstWhere(this.stretchesOf(path), ({ endLine }) => endLine >= line);
  }

  /** The lines after the last stretch, and all of a header's, count from the file's start. */
  endOf(path: string, stretch: number): number {
    return this.stretchesOf(path)[stretch]?.endLine ?? 0;
  }

  /** Changes with the text around a line. */
  stampAt(path: string, line: number): string {
    const stretches = this.stretchesOf(path);
    const at = this.stretchAt(path, line);
    return line < stretches[at]?.endLine ? stretches[at].digest : this.project.stampOf(path);
  }

  private stretchesOf(path: string): Page["stretches"] {
    return this.project.isHeader(path) ? [] : this.sheetOf(path).page.stretches;
  }

  private outlineOf(path: string): string {
    return this.project.outlineOf(path).slice(0, 12);
  }

  private keyOf(title: string): string {
    return `${this.project.headersStamp} ${this.project.outlineOf(title)} ${title}`;
  }

  /** A header may be seen under thousands of configurations. Each of the rare ones has a page for all headers. */
  private sheetFor(path: string, configuration: string): Sheet {
    return this.sheetOf(configuration[0] === "+" && this.project.isHeader(path) ? `<${configuration}>` : path);
  }

  private sheetOf(title: string, found?: Page): Sheet {
    return memo(this.sheets, title, () => {
      const { project } = this;
      const key = this.keyOf(title);
      const earlier = found ?? this.archive.get(key);
      const stamp = project.stampOf(title);
      const page = earlier?.stamp === stamp ? earlier : pageAfter(earlier, stamp, project.stretchesOf(title));
      this.weight += 2000 * Object.keys(page.functions).length;
      return new Sheet(this, key, page);
    });
  }

  grow(sheet: Sheet, bytes: number): void {
    this.changed.set(sheet, (this.changed.get(sheet) ?? 0) + bytes);
    this.weight += bytes;
  }

  /** Gives the archive what has been found since the last time. */
  commit(): void {
    for (const [{ key, page }, bytes] of this.changed) this.archive.set(key, page, bytes);
    this.changed.clear();
  }
}
