import type { Rendering } from "../rendering.js";
import type { Language } from "../syntax.js";
import { macroRank, readDeclaration } from "../tokens/declarations.js";
import { QUALIFIERS, words } from "../tokens/keywords.js";
import { isTypeKeyword } from "./arguments.js";
import { repairReference } from "./cpp-repairs.js";

const ENDS_DECLARATOR = words("; = , { :");
const ENDS_DECLARATION = words("; ) }");
const AFTER_TYPE_NAME = words("* & && :: <");

/** Repairs the macros in a declaration: `char __user *p`, `static LIST_OF(T) items`, `int unused MAYBE_UNUSED, other`. */
export function repairDeclaration(rendering: Rendering, first: number, language: Language): void {
  const { run } = rendering;
  const typed = run.isIdentifier(first) && (run.isWord(first + 1) || AFTER_TYPE_NAME.has(run.text(first + 1)));
  if (!typed && !isTypeKeyword(run, first)) return;
  if (language === "cpp") repairReference(rendering, first);
  let type = first;
  while (QUALIFIERS.has(run.text(type))) type++;
  const macroEnd =
    run.isIdentifier(type) && run.text(type + 1) === "(" && run.text(type + 2) !== "*" ? run.next(type + 1) : -1;
  // `static DEFINE_LOCK(name);` is shown as a call.
  if (run.text(macroEnd) === ";" || run.text(macroEnd) === "=") {
    rendering.hide(first, type - 1);
    return;
  }
  const { annotations, end, name } = readDeclaration(run, { first, last: run.length - 1 }, true);
  if (name < 0 || !ENDS_DECLARATOR.has(run.text(end))) return;

  // In `MACRO Lock guard(mutex)` the brackets are an initialiser, and no annotation's.
  const constructs = annotations.some(
    (word) => word.last === end - 1 && run.text(word.last) === ")" && macroRank(run.text(word.first)) === 0,
  );
  if (constructs && run.isIdentifier(first) && macroRank(run.text(first)) > 0) rendering.hide(first, first);
  else for (const annotation of annotations) rendering.hide(annotation.first, annotation.last);

  if (macroEnd >= 0 && macroEnd <= name && !rendering.isEdited(type)) rendering.replace(type, macroEnd - 1, "int");
  hideLaterAnnotations(rendering, end);
}

/** Those on the declarators after the first. */
function hideLaterAnnotations(rendering: Rendering, from: number): void {
  const { run } = rendering;
  for (let at = from; at < run.length && !ENDS_DECLARATION.has(run.text(at)); at = run.next(at)) {
    if (run.text(at) !== ",") continue;
    let after = at + 1;
    if (run.isIdentifier(after) && run.text(after + 1) === "*") {
      rendering.hide(after, after);
      after++;
    }
    while (run.text(after) === "*") after++;
    if (run.isIdentifier(after) && run.isIdentifier(after + 1) && ENDS_DECLARATOR.has(run.text(after + 2))) {
      const annotation = macroRank(run.text(after)) > macroRank(run.text(after + 1)) ? after : after + 1;
      rendering.hide(annotation, annotation);
    }
  }
}
