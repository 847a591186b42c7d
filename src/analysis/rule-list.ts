/** What each rule reports, apart from its checker, so that settings and comments can name rules without loading any. */
import type { Weakness } from "./weaknesses.js";

/** Rules by their ids, under the manual's headings. An id never changes, since users' files hold it. */
export type Sections = Readonly<
  Record<string, Readonly<Record<string, readonly [reports: string, ...cwes: number[]]>>>
>;

export const C_RULES: Sections = {
  Leaks: {
    "memory-leak": ["A block that is lost at a way out of the function, or when its pointer is overwritten", 401],
    "resource-leak": [
      "A file, descriptor or handle that is lost at a way out of the function, or when it is overwritten",
      775,
    ],
    "member-leak": ["A function that frees an object and some of its members, but leaves another", 401],
  },
  Lifetimes: {
    "use-after-free": [
      "A use after `free`, `realloc`, `delete` or the end of a scope. In C++, also an invalidated iterator, reference or `c_str()`",
      416,
    ],
    "double-free": ["A second release of one block or handle", 415],
    "dangling-member": ["A member that is freed to be replaced, and a way out that comes in between", 825],
    "invalid-free": ["A free of what no allocator gave", 590, 761],
    "mismatched-free": ["A release by the wrong function, such as `free` after `new`", 762],
    "stack-address-escape": ["A local's address that outlives its function", 562],
    "dangling-view": ["A C++ view that is returned after its storage has gone", 416],
    "use-after-move": ["A use of a C++ object that the same function has moved from", 672],
  },
  Locks: {
    "lock-held-on-exit": ["A way out of the function that leaves a lock held", 667],
    "double-lock": ["A lock that is taken twice, or released twice", 667],
  },
  "Null pointers": {
    "null-dereference": ["A use of a pointer that is null on the path", 476],
    "unchecked-null-result": ["A use, with no test, of a result that can be null", 476],
    "use-before-null-test": ["A test for null that comes after the use", 476],
  },
  "Uninitialised values": {
    "uninitialised-value": ["A use of a variable, member or buffer that nothing has set", 457],
  },
  Bounds: {
    "out-of-bounds-write": [
      "A write past a buffer on the stack (121), on the heap (122) or elsewhere (787), or before its start (124)",
      121,
      122,
      124,
      787,
    ],
    "out-of-bounds-read": ["A read outside a buffer", 125],
    "read-past-length": ["A read of a parameter's buffer, beyond what the test of its length allows", 125],
    "container-index": [
      "An element that a C++ container lacks, or the value of an empty `optional` (476)",
      125,
      787,
      476,
    ],
    "unterminated-string": ["A buffer that is read as a string and may have no terminator", 170],
  },
  Integers: {
    "size-overflow": ["An allocation whose size outside data can make wrap around", 190],
    "arithmetic-overflow": ["A result that its type cannot hold, other than an allocation's size", 190, 191],
    "unbounded-allocation": ["An allocation whose size comes from outside, with no upper limit", 789],
    "division-by-zero": ["A divisor that can be zero", 369],
    "shift-overflow": ["A shift by as many bits as its type has, or more", 1335],
    "endless-loop": ["A loop whose counter wraps around before its test can fail", 835],
  },
  "Misused calls": {
    "wrong-failure-test": ["A test that cannot see a call's failure, or a negative difference (191)", 253, 191],
    "format-mismatch": ["A `printf` format that lacks a value (685), or gets one of the wrong type", 686, 685],
    "va-list-reuse": ["A `va_list` that is printed twice", 664],
    "overlapping-copy": ["A copy whose source overlaps its target, by a call that does not allow that", 475],
    "sizeof-pointer": ["A pointer that is passed with its own size as the buffer's", 467],
    "literal-write": ["A write to a string literal", 787],
  },
  Injection: {
    "command-injection": ["Outside text in a command", 78],
    "format-string": ["Outside text as a format", 134],
    "sql-injection": ["Outside text in SQL", 89],
    "path-traversal": ["Outside text in a file's path", 22],
    "code-injection": ["Outside text that names code to load", 94],
  },
  "Weak algorithms": {
    "weak-cipher": ["A call of a broken cipher or mode", 327],
    "weak-hash": ["A call of a broken hash", 328],
  },
};

export const JAVA_RULES: Sections = {
  Injection: {
    "sql-injection": ["Input in SQL, HQL or JPQL, also through a MyBatis mapper", 89],
    "nosql-injection": ["Input in a query that MongoDB parses", 943],
    "ldap-injection": ["Input in a filter or a name", 90],
    "xpath-injection": ["Input in an XPath", 643],
    "command-injection": ["Input in a command", 78],
    "code-injection": ["Input in a script, an expression, a template's text, a JNDI name or a JDBC URL", 94],
    "unsafe-reflection": ["Input as a class's or a method's name", 470],
    "regex-injection": ["Input as a regular expression", 1333],
    "format-string": ["Input as a format", 134],
  },
  "Files and parsers": {
    "path-traversal": ["Input in the path of a file that is used", 22],
    "loose-folder-test": ["A test that a path lies in a folder, with no separator after the folder's name", 23],
    "xml-entities": ["Input given to an XML parser that resolves external entities", 611],
    "unsafe-deserialisation": ["Input given to a reader that makes objects of any class", 502],
  },
  "The web": {
    "cross-site-scripting": ["Input in a page: a response's writer, a handler's result or a JSP page", 79],
    "open-redirect": ["Input that chooses the host of a redirect", 601],
    "request-forgery": ["Input that chooses the host of a request", 918],
    "header-injection": ["Input in a header, with its line breaks", 113],
    "reflected-origin": ["Input as the origin that may read a response", 942],
    "trust-boundary": [
      "Input as a session's key, or as the value of one that is named for an identity or a right",
      501,
    ],
  },
  "Secrets in the source": {
    "hard-coded-credential": ["A password or an API token that the source spells out", 798],
    "hard-coded-key": ["A key that encrypts or signs, and that the source spells out", 321],
    "fixed-iv": ["An IV or a salt that is the same each time", 329],
  },
  "Weak cryptography": {
    "weak-cipher": ["DES, RC4 and their kin, AES in ECB mode, or TLS before 1.2", 327],
    "short-key": ["A constant key size that is too small", 326],
    "weak-hash": ["MD5, SHA-1 or no hash at all, where it is used for security", 328],
    "weak-random": ["A predictable number that becomes something that must not be guessed", 330],
  },
  "Checks that are turned off": {
    "disabled-certificate-check": ["A trust manager, strategy or setting that accepts any peer", 295],
    "disabled-host-check": ["A verifier or setting that accepts any host's certificate", 297],
    "unverified-jwt": ["A call that accepts a token with no signature", 347],
    "disabled-csrf": ["Spring Security's CSRF protection, turned off", 352],
    "open-cors": ["A policy or `@CrossOrigin` that allows credentials from any origin", 942],
    "open-cookie": ["A cookie that is sent without `Secure`", 614],
  },
  "Nulls and numbers": {
    "null-dereference": ["A use of a reference that is null on that path", 476],
    "use-before-null-test": ["A test for null that comes after the use", 476],
    "unchecked-null-result": ["A result, such as that of `File.listFiles`, used untested", 476],
    "division-by-zero": ["A divisor that is zero, or is parsed from input", 369],
    "arithmetic-overflow": ["Arithmetic on a number parsed from input, which can wrap", 190, 191],
  },
};

/** The rules that a default scan does not report, since their evidence is weak. A setting that names one wakes it. */
export const DORMANT: Readonly<Record<"c" | "java", readonly string[]>> = {
  c: ["unbounded-allocation", "weak-cipher", "weak-hash"],
  java: ["format-string", "regex-injection", "use-before-null-test", "unchecked-null-result", "arithmetic-overflow"],
};

export const RULE_IDS: readonly string[] = [
  ...new Set([C_RULES, JAVA_RULES].flatMap((sections) => Object.values(sections).flatMap(Object.keys))),
];

/** A rule of a program's own checker. What it does not say of itself comes from its CWE. */
export interface OwnRule extends Partial<Weakness> {
  readonly id: string;
  readonly cwe: number;
}

type Checkers = readonly { readonly rules: readonly OwnRule[] }[];

export function ownRulesOf(own: { readonly checkers?: Checkers; readonly javaCheckers?: Checkers }): OwnRule[] {
  return [...(own.checkers ?? []), ...(own.javaCheckers ?? [])].flatMap(({ rules }) => rules);
}
