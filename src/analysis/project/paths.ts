/** What a file's path says about who may use it. */
import { languageOfPath } from "../../code/source/files.js";
import { words } from "../../code/source/tokens/keywords.js";
import { isStandardHeader, OTHER_PLATFORMS } from "./platform.js";

const TEMPLATE = /(\.(?:h|hh|hpp|hxx))(?:in|\.(?:in|cmake|cmakein|cmake\.in|generic))$/i;
const FRAGMENT = /\.(?:inc|def|tbl)$/i;
const TRANSLATION_UNIT = /\.(?:c|cc|cpp|cxx|c\+\+)$/i;
const AUXILIARY =
  words(`test tests testing testsuite unittest unittests cunit selftests example examples sample samples tools
  scripts fuzz fuzzing fuzzers bench benchmark benchmarks mock mocks stubs doc docs documentation demo demos`);
const TEST_NAME = /^(?:test|mock)_|[_-](?:test|mock)s?\./;
const REPLACEMENTS = /(?:^|[/_-])(?:compat|gnulib|gl|replace|missing)[/._-]|\.in\.h$/i;
/** These have other meanings too, so they name a platform only as a whole folder or after `config-`. */
const SHORT_PLATFORMS = words("win mac dos ios arm sun os2");
const OWN_ARCHITECTURE = /^(?:x86|x86[_-]64|amd64|x64|generic|common|include)$/;

/** Whether the analysis reads this file: C and C++, fragments that they include, and templates of headers. */
export function isProjectFile(path: string): boolean {
  const language = languageOfPath(path);
  return language ? language !== "java" : TEMPLATE.test(path) || FRAGMENT.test(path);
}

export function isHeader(path: string): boolean {
  return !TRANSLATION_UNIT.test(path);
}

/** The header that a build makes from a template such as `config.h.in`. Any other path stays. */
export function withoutTemplateSuffix(path: string): string {
  return path.replace(TEMPLATE, "$1");
}

export function baseNameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** With its last slash, and empty for the root. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export interface Location {
  readonly path: string;
  readonly folders: readonly string[];
  /** The folder whose code a header serves: its own, or the one that holds its `include`. */
  readonly home: string;
  /** The words in it that name another platform, or tests and tools. Only a file that shares them is related. */
  readonly marks: readonly string[];
  readonly isForeign: boolean;
  /** It looks like the project's stand-in for a part of the standard library. */
  readonly isReplacement: boolean;
  readonly isConfiguration: boolean;
}

function platformsIn(folders: readonly string[], name: string): string[] {
  const parts = [...folders, name].flatMap((part) => part.split(/[._-]/));
  const found = parts.filter((part) => OTHER_PLATFORMS.has(part));
  const configured = /^(?:config|setup|os)[_-](\w+)\./.exec(name)?.[1] ?? "";
  found.push(...[...folders, configured].filter((part) => SHORT_PLATFORMS.has(part)));
  const architecture = folders[folders.indexOf("arch") + 1];
  if (folders.includes("arch") && architecture && !OWN_ARCHITECTURE.test(architecture)) found.push(architecture);
  if (name.includes("big_endian")) found.push("big_endian");
  return found;
}

export function locationOf(path: string): Location {
  const folders = path.toLowerCase().split("/");
  const name = folders.pop() ?? "";
  const platforms = platformsIn(folders, name);
  const isTest = TEST_NAME.test(name) && !isHeader(name);
  return {
    path,
    folders,
    home: folderOf(path).replace(/(^|\/)(?:arch\/[^/]+\/)?(?:include|includes|inc)\/.*/i, "$1"),
    marks: [...platforms, ...folders.filter((folder) => AUXILIARY.has(folder)), ...(isTest ? ["test"] : [])],
    isForeign: platforms.length > 0,
    isReplacement: REPLACEMENTS.test(path) || (isStandardHeader(name) && folders.at(-1) !== "linux"),
    isConfiguration: /conf|setup|options|features/.test(name),
  };
}

/** It is not for another platform, a test or a tool, or else the file that asks is so too. */
export function isRelated(other: Location, from: Location): boolean {
  return other.marks.every((mark) => from.marks.includes(mark));
}

/** A header that a file's includers would have at hand. */
export function isInReach(header: Location, from: Location): boolean {
  return from.path.startsWith(header.home) && isRelated(header, from);
}

export function sharedFolders({ folders }: Location, from: Location): number {
  let shared = 0;
  while (shared < folders.length && folders[shared] === from.folders[shared]) shared++;
  return shared;
}

/** Lower is nearer. */
export function distance(other: Location, from: Location): number {
  const tier = isInReach(other, from) ? 0 : isRelated(other, from) ? 1 : 2;
  return tier * 1e6 - sharedFolders(other, from) * 1e3 + other.folders.length;
}
