/** The words that make up declarations. */
import { isAllCaps } from "./symbols.js";
import { TYPES, type Type, UNKNOWN, VOID } from "./types.js";

export type Role =
  "base" | "modifier" | "const" | "volatile" | "storage" | "ignored" | "tag" | "typeof" | "attribute" | "auto";

export const BASE_TYPES: ReadonlyMap<string, Type> = new Map<string, Type>([
  ["void", VOID],
  ["char", TYPES.char],
  ["int", TYPES.int],
  ["float", TYPES.float],
  ["double", TYPES.double],
  ["bool", TYPES.bool],
  ["_Bool", TYPES.bool],
  ["__int8", TYPES.char],
  ["__int16", TYPES.short],
  ["__int32", TYPES.int],
  ["__int64", TYPES.longLong],
  ["__int128", TYPES.int128],
  ["__int128_t", TYPES.int128],
  ["__uint128_t", TYPES.unsignedInt128],
  ["_Float16", TYPES.half],
  ["_Float32", TYPES.float],
  ["_Float64", TYPES.double],
  ["_Float128", TYPES.longDouble],
  ["__float128", TYPES.longDouble],
  ["_BitInt", UNKNOWN],
]);

function roles(byRole: Partial<Record<Role, string>>): [string, Role][] {
  return Object.entries(byRole).flatMap(([role, words]) =>
    words.split(/\s+/).map((word): [string, Role] => [word, role as Role]),
  );
}

const SHARED = roles({
  base: [...BASE_TYPES.keys()].join(" "),
  modifier: "short long signed __signed __signed__ unsigned _Complex __complex__",
  const: "const __const __const__ constexpr",
  volatile: "volatile __volatile __volatile__",
  storage: "typedef static extern _Noreturn _Thread_local __thread thread_local",
  ignored: `register inline __inline __inline__ __forceinline __restrict __restrict__ __extension__
    __cdecl __stdcall __fastcall __vectorcall __unaligned __ptr32 __ptr64 _Nonnull _Nullable`,
  tag: "struct union enum",
  typeof: "typeof __typeof __typeof__ typeof_unqual __typeof_unqual__ _Atomic",
  attribute: "__attribute__ __attribute __declspec _Alignas alignas _Pragma __pragma",
  auto: "auto __auto_type",
});

export const ROLES: Readonly<Record<"c" | "cpp", ReadonlyMap<string, Role>>> = {
  c: new Map([...SHARED, ...roles({ ignored: "restrict" })]),
  cpp: new Map([
    ...SHARED,
    ...roles({
      storage: "virtual friend",
      ignored: "explicit mutable typename consteval constinit",
      tag: "class",
      typeof: "decltype",
    }),
  ]),
};

export function looksLikeAttribute(word: string): boolean {
  return word.startsWith("_") || word.startsWith("g_auto") || isAllCaps(word);
}

/** Whether an unknown word in a local's declaration may stand for a cleanup attribute. */
export function looksLikeCleanup(word: string): boolean {
  return (
    /auto|clean|free|scope|defer|close/i.test(word) ||
    !/unused|^__|const|static|regist|volat|align|restrict/i.test(word)
  );
}
