/** Longer access paths are all one place. */
const DEEPEST = 6;

/** A step from one place to another starts with its kind. */
export const FIELD = ".";
export const ELEMENT = "[";
/** What a library's method makes of a value, or takes from it. */
export const PART = "(";
/** The same, but it may hold characters that the value does not. */
export const DECODED = "%";

/** What a static method that nothing describes makes of a value. It may have decoded it. */
export const UNSEEN_PART = "(?";

export const ANY_ELEMENT = "[]";
/** What has been written into a builder, a buffer or a stream. */
export const CONTENT = ".its content";
export const KEYS = ".its keys";
/** How many elements a list has, while that is known. */
export const LENGTH = ".its length";
const BEYOND = "(…";

/** A parameter by its number, a static field by its id, or something that the function itself makes. */
export type Root = number | string | undefined;

/** An access path. It names both where a value is kept and which value a test was about. */
export class Place {
  children: Map<string, Place> | undefined;
  readonly depth: number;

  constructor(
    readonly root: Root,
    readonly parent?: Place,
    readonly step: string = "",
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
  }

  /** Its value comes from the function's caller. */
  get isInput(): boolean {
    return this.root !== undefined;
  }

  child(wanted: string): Place {
    if (this.depth > DEEPEST) return this;
    const step = this.depth === DEEPEST ? BEYOND : wanted;
    this.children ??= new Map();
    let child = this.children.get(step);
    if (!child) {
      child = new Place(this.root, this, step);
      this.children.set(step, child);
    }
    return child;
  }

  /** What `byPlace` has for it, or for the nearest of its parents that it is a plain part of. */
  within<Entry>(byPlace: { get(place: Place): Entry | undefined }): Entry | undefined {
    return byPlace.get(this) ?? (this.step[0] === DECODED ? undefined : this.parent?.within(byPlace));
  }
}
