import type { StoredSingle } from "../../rows.js";
import { disguiser } from "./disguise.js";
import { findFlaws } from "./flaw.js";
import type { Declaration, Outline } from "./outline.js";
import { withoutBlankLines, withoutComments } from "./text.js";
import type { SuiteOptions } from "./tree.js";
import { type Uses, usesInC, usesInJava } from "./uses.js";

export interface CaseFile extends Outline {
  readonly path: string;
}

/** A `bad` or `goodG2B`-like function, with what it uses. */
export interface Entry {
  /** `bad`, `goodG2B1` and so on. */
  readonly name: string;
  readonly declaration: Declaration;
  readonly file: CaseFile;
  readonly uses: Uses;
  /** Its label rests on other code of the case. */
  readonly crossesFunctions: boolean;
}

const ENTRY_NAME = /^(?:CWE\w+_\d\d_)?(bad|good(?:G2B|B2G)\d*|good\d+)$/;
const RUNNER_NAME = /^(?:main|bad|good(?:G2B|B2G)?\d*)$/;
/** Such a file holds a flaw of the class as a whole, such as a missing copy constructor. */
const WHOLE_CLASS_FILE = /_01_(?:bad|good\d+)\.\w+$/;
const CONSTANT_FUNCTION = /Returns(?:True|False)/;
/** Marks a flawed statement while lines are removed around it. It is white space to every pattern that reads the code. */
const FLAW_MARK = "\v";

/** Loop counters are among them: `h` and `k` count only in safe code. */
const TELLING_NAME = String.raw`(?!\w+Exception\b|bad_alloc\b|SC_)\w*?(?:[Gg]ood|[Bb]ad|GOOD|BAD|CWE\d)\w*|[hijko]`;
/** `staticFalse` and its like occur only in safe code. Without their declarations, the name is all that gives the value. */
const CONSTANT_NAME = String.raw`(?:static|global|private|STATIC|GLOBAL|PRIVATE)\w*(?:True|False|TRUE|FALSE)`;
const disguiseAlone = disguiser(TELLING_NAME);
const disguiseWithContext = disguiser(`${TELLING_NAME}|${CONSTANT_NAME}`);

/** `support` is what every case may use: io.c and its header, or IO.java. */
export function entriesOf(files: readonly CaseFile[], support: readonly Outline[]): Entry[] {
  const shared = support.flatMap(({ declarations }) => declarations);
  return files.flatMap((file) => {
    const isJava = file.path.endsWith(".java");
    const isWholeClass = WHOLE_CLASS_FILE.test(file.path);
    const others = files.filter((other) => other !== file);
    const own = isJava ? file.declarations.find(({ kind }) => kind === "type") : undefined;
    return (own?.members ?? file.declarations).flatMap((declaration): Entry[] => {
      const name = ENTRY_NAME.exec(declaration.name)?.[1];
      if (!name || declaration.kind !== "function" || declaration.owner || declaration.name === own?.name) return [];
      const classes = isJava ? [file, ...others, ...support].flatMap(({ declarations }) => declarations) : [];
      const kept = isWholeClass ? own?.members.filter((member) => !RUNNER_NAME.test(member.name)) : [];
      const uses = own
        ? usesInJava(declaration, own, classes.toSpliced(classes.indexOf(own), 1), kept)
        : usesInC(declaration, [file, ...others, ...support]);
      const isShared = (used: Declaration): boolean =>
        shared.some((item) => item === used || (isJava && item.members.includes(used)));
      const crossesFunctions = isWholeClass || uses.declarations.some((used) => holdsFlow(used) && !isShared(used));
      return [{ name, declaration, file, uses, crossesFunctions }];
    });
  });
}

function holdsFlow({ kind, name, text }: Declaration): boolean {
  return kind === "function" ? !CONSTANT_FUNCTION.test(name) : kind === "type" && /\)\s*(?:throws[^{]*)?\{/.test(text);
}

/** Flawed functions are public and the others are not, so all are made public. */
function textOf({ kind, text }: Declaration, isJava: boolean): string {
  if (kind !== "function") return text;
  return isJava ? text.replace(/^private\b/, "public") : text.replace(/^static\s+/, "");
}

/** An entry's code and context, with nothing left that names the label. */
export function codeOfEntry(
  { name, declaration, file, uses }: Entry,
  { callees, keepComments }: SuiteOptions,
): Pick<StoredSingle, "code" | "context" | "flawLines" | "harmLines"> {
  const isJava = file.path.endsWith(".java");
  const marked = textOf(declaration, isJava);
  const flaws = name === "bad" ? findFlaws(marked, uses.declarations) : [];
  const body = [0, ...flaws].map((start, at) => marked.slice(start, flaws[at])).join(FLAW_MARK);
  const used = callees ? uses.context((item) => item.comment + textOf(item, isJava)) : "";
  // The names of these base classes say which labels a case has.
  const plain = used.replace(/ extends AbstractTestCase(Servlet)?\w*/g, (_, servlet) =>
    servlet ? " extends HttpServlet" : "",
  );
  const texts = [declaration.comment + (isJava ? body.replace(/\n(?: {4}|\t)/g, "\n") : body), plain];
  const [code, context] = (callees ? disguiseWithContext : disguiseAlone)(
    keepComments ? texts : texts.map((text) => withoutBlankLines(withoutComments(text))),
    uses.types,
  );
  const flawLines = code.split("\n").flatMap((line, at) => (line.includes(FLAW_MARK) ? [at + 1] : []));
  return {
    code: code.replaceAll(FLAW_MARK, ""),
    context: context || undefined,
    ...(flawLines.length > 0 && { flawLines, harmLines: flawLines.slice(-1) }),
  };
}
