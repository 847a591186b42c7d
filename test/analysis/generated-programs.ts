import fc from "fast-check";

/**
 * Small C functions of `a` (0 to 2) and `b` (0 or 1). A line that starts with `@` makes one access or one release, and
 * no branch depends on memory, so a run can skip such a line and still take the same path.
 */

export const HELPERS = `static char *make(int n) { char *p = calloc(n, 1); if (!p) abort(); return p; }
static void put(char *p, int at) { p[at] = 1; }
static int get(const char *p, int at) { return p[at]; }
static void fill(char *p, int n) { for (int at = 0; at < n; at++) p[at] = 1; }
static void drop(char *p) { free(p); }
static void drop_if(char *p, int is_owner) { if (is_owner) free(p); }
static int next(int n) { return n + 1; }
static int least(int m, int n) { return m < n ? m : n; }`;

/** A template whose holes are arbitraries. */
const code = (texts: TemplateStringsArray, ...holes: fc.Arbitrary<unknown>[]) =>
  fc.tuple(...holes).map((values) => String.raw({ raw: [...texts] }, ...values));
const oneOf = (...choices: fc.Arbitrary<string>[]) => fc.oneof(...choices);
const between = (min: number, max: number) => fc.integer({ min, max });

const size = between(4, 8);
const buffer = fc.constantFrom("p", "q", "s", "alias");
const block = fc.constantFrom("p", "p", "q", "q", "alias");

function statementsOf(depth: number, counters: string[]): fc.Arbitrary<string> {
  const variable = fc.constantFrom("a", "b", "k", ...counters, ...counters, ...counters);
  const index = oneOf(
    code`${between(0, 8)}`,
    variable,
    code`${variable} + ${between(1, 5)}`,
    code`${variable} - ${between(0, 1)}`,
    code`${size} - ${variable}`,
    code`2 * ${variable}`,
    code`(${variable} + ${size}) % ${size}`,
    code`next(${variable})`,
    code`least(${variable} + 3, ${size})`,
  );
  const comparison = code`${variable} ${fc.constantFrom("<", "<=", "==", "!=", ">")} ${between(0, 3)}`;
  const condition = oneOf(
    comparison,
    comparison,
    fc.constantFrom("b", "!b", "a == b", "a > b", "sizeof s > 5", "alias == p", "alias != s"),
    code`${comparison} ${fc.constantFrom("&&", "||")} ${comparison}`,
  );
  const plain = [
    code`@${buffer}[${index}] = 1;`,
    code`@sum += ${buffer}[${index}];`,
    oneOf(code`@put(${buffer}, ${index});`, code`@sum += get(${buffer}, ${index});`),
    oneOf(code`@memset(${buffer}, 0, ${between(1, 8)});`, code`@fill(${buffer}, ${between(1, 8)});`),
    oneOf(code`@free(${block});`, code`@drop(${block});`, code`@drop_if(${block}, ${condition});`),
    oneOf(code`${block} = make(${size});`, code`alias = ${buffer};`),
    oneOf(code`k = ${between(0, 8)};`, code`k = (${index}) % 9;`, code`if (${condition}) return sum;`),
  ];
  const nested = [];
  if (depth > 0) {
    const inner = statementsOf(depth - 1, counters);
    nested.push(code`if (${condition}) {\n${inner}\n}`, code`if (${condition}) {\n${inner}\n} else {\n${inner}\n}`);
  }
  if (depth > 0 && counters.length === 0) {
    const body = statementsOf(depth - 1, ["i"]);
    const head = oneOf(
      code`int i = 0; i ${fc.constantFrom("<", "<=")} ${between(0, 7)}; i += ${between(1, 2)}`,
      code`int i = ${between(0, 7)}; i ${fc.constantFrom(">", ">=")} 0; i--`,
      code`int i = 0; i < a; i++`,
    );
    nested.push(code`for (${head}) {\n${body}\n}`, code`for (${head}) {\n@${buffer}[i] = 1;\n}`);
  }
  const length = depth === 2 ? { minLength: 3, maxLength: 6 } : { minLength: 1, maxLength: 2 };
  return fc.array(oneOf(...plain, ...nested), length).map((all) => all.join("\n"));
}

/** What follows the function's name. */
export const program = code`(int a, int b) {
if (a < 0 || a > 2 || b < 0 || b > 1) return 0;
char s[${size}] = {0}, *p = make(${size}), *q = make(${size}), *alias = p;
int k = ${between(0, 4)}, sum = 0;
${statementsOf(2, [])}
return sum;
}`;
