import type { RecordType } from "../code/source/outline.js";
import type { TypeName } from "../code/source/syntax.js";
import type { NumberType } from "./numbers.js";
import type { Trail } from "./trail.js";
import { NOTHING, type Value } from "./value.js";

/** `frame` is a local variable or `alloca`'s memory. `outside` is whatever other code can reach too. */
export type Storage = "frame" | "heap" | "outside";

/** A place that holds a value: a variable, a block of memory, an object, or a field or element of one of those. */
export class Cell {
  /** Its place in a `State`, once it has been written. */
  slot = -1;
  children: Map<string, Cell> | undefined = undefined;
  /** What its first value points to, when that value is unknown. */
  pointee: Cell | undefined = undefined;
  /** What it holds until it is written. A child takes that from its parent instead. */
  initial: Value = NOTHING;
  /** The parent's value that `initial` was worked out from. */
  inheritedFrom: Value | undefined = undefined;
  type: TypeName | undefined = undefined;
  /** What `type` stands for, looked up when first needed. Null if it is no such thing. */
  number: NumberType | null | undefined = undefined;
  record: RecordType | null | undefined = undefined;
  /** For an array or a block, its size in bytes. */
  size: Value | undefined = undefined;
  /** Where it was declared or allocated. */
  origin: Trail | undefined = undefined;
  /** The symbol of the length of the string in it, and for that symbol, the way back. */
  length: Cell | undefined = undefined;
  lengthOf: Cell | undefined = undefined;
  /** For a block from `realloc`, the variable that held the old one. */
  resizes: Cell | undefined = undefined;
  /** A variable of the analysed function has pointed to it. */
  isHeld = false;
  /** The compiler releases what it holds when its scope ends. */
  isCleanedUp = false;
  /** It is on the list of places that an unknown call may change. */
  isWatched = false;

  constructor(
    readonly storage: Storage,
    readonly name: string,
    readonly parent: Cell | undefined = undefined,
  ) {}

  child(key: string): Cell {
    this.children ??= new Map();
    let child = this.children.get(key);
    if (!child) {
      child = new Cell(this.storage, key, this);
      this.children.set(key, child);
    }
    return child;
  }
}
