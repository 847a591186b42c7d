/** What the source says around a call. Whether a hash or a setting is a flaw depends on what it is for. */
import type { Span } from "../../../code/source/syntax.js";
import type { Step } from "../../hazard.js";
import type { Site } from "../../ir/instructions.js";
import { definitionsIn, type JavaDefinition } from "../../ir/java/definitions.js";
import type { PackedRun } from "../../ir/java/packed-run.js";
import type { JavaClasspath } from "../../project/java/classpath.js";
import type { Run } from "../../taint/run.js";
import { wordsOf } from "./names.js";

const ENDS: ReadonlySet<string> = new Set([";", "{", "}"]);

/** One token of a function. */
export class Spot {
  readonly tokens: PackedRun;

  constructor(
    readonly definition: JavaDefinition,
    readonly at: number,
  ) {
    this.tokens = definition.owner.file.tokens;
  }

  get statement(): Span {
    const { tokens, definition } = this;
    let [first, last] = [this.at, this.at];
    while (first > definition.span.first && !ENDS.has(tokens.text(first - 1))) first--;
    while (last < definition.span.last && !ENDS.has(tokens.text(last + 1))) last++;
    return { first, last };
  }

  /** It stands in an arm of an `if`, a `switch` or a `?:`. */
  get isConditional(): boolean {
    const { tokens, statement } = this;
    if (/^(if|else|case)$/.test(tokens.text(statement.first))) return true;
    for (let at = this.at - 1; at >= this.definition.span.first; at = Math.min(at, tokens.partner(at)) - 1) {
      if (tokens.text(at) === "?" && at > statement.first && tokens.text(at - 1) !== "<") return true;
      const keyword = tokens.text(at - 1) === ")" ? tokens.partner(at - 1) - 1 : at - 1;
      if (tokens.text(at) === "{" && /^(if|else|switch)$/.test(tokens.text(keyword))) return true;
    }
    return false;
  }

  /** Those of the names and strings in a span, as `wordsOf` gives them. By default it is the whole function. */
  words(span: Span = this.definition.span): string {
    const { tokens } = this;
    const said = tokens
      .textsIn(span)
      .filter((_, at) => tokens.isIdentifier(span.first + at) || tokens.kind(span.first + at) === "string");
    return said.map((text) => wordsOf(text)).join(", ");
  }

  /** Where the function has these tokens in a row, or -1. */
  find(...texts: string[]): number {
    const { first, last } = this.definition.span;
    for (let at = first; at <= last; at++)
      if (texts.every((text, offset) => this.tokens.text(at + offset) === text)) return at;
    return -1;
  }

  has(...texts: string[]): boolean {
    return this.find(...texts) >= 0;
  }

  step(message: string): Step {
    return { path: this.definition.path, line: this.tokens.line(this.at), message };
  }
}

function definitionsAt(classpath: JavaClasspath, path: string): JavaDefinition[] {
  classpath.use(path);
  return classpath.fileAt(path).allClasses().flatMap(definitionsIn);
}

/** The first token of a function at or after a place. */
export function spotAt(classpath: JavaClasspath, path: string, { line, column }: Site): Spot | undefined {
  const tokens = classpath.tokensOf(path);
  for (const definition of definitionsAt(classpath, path)) {
    if (line < definition.startLine || line > definition.endLine) continue;
    for (let at = definition.span.first; at <= definition.span.last; at++)
      if (tokens.line(at) > line || (tokens.line(at) === line && tokens.column(at) >= column))
        return new Spot(definition, at);
  }
  return undefined;
}

/** Of the call that is being run. */
export function spotOf({ world, subject, at }: Run): Spot | undefined {
  return spotAt(world.classpath, subject.path, at.site);
}

/** The tokens of a function whose text is one of `texts`. */
export function spotsIn(definition: JavaDefinition, texts: ReadonlySet<string>): Spot[] {
  const written = definition.owner.file.tokens.texts;
  const spots: Spot[] = [];
  for (let at = definition.span.first; at <= definition.span.last; at++)
    if (texts.has(written[at])) spots.push(new Spot(definition, at));
  return spots;
}

/** The calls of a name in these files. */
export function callsIn(classpath: JavaClasspath, paths: readonly string[], name: string): Spot[] {
  const names = new Set([name]);
  return paths
    .flatMap((path) => definitionsAt(classpath, path))
    .filter((definition) => definition.mentions(name))
    .flatMap((definition) => spotsIn(definition, names))
    .filter(({ tokens, at }) => tokens.text(at + 1) === "(" || [at - 1, at + 1].some((by) => tokens.text(by) === "::"));
}

/** The calls of a name, in the files that mention the class that has it. */
export function callsOf(classpath: JavaClasspath, name: string, owner: string): Spot[] {
  return callsIn(classpath, classpath.filesCallingIn(name, [owner]), name);
}

const OPPOSITES: readonly (readonly [undoes: string, does: string])[] = [
  ["DECRYPT_MODE", "ENCRYPT_MODE"],
  ["setSigningKey", "signWith"],
  ["verifyWith", "signWith"],
  ["require", "sign"],
];

/** The function only decrypts or verifies what its file also encrypts or signs. The choice is reported there. */
export function onlyDecrypts(run: Run): boolean {
  const spot = spotOf(run);
  return OPPOSITES.some(([undoes, does]) => spot?.has(undoes) && !spot.has(does) && spot.tokens.texts.includes(does));
}
