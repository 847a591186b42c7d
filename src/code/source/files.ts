import { readFileSync, statSync } from "node:fs";
import { extname } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { messageOf, UserError } from "../../base/errors.js";
import { MAX_FILE_BYTES } from "./limits.js";
import type { ParsedSource } from "./parse.js";
import type { Language } from "./syntax.js";

const CPP_SOURCES = [
  ".cc",
  ".cpp",
  ".cxx",
  ".c++",
  ".cp",
  ".cppm",
  ".ccm",
  ".cxxm",
  ".c++m",
  ".ixx",
  ".mpp",
  ".ino",
  ".cu",
  ".hip",
];
/** They may hold C or C++. */
const PLAIN_HEADERS = [".h", ".inc"];
const CPP_HEADERS = [".hh", ".hpp", ".hxx", ".h++", ".hp", ".ipp", ".icc", ".tcc", ".tpp", ".txx", ".inl", ".cuh"];

const EXTENSIONS: ReadonlyMap<string, Language | "header"> = new Map([
  [".c", "c"],
  ...PLAIN_HEADERS.map((extension) => [extension, "header"] as const),
  [".java", "java"],
  ...[...CPP_SOURCES, ...CPP_HEADERS].map((extension) => [extension, "cpp"] as const),
]);

/** Source that holds C, C++ or Java, or is built into one program with them, and that no parser here reads. */
const RELATED: ReadonlySet<string> = new Set([
  ...[".tag", ".tagx", ".aj", ".pde", ".kt", ".scala", ".groovy"],
  ...[".m", ".mm", ".cl", ".metal", ".def", ".i", ".ii", ".xs", ".pyx", ".pgc"],
  ...[".y", ".yy", ".ypp", ".l", ".ll", ".lpp", ".lex", ".re", ".rl"],
]);

const PAGES = [".jsp", ".jspf", ".jspx"];

/** What a scan reads. A JSP page is analysed as Java, but has no syntax tree and no graph. */
export type SourceKind = Language | "header" | "jsp";

export const SOURCE_EXTENSIONS: readonly string[] = [...EXTENSIONS.keys(), ...PAGES];

export function languageOfPath(path: string): Language | "header" | undefined {
  const extension = extname(path);
  // On Unix `.C` is C++, and on Windows it is C in capitals.
  return extension === ".C" ? "header" : EXTENSIONS.get(extension.toLowerCase());
}

export function kindOfPath(path: string): SourceKind | undefined {
  return PAGES.includes(extname(path).toLowerCase()) ? "jsp" : languageOfPath(path);
}

export function isJava(kind: SourceKind | undefined): boolean {
  return kind === "java" || kind === "jsp";
}

/** Whether the file is meant to be included, so that other files see its macros and static functions. */
export function isHeader(path: string): boolean {
  const extension = extname(path).toLowerCase();
  return PLAIN_HEADERS.includes(extension) || CPP_HEADERS.includes(extension);
}

/** The extension of related source that is not scanned, such as `.kt`, or `.c.in` for a template. */
export function relatedExtension(path: string): string | undefined {
  const extension = extname(path).toLowerCase();
  const stem = path.slice(0, -extension.length);
  if (extension === ".in" && languageOfPath(stem)) return `${extname(stem).toLowerCase()}.in`;
  return RELATED.has(extension) ? extension : undefined;
}

function readBytes(path: string): Buffer {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new UserError("not a regular file");
    if (stats.size > MAX_FILE_BYTES) throw new UserError(`larger than ${MAX_FILE_BYTES / 2 ** 20} MB`);
    return readFileSync(path);
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`cannot be read (${messageOf(error).split(",")[0]})`);
  }
}

/** A source file's text. The error gives the reason alone, without the path. */
export async function readSource(path: string): Promise<string> {
  return readSourceNow(path);
}

export function readSourceNow(path: string): string {
  const text = legacyHookDecode(readBytes(path), "utf-8");
  if (text.includes("\0")) throw new UserError("binary file");
  return text;
}

export async function parseFile(path: string): Promise<ParsedSource & { readonly text: string }> {
  const language = languageOfPath(path);
  if (kindOfPath(path) === "jsp") throw new UserError("a JSP page has no graph; scan gives its findings");
  if (!language) throw new UserError("not a C, C++ or Java file");
  const text = await readSource(path);
  const { parseSource } = await import("./parse.js");
  return { text, ...(await parseSource(text, language)) };
}
