import type { Table } from "./names.js";

const C_TYPES: Readonly<Record<string, string>> = {
  i8: "signed char",
  u8: "unsigned char",
  i16: "short",
  u16: "unsigned short",
  i32: "int",
  u32: "unsigned int",
  i64: "long",
  u64: "unsigned long",
  f32: "float",
  f64: "double",
};

/** A number, or a limit such as `i32.most`, as C writes it. */
function expressionOf(constant: number | string): string {
  if (typeof constant === "number") return `(${constant})`;
  const [type, end] = constant.split(".");
  if (type[0] === "f") return end === "most" ? "(1e999)" : "(-1e999)";
  const bits = Number(type.slice(1));
  const isSigned = type[0] === "i";
  const suffix = (!isSigned && bits >= 32 ? "U" : "") + (bits === 64 ? "L" : "");
  const most = `${2n ** BigInt(isSigned ? bits - 1 : bits) - 1n}${suffix}`;
  if (end === "most") return most;
  return isSigned ? `(-${most} - 1)` : `0${suffix}`;
}

/** Constants and types as C text. Only a plain identifier can be declared so. */
export function preludeOf(constants: Table<number | string>, types: Table<string>): string {
  const plain = <Entry>(table: Table<Entry>): [string, Entry][] =>
    [...table.entries()].filter(([name, entry]) => /^[A-Za-z_]\w*$/.test(name) && entry !== "local");
  return [
    ...plain(constants).map(([name, constant]) => `#define ${name} ${expressionOf(constant)}\n`),
    ...plain(types).map(([name, type]) => `typedef ${C_TYPES[type]} ${name};\n`),
  ].join("");
}
