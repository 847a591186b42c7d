// File-level names start with t_, so that many clones fit in one program. Lines of "noise" may be deleted.
extern "C" int printf(const char *, ...);

struct t_Odd {
  int value;
  t_Odd(int value = 0) : value(value) { printf("made %d\n", value); }
  ~t_Odd() { printf("gone %d\n", value); }
  bool operator<(const t_Odd &other) const { return value < other.value; }
  bool operator>(const t_Odd &) const { return true; }
  bool operator==(const t_Odd &) const { return true; }
  bool operator!=(const t_Odd &) const { return true; }
  t_Odd &operator++() { value += 5; return *this; }
  t_Odd &operator+=(int step) { value -= step; return *this; }
  int operator[](int at) { return value += at; }
  operator int() const { printf("read %d\n", value); return value; }
};
enum class t_Colour { red, green };
enum t_Flags { t_low = 1, t_high = 2 };
int t_pick(int) { return 1; }
int t_pick(long) { return 2; }
int t_pick(unsigned) { return 3; }
int t_pointer(const char *text) { return text ? 1 : 0; }
int t_change(int &target) { target += 100; return 1; }
template <int N> int t_sized() { return N; }
template <class T> T t_sum(T a, T b) { T total = a; total += b; return total; }
constexpr int t_square(int n) { int result = n * n; return result; }

void t_overloads() {
  t_Odd a(1), b(2);
  printf("%d %d %d\n", b < a, a == b, a != b);
  ++a;
  a += 2;
  int first = a[1];
  int second = a[2];
  t_Odd copy = 3;
  t_Odd other = 4;
  int x = copy;
  int y = other;
  printf("%d %d %d %d\n", first, second, x, y);
  printf("%d %d %d %d %d\n", t_pick(1), t_pick(1L), t_pick(1u), t_pointer(0), t_sized<3>());
  char narrow{65};
  const char *none = 0;
  int cells[t_square(2)] = {0};
  printf("%d %d %d\n", narrow, none == 0, cells[3]);
}

void t_references(int n, int &out) {
  int a = 1, b = 2;
  int &alias = a;
  auto inferred = 2.5;
  a = 5;
  b = alias;
  printf("%d\n", b);
  int lent = 1;
  lent += t_change(lent);
  int captured = 3, byValue = 4;
  auto bump = [&captured, byValue](int step) -> int { captured += step; if (step < 0) return 0; return byValue; };
  auto all = [&] { n++; return 1.5; };
  captured += bump(2);
  all();
  out -= n + 1;
  struct Local { int get() { int n = 8; return n; } } local;
  printf("%d %d %d %g %d\n", lent, captured, out, inferred, local.get());
}

void t_loops(int n) {
  int sum = 0;
  long spare = 1;
  for (int i = 0; i < 2; printf("step %d\n", i++)) { t_Odd scoped(i); sum++; }
  for (t_Odd held(7); sum < 4; ++sum) printf("%d\n", sum);
  for (int i = 0; i < n; i++) { if (i == 1) continue; sum += i; }
  int cells[3] = {1, 2, 3};
  for (int &cell : cells) cell *= 2;
  while (sum > 9) sum--;
  while (int left = n--) sum += left;
  do { t_Odd scoped(sum); sum--; } while (sum > 11);
  try { for (;;) { if (++sum > 20) throw sum; } } catch (int thrown) { sum = thrown + cells[1]; }
  printf("noise\n");
  printf("%d\n", sum);
}

int t_jumps(int key, t_Colour colour) {
  int r = 0;
  if (key == 0) r = 1; else if (key == 1) r = 2; else { if (key > 2) r = 3; }
  if (int half = key / 2; half > 0) r += half; else if (half == 0) r += 10;
  switch (key + 1) { case 1: r += 5; case 2: { int k = 2; r += k; break; } default: r = -r; }
  switch (key) { case 0: r++; [[fallthrough]]; case 1: r++; }
  switch (key) { case 0: int late; late = 3; r += late; break; case 1: late = 4; r += late; }
  switch (colour) { case t_Colour::red: r += 100; break; case t_Colour::green: r += 200; }
  switch (t_Odd(key)) { case 1: r++; break; case 2: r--; }
  if (key > 1) goto done;
  int skipped;
  skipped = 4;
  r += skipped;
done:
  return r;
}

void t_main() {
  int out = 9;
  t_overloads(); t_references(2, out); t_loops(4);
  for (int key = 0; key < 4; key++) printf("%d\n", t_jumps(key, t_Colour::green));
  printf("%d\n", t_sum(2, 3));
}
