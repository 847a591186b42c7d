// cppcheck on the two sides of a fix, set up as a careful user would set it up without a build.
import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import type { Repository } from "../src/base/git.js";
import { languageOfPath } from "../src/code/source/files.js";
import { lex } from "../src/code/source/tokens/lexer.js";
import { SourceUnit } from "../src/code/source/unit.js";
import type { ListedFix } from "../src/data/mine/fix-list.js";
import { type Outcome, outcomeOf, type ReplayFinding } from "../src/scan/replay/outcome.js";
import { type Side, sidesOf, textsOf } from "../src/scan/replay/sides.js";

export interface CppcheckSettings {
  /** Of processor time, for each run on a file. */
  readonly seconds: number;
  /** Show it only the changed functions, and their callers and callees in the file. */
  readonly changedOnly: boolean;
}

/** The checks whose own CWE is absent, or does not say which kind of bug they find. */
const CWES: readonly (readonly [RegExp, number])[] = [
  [/^(leakReturnValNotUsed|va_end_missing|noDestructor)$/, 772],
  [/^(negativeIndex|negativeContainerIndex|containerOutOfBounds\w*|objectIndex|pointerOutOfBounds\w*)$/, 788],
  [/^(argumentSize|invalidScanfFormatWidth|invalidFunctionArgStr|terminateStrncpy|bufferNotZeroTerminated)$/, 119],
  [/^(pointerSize|sizeofwithsilentarraypointer|signedCharArrayIndex)$/, 131],
  [/^(uninit\w+|legacyUninitvar|ctuuninitvar|selfInitialization)$/, 457],
  [/^nullPointerArithmetic/, 476],
  [/^(shiftTooManyBits\w*|shiftNegative|invalidTestForOverflow)$/, 190],
  [/^(invalidFree|copyCtorPointerCopying)$/, 590],
  [/^(deallocret|useClosedFile|thisUseAfterFree|invalidContainer\w*|eraseDereference|derefInvalidIterator\w*)$/, 416],
  [/^(stlcstr|stlcstrthrow|exceptDeallocThrow|invalidIterator1)$/, 416],
];
/** After one of these, it has checked nothing in the file. */
const GAVE_UP = /^(syntaxError|unknownMacro|preprocessorErrorDirective|internalAstError|cppcheckError|internalError)$/;
const MAX_ATTEMPTS = 8;
const HEADER = /\.(h|hh|hpp|hxx|inl|tcc|ipp)$/i;

/** The macros that must be defined for these lines to be compiled. */
function macrosAround(text: string, lines: readonly number[]): string[] {
  const open: string[][] = [];
  const macros = new Set<string>();
  for (const [at, line] of text.split("\n").entries()) {
    const [, word, rest] = /^\s*#\s*(\w+)(.*)/.exec(line) ?? [];
    if (/^(else|elif|endif)$/.test(word)) open.pop();
    if (/^(if|ifdef|elif)$/.test(word)) {
      const positive = rest.replace(/\/[*/].*|!\s*(defined)?\s*\(?\s*\w+|\bdefined\b/g, " ");
      open.push(positive.match(/\b[A-Za-z_]\w*/g) ?? []);
    } else if (/^(ifndef|else)$/.test(word)) open.push([]);
    if (lines.includes(at + 1)) for (const macro of open.flat()) macros.add(macro);
  }
  return [...macros];
}

/** Both versions of a file, with the lines of unrelated functions left empty. Their findings would cancel out. */
function changedParts(path: string, texts: readonly string[]): string[] {
  const language = languageOfPath(path) === "c" ? "c" : "cpp";
  const sides = texts.map((text) =>
    new SourceUnit(lex(text, language), language).definitions.map(({ site, configuration }) => {
      const tokens = configuration.tokens.slice(site.first, site.last + 1);
      const [start, end] = [tokens[0].offset, tokens[tokens.length - 1].offset + 1];
      const words = new Set(tokens.map((token) => token.text));
      return { name: site.name, isCertain: site.certain, start, end, words, code: text.slice(start, end) };
    }),
  );
  const codes = sides.map((functions) => new Set(functions.map(({ code }) => code)));
  const changed = sides.flat().filter(({ code }) => !codes.every((side) => side.has(code)));
  // The change is to a declaration or a macro, which any function may use.
  if (changed.length === 0) return [...texts];
  return sides.map((functions, side) => {
    let text = texts[side];
    for (const { name, isCertain, start, end, words } of functions) {
      if (!isCertain || changed.some((one) => one.words.has(name) || words.has(one.name))) continue;
      const blank = text
        .slice(start, end)
        .replace(/^[ \t]*#(?:.*\\\r?\n)*.*|[^\n]/gm, (found) => (found.length > 1 ? found : " "));
      text = text.slice(0, start) + blank + text.slice(end);
    }
    return text;
  });
}

/** The folder of the file, those named `include` and their like, and then every other one with headers. */
function includeFolders(side: Side, path: string): string[] {
  const folders = new Set<string>(["."]);
  for (const header of side.blobs.keys()) {
    if (!HEADER.test(header)) continue;
    for (let folder = posix.dirname(header); !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
  }
  const rank = (folder: string): number => (path.startsWith(`${folder}/`) ? 0 : /includes?$/.test(folder) ? 1 : 2);
  return [...folders].sort((a, b) => rank(a) - rank(b));
}

export class Cppcheck {
  /** The blob of each header in the folder. */
  private readonly written: Map<string, string> = new Map();

  constructor(
    private readonly repository: Repository,
    private readonly folder: string,
    private readonly settings: CppcheckSettings,
  ) {}

  async replay(fix: ListedFix): Promise<Outcome> {
    const { before, after } = await sidesOf(this.repository, fix);
    const findings: ReplayFinding[][] = [[], []];
    const skipped: string[] = [];
    for (const [at, path] of before.paths.entries()) {
      const versions: string[] = [];
      const ids = [before, after].map(({ blobs, paths }) => blobs.get(paths[at]) ?? "");
      for await (const [, text] of textsOf(this.repository, ids)) versions.push(text);
      const texts = this.settings.changedOnly ? changedParts(path, versions) : versions;
      const setUp = { hasHeaders: true, macros: macrosAround(versions[0], fix.files?.[path] ?? []) };
      const results: (ReplayFinding[] | string)[] = [];
      for (const [index, side] of [before, after].entries()) {
        await this.writeHeaders(side);
        this.write(side.paths[at], texts[index]);
        results.push(this.check(side, side.paths[at], texts[index], setUp));
        if (typeof results[index] === "string") break;
      }
      // A file counts on both sides or on neither.
      const [olds, news] = results;
      if (Array.isArray(olds) && Array.isArray(news)) {
        findings[0].push(...olds);
        findings[1].push(...news);
      } else skipped.push(`${path}: ${results.at(-1)}`);
    }
    return outcomeOf(fix, findings[0], findings[1], skipped);
  }

  /** The findings, or why there are none. Where it gives up, the macro that it names is defined, or the headers go. */
  private check(
    side: Side,
    path: string,
    text: string,
    setUp: { hasHeaders: boolean; macros: string[] },
  ): ReplayFinding[] | string {
    const lines = text.split("\n");
    const own = setUp.macros.length;
    for (let attempt = 1; ; attempt++) {
      const folders = setUp.hasHeaders ? includeFolders(side, path) : [];
      const rows = this.run(path, [
        ...folders.map((folder) => `-I${folder}`),
        ...setUp.macros.map((macro) => `-D${macro}`),
      ]);
      if (!rows) return "time-out";
      const stop = rows.find(([, , rule]) => GAVE_UP.test(rule));
      if (!stop) {
        return rows
          .filter(([file]) => posix.normalize(file) === path)
          .map(([, line, rule, cwe, message]) => ({
            path,
            line: Number(line),
            function: "",
            rule,
            cwe: CWES.find(([rules]) => rules.test(rule))?.[1] ?? Number(cwe),
            message,
            code: lines[Number(line) - 1]?.trim() ?? "",
          }));
      }
      const unknown = /If (\w+) is a macro/.exec(stop[4])?.[1];
      const isNew = unknown && !setUp.macros.some((macro) => macro.split(/[(=]/)[0] === unknown);
      if (isNew && attempt < MAX_ATTEMPTS) {
        const isCalled = !/PUBFUN|PUBVAR|_DECLS$/.test(unknown) && new RegExp(`\\b${unknown}\\s*\\(`).test(text);
        setUp.macros.push(isCalled ? `${unknown}(...)=` : `${unknown}=`);
      } else if (setUp.hasHeaders) {
        setUp.hasHeaders = false;
        setUp.macros.length = own;
        attempt = 0;
      } else return `gave up (${stop[2]})`;
    }
  }

  private run(path: string, options: readonly string[]): string[][] | undefined {
    const command = [
      ...["cppcheck", "--quiet", "--enable=warning,portability", "--max-configs=1", "--library=posix", "--library=gnu"],
      ...["--template={file}\\t{line}\\t{id}\\t{cwe}\\t{message}", ...options, `./${path}`],
    ];
    const limited = ["-c", `ulimit -c 0; ulimit -t ${this.settings.seconds}; exec "$@"`, "sh", ...command];
    const { signal, status, stderr } = spawnSync("sh", limited, {
      cwd: this.folder,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    if (signal === "SIGKILL" || signal === "SIGXCPU") return undefined;
    if (status === 127) throw new Error("cppcheck is not installed");
    if (status !== 0) return [[path, "0", "internalError", "0", ""]];
    return stderr
      .split("\n")
      .map((line) => line.split("\t"))
      .filter((row) => row.length >= 5);
  }

  private async writeHeaders({ blobs }: Side): Promise<void> {
    for (const [path, id] of this.written) {
      if (blobs.get(path) === id) continue;
      rmSync(join(this.folder, path), { force: true });
      this.written.delete(path);
    }
    const wanted = [...blobs].filter(([path]) => HEADER.test(path) && !this.written.has(path));
    let at = 0;
    for await (const [id, text] of textsOf(
      this.repository,
      wanted.map(([, id]) => id),
    )) {
      const [path] = wanted[at++];
      this.write(path, text);
      this.written.set(path, id);
    }
  }

  /** With no generated `config.h`, an `#error` would stop it. */
  private write(path: string, text: string): void {
    if (path.split("/").includes("..")) throw new Error(`${path} leads out of the tree`);
    const file = join(this.folder, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text.replace(/^[ \t]*#[ \t]*error\b.*[^\\\r\n]\r?$/gm, ""));
    this.written.set(path, "");
  }
}
