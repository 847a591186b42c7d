import type { Language, Variable } from "../source/syntax.js";

/** Each place under one variable has a bit. Later ones share their parent's, so nothing overwrites them for certain. */
const MAX_PLACES = 30;

/**
 * An access path: a variable or global, a field of a place, or what a place points to. `p->a` is the field `a` of
 * the pointee of `p`, and all elements of an array are its pointee. A function has one object for each path.
 */
export class Place {
  readonly root: Place;
  /** Its own bit among its root's places, with those of its fields. */
  near: number;
  /** The same with everything reached through pointers. */
  deep: number;
  /** It has no bit of its own. */
  readonly shared: boolean;
  /** It is indexed or moved as a pointer, so its pointee stands for many elements. */
  indexed = false;
  /** The function follows it, or otherwise shows it to be a pointer. */
  followed = false;
  pointee: Place | undefined = undefined;
  /** Kept by `placeText`, since one place labels many edges. */
  text: string | undefined = undefined;
  private fields: Map<string, Place> | undefined = undefined;
  private count = 1;
  private readonly bit: number;

  constructor(
    /** The name of the variable or field. A pointee has none. */
    readonly name: string | undefined,
    readonly parent: Place | undefined,
    /** Set on the root of a parameter or local. */
    readonly variable: Variable | undefined,
  ) {
    this.root = parent ? parent.root : this;
    this.shared = parent !== undefined && this.root.count >= MAX_PLACES;
    this.bit = !parent ? 1 : this.shared ? parent.bit : 1 << this.root.count++;
    this.near = this.bit;
    this.deep = this.bit;
    let near = name !== undefined;
    for (let above = parent; above; above = above.parent) {
      above.deep |= this.bit;
      if (near) above.near |= this.bit;
      near &&= above.name !== undefined;
    }
  }

  field(name: string): Place {
    this.fields ??= new Map();
    let place = this.fields.get(name);
    if (!place) {
      place = new Place(name, this, undefined);
      this.fields.set(name, place);
    }
    return place;
  }

  target(): Place {
    this.pointee ??= new Place(undefined, this, undefined);
    return this.pointee;
  }

  /** Whether it stands for exactly one location, which a store therefore overwrites. */
  get single(): boolean {
    for (let place: Place = this; place.parent; place = place.parent) {
      if (place.shared || (place.name === undefined && place.parent.indexed)) return false;
    }
    return true;
  }
}

/** The place as it would be written: `hdr->len`, `*p`, `buf[]`. */
export function placeText(place: Place, language: Language): string {
  place.text ??= spell(place, language);
  return place.text;
}

function spell({ name, parent }: Place, language: Language): string {
  if (!parent) return name ?? "";
  if (name === undefined) {
    const pointer = placeText(parent, language);
    return parent.indexed ? `${pointer}[]` : language === "java" ? pointer : `*${pointer}`;
  }
  const arrow = language !== "java" && parent.name === undefined && parent.parent && !parent.parent.indexed;
  return arrow ? `${placeText(parent.parent, language)}->${name}` : `${placeText(parent, language)}.${name}`;
}

/**
 * - `read`: the value and its fields. `escape`: also all that it points to, as when it is passed or copied.
 * - `write`: a store that happens whenever the statement runs. `declare`: the same, with no value.
 * - `mayWrite`: a store that may not happen or may hit another element. `call`: what a callee may store.
 * - `step`: `++`, `+=` and the like, which leave a pointer on the same object.
 */
export type AccessKind = "read" | "escape" | "write" | "declare" | "mayWrite" | "call" | "step";

export interface Access {
  readonly node: number;
  readonly place: Place;
  readonly kind: AccessKind;
}

export function isUse(access: Access): boolean {
  return access.kind === "read" || access.kind === "escape";
}
