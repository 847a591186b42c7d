import type { Summary } from "../engine/summary.js";
import type { Hazard } from "../hazard.js";
import type { Definition, Procedure } from "../ir/instructions.js";
import { digestOf } from "../project/tree.js";
import { decode, encode } from "./codec.js";
import { addRun, type StoredFunction, type StoredRun } from "./page.js";
import type { Sheet, Told } from "./sheet.js";

/** What a run finds in a function itself, or why it was given up. `facts` are by checker. */
export type Report =
  | {
      readonly isPartial: boolean;
      readonly isCut: boolean;
      readonly hazards: readonly Hazard[];
      readonly facts: readonly unknown[];
    }
  | { readonly reason: string };

export interface Outcome {
  /** Absent if it is unknown code to its callers. */
  readonly summary: Summary | undefined;
  readonly report: Report;
  readonly told: readonly (Told & { readonly callee: Routine })[];
  readonly lookups: ReadonlySet<string>;
}

/** In memory, for each byte of its text. */
const BYTES_OF_A_SUMMARY = 8;

/** A function under one configuration, with the runs that have been made of it. Only `lower` reads its file. */
export class Routine implements Definition {
  readonly name: string;
  readonly owners: readonly string[];
  readonly startLine: number;
  readonly endLine: number;
  readonly size: number;
  /** Those that this project has made or taken up. */
  private readonly results = new Map<StoredRun, Result>();

  constructor(
    readonly id: string,
    readonly path: string,
    private readonly stored: StoredFunction,
    readonly sheet: Sheet,
    private readonly definition: () => Definition,
  ) {
    this.name = stored.name;
    this.owners = stored.owners;
    this.startLine = stored.startLine;
    this.endLine = stored.endLine;
    this.size = stored.size;
  }

  lower(): Procedure {
    return this.definition().lower();
  }

  /** An earlier run that would find the same, given what `tell` now says of each callee. */
  recall(tell: (callee: Routine) => string, again: () => Outcome): Result | undefined {
    const { sheet, results } = this;
    const isAsTold = (place: number): boolean => {
      const { callee, digest } = sheet.toldAt(place);
      return callee !== undefined && tell(callee) === digest;
    };
    // Of two threads' equal runs, one may have been asked for its summary. The copy also keeps out recursive calls' runs.
    const runs = this.stored.runs.toSorted((a, b) => Number(a.digest === undefined) - Number(b.digest === undefined));
    const run = runs.find((each) => (results.has(each) || sheet.isCurrent(each)) && each.told.every(isAsTold));
    if (run && !results.has(run)) results.set(run, new Result(this, run, again));
    return run && results.get(run);
  }

  keep(outcome: Outcome): Result {
    const { sheet, path } = this;
    const { ledger } = sheet;
    const report = encode(outcome.report, path, ledger);
    if (!report.isWhole) throw new Error("a checker's facts are not plain data");
    const isPinned = this.stored.hasArms && "hazards" in outcome.report && outcome.report.hazards.length > 0;
    const pins = new Map((isPinned ? report.stretches : []).map((stretch) => [`${stretch}`, stretch]));
    const run: StoredRun = {
      told: outcome.told.map(({ callee, digest }) => sheet.placeOfTold(callee, digest)),
      lookups: Array.from(outcome.lookups, (key) => sheet.placeOfLookup(key)),
      time: Date.now(),
      report: report.text,
      pins: Array.from(pins.values(), ([file, stretch]) => [file, stretch, ledger.endOf(file, stretch)]),
    };
    addRun(this.stored, run);
    ledger.grow(sheet, 400 + report.text.length + 50 * (run.told.length + run.lookups.length));
    const { summary } = outcome;
    const result = new Result(this, run, () => ({ summary }), outcome.report);
    this.results.set(run, result);
    return result;
  }
}

/** One run. Its parts are turned into text, or back, when they are first asked for. */
export class Result {
  private known: Pick<Outcome, "summary"> | undefined;

  /** `again` gives the summary that the page lacks. */
  constructor(
    private readonly routine: Routine,
    private readonly run: StoredRun,
    private readonly again: () => Pick<Outcome, "summary">,
    private ownReport?: Report,
  ) {}

  get report(): Report {
    this.ownReport ??= decode<Report>(this.run.report, this.routine.sheet.ledger);
    return this.ownReport;
  }

  get summary(): Summary | undefined {
    if (!this.known) {
      const { digest, summary } = this.run;
      const { ledger } = this.routine.sheet;
      this.known = {
        summary: digest === "" ? undefined : summary ? decode<Summary>(summary, ledger) : this.again().summary,
      };
      ledger.weight += BYTES_OF_A_SUMMARY * (summary?.length ?? 0);
    }
    return this.known.summary;
  }

  /** Equal for summaries that do the same. Empty for none. */
  get digest(): string {
    const { run, routine } = this;
    if (run.digest !== undefined) return run.digest;
    const { summary } = this;
    const { ledger } = routine.sheet;
    const encoded = summary && encode(summary, routine.path, ledger);
    run.digest = encoded ? digestOf([encoded.text]).slice(0, 16) : "";
    if (encoded?.isWhole) run.summary = encoded.text;
    ledger.grow(routine.sheet, encoded?.text.length ?? 0);
    ledger.weight += BYTES_OF_A_SUMMARY * (encoded?.text.length ?? 0);
    return run.digest;
  }
}
