/** The patterns that a framework makes a handler's input match: a route's, and Bean Validation's. */
import { lineageOf } from "../../ir/java/members.js";
import type { MethodSymbol } from "../../ir/java/symbols.js";
import { simpleName } from "../../ir/java/types.js";
import type { JavaLibrary } from "../../library/java/library.js";
import { type Annotation, annotationsOf } from "./annotations.js";

export interface Constraint {
  /** The object counts as the first. */
  readonly parameter: number;
  /** Absent if it is the parameter itself that matches. */
  readonly field?: string;
  readonly pattern: string;
}

const VARIABLE = /\{\s*(\w+)\s*:\s*((?:[^{}]|\{[\d,]*\})+)\}/g;

function called(annotations: readonly Annotation[], wanted: RegExp): Annotation | undefined {
  return annotations.find(({ name }) => wanted.test(simpleName(name)));
}

function patternsIn(annotations: readonly Annotation[]): string[] {
  return called(annotations, /^Pattern$/)?.textsOf("regexp") ?? [];
}

/** What a path's variable matches, if every route of the mapping says so. */
function patternsOfRoute(variable: string, annotations: readonly Annotation[]): string[] {
  const mapping = called(annotations, /Mapping$|^Path$/);
  const routes = ["value", "path"].flatMap((element) => mapping?.textsOf(element) ?? []);
  const found = routes.map((route) => [...route.matchAll(VARIABLE)].find((each) => each[1] === variable)?.[2]);
  return found.length > 0 && found.every(Boolean) ? [found.join("|")] : [];
}

/** The parameters that are one segment of the path. `{*name}` takes all the rest of it. */
export function segmentsOf(
  declarations: readonly MethodSymbol[],
  around: readonly Annotation[],
  library: JavaLibrary,
): number[] {
  const [method] = declarations;
  const routes = around.flatMap(({ textsOf }) => [...textsOf("value"), ...textsOf("path")]);
  if (routes.some((route) => route.includes("{*"))) return [];
  return method.parameters.flatMap((_, at) =>
    declarations.some(({ syntax, owner }) =>
      annotationsOf(syntax.parameters[at].modifiers, owner, library).some(({ row }) => row?.segment),
    )
      ? at + Number(!method.has("static"))
      : [],
  );
}

/** `around` are the annotations of the method, and then those of its class. */
export function constraintsOf(
  method: MethodSymbol,
  declarations: readonly MethodSymbol[],
  around: readonly Annotation[],
  library: JavaLibrary,
): Constraint[] {
  return method.parameters.flatMap((type, at) => {
    const parameter = at + Number(!method.has("static"));
    const marks = declarations.flatMap(({ syntax, owner }) =>
      annotationsOf(syntax.parameters[at].modifiers, owner, library),
    );
    const variable = called(marks, /^Path(Variable|Param)$/);
    const [name = method.syntax.parameters[at].name] = ["value", "name"].flatMap(
      (each) => variable?.textsOf(each) ?? [],
    );
    const own = [
      ...(variable ? patternsOfRoute(name, around) : []),
      ...(called(around, /^Validated$/) ? patternsIn(marks) : []),
    ];
    // A handler that takes the errors runs whether or not there are any.
    const isValidated =
      called(marks, /^Valid(ated)?$/) && !/(BindingResult|Errors)$/.test(method.parameters[at + 1]?.name ?? "");
    const fields = (isValidated ? lineageOf(type) : []).flatMap(({ declared }) =>
      (declared?.syntax.fields ?? []).flatMap(({ name: field, modifiers }) =>
        patternsIn(declared ? annotationsOf(modifiers, declared, library) : []).map((pattern) => ({
          parameter,
          field,
          pattern,
        })),
      ),
    );
    return [...own.map((pattern) => ({ parameter, pattern })), ...fields];
  });
}
