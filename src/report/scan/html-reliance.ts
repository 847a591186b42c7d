/** Finds the declarations outside its function that a statement relies on. */
import { isJava } from "../../code/source/files.js";
import type { Token } from "../../code/source/syntax.js";
import { statementsOn } from "../../scan/pipeline/statements.js";
import type { Declaration } from "./html-declarations.js";
import type { Extent, QuotedFile, QuotedFiles } from "./html-files.js";

export interface Reliance {
  readonly file: QuotedFile;
  readonly declaration: Declaration;
}

/** A name, and what stands before the dot or the arrow that makes it a member's. */
interface Use {
  readonly name: string;
  readonly holder?: string;
}

const MOST_PER_STEP = 6;
/** Of one name in one file, as the arms of an `#if` give. */
const MOST_ALTERNATIVES = 2;
const MEMBER_OF = /^(\.|->|::)$/;
const CONSTANT = /\b[A-Z][A-Z\d_]{2,}\b/g;

function usesIn(tokens: readonly Token[]): Use[] {
  return tokens.flatMap(({ kind, text: name }, at) =>
    kind === "identifier"
      ? { name, holder: MEMBER_OF.test(tokens[at - 1]?.text) ? tokens[at - 2]?.text : undefined }
      : [],
  );
}

/** The statement that declares a parameter or a local, as far as it stands on the name's line. */
function localDeclarationOf(name: string, body: readonly Token[]): Token[] | undefined {
  const at = body.findIndex((token, place) => token.text === name && !MEMBER_OF.test(body[place - 1]?.text));
  const [before, after] = [body[at - 1], body[at + 1]];
  const isTyped =
    before && (before.kind === "identifier" || before.kind === "keyword" || /^[*&>\]]$/.test(before.text));
  const isDeclared = isTyped && !/^(return|case|else|sizeof|new|goto|throw)$/.test(before.text) && after?.text !== "(";
  // In `a * N` and `n > N` a constant follows what may also end a type.
  return isDeclared && !/^[A-Z][A-Z\d_]+$/.test(name) ? body.filter(({ line }) => line === before.line) : undefined;
}

export async function relianceOf(
  files: QuotedFiles,
  file: QuotedFile,
  line: number,
  within?: Extent,
): Promise<Reliance[]> {
  const inJava = isJava(file.language);
  const near = inJava ? [file] : await files.withHeaders(file);
  const body = within
    ? file.tokens.filter((token) => token.line >= within.startLine && token.line <= within.endLine)
    : [];
  const mentioned = new Set(body.map(({ text }) => text));
  const statement = statementsOn(within ? body : file.tokens, line);
  const found: Reliance[] = [];

  async function lookUp({ name, holder }: Use): Promise<Reliance[]> {
    const isOwn = holder === undefined || holder === "this";
    const other = inJava && !isOwn && /^[A-Z]\w*$/.test(holder) ? await files.classNamed(holder, file) : undefined;
    const all = (other ? [other] : near).flatMap((each) =>
      each.declarationsOf(name).map((declaration) => ({ file: each, declaration })),
    );
    if (other || (inJava && isOwn)) return all.slice(0, 1);
    const members = all.filter(({ declaration }) => declaration.owner);
    const free = all.filter(({ declaration }) => !declaration.owner);
    if (isOwn && free.length > 0) return free.filter((each) => each.file === free[0].file).slice(0, MOST_ALTERNATIVES);
    // Of the structs with such a member, it is one that the function or an earlier declaration names.
    const named = members.filter(({ declaration }) => declaration.owner?.names.some((each) => mentioned.has(each)));
    if (named.length > 0) return named.slice(0, MOST_ALTERNATIVES);
    return !isOwn && !inJava && members.length === 1 ? members : [];
  }

  const uses = new Map(usesIn(statement).map((use) => [`${use.holder} ${use.name}`, use]));
  const relyOnConstants = (text: string): void => {
    for (const [name] of text.matchAll(CONSTANT))
      if (!uses.has(`undefined ${name}`)) uses.set(`undefined ${name}`, { name });
  };
  for (const use of uses.values()) {
    if (found.length >= MOST_PER_STEP) break;
    const local = use.holder === undefined ? localDeclarationOf(use.name, body) : undefined;
    if (local) relyOnConstants(local.map(({ kind, text }) => (kind === "identifier" ? text : "")).join(" "));
    for (const each of local ? [] : await lookUp(use)) {
      if (found.some(({ declaration }) => declaration === each.declaration)) continue;
      found.push(each);
      const code = each.file.source
        .textOf(each.declaration.first, each.declaration.last)
        .replace(/\/\*.*?(\*\/|$)|\/\/.*|"(\\.|[^"])*"/gm, "");
      for (const [word] of code.matchAll(/\w+/g)) mentioned.add(word);
      relyOnConstants(code);
    }
  }
  return found.slice(0, MOST_PER_STEP);
}
