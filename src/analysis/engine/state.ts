import type { Call } from "../ir/instructions.js";
import type { ResourceKind } from "../library/rows.js";
import { Table } from "./table.js";
import type { Term } from "./terms.js";
import type { Note, Trail } from "./witness.js";

/** What a path knows of a number, or of a pointer's being null. */
export interface Range {
  readonly least: number;
  readonly most: number;
  /** Values between those that it does not have. */
  readonly holes: readonly number[];
  /** The function's own tests that gave it its ends. */
  readonly leastTest: Note | undefined;
  readonly mostTest: Note | undefined;
  /** Some path tested it from above, or from below, against a value that is not known. */
  readonly isCapped: boolean;
  readonly isFloored: boolean;
  /** The last value that a loop's test lets this counter have. */
  readonly limit: Term | undefined;
}

/** What an object holds where no cell says otherwise. */
export interface Backing {
  readonly kind: "undefined" | "zeroed" | "unknown";
  /** Tells its unknown values from those of the same places at another time. */
  readonly epoch: number;
  /** It is unset, though a callee that succeeded was given it. */
  readonly isLent?: boolean;
  /** The object that it is a copy of. */
  readonly source?: Term;
  /** Stands for its bytes as a whole, and carries their taint. */
  readonly content?: Term;
  /** The bytes of the string at its start, without the terminator. */
  readonly length?: Term;
  /** What may have left it with no terminator. */
  readonly unterminated?: Note;
}

/** A call of unknown code that was given a resource, and may have kept it. */
export interface Loan {
  readonly call: Call;
  readonly result: Term | undefined;
  /** `reads` takes it as `const`, and `makes` gave it through a pointer. */
  readonly role: "uses" | "reads" | "makes";
}

export interface Resource {
  /** `borrowed` belongs to someone else, and `escaped` may have got another owner. */
  readonly status: "held" | "released" | "escaped" | "borrowed";
  readonly kind: ResourceKind | "lock";
  readonly family?: string;
  readonly size?: Term;
  /** The descriptor that is closed with it. */
  readonly wrapped?: Term;
  readonly acquired?: Note;
  readonly released?: Note;
  /** What last took away a pointer to it. */
  readonly lost?: Note;
  readonly loans: readonly Loan[];
  /** It is an unknown call's result, and needs releasing only if the function itself says so. */
  readonly isPresumed?: boolean;
  /** For one that is presumed: the name under which its convention is counted. */
  readonly product?: string;
  /** It comes from code that is not in sight. Otherwise that code was seen to make nothing new. */
  readonly isOpaque?: boolean;
  /** It escaped into something that releases it on some paths. */
  readonly isDropped?: boolean;
  /** Paths with and without it were joined, so a later test may no longer tell which has it. */
  readonly isBlurred?: boolean;
}

/** A changed copy. A spread would give each copy another hidden class, which slows all the code that reads them. */
export function rangeWith(range: Range, changes: Partial<Range>): Range {
  const { least, most, holes, leastTest, mostTest, isCapped, isFloored, limit } = range;
  return Object.assign({ least, most, holes, leastTest, mostTest, isCapped, isFloored, limit }, changes);
}

/** As `rangeWith`. */
export function resourceWith(resource: Resource, changes?: Partial<Resource>): Resource {
  const { status, kind, family, size, wrapped, acquired, released, lost, loans } = resource;
  const { isPresumed, product, isOpaque, isDropped, isBlurred } = resource;
  return Object.assign(
    {
      status,
      kind,
      family,
      size,
      wrapped,
      acquired,
      released,
      lost,
      loans,
      isPresumed,
      product,
      isOpaque,
      isDropped,
      isBlurred,
    },
    changes,
  );
}

/** One path, or several that were joined. */
export class State {
  /** The epoch of the globals that have no backing. */
  globals = 0;
  /** How many guesses the path rests on. */
  doubt = 0;
  /** How many calls it has made. The longest way through a function is how it succeeds. */
  progress = 0;
  /** It needs an allocation to fail. */
  isOutOfMemory = false;
  isOver = false;
  trail: Trail | undefined = undefined;

  constructor(
    readonly registers: (Term | undefined)[],
    /** What addresses hold. */
    public cells: Table<Term> = new Table(1),
    public backings: Table<Backing> = new Table(2),
    public ranges: Table<Range> = new Table(4),
    public resources: Table<Resource> = new Table(8),
    /** Checkers' own facts. A join keeps those that hold on both sides. */
    public marks: Table<Note> = new Table(16),
  ) {}

  fork(): State {
    const { cells, backings, ranges, resources, marks } = this;
    const other = new State(
      this.registers.slice(),
      cells.fork(),
      backings.fork(),
      ranges.fork(),
      resources.fork(),
      marks.fork(),
    );
    other.globals = this.globals;
    other.doubt = this.doubt;
    other.progress = this.progress;
    other.isOutOfMemory = this.isOutOfMemory;
    other.trail = this.trail;
    return other;
  }
}
