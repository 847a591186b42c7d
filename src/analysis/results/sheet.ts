import type { Ledger } from "./ledger.js";
import { type Page, placerFor, type StoredRun } from "./page.js";
import type { Routine } from "./routine.js";

/** What a run was told of a callee. */
export interface Told {
  /** Absent if it is gone. */
  readonly callee: Routine | undefined;
  readonly digest: string;
}

function partsOf(text: string): [string, string] {
  const tab = text.lastIndexOf("\t");
  return [text.slice(0, tab), text.slice(tab + 1)];
}

/** A page, as one project sees it. */
export class Sheet {
  /** Both by the place of a text. */
  private readonly told = new Map<number, Told>();
  private readonly truths = new Map<number, boolean>();
  private place: ((text: string) => number) | undefined;

  constructor(
    readonly ledger: Ledger,
    readonly key: string,
    readonly page: Page,
  ) {}

  /** Whether all but a run's callees is as it was. */
  isCurrent({ lookups, pins }: StoredRun): boolean {
    for (let at = 0; at < lookups.length; at++) if (!this.isTrue(lookups[at])) return false;
    return pins.every(([path, stretch, endLine]) => this.ledger.endOf(path, stretch) === endLine);
  }

  private isTrue(place: number): boolean {
    let truth = this.truths.get(place);
    if (truth === undefined) {
      const [key, answer] = partsOf(this.page.texts[place]);
      truth = this.ledger.answerTo(key) === answer;
      this.truths.set(place, truth);
    }
    return truth;
  }

  toldAt(place: number): Told {
    let told = this.told.get(place);
    if (!told) {
      const [id, digest] = partsOf(this.page.texts[place]);
      told = { callee: this.ledger.routineNamed(id), digest };
      this.told.set(place, told);
    }
    return told;
  }

  placeOfTold({ id }: Routine, digest: string): number {
    return this.placeOf(`${id}\t${digest}`);
  }

  placeOfLookup(key: string): number {
    return this.placeOf(`${key}\t${this.ledger.answerTo(key)}`);
  }

  private placeOf(text: string): number {
    this.place ??= placerFor(this.page);
    return this.place(text);
  }
}
