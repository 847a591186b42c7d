import { textsAt } from "../../ir/java/constants.js";
import { type ClassSymbol, resolve } from "../../ir/java/symbols.js";
import type { Modifiers } from "../../ir/java/syntax.js";
import type { JavaLibrary } from "../../library/java/library.js";
import type { AnnotationRow } from "../../library/java/rows.js";

export interface Annotation {
  /** Qualified, where that is known. */
  readonly name: string;
  readonly line: number;
  readonly row: AnnotationRow | undefined;
  textsOf(element: string): string[];
}

/** One that the project declares stands for those that it has itself. */
export function annotationsOf(
  { annotations }: Modifiers,
  owner: ClassSymbol,
  library: JavaLibrary,
  isMeta: boolean = false,
): Annotation[] {
  if (annotations.length === 0) return [];
  return annotations.flatMap(({ name: written, line, values }) => {
    const { name, declared } = resolve({ name: written, parameters: [], dimensions: 0 }, owner);
    const textsOf = (element: string): string[] =>
      Object.hasOwn(values, element) ? textsAt(values[element], owner) : [];
    const own = { name, line, row: library.annotationOf(name), textsOf };
    if (!declared || own.row || isMeta) return own;
    owner.file.classpath.use(declared.file.path);
    const meant = annotationsOf(declared.syntax.modifiers, declared, library, true).filter(({ row }) => row);
    return meant.length > 0 ? meant : own;
  });
}
