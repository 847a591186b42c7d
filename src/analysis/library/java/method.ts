import type { OutsideMethod } from "../../ir/java/symbols.js";
import type { TypeName } from "../../ir/java/syntax.js";
import type { JavaRow, Subject } from "./rows.js";

/** A method outside the project, as one call sees it. */
export class LibraryMethod implements OutsideMethod {
  readonly isDeclared = false;
  readonly mayBeMacro = false;
  readonly neverReturns: boolean;
  readonly isFunctional: boolean;
  readonly isSecuring: boolean;

  constructor(
    /** As a step names it: `Statement.execute`, or `new File`. */
    readonly name: string,
    readonly member: string,
    readonly hasObject: boolean,
    readonly rows: readonly JavaRow[],
    readonly isListed: boolean,
    readonly returns: TypeName | undefined,
    readonly lambda: readonly TypeName[] | undefined,
  ) {
    this.neverReturns = rows.some(({ exits }) => exits);
    this.isSecuring = rows.some(({ secures, when }) => secures === true && !when);
    this.isFunctional = rows.some(({ model }) => model === "invoke");
  }

  definition(): undefined {
    return undefined;
  }

  /** The places among a call's `count` arguments, of which the object is the first. */
  placesOf(subject: Subject | undefined, count: number): number[] {
    if (subject === undefined) return [];
    if (typeof subject === "object") return subject.flatMap((each) => this.placesOf(each, count));
    if (subject === "this") return this.hasObject ? [0] : [];
    const first = Number.parseInt(String(subject), 10) + Number(this.hasObject);
    const end = typeof subject === "number" ? Math.min(first + 1, count) : count;
    const places: number[] = [];
    for (let at = first; at < end; at++) places.push(at);
    return places;
  }
}
