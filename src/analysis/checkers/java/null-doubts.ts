/** Java's habits that make a path with a null less likely than it would be in C. */
import type { Hazard } from "../../hazard.js";
import type { Call, Procedure } from "../../ir/instructions.js";
import { DeclaredCallee, type JavaDefinition } from "../../ir/java/definitions.js";

/** How many calls deep a `throw` is looked for. */
const DEEPEST = 2;
/** A project's own method of such a name mostly throws in the end. */
const HANDLER = /^(error|fail|fatal|abort|throw)/;
/** In lines after a test. */
const NEAR = 3;

function callsIn({ blocks }: Procedure): Call[] {
  return blocks.flatMap(({ instructions }) => instructions.filter((each) => each.op === "call"));
}

function mayThrow({ callee, to }: Call, depth: number): boolean {
  if (to !== undefined || callee.op !== "function" || !(callee.callee instanceof DeclaredCallee)) return false;
  if (HANDLER.test(callee.callee.name)) return true;
  const body = callee.callee.definition();
  if (body) body.owner.file.classpath.use(body.path);
  if (!body || body.mentions("throw")) return body !== undefined;
  return depth < DEEPEST && body.size < 1000 && callsIn(body.lower()).some((call) => mayThrow(call, depth + 1));
}

/** Undefined if it is no null at all. */
export function evidenceOfNull(
  { evidence: inC, witness, line }: Hazard,
  { owner, span }: JavaDefinition,
  procedure: Procedure,
): string | undefined {
  // The engine tells a mere guard by a branch that calls nothing for its effect, and most of Java's calls have no known type.
  const evidence = inC === "guarded" ? "tested" : inC;
  const cause = witness[0].line;
  const { tokens } = owner.file;
  const body = tokens.textsIn(span).map((text, at) => ({ text, line: tokens.line(span.first + at) }));
  const written = body.filter((token) => token.line === cause);
  const says = (pattern: RegExp): boolean => pattern.test(written.map(({ text }) => text).join(" "));
  // To the engine a boxed zero or `false` is null too.
  if (!says(/^(tested|exhausted)/.test(evidence) ? /\bnull\b/ : / = null\b/)) return undefined;
  if (evidence !== "tested") return evidence;
  const between = callsIn(procedure).filter(
    ({ site }) => site.line >= cause && site.line < Math.min(line, cause + NEAR),
  );
  const isAsserted = (call: Call): boolean =>
    call.site.line === cause && call.arguments.some(({ type }) => type.bits === 1);
  if (between.some((call) => isAsserted(call) || mayThrow(call, 0))) return "handled";
  // A switch on an enum or a text is not followed, and mostly goes with the test.
  if (body.some((token) => token.text === "switch" && token.line > cause && token.line < line)) return "tested earlier";
  const tidies = tokens.text(span.first + body.indexOf(written[0]) - 2) === "finally";
  return tidies || (line > cause && says(/&&|\|\|/)) ? "tested in passing" : evidence;
}
