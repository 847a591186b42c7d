import { readFileSync } from "node:fs";
import type { Language } from "../../../src/code/source/syntax.js";

export const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

const read = (name: string) => readFileSync(new URL(`programs/${name}`, import.meta.url), "utf8");

export const PROGRAMS: Record<Language, string> = {
  c: read("traps.c"),
  cpp: read("traps.cpp"),
  java: read("Traps.java"),
};
export const LANGUAGES = ["c", "cpp", "java"] as const;
