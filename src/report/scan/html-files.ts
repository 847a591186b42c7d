import { posix, resolve } from "node:path";
import { attempt } from "../../base/cache-sweep.js";
import { kindOfPath } from "../../code/source/files.js";
import type { Language, Token } from "../../code/source/syntax.js";
import { type Lexed, lex } from "../../code/source/tokens/lexer.js";
import { SourceUnit, startOf } from "../../code/source/unit.js";
import { holds, repositoryOf } from "../../scan/files/root.js";
import { type Declaration, declarationsIn } from "./html-declarations.js";
import { ColouredSource } from "./html-source.js";

export type ReadSource = (path: string) => Promise<string>;

/** A function, or a statement of a MyBatis mapper. */
export interface Extent {
  readonly name: string;
  readonly startLine: number;
  readonly endLine: number;
}

const MAPPED = /<(select|insert|update|delete|sql)\s[^>]*?\bid\s*=\s*["']([^"']*)[\s\S]*?<\/\1>/g;
const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*["<]([^">\r\n]+)[">]/gm;
const HEADER_FOLDERS = ["", "include", "src"];
const MOST_HEADERS = 80;
const KEPT_FILES = 200;

/** A file that a report quotes. */
export class QuotedFile {
  readonly source: ColouredSource;
  readonly tokens: readonly Token[];
  readonly functions: readonly Extent[];
  private readonly lexed: Lexed | undefined;
  private readonly bodies: readonly (readonly [first: number, last: number])[] = [];
  private declared: Map<string, Declaration[]> | undefined;

  constructor(
    readonly path: string,
    readonly text: string,
    readonly language: Language | undefined,
  ) {
    const lexed = language && lex(text, language);
    [this.lexed, this.tokens] = [lexed, lexed?.tokens ?? []];
    this.source = new ColouredSource(text, lexed?.tokens);
    if (!lexed || !language) {
      const lineAt = (offset: number): number => this.source.lineAt(offset);
      this.functions = Array.from(text.matchAll(MAPPED), ({ 0: whole, 2: name, index }) => ({
        name,
        startLine: lineAt(index),
        endLine: lineAt(index + whole.length),
      }));
      return;
    }
    const definitions = attempt(() => new SourceUnit(lexed, language).definitions) ?? [];
    const ends = definitions.map((each) => [startOf(each), each.configuration.tokens[each.site.last]]);
    this.functions = definitions.map(({ site }, at) => ({
      name: site.name,
      startLine: ends[at][0].line,
      endLine: ends[at][1].endLine,
    }));
    // A field that holds a lambda counts as a function, and is a declaration all the same.
    this.bodies = ends.flatMap(([first, last]) => (last.text === "}" ? [[first.offset, last.offset] as const] : []));
  }

  /** The outermost, so that a method of an anonymous class is seen with what it captures. */
  functionAt(line: number): Extent | undefined {
    return this.functions
      .filter(({ startLine, endLine }) => startLine <= line && line <= endLine)
      .sort((a, b) => a.startLine - b.startLine)[0];
  }

  declarationsOf(name: string): readonly Declaration[] {
    if (!this.declared) {
      const isInBody = new Uint8Array(this.text.length);
      for (const [first, last] of this.bodies) isInBody.fill(1, first, last + 1);
      const outside = this.tokens.filter(({ offset }) => !isInBody[offset]);
      this.declared = new Map();
      for (const each of this.lexed ? declarationsIn(this.lexed, outside) : [])
        this.declared.set(each.name, [...(this.declared.get(each.name) ?? []), each]);
    }
    return this.declared.get(name) ?? [];
  }
}

/** Reads the files that a report quotes, and keeps the latest. */
export class QuotedFiles {
  private readonly files: Map<string, QuotedFile> = new Map();
  private readonly absent: Set<string> = new Set();
  private readonly included: WeakMap<QuotedFile, readonly string[]> = new WeakMap();

  constructor(private readonly readSource: ReadSource) {}

  async at(path: string): Promise<QuotedFile | undefined> {
    const file = this.absent.has(path) ? undefined : (this.files.get(path) ?? (await this.open(path)));
    this.files.delete(path);
    if (file) this.files.set(path, file);
    else this.absent.add(path);
    if (this.files.size > KEPT_FILES) this.files.delete(this.files.keys().next().value as string);
    return file;
  }

  /** A file and the project's headers that it includes, the nearest first. */
  async withHeaders(file: QuotedFile): Promise<QuotedFile[]> {
    const files = new Map([[file.path, file]]);
    for (const each of files.values()) {
      for (const path of await this.includedBy(each)) {
        const header = files.size <= MOST_HEADERS && !files.has(path) ? await this.at(path) : undefined;
        if (header) files.set(path, header);
      }
    }
    return [...files.values()];
  }

  /** The file of a class that a Java file imports, or that lies in its package. */
  async classNamed(name: string, { path, text }: QuotedFile): Promise<QuotedFile | undefined> {
    const imported = new RegExp(`^\\s*import\\s+([\\w.]+\\.${name})\\s*;`, "m").exec(text)?.[1];
    const own = /^\s*package\s+([\w.]+)/m.exec(text)?.[1].split(".") ?? [];
    const place = imported ? [...own.map(() => ".."), ...imported.split(".")] : [name];
    return this.at(`${posix.join(posix.dirname(path), ...place)}.java`);
  }

  private async includedBy(file: QuotedFile): Promise<readonly string[]> {
    const known = this.included.get(file);
    if (known) return known;
    const folder = posix.dirname(file.path);
    const top =
      attempt(() => repositoryOf(resolve(folder))) ?? (holds(resolve(), resolve(folder)) ? resolve() : folder);
    const folders: string[] = [];
    for (let at = folder; holds(resolve(top), resolve(at)) && folders.length < 20; at = posix.join(at, ".."))
      folders.push(at);
    const paths: string[] = [];
    for (const [, name] of file.text.matchAll(INCLUDE)) {
      const places = folders.flatMap((outer) => HEADER_FOLDERS.map((inner) => posix.join(outer, inner, name)));
      for (const path of places.filter((place) => holds(resolve(top), resolve(place)))) {
        if (!(await this.at(path))) continue;
        paths.push(path);
        break;
      }
    }
    this.included.set(file, paths);
    return paths;
  }

  /** Only source files and mappers are quoted, whatever a stored report names. */
  private async open(path: string): Promise<QuotedFile | undefined> {
    const kind = kindOfPath(path);
    const text = kind || /\.xml$/i.test(path) ? await this.readSource(path).catch(() => undefined) : undefined;
    if (!text || !(kind || /<mapper\s/.test(text))) return undefined;
    return new QuotedFile(path, text, kind === "header" ? "cpp" : kind === "jsp" ? undefined : kind);
  }
}
