import type { Step } from "../hazard.js";
import type { Callee, Dispatch, Field, Scalar } from "../ir/instructions.js";
import type { Callsite, EventKind } from "./checker.js";
import type { Backing, Range, Resource } from "./state.js";
import type { Origin, Taint } from "./terms.js";

/** A term as a caller sees it. One object is one value. */
export type Shape =
  | { readonly kind: "number"; readonly value: number }
  | { readonly kind: "parameter"; readonly index: number }
  | { readonly kind: "constant"; readonly name: string }
  | { readonly kind: "global"; readonly name: string; readonly size?: number; readonly isArray: boolean }
  | { readonly kind: "string"; readonly text: string; readonly size: number; readonly width: number }
  | { readonly kind: "function"; readonly callee: Callee }
  | { readonly kind: "load"; readonly address: Shape; readonly type: Scalar }
  | { readonly kind: "field"; readonly base: Shape; readonly field: Field }
  | {
      readonly kind: "sum";
      readonly atoms: readonly Shape[];
      readonly factors: readonly number[];
      readonly value: number;
      readonly base?: Shape;
    }
  | {
      readonly kind: "operation";
      readonly name: string;
      readonly left: Shape;
      readonly right?: Shape;
      readonly type: Scalar;
    }
  | {
      readonly kind: "symbol";
      readonly id: number;
      readonly type: Scalar;
      readonly least: number;
      readonly most: number;
      readonly isCounter: boolean;
      readonly from?: Shape;
      readonly taint?: { readonly source: Taint["source"]; readonly steps: readonly Step[] };
      readonly origin?: Omit<Origin, "note"> & { readonly steps: readonly Step[] };
    };

export interface Constraint {
  readonly value: Shape;
  readonly range: Range;
  readonly limit?: Shape;
}

/** What has become of a resource. One that is `borrowed` was given to unknown code. */
export interface Transfer
  extends Pick<Resource, "status" | "kind" | "family" | "isPresumed" | "isOpaque" | "isDropped"> {
  readonly value: Shape;
  readonly size?: Shape;
  /** For one that is dropped: the member that counts its references. */
  readonly counter?: Shape;
  /** The callee acquired it. */
  readonly isNew: boolean;
  readonly isReadOnly: boolean;
  /** How it was acquired, or released. */
  readonly steps: readonly Step[];
}

export interface Overwrite {
  readonly region: Shape;
  readonly kind: Backing["kind"];
  readonly source?: Shape;
  readonly content?: Shape;
  readonly length?: Shape;
}

/** One way in which a function returns. */
export interface Case {
  readonly when: readonly Constraint[];
  readonly result?: Shape;
  readonly transfers: readonly Transfer[];
  readonly overwrites: readonly Overwrite[];
  readonly stores: readonly (readonly [address: Shape, value: Shape])[];
  readonly changesGlobals: boolean;
  /** It is how the function's longest path ends. */
  readonly isSuccess: boolean;
  /** A failed allocation can lead to it. */
  readonly isOutOfMemory: boolean;
  readonly doubt: number;
}

/** An event that only a caller can judge. */
export interface Need extends Omit<Callsite, "isConditional"> {
  readonly kind: EventKind;
  readonly value: Shape;
  readonly size?: Shape;
  readonly detail?: string;
  readonly subject: string;
  readonly actor?: string;
  readonly arguments?: readonly Shape[];
  readonly dispatch?: Dispatch;
  readonly when: readonly Constraint[];
  /** It also depends on what unknown code returned. */
  readonly isGuarded: boolean;
}

/** What a function does, for its callers. With no case it never returns. */
export interface Summary {
  readonly cases: readonly Case[];
  readonly needs: readonly Need[];
  readonly parameters: number;
  /** It is declared to take further arguments. */
  readonly isVariadic: boolean;
  /** Some path ends in a `throw`, its own or a callee's. */
  readonly mayThrow: boolean;
  /** It changes and makes nothing, so what it gives is only lent. */
  readonly isPure: boolean;
}
