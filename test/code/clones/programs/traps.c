/* File-level names start with t_, so that many clones fit in one program. Lines of "noise" may be deleted. */
int printf(const char *, ...);
int puts(const char *);

#define SHOW(x) printf("%s=%d\n", #x, (int)(x))
#define ADD_TO_TOTAL(x) (total += (x))
#define TWICE_TOTAL() (ADD_TO_TOTAL(total))
#define skip_odd(x) if ((x) % 2) continue
#define stop_at(x, y) if ((x) == (y)) break
#define LOOSE 1 | 2
#define LIMIT 4
#define NEXT (t_calls++)
#define PASTE(a) a##_count
#define FIELD(s, f) ((s).f)
#define COUNTER() do { static int seen; printf("%d\n", ++seen); } while (0)
#define EACH(i, n) for (i = 0; i < (n); i++)
#define WHEN(c) if (c)
#define SUFFIXED(n) n##u

struct t_pair { int left, right; unsigned bits : 3; };
typedef const int t_fixed;
typedef char t_text[8];
static int t_calls, t_global;

static int t_next(void) { return ++t_calls; }
static int t_bump(void) { t_global += 10; return 1; }
static void t_close(int *value) { printf("closed %d\n", *value); }

static void t_names(int count, int left) {
  int total = 1, shown = 5, right = 2;
  struct t_pair pair = { .left = left, .right = 7 };
  { int count = 3; total += count; }
  ADD_TO_TOTAL(count);
  SHOW(shown + 1 < 9);
  printf("%d %d %d\n", total, pair.left, FIELD(pair, right) + right);
  { int t_global = 3; { extern int optind; printf("%d %d\n", t_global, optind); } }
}

static void t_nested_capture(void) { int total = 2; TWICE_TOTAL(); printf("%d\n", total); }
static void t_pasted(void) { int word_count = 4; printf("%d %u\n", PASTE(word), SUFFIXED(3)); }

static int t_old_style(a, b) int a; char *b; { int sum = a + b[0]; return sum; }

static void t_loops(int n) {
  int i, j, sum = 0;
  for (i = 0; i < n; i++) sum += i;
  for (i = 0, j = n; i < j; i++, j--) { sum += j; sum -= i + 1; }
  for (i = 0; i < n; i++) { if (i == 1) continue; sum += 100; }
  for (i = 0; i < n; i++) { skip_odd(i); sum += 1000; }
  for (i = 0; i < n; i++) { WHEN(i == 2) { continue; } sum += 3; }
  for (i = 0; i < n; i++) { switch (i) { case 1: continue; default: sum++; } }
  for (i = 0; i < n; i++) { int i = 50; sum += i; }
  for (int k = 0; k < 2; ++k) for (j = 0; j < 3; j++) { if (j) continue; sum++; }
  for (int k = 0;; k++) if (k > 2) break;
  if (n) for (i = 0; i < 2; i++) sum++; else sum = 0;
  EACH(i, 3) { sum += 2; }
#pragma GCC unroll 2
  for (i = 0; i < 4; i++) sum++;
  while (i > 0) { i--; if (i == 1) continue; sum *= 2; }
  do { int k = i + 1; sum += k; i++; } while (i < 3);
  do sum++; while (0);
  do { if (++i == 5) break; sum++; } while (i < 9);
  do { if (++i == 6) continue; sum++; } while (i < 9);
  do { stop_at(i, 9); i++; } while (i < 20);
  do { static int turns; sum += ++turns; } while (++i < 12);
  do { COUNTER(); } while (++i < 15);
  do { again: if (++i < 18) goto again; } while (i < 20);
  printf("%d %d\n", sum, i);
}

static int t_branches(int a, int b) {
  int r = 0;
  if (a == 0) r = 1; else if (a == 1) r = 2; else if (b) r = 3; else r = 4;
  if (a > 1) r += 10; else { if (b) r += 20; }
  if (a) if (b) r += 100; else{if (a == 2) r += 200;} else r += 400;
  if (a) r++; else { r--; if (b) r--; }
  if (b) r++; else{if (a) r *= 2;}
  return r;
}

static int t_switches(int key, unsigned wide, struct t_pair *pair) {
  int r = 0, n = 3;
  switch (key) { case 0: r = 1; case 1: r += 2; break; default: r = 9; case 2: case 3: r += 4; }
  switch (t_next() % 3) { case 0: { int k = 2; r += k; break; } case 1: r += 20; break; case 1 + 1: r += 30; }
  switch (key) { case 1: key = 2; r++; break; case 2: r += 50; break; }
  switch (key) { case 0: if (r) break; r = 77; case 2: r++; }
  switch (key) { case 0: stop_at(key, 0); r = 78; case 3: r++; }
  switch (key) { case 0:; int shared = 1; r += shared; break; case 2: shared = 2; r += shared; }
  switch (key) { case 0 ... 2: r += 5; break; default: break; }
  switch (key) { case 0: r++; __attribute__((fallthrough)); case 3: r++; }
  switch (key) { case 3: r++; case 0: { static int hits; r += ++hits; } }
  switch (key % 2) { case 0: do { r++; case 1: r += 2; } while (--n > 0); }
  switch (wide) { case -1: r += 1000; break; case LOOSE: r += 2000; }
  switch (wide) { case -1: r += 3000; }
  switch (pair->bits) { case 5: r += 7; break; case LIMIT: return r; }
  return r;
}

static void t_operators(int a, int b, int *p) {
  volatile int watched = 0;
  unsigned char small = 250;
  double zero = 0, nan = zero / zero;
  int cells[4] = { 1, 2, 3, 4 }, at = 0, *cursor = cells;
  printf("%d %d %d %d\n", a < b, a >= b, a == b, a != b);
  printf("%d %d %d %d\n", a < b < 1, a == b == 0, (a | 1) > (b), nan == nan);
  printf("%d\n", a == LOOSE);
  printf("%d\n", t_next() < t_next());
  printf("%d\n", NEXT < NEXT);
  b = a++;
  b += ({ a++; });
  cells[at++]++;
  cells[at++] += 5;
  (*p)++; ++*p; *cursor++ = 8; cursor++; --a; watched++;
  a -= b + 2; a *= b - 1; a <<= 1 | 0; a %= 7 + b * b; a ^= b ? 3 : 4; small += 10; b = (a += 2) + 1;
  t_global += t_bump();
  a -= t_next();
  if (a)a++;else++b;
  printf("%d %d %d %d %d %d %d %d\n", a, b, *p, cells[0], cells[1], small, t_global, watched);
}

static void t_constants(void) {
  char *none = 0;
  static int table[2 + 1] = { [1] = 5 };
  printf("%d %d %d\n", 2147483647 > 0, -1 < 0x7fffffff, -1 < 0xffffffff);
  printf("%d %d %d %d %g %d\n", 010, -1 < 1u, (int)sizeof(1L + 2), table[1], 1.5, none == 0);
  printf("%lld\n", 1LL << 40);
}

static void t_declarations(int n) {
  int a = 1, *p = &a, b, c[2] = { 3, 4 }, (*f)(void) = t_next;
  const int fixed = 2, also = 3;
  const char *text = "abc", *const pinned = "def";
  static int kept = 7;
  t_fixed named = 4;
  t_text letters = "xyz";
  struct t_pair pair = { 1, 2 }, other = pair;
  struct { int x; } one = { 1 }, two;
  __attribute__((cleanup(t_close))) int first = 1, second = 2;
  int outer = n;
  { int inner = outer, outer = 9; b = inner + outer; }
  two = one;
  printf("%d %d %d %d %d %s %s %d %d %s %d %d\n", *p, b, c[1], f(), fixed + also, text, pinned, kept++, named, letters, other.right, two.x);
}

static void t_order(int *p, int *q) {
  int a = 1;
  int b = 2;
  int c = a;
  int *alias = &c;
  a = 5;
  b = 6;
  printf("%d\n", a + b);
  c = 7;
  b = *alias;
  printf("%d\n", b);
  *p = 1;
  *q = 2;
  printf("%d\n", *p);
  a = t_next();
  b = t_next();
  printf("%d %d\n", a, b);
  b = ({ a = 1; c = 2; });
  printf("%d\n", b);
}

static int t_directives(int n) {
  int used = 1, sum = 0, i;
#define LOCAL_USE (used + 1)
  for (i = 0; i < n; i++) {
#ifndef ABSENT
    if (i == 1) continue;
#else
    sum--;
#endif
    sum += LOCAL_USE;
  }
  if (
#ifdef ABSENT
      sum > 0
#else
      n > 1
#endif
  ) sum++;
#if 0
  sum = 0;
#endif
  sum += __LINE__;
  return sum;
}

static void t_prints(char *format, int n) {
  printf("noise\n");
  if (n) puts("noise"); else printf("noise" "\n");
  printf(format);
  n = printf("kept\n");
  switch (n) { case 5: puts("noise"); }
  printf("%d\n", n);
}

static void t_main(void) {
  struct t_pair pair = { 1, 2, 5 };
  int cell = 3;
  t_names(2, 4); t_nested_capture(); t_pasted(); t_loops(4);
  for (int a = 0; a < 4; a++) {
    printf("%d %d\n", t_branches(a, 0), t_branches(a, 1));
    printf("%d\n", t_switches(a, a ? a : -1, &pair));
    t_operators(a, 2, &cell);
  }
  t_constants(); t_declarations(3); t_declarations(4); t_order(&cell, &cell); t_prints("format\n", 1);
  printf("%d %d\n", t_directives(3), t_old_style(1, "a"));
}
