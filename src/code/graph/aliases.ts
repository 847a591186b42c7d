import type { Access, Place } from "./places.js";

const MAX_TARGETS = 8;

interface Targets {
  readonly places: Place[];
  /** It is also given values that we know nothing about. */
  open: boolean;
}

/** What each local pointer is made to point at anywhere in the function: `p = &x`, `p = buf`, and copies of those. */
export class Aliases {
  private readonly targets = new Map<Place, Targets>();
  private any = false;

  /** Records `pointer = &target`, or with no target, that it gets an unknown value. */
  assign(pointer: Place, target: Place | undefined): void {
    let known = this.targets.get(pointer);
    if (!known) {
      known = { places: [], open: pointer.variable?.storage === "parameter" };
      this.targets.set(pointer, known);
    }
    if (!target || target.root === pointer || known.places.length >= MAX_TARGETS) known.open = true;
    else if (!known.places.includes(target)) {
      known.places.push(target);
      this.any = true;
    }
  }

  copy(pointer: Place, original: Place): void {
    const known = this.targets.get(original);
    if (!known || known.open) this.assign(pointer, undefined);
    for (const target of known?.places ?? []) this.assign(pointer, target);
  }

  /** Repeats each access through a pointer on the places that it points at. */
  expand(accesses: Access[]): Access[] {
    if (!this.any) return accesses;
    const expanded: Access[] = [];
    for (const access of accesses) {
      expanded.push(access);
      const { node, place } = access;
      const known = this.targets.get(place.root);
      if (!known || (place === place.root && access.kind !== "escape")) continue;
      const certain = !known.open && known.places.length === 1 && !place.root.indexed;
      const kind = !certain && (access.kind === "write" || access.kind === "step") ? "mayWrite" : access.kind;
      for (const target of known.places) {
        const moved = place === place.root ? target : rebase(place, target);
        if (moved) expanded.push({ node, place: moved, kind });
      }
    }
    return expanded;
  }
}

/** The path of `place`, with `target` for its root's pointee. */
function rebase(place: Place, target: Place): Place | undefined {
  if (!place.parent) return undefined;
  if (place === place.root.pointee) return target;
  const parent = rebase(place.parent, target);
  return place.name === undefined ? parent?.target() : parent?.field(place.name);
}
