// The class's name starts with t_, so that many clones fit in one program. Lines of "noise" may be deleted.
class t_Traps {
  enum Colour { RED, GREEN }
  record Point(int x, int y) { Point(int x, int y) { this.x = x; this.y = y + 1; } }
  interface Source { int get(); }
  static final boolean NEVER = false;
  static int calls;
  static byte smallField = 127;
  final int size;

  t_Traps() { this(3); }
  t_Traps(int size) { super(); this.size = size; }

  static int next() { return ++calls; }
  static void show(Object value) { System.out.println(value); }

  static void names(int calls, Object thing) {
    int next = next(), captured = 4, inner = 5;
    Source lambda = () -> captured + calls;
    Source anonymous = new Source() { public int get() { int own = 1; own += 2; Source deep = () -> inner; return deep.get() + own; } };
    if (!(thing instanceof String text)) return;
    int RED = 1;
    switch (Colour.RED) { case RED: show(RED); break; default: show("other"); }
    show(next + lambda.get() + anonymous.get() + text + t_Traps.calls + new Point(1, 2));
  }

  static int loops(int n) {
    int sum = 0, i, j;
    for (i = 0, j = n; i < j; i++, j--) sum += j;
    for (int k = 0; k < n; k++) { if (k == 1) continue; sum += k; }
    outer: for (int k = 0; k < n; k++) { for (int m = 0; m < n; m++) { if (m > k) continue outer; sum++; } }
    named: for (int k = 0; k < n; k++) { if (k == 2) break named; sum++; }
    for (int k = 0; k < n; k++) { sum++; break; }
    for (int k = 0; k < n; k++) { if (k > 0) break; else break; }
    for (int k = 0; k < n; k++) { try { sum++; } finally { break; } }
    for (int k = 0; k < n; k++) { int copy = k; Source source = () -> copy; sum += source.get(); }
    while (i > 0) i--;
    do { int k = i; sum += k; i++; } while (i < 3);
    do { sum++; } while (false);
    do { sum++; } while (NEVER);
    final int limit = 0;
    do { sum++; } while (limit > 1);
    if (n > 99) do { return 0; } while (n > 0);
    int assigned;
    while (true) { if (++i > 5) { assigned = i; break; } }
    for (;; i++) { if (i > 9) return sum + assigned; }
  }

  static int switches(int key, String word, Colour colour, Integer boxed) {
    int r;
    switch (key) { case 0: r = 1; break; case 1: case 2: r = 2; break; default: r = 3; }
    switch (next() % 3) { case 0: r += 10; case 1: r += 20; break; default: r += 30; }
    switch (word) { case "a": r += 100; break; case "b": r += 200; }
    switch (colour) { case RED -> r++; case GREEN -> r--; }
    switch (boxed) { case 1000, 2000 -> r += 7; case 3 -> { r += 8; } default -> r += 9; }
    switch (key) { case 0: int shared = 1; r += shared; break; case 1: shared = 2; r += shared; }
    switch (key) { case 2: if (r > 0) break; r = 0; case 3: r++; }
    r += switch (key) { case 0 -> 5; default -> { int k = key; k++; yield k; } };
    if (key == 0) r++; else if (key == 1) r--; else { if (key == 2) r *= 2; }
    switch (key) { case 0: if (r > 5) return r; else return -r; case 1: try { return r; } finally { calls++; } default: r++; }
    switch (key) { case 2: return r; default: throw new IllegalStateException("key " + r); }
  }

  static void operators(int a, long wide, Integer boxed) {
    byte small = 127; char letter = 'a'; short half = 5; float part = 1; Byte wrapped = 1;
    int[] cells = {1, 2, 3}, none = null;
    String text = "t";
    small++; letter += 1; half *= 2.5; a += 3.7; a -= wide + 1; part /= 3.0; wrapped++; smallField++; a >>>= 1; wide <<= 2;
    text += 1 + 2;
    text += a < wide;
    int at = 0;
    cells[at++]++;
    cells[at] += at++;
    a += a++;
    Source source = () -> cells[0]++;
    show(small + " " + letter + half + a + part + wrapped + smallField + text + source.get() + cells[1] + wide);
    show((a == 3) + " " + (boxed == 1000) + (next() < next()) + (a < wide == true) + (text != null) + -2147483648 + 0xFFFFFFFF + 017);
    try { show(cells[9] < none[0]); } catch (RuntimeException error) { show(error.getClass()); }
  }

  static void order(int[] cells, int zero) {
    int a = 1;
    int b = 2;
    var inferred = 2L;
    final int constant = 3;
    byte fits = constant;
    int flat = 1, grid[] = {4}, other[] = new int[2];
    try { a = cells[5]; b = 9; } catch (RuntimeException error) { show(b); }
    try { a = 4 / zero; b = 8; } catch (RuntimeException error) { show(b); }
    show(a + b + inferred + fits + flat + grid[0] + other.length);
    System.out.println("noise");
    if (a > 0) System.out.println("noise"); else System.out.println(a);
  }

  static void t_main() {
    names(2, "s");
    show(loops(4) + new t_Traps().size);
    for (int key = 0; key < 4; key++) {
      try { show(switches(key, new String("b"), Colour.GREEN, 1000 * key)); } catch (IllegalStateException error) { show(error.getMessage()); }
    }
    operators(5, 2, 1000);
    order(new int[1], 0);
  }
}
