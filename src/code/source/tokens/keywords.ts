import type { Language } from "../syntax.js";

export function words(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/));
}

export const PRIMITIVE_TYPES = words(`void char short int long float double signed unsigned bool _Bool _Complex
  __signed__ __signed __int64 __int128 __complex__ __auto_type auto boolean byte`);
export const QUALIFIERS = words(`const volatile restrict __restrict __restrict__ __const __const__ __volatile
  __volatile__ static extern register inline __inline __inline__ _Noreturn _Thread_local __thread thread_local typedef
  constexpr consteval constinit mutable typename virtual explicit friend final __extension__ _Atomic`);
export const TAGS = words("struct union enum class");
/** Keywords that make a type of their bracketed operand. */
export const TYPE_OPERATORS = words("typeof __typeof __typeof__ typeof_unqual decltype _Atomic");
/** Keywords whose bracketed operand is no part of the program's behaviour. */
export const ATTRIBUTES = words("__attribute__ __attribute __declspec _Alignas alignas _Pragma __pragma");
export const ASSEMBLY = words("asm _asm __asm __asm__");
export const STATEMENT_KEYWORDS = words(
  "if else for while do switch case default return break continue goto try catch throw co_return",
);
export const NAMED_OPERATORS: ReadonlyMap<string, string> = new Map(
  Object.entries({ and: "&&", or: "||", not: "!", xor: "^", bitand: "&", bitor: "|", compl: "~", not_eq: "!=" }),
);

const SHARED =
  "break case char const continue default do double else enum float for if int long return short static switch void volatile while";

const C = `${SHARED} auto extern goto inline register signed sizeof struct typedef union unsigned bool _Bool _Complex
  _Generic _Alignof __alignof__ __alignof _Noreturn _Thread_local __thread __signed__ __signed __int64 __int128
  __complex__ __auto_type __restrict __restrict__ __const __const__ __volatile __volatile__ __inline __inline__
  __extension__ __real__ __imag__ typeof __typeof __typeof__ typeof_unqual _Atomic ${[...ATTRIBUTES, ...ASSEMBLY].join(" ")}`;

export const KEYWORDS: Readonly<Record<Language, ReadonlySet<string>>> = {
  c: words(`${C} restrict`),
  cpp: words(`${C} alignof catch class co_await co_return co_yield concept consteval constexpr constinit decltype delete
    explicit friend mutable namespace new noexcept operator private protected public requires template this thread_local
    throw try typename using virtual ${[...NAMED_OPERATORS.keys()].join(" ")}`),
  java: words(`${SHARED} abstract assert boolean byte catch class extends final finally implements import instanceof
    interface native new package private protected public strictfp super synchronized this throw throws transient try`),
};
