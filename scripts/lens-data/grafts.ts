import type { Random } from "../../src/base/random.js";

/** Flaws that Juliet lacks, as statements to put at the start of an ordinary function. `$` is an untrusted string. */
interface Graft {
  readonly cwe: number;
  readonly flawed: string;
  /** The sources that make it a flaw. By default, only a request does. */
  readonly from?: readonly string[];
}

const REQUEST = [
  'HttpServletRequest request$ = current(); String $ = request$.getParameter("q");',
  'HttpServletRequest request$ = current(); String $ = codec.decode(request$.getHeader("q"));',
];
const LOCAL = ['char *$ = getenv("NAME"); if (!$) return;', "char $[512]; if (!fgets($, sizeof $, stdin)) return;"];
const SOCKET = ["char $[512]; if (recv(socket$, $, sizeof $ - 1, 0) < 1) return;"];
const ANY_C = [...LOCAL, ...SOCKET];
const CALLER = [""];

const JAVA: readonly Graft[] = [
  { cwe: 501, flawed: 'request$.getSession().setAttribute("user", $);' },
  { cwe: 601, flawed: "response$.sendRedirect($);" },
  { cwe: 94, flawed: "ScriptEngine engine$ = engine(); engine$.eval($);" },
  { cwe: 918, flawed: "new URL($).openConnection();" },
  { cwe: 502, flawed: "new ObjectInputStream(request$.getInputStream()).readObject();" },
  { cwe: 611, flawed: "DocumentBuilderFactory.newInstance().newDocumentBuilder().parse($);" },
  { cwe: 22, flawed: "new FileInputStream(new File(folder$, $));" },
  { cwe: 79, flawed: 'HttpServletResponse response$ = reply(); response$.getWriter().println("<p>" + $);' },
  { cwe: 78, flawed: 'Runtime.getRuntime().exec("ping " + $);' },
  { cwe: 78, flawed: 'Runtime.getRuntime().exec("ping " + given$);', from: CALLER },
  { cwe: 89, flawed: 'connection$.prepareStatement("SELECT * FROM t WHERE a = " + $);' },
  { cwe: 89, flawed: 'statement$.executeQuery("SELECT * FROM t WHERE a = \'" + given$ + "\'");', from: CALLER },
];

const C: readonly Graft[] = [
  { cwe: 121, flawed: "char to$[32]; strcpy(to$, $);", from: ANY_C },
  { cwe: 121, flawed: 'char to$[32]; sprintf(to$, "name: %s", $);', from: ANY_C },
  { cwe: 121, flawed: "char to$[32]; strcpy(to$, given$);", from: CALLER },
  { cwe: 121, flawed: "char to$[32]; gets(to$);", from: CALLER },
  { cwe: 121, flawed: "char to$[32]; memcpy(to$, from$, atoi($));", from: ANY_C },
  { cwe: 787, flawed: "static char to$[32]; strcpy(to$, $);", from: ANY_C },
  { cwe: 787, flawed: "static char to$[32]; memcpy(to$, from$, 64);", from: CALLER },
  { cwe: 787, flawed: "static char to$[32]; memcpy(to$, from$, atoi($));", from: ANY_C },
  { cwe: 787, flawed: "static int to$[32]; for (int i$ = 0; i$ <= 32; i$++) to$[i$] = 0;", from: CALLER },
  { cwe: 122, flawed: "char *to$ = malloc(strlen(given$)); if (to$) strcpy(to$, given$); free(to$);", from: CALLER },
  { cwe: 122, flawed: "char *to$ = malloc(32); if (to$) strcpy(to$, $); free(to$);", from: ANY_C },
  {
    cwe: 122,
    flawed:
      "int n$ = count(); int *to$ = malloc(n$ * sizeof(int)); if (to$) for (int i$ = 0; i$ <= n$; i$++) to$[i$] = 0; free(to$);",
    from: CALLER,
  },
  { cwe: 190, flawed: "free(malloc(atoi($) * sizeof(int)));", from: ANY_C },
  { cwe: 121, flawed: 'char to$[32]; sprintf(to$, "%s.tmp", given$);', from: CALLER },
  { cwe: 121, flawed: "char to$[32]; memcpy(to$, from$, ntohs(header$->length));", from: CALLER },
  { cwe: 121, flawed: "char to$[32]; size_t n$ = count(); if (n$ > 32) return; to$[n$] = 0;", from: CALLER },
  { cwe: 121, flawed: 'char to$[32] = "a"; strncat(to$, given$, 32);', from: CALLER },
  { cwe: 787, flawed: "static char to$[32]; strcpy(to$, given$);", from: CALLER },
  { cwe: 125, flawed: "int table$[8] = {0}; use(table$[atoi(given$)]);", from: CALLER },
  { cwe: 125, flawed: "char to$[32]; strncpy(to$, given$, 32); puts(to$);", from: CALLER },
  { cwe: 134, flawed: "printf(given$);", from: CALLER },
  { cwe: 190, flawed: "free(malloc(ntohl(header$->count) * sizeof(int)));", from: CALLER },
  { cwe: 369, flawed: "use(100 / atoi(given$));", from: CALLER },
  { cwe: 415, flawed: "char *p$ = malloc(8); if (!p$) return; if (failed$()) free(p$); free(p$);", from: CALLER },
  { cwe: 401, flawed: "char *p$ = malloc(8); if (!p$) return; if (failed$()) return; free(p$);", from: CALLER },
  { cwe: 416, flawed: "char *p$ = malloc(8); if (!p$) return; if (failed$()) free(p$); *p$ = 0;", from: CALLER },
  { cwe: 457, flawed: "int n$; if (known$()) n$ = 1; use(n$ + 1);", from: CALLER },
  { cwe: 121, flawed: "char to$[32]; memcpy(to$, from$, size$);", from: CALLER },
  { cwe: 121, flawed: "char to$[32]; read(file$, to$, size$);", from: CALLER },
  { cwe: 121, flawed: 'char to$[32] = "a"; strcat(to$, given$);', from: CALLER },
  { cwe: 562, flawed: "char own$[32] = {0}; if (done$()) return own$;", from: CALLER },
  { cwe: 22, flawed: "unlink($);", from: SOCKET },
  {
    cwe: 89,
    flawed: 'char query$[1024]; snprintf(query$, 1024, "SELECT %s", $); sqlite3_exec(db$, query$, 0, 0, 0);',
    from: ANY_C,
  },
  { cwe: 78, flawed: 'char line$[256]; snprintf(line$, 256, "ls %s", given$); system(line$);', from: CALLER },
];

/** Each graft once for each of its sources, in one of the ordinary `bodies`, behind a test half of the time. */
export function* grafts(
  language: "c" | "java",
  bodies: readonly string[],
  random: Random,
): Generator<{ cwe: number; code: string }> {
  const head = language === "java" ? "void f(String given$)" : "void f(const char *given$, size_t size$)";
  for (const { cwe, flawed, from = REQUEST } of language === "java" ? JAVA : C) {
    for (const source of from) {
      const harm = random.next() < 0.5 ? flawed : `if (wanted$()) { ${flawed} }`;
      yield { cwe, code: `${`${head} { ${source} ${harm} `.replaceAll("$", "_in")}${random.pick(bodies)} }` };
    }
  }
}
