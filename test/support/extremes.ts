function lines(count: number, line: (at: number) => string): string {
  return Array.from({ length: count }, (_, at) => line(at)).join("\n");
}

function inC(body: string, before: string = ""): string {
  return `${before}\nint f(int n, char *p) {\nchar b[8]; int x = 0; char *e = getenv("E");\n${body}\nreturn x;\n}\n`;
}

function inJava(body: string, members: string = ""): string {
  const start = 'void f(HttpServletRequest r, Statement q, int n) {\nString s = r.getParameter("a");';
  return `class A {\n${members}\n${start}\n${body}\nq.execute(s);\n}\n}\n`;
}

/** Source of about `n` lines in each shape that strains some pass, by file name. */
export const EXTREMES: Readonly<Record<string, (n: number) => string>> = {
  "branches.c": (n) => inC(lines(n, (i) => `if (p[${i}] > n) x += g(x, ${i});`)),
  "locals.c": (n) => inC(lines(n, (i) => `int v${i}; if (n > ${i}) v${i} = g(n);`)),
  "switch.c": (n) => inC(`switch (n) {\n${lines(n, (i) => `case ${i}: { int v${i} = g(x); x = v${i}; break; }`)}\n}`),
  "loops.c": (n) => inC(lines(n, (i) => `for (int i${i} = 0; i${i} < n; i${i}++) x += p[i${i}];`)),
  "nested-loops.c": (n) => inC(`${lines(n, () => "while (n--) {")}x++;${"}".repeat(n)}`),
  "gotos.c": (n) => inC(lines(n, (i) => `l${i}: x += g(x); if (p[x]) goto l${(i * 7919) % n};`)),
  "nested-gotos.c": (n) =>
    inC(lines(n / 2, (i) => `l${i}: x++;`) + lines(n / 2, (i) => `if (g(x)) goto l${n / 2 - 1 - i};`)),
  "live-locals.c": (n) =>
    inC(
      lines(n / 2, (i) => `l${i}: if (g(n)) goto l${i + 1}; int v${i} = n; if (g(n)) goto l${i >> 1};`) +
        lines(n / 2, (i) => `g(v${i});`),
    ),
  "hazards.c": (n) => inC(lines(n, () => "if (g(n)) strcpy(b, e);")),
  "leaks.c": (n) => inC(lines(n, (i) => `char *m${i} = malloc(n); if (!m${i}) return 1;`)),
  "trail.c": (n) => inC(lines(n, (i) => `char *t${i} = ${i ? `t${i - 1}` : "e"}; system(t${i});`)),
  "fields.c": (n) => inC(lines(n, (i) => `s.f${i} = n; g(&s);`).replace(/^/, "struct s s;")),
  "list.c": (n) => inC(`struct s *s = h();\n${lines(n, () => "s = s->next; s->v = 1;")}`),
  "globals.c": (n) =>
    inC(
      lines(n, (i) => `g${i} = e; h();`),
      lines(n, (i) => `char *g${i};`),
    ),
  "aliases.c": (n) => inC(`int *a = 0;\n${lines(n, (i) => `int v${i}; if (g(n)) a = &v${i}; *a = n;`)}`),
  "macros.c": (n) =>
    inC(
      `b[M0] = N0(e); b[K0] = 1;`,
      lines(n / 2, (i) => `#define M${i} (M${i + 1} + M${(i + 2) % (n / 2)} + M${i + 3})\n#define K${i} K${i + 1}`) +
        `\n${lines(40, (i) => `#define N${i}(a) (${`N${(i + 1) % 40}(a) + `.repeat(9)}1)`)}`,
    ),
  "constants.c": (n) =>
    inC(
      `b[E${n - 1}] = 1; T${n - 1} t = 1; b[t] = c${n - 1};`,
      `enum { E0,\n${lines(n - 1, (i) => `E${i + 1} = E${i} + E${i},`)} };\ntypedef int T0;\n` +
        lines(n - 1, (i) => `typedef T${i} T${i + 1}; static const int c${i + 1} = c${i} + c${i};`),
    ),
  "rows.c": (n) => `${lines(n, (i) => `{${i}}, {0}, {1}, {2},`)}\n;${inC("")}`,
  "same-names.cpp": (n) => lines(n, (i) => `int f(T${i} *p) { char b[4]; return f(b) + g(getenv("E")); }`),
  "calls.c": (n) => lines(n, (i) => `int f${i}(char *p) { return f${i + 1}(getenv("E")) + f${i + 2}(p); }`),
  "appends.java": (n) => inJava(lines(n, (i) => `if (n > ${i}) s = s + "x" + g(s);`)),
  "collections.java": (n) =>
    inJava(`List l = new ArrayList(); Map m = new HashMap();${lines(n, (i) => `l.add(s); m.put("k${i}", s);`)}`),
  "tries.java": (n) => inJava(lines(n, () => "try { s = g(s); } catch (E e) { n++; } finally { h(); }")),
  "same-fields.java": (n) => lines(n, (i) => `class C${i} { static final int K = ${i}; int g() { return K + h(); } }`),
  "classes.java": (n) =>
    lines(n, (i) => `class C${i} extends C${(i + 1) % n} { int g() { return new C${i + 1}().h(k) + m(); } }`),
};
