import type { Span, TypeName } from "./syntax.js";

/** Where a function stands among a file's tokens. Finding it needs no grammar, so one bad body costs no other. */
export interface FunctionSite extends Span {
  readonly name: string;
  readonly owners: readonly string[];
  readonly parameters: readonly ParameterSite[];
  /** Where the code starts: the opening brace, a constructor's initialisers, or a Java field's declaration. */
  readonly body: number;
  /** False when the head or the end of the function is a guess. */
  readonly certain: boolean;
}

export interface ParameterSite extends Span {
  readonly name: number;
  readonly type: TypeName;
}

export function parameterAt({ first, last }: Span, name: number, type: TypeName): ParameterSite {
  return { first, last, name, type };
}
