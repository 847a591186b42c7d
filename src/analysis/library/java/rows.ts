/** What a library file says of Java. docs/reference/library-files.md explains each key to users. */
import { DANGERS } from "../vocabulary.js";

/** An argument's number or several, `"2+"` for that and all later ones, or `"this"`. */
export type Subject = number | string | readonly (number | string)[];

/** A `number` is no harm here: the path engine follows numbers. */
export const HARMS = [
  ...DANGERS.filter((danger) => danger !== "number"),
  ...(["nosql", "probe", "header", "origin", "reflection", "regex", "xml", "secret", "iv", "token", "digest"] as const),
] as const;
export type Harm = (typeof HARMS)[number];

export const SOURCES = ["remote", "archive", "listing", "response", "local", "random", "decoded"] as const;
export type Source = (typeof SOURCES)[number];

export const FLAWS = [
  "weak-cipher",
  "weak-hash",
  "weak-random",
  "open-cookie",
  "xml-entities",
  "disabled-tls-check",
  "short-key",
  "unverified-jwt",
  "disabled-csrf",
  "open-cors",
] as const;
export type Flaw = (typeof FLAWS)[number];

/** What a call proves of an argument, when it gives `passes` or, without that, when it returns at all. */
export interface Validation {
  readonly of: Subject;
  readonly passes?: boolean;
  /** A class of a regular expression, such as `[0-9a-f-]`: the text has no other characters. */
  readonly allows?: string;
  readonly clears?: "all" | readonly string[];
  /** A literal argument must hold one of these characters, or the test is about something else. */
  readonly mentions?: string;
}

export interface JavaRow {
  /** By argument: a regular expression for the whole of its constant, or of the constant's name, in either case. */
  readonly when?: Readonly<Record<string, string>>;
  /** An artifact and the version from which the row no longer holds. */
  readonly until?: string;
  readonly returns?: string;
  /** The types of the parameters of a lambda that it is given. */
  readonly lambda?: readonly string[];
  readonly source?: Source;
  /** Its input is a request's path: one whose `..` the server has `resolved`, or the `raw` one. */
  readonly route?: "resolved" | "raw";
  readonly trusts?: readonly string[];
  /** In a method that overrides it, these parameters are remote input. */
  readonly receives?: Subject;
  readonly sinks?: Readonly<Partial<Record<string, Subject>>>;
  /** Its sinks do harm only if this is `unsafe` for that harm. */
  readonly through?: Subject;
  readonly unsafe?: boolean | Harm | Flaw;
  readonly secures?: true | number;
  /** From here on, the whole program is kept from these harms by a sandbox or a hook that is not judged. */
  readonly confines?: readonly Harm[];
  readonly needsSecured?: { readonly of: Subject; readonly flaw: Flaw };
  readonly from?: Subject;
  readonly into?: Subject;
  readonly mutates?: boolean;
  readonly value?: string;
  readonly sanitises?: "all" | readonly string[];
  readonly removes?: string;
  readonly allows?: string;
  readonly decodes?: boolean;
  readonly validates?: Validation;
  readonly algorithm?: "cipher" | "hash";
  readonly flaw?: Flaw;
  readonly collection?: string;
  readonly mayFail?: boolean;
  readonly exits?: boolean;
  readonly asserts?: boolean;
  readonly model?: string;
}

/** What an annotation says of the declaration that it is on. */
export interface AnnotationRow {
  /** The parameter or field holds input. */
  readonly source?: Source;
  /** That input is one segment of the request's path. */
  readonly segment?: boolean;
  /** The method takes requests. Its plain parameters are input, and its result is the response's `body`, a `view`, or neither. */
  readonly handler?: "body" | "view" | "none";
  /** A handler's result is the response's body, whatever `handler` says. */
  readonly body?: boolean;
  /** The element that names the response's content type. */
  readonly produces?: string;
  /** It leaves a handler's parameter plain, as a constraint does. */
  readonly neutral?: boolean;
  /** Its value is SQL, in which `${name}` pastes a parameter. */
  readonly query?: boolean;
}

export interface FieldRow {
  readonly type?: string;
  readonly value?: string | number;
  readonly source?: Source;
}

export interface ClassRow {
  readonly extends?: string;
  /** No value of it can hold hostile text. */
  readonly harmless?: boolean;
  /** A method with no row gives what its arguments hold, as well as what its object does. */
  readonly carries?: boolean;
  /** A method with no row gives the object itself. */
  readonly fluent?: boolean;
  /** A handler's plain parameter of this type is input. */
  readonly bound?: boolean;
  /** In a subclass, the framework calls the public setters with remote input. */
  readonly setters?: boolean;
  readonly annotation?: AnnotationRow;
  readonly fields?: Readonly<Record<string, FieldRow>>;
  readonly methods?: Readonly<Record<string, JavaRow | readonly JavaRow[]>>;
}
