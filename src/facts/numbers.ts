/** A type of number. A floating one has no limits. */
export interface NumberType {
  readonly bytes: number;
  readonly least: number;
  readonly most: number;
}

/** 64-bit limits stand in as these, which doubles count exactly. Only their order matters to the analysis. */
const WIDEST_BITS = 53;
export const LARGEST: number = 2 ** WIDEST_BITS - 1;

function integer(bytes: number, isSigned: boolean): NumberType {
  const span = 2 ** Math.min(8 * bytes, WIDEST_BITS);
  return isSigned ? { bytes, least: -span / 2, most: span / 2 - 1 } : { bytes, least: 0, most: span - 1 };
}

/** By the names that library files use. */
export const NUMBER_TYPES = {
  i8: integer(1, true),
  u8: integer(1, false),
  i16: integer(2, true),
  u16: integer(2, false),
  i32: integer(4, true),
  u32: integer(4, false),
  i64: integer(8, true),
  u64: integer(8, false),
  f32: { bytes: 4, least: -Infinity, most: Infinity },
  f64: { bytes: 8, least: -Infinity, most: Infinity },
} as const satisfies Record<string, NumberType>;
export type NumberTypeName = keyof typeof NUMBER_TYPES;

/** C's own types, such as `long unsigned int`, as on 64-bit Unix. */
export function builtInType(base: string): NumberType | undefined {
  if (!/^((un)?signed|char|short|int|long|float|double| )+$/.test(base)) return undefined;
  if (base.includes("double")) return NUMBER_TYPES.f64;
  if (base.includes("float")) return NUMBER_TYPES.f32;
  const bits = base.includes("char") ? 8 : base.includes("short") ? 16 : base.includes("long") ? 64 : 32;
  return NUMBER_TYPES[`${base.includes("unsigned") ? "u" : "i"}${bits}`];
}

/** The type in which arithmetic on two others is done. */
export function promoted(a: NumberType | undefined, b: NumberType | undefined): NumberType {
  const wider = a && b ? (a.most >= b.most ? a : b) : (a ?? b);
  return wider && wider.bytes >= 4 ? wider : NUMBER_TYPES.i32;
}

/** A number literal's value, or NaN. */
export function numberIn(literal: string): number {
  if (/^[1-9]\d{0,8}$/.test(literal)) return Number(literal);
  const text = literal.replace(/['_]/g, "");
  const isHex = /^[-+]?0x/i.test(text);
  const digits = text.replace(/^[-+]/, "").replace(isHex ? /[ulz]+$/i : /[ulzfd]+$/i, "");
  const size = /^0[0-7]+$/.test(digits) ? Number.parseInt(digits, 8) : Number(digits);
  const isInteger = isHex || !/[.e]/i.test(digits);
  const scaled = !isInteger || size <= LARGEST / 2 ? size : size > 2 ** 63 ? LARGEST : NUMBER_TYPES.i64.most;
  return text.startsWith("-") ? -scaled : scaled;
}

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r" };

/** The text of a string or character literal, or of several side by side. */
export function textIn(literal: string): string {
  const quoted = literal.match(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/gs) ?? [];
  const unescaped = (_: string, code: string): string => {
    if (/^[0-7]/.test(code)) return String.fromCharCode(Number.parseInt(code, 8));
    return code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code);
  };
  const inner = quoted.map((part) => part.slice(1, -1)).join("");
  return inner.includes("\\") ? inner.replace(/\\([0-7]{1,3}|x[\da-f]{1,2}|u[\da-f]{4}|.)/gis, unescaped) : inner;
}
