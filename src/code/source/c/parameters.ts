import { type ParameterSite, parameterAt } from "../site.js";
import type { Language, Span, TypeName } from "../syntax.js";
import { isCapitalised, readDeclaration } from "../tokens/declarations.js";
import type { TokenRun } from "../tokens/run.js";
import type { Declared } from "./heads.js";

const IMPLICIT_INT: TypeName = { base: "int", pointers: 0, dimensions: 0, reference: false, constant: false };

function isBareName(run: TokenRun, { first, last }: Span): boolean {
  return first === last && run.isIdentifier(first);
}

function partsOf(run: TokenRun, open: number): Span[] {
  // Prototype macros double the brackets: `f OF((int a))`.
  const inner = run.text(open + 1) === "(" && run.partner(open + 1) === run.partner(open) - 1 ? open + 1 : open;
  return run.split(inner + 1, run.partner(inner) - 1, true);
}

/** The types that the declarations between an old-style definition's brackets and its body give to each name. */
function oldStyleTypes(run: TokenRun, first: number, body: number): Map<string, TypeName> {
  const types = new Map<string, TypeName>();
  for (
    let start = first, end = run.find(";", first, body);
    end >= 0;
    start = end + 1, end = run.find(";", start, body)
  ) {
    let base: string | undefined;
    for (const part of run.split(start, end - 1, false)) {
      const { name, type } = readDeclaration(run, part, true);
      base ??= type.base;
      // After a comma the name stands alone, and is read as the type.
      types.set(name >= 0 ? run.text(name) : type.base, { ...type, base });
    }
  }
  return types;
}

export function hasOnlyNames(run: TokenRun, open: number): boolean {
  const parts = partsOf(run, open);
  return parts.length > 0 && parts.every((part) => isBareName(run, part));
}

export function readParameters(run: TokenRun, declared: Declared, body: number, language: Language): ParameterSite[] {
  const parts = partsOf(run, declared.open);
  if (run.text(body - 1) === ";") {
    const types = oldStyleTypes(run, run.next(declared.open), body);
    return parts.map((part) => parameterAt(part, part.first, types.get(run.text(part.first)) ?? IMPLICIT_INT));
  }
  // A macro that defines a function takes its name, then a type and a name for each parameter.
  const paired =
    parts.length > 2 && parts.length % 2 === 1 && parts.every((part, at) => at % 2 === 1 || isBareName(run, part));
  if (paired && isCapitalised(declared.name)) {
    return parts.flatMap((part, at) =>
      at % 2 === 1
        ? [
            {
              first: part.first,
              last: parts[at + 1].last,
              name: parts[at + 1].first,
              type: readDeclaration(run, part, false).type,
            },
          ]
        : [],
    );
  }
  const parameters: ParameterSite[] = [];
  for (const part of parts) {
    const isUntyped = language === "c" && isBareName(run, part);
    const { name, type } = isUntyped ? { name: part.first, type: IMPLICIT_INT } : readDeclaration(run, part, true);
    if (name >= 0) parameters.push(parameterAt(part, name, type));
  }
  return parameters;
}
