/** The words of a library file that the analyses of all languages share. */

export const DANGERS = [
  "number",
  "command",
  "sql",
  "path",
  "html",
  "ldap",
  "xpath",
  "format",
  "session",
  "redirect",
  "code",
  "request",
  "object",
] as const;

export const NUMBER_TYPE_NAMES = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64"] as const;
