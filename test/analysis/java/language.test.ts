import { describe } from "vitest";
import { controller, file, servlet, twins } from "./helpers.js";

const SQL = "sql-injection";

describe("names", () => {
  twins(SQL, {
    "a class of the package hides one imported on demand": {
      "shop/Page.java": servlet("db.execute(v);"),
      "shop/Statement.java": "package [[other|shop]]; public class Statement { public void execute(String s) {} }",
    },
    "a single import hides a class of the package": {
      "shop/Page.java": servlet("\nimport [[java.sql|shop.bank]].Statement;\ndb.execute(v);"),
      "shop/Statement.java": "package shop; public class Statement { public void execute(String s) {} }",
      "shop/bank/Statement.java": "package shop.bank; public class Statement { public void execute(String s) {} }",
    },
    "a nested class hides a library's":
      "db.execute(v); --- static class [[Other|Statement]] { void execute(String s) {} }",
    "an unknown library's class is not the JDK's": "\nimport [[java.sql|org.bank]].Statement;\ndb.execute(v);",
    "a qualified name needs no import": "Object o = db; (([[java.sql|org.bank]].Statement) o).execute(v);",
    "a type parameter hides a class":
      "run(null, v); --- <[[T extends Statement|T extends Job]]> void run(T t, String s) throws Exception { t.execute(s); } interface Job { void execute(String s); }",
    "a local hides a field": `[[this.name = v;|String name = v;]] db.execute(this.name); --- String name = "x";`,
    "a method imported statically": {
      "shop/Page.java": servlet("\nimport static shop.util.[[Raw|Logged]].run;\nrun(db, v);"),
      "shop/util/Raw.java": file(
        "public class Raw { public static void run(Statement s, String q) throws Exception { s.execute(q); } }",
        "shop.util",
      ),
      "shop/util/Logged.java": file(
        "public class Logged { public static void run(Statement s, String q) { System.out.println(q); } }",
        "shop.util",
      ),
    },
    "constants imported statically on demand": {
      "shop/Page.java": servlet("\nimport static shop.util.Patterns.*;\nif (v.matches([[ANY|WORD]])) db.execute(v);"),
      "shop/util/Patterns.java": `package shop.util; public interface Patterns { String ANY = ".*"; String WORD = "[a-z]" + "+"; }`,
    },
    "two modules have a class of one name": {
      "web/src/main/java/shop/Page.java": servlet("db.execute(Text.of(v));"),
      "web/src/main/java/shop/Text.java": `package shop; class Text { static String of(String s) { return [[s|"x"]]; } }`,
      "batch/src/main/java/shop/Text.java": `package shop; class Text { static String of(String s) { return [["x"|s]]; } }`,
    },
    "a member class is inherited": `new Child().run([[v|"x"]]); --- static class Base { static class Dao { void go(String s) throws Exception { db.execute(s); } } } static class Child extends Base { void run(String s) throws Exception { new Dao().go(s); } }`,
    "code after an escaped line break runs": `// note [[\\u000a|\\\\u000a]] db.execute(v);\n`,
    "an escape ends a comment": `/* [[\\u002a\\u002f db.execute(v); /*|db.execute(v);]] */`,
    "an escape spells a name": `db.\\uu0065xecute([[\\u0076|"v"]]);`,
    "an escape ends a string": `db.execute("a[[\\u0022 + v + \\u0022|\\" + v + \\"]]b");`,
  });
});

describe("types", () => {
  twins(SQL, {
    "of var": `var c = DriverManager.getConnection("jdbc:h2:mem:"); var s = c.createStatement(); s.execute([[v|"x"]]);`,
    "of a generic method's result": `first(List.of(db)).execute([[v|"x"]]); --- static <T> T first(List<T> all) { return all.get(0); }`,
    "of a generic class's field": `box.item.execute([[v|"x"]]); --- static class Box<T> { T item; } Box<Statement> box;`,
    "of a field inherited from a generic class": `new Dao().go([[v|"x"]]); --- static class Base<T> { protected T mapper; } static class Dao extends Base<Statement> { void go(String s) throws Exception { mapper.execute(s); } }`,
    "of a map's values": `for (var e : all.entrySet()) e.getValue().execute([[v|"x"]]); --- Map<String, Statement> all;`,
    "of a thread's local": `LOCAL.get().createStatement().execute([[v|"x"]]); --- static final ThreadLocal<Connection> LOCAL = new ThreadLocal<>();`,
    "of a supplier's result": `source.get().execute([[v|"x"]]); --- Supplier<Statement> source;`,
    "of a class given as an argument": `bean(Statement.class).execute([[v|"x"]]); --- native <T> T bean(Class<T> type);`,
    "of an array's element": `all[0].execute([[v|"x"]]); --- Statement all[];`,
    "of a conditional": `(v.isEmpty() ? null : db).execute([[v|"x"]]);`,
    "of a pattern": `Object o = db; if (!(o instanceof Statement s)) return; s.execute([[v|"x"]]);`,
    "of a resource": `try (var c = pool.getConnection(); var s = c.createStatement()) { s.execute([[v|"x"]]); } --- javax.sql.DataSource pool;`,
    "of a subclass of a library's class": `jdbc.execute([[v|"x"]]); --- static class Jdbc extends org.springframework.jdbc.core.JdbcTemplate {} Jdbc jdbc;`,
    "a getter whose name ends as a number's does": `db.execute("" + new org.acme.Form(v).[[getAccount|getCount]]());`,
    "a number holds no text": `db.execute("SELECT " + [[v.trim()|v.length()]]);`,
    "characters copied one by one": `StringBuilder b = new StringBuilder(); for (int i = 0; i < v.length(); i++) b.append([[v.charAt(i)|(int) v.charAt(i)]]); db.execute(b.toString());`,
  });
});

describe("calls", () => {
  const RUN = "throws Exception { db.execute(s); }";
  twins(SQL, {
    "overloads by type": `go(v, [["a"|1]]); --- void go(String s, String t) ${RUN} void go(String s, int t) {}`,
    "the most specific overload": `go([[v|(Object) v]]); --- void go(Object s) {} void go(String s) ${RUN}`,
    "widening comes before boxing": `go(v, [[1|Integer.valueOf(1)]]); --- void go(String s, Integer t) {} void go(String s, long t) ${RUN}`,
    "a fixed arity comes before varargs": `go([["a", |]]v); --- void go(String s) {} void go(String... all) throws Exception { for (String s : all) db.execute(s); }`,
    "varargs by position": `go([["a", v|v, "a"]]); --- void go(String... all) throws Exception { db.execute(all[1]); }`,
    "an array given for varargs": `go(new String[] {[[v|"a"]]}); --- void go(String... all) throws Exception { db.execute(String.join(" ", all)); }`,
    "super's method": `new B().go(v); --- class A { void go(String s) ${RUN} } class B extends A { void go(String s) throws Exception { super.go([[s|"x"]]); } }`,
    "super's constructor": `new B(v).go(); --- class A { final String s; A(String s) { this.s = s; } void go() ${RUN} } class B extends A { B(String t) { super([[t|"x"]]); } }`,
    "another constructor": `new A(v).go(); --- class A { String s, t; A(String s) { this([[s, "x"|"x", s]]); } A(String s, String t) { this.s = s; this.t = t; } void go() ${RUN} }`,
    "the class that was made": `I i = new [[A|B]](); i.go(v); --- interface I { void go(String s) throws Exception; } class A implements I { public void go(String s) ${RUN} } class B implements I { public void go(String s) {} }`,
    "any of several implementations": `i.go([[v|"x"]]); --- I i; interface I { void go(String s) throws Exception; } class B implements I { public void go(String s) {} } class A implements I { public void go(String s) ${RUN} }`,
    "a template method": `job.start([[v|"x"]]); --- Job job; abstract class Job { void start(String s) throws Exception { go(s); } abstract void go(String s) throws Exception; } class A extends Job { void go(String s) ${RUN} }`,
    "an override of a method with a body": `a.go([[v|"x"]]); --- A a; class A { void go(String s) throws Exception {} } class B extends A { void go(String s) ${RUN} }`,
    "a default method": `new A().go([[v|"x"]]); --- interface I { default void go(String s) ${RUN} } class A implements I {}`,
    "an interface's default method by its name": `new B().go(v); --- interface I { default void go(String s) throws Exception { db.execute(s); } } interface J { default void go(String s) {} } class B implements J, I { public void go(String s) throws Exception { [[I|J]].super.go(s); } }`,
    "a generic interface": `i.go([[v|"x"]]); --- I<String> i; interface I<T> { void go(T t) throws Exception; } class A implements I<String> { public void go(String s) ${RUN} }`,
    "an implementation inherited from a class outside the interface": `i.go([[v|"x"]]); --- I i; interface I { void go(String s) throws Exception; } class A { public void go(String s) ${RUN} } class B extends A implements I {}`,
    "an enum constant's body": `Mode.valueOf(request.getParameter("m")).go([[v|"x"]]); --- enum Mode { RAW { void go(String s) ${RUN} }; abstract void go(String s) throws Exception; }`,
    "an interface that is not in sight": `\nimport org.acme.Store;\nstore.[[go|stop]](v); --- Store store; static class A implements Store { public void go(String s) ${RUN} public void stop(String s) {} }`,
    "a method that is left for others to replace": `a.stop(); db.execute(v); --- A a; static class A { void stop() { throw new [[UnsupportedOperation|IllegalState]]Exception(); } }`,
    "a singleton": `Dao.get().go([[v|"x"]]); --- static class Dao { private static final Dao ONE = new Dao(); static Dao get() { return ONE; } void go(String s) ${RUN} }`,
    "each call of a helper apart": `String a = same(v), b = same("x"); db.execute([[a|b]]); --- String same(String s) { return s; }`,
    recursion: `go([[v|"x"]], 3); --- void go(String s, int n) throws Exception { if (n == 0) db.execute(s); else go(s + " ", n - 1); }`,
    "mutual recursion": `db.execute(a([[v|"x"]], 3)); --- String a(String s, int n) { return b(s, n); } String b(String s, int n) { return n > 0 ? a(s, n - 1) : s; }`,
    "a builder filled by a helper": `StringBuilder q = new StringBuilder("SELECT 1"); where(q, v); db.execute(q.toString()); --- void where(StringBuilder q, String s) { q.append(" WHERE a = ").append([[s|"?"]]); }`,
    "a source in a helper": `db.execute(read(request)); --- static String read(HttpServletRequest r) { return r.[[getHeader("a")|getMethod()]]; }`,
    "ten layers": `m0([[v|"x"]]); --- ${Array.from({ length: 10 }, (_, n) => `void m${n}(String s) throws Exception { m${n + 1}(s); }`).join(" ")} void m10(String s) ${RUN}`,
    "a flag that the caller sets": `go(v, [[true|false]]); --- void go(String s, boolean isRaw) throws Exception { if (isRaw) db.execute(s); }`,
    "toString in a concatenation": `db.execute("SELECT " + new A(v)); --- class A { String s; A(String s) { this.s = s; } public String toString() { return [[s|"a"]]; } }`,
    "a controller, a service's interface and a repository": {
      "shop/web/Page.java": file(
        `import shop.api.Books;
        @RestController @RequiredArgsConstructor public class Page { private final Books books;
          @GetMapping("/b") public List<Object> find(@RequestParam String title) { return books.find(title); } }`,
        "shop.web",
      ),
      "shop/api/Books.java": file("public interface Books { List<Object> find(String title); }", "shop.api"),
      "shop/core/BookService.java": file(
        `@Service class BookService implements shop.api.Books { @Autowired private Store store;
          @Override public List<Object> find(String title) { return store.byTitle(title.trim()); } }`,
        "shop.core",
      ),
      "shop/core/Store.java": file(
        `@Repository class Store { @Autowired org.springframework.jdbc.core.JdbcTemplate jdbc;
          List byTitle(String t) { return jdbc.queryForList("SELECT * FROM book WHERE title = [['" + t + "'"|?", t]]); } }`,
        "shop.core",
      ),
    },
  });
});

describe("fields", () => {
  const BEAN =
    "static class B { private String a, b; B next; String getA() { return a; } String getB() { return b; } void setA(String a) { this.a = a; } }";
  twins(SQL, {
    "getters and setters": `B x = new B(); x.setA(v); db.execute(x.[[getA|getB]]()); --- ${BEAN}`,
    "two objects": `B x = new B(), y = new B(); x.setA(v); db.execute([[x|y]].getA()); --- ${BEAN}`,
    "an alias": `B x = new B(), y = [[x|new B()]]; y.setA(v); db.execute(x.getA()); --- ${BEAN}`,
    "an overwritten field": `B x = new B(); x.setA(v); [[|x.setA("x");]] db.execute(x.getA()); --- ${BEAN}`,
    "a field's field": `B x = new B(); x.next = new B(); x.next.next = new B(); x.next.next.a = v; db.execute(x.next[[.next|]].a); --- ${BEAN}`,
    "beans in a list": `List<B> all = new ArrayList<>(); B x = new B(); all.add(x); x.setA(v); for (B y : all) db.execute(y.[[getA|getB]]()); --- ${BEAN}`,
    "a bean made by a helper": `db.execute(parse(request).[[getA|getB]]()); --- B parse(HttpServletRequest r) { B x = new B(); x.setA(r.getParameter("a")); return x; } ${BEAN}`,
    "a bean copied by Spring": `B x = new B(), y = new B(); x.setA(v); org.springframework.beans.BeanUtils.copyProperties(x, y); db.execute(y.[[getA|getB]]()); --- ${BEAN}`,
    "a static field that another request reads": `last = [[v|"x"]]; --- static String last; void go() throws Exception { db.execute(last); }`,
    "a thread's local": `NAME.set([[v|"x"]]); go(); --- static final ThreadLocal<String> NAME = new ThreadLocal<>(); void go() throws Exception { db.execute(NAME.get()); }`,
    "the outer object's field": `name = [[v|"x"]]; new Inner().go(); --- String name; class Inner { void go() throws Exception { db.execute(Page.this.name); } }`,
    "a record": `var r = new R(v, "x"); db.execute(r.[[a|b]]()); --- record R(String a, String b) {}`,
    "a record's compact constructor": `db.execute(new R(v).a()); --- record R(String a) { R { a = [[a.trim()|a.replaceAll("\\\\W", "")]]; } }`,
    "a record's pattern": `Object o = new R(v, "x"); if (o instanceof R(String a, var b)) db.execute([[a|b]]); --- record R(String a, String b) {}`,
    "a record's pattern in a switch": `Object o = new R(v, "x"); switch (o) { case R(var a, var b) when a != null -> db.execute([[a|b]]); default -> {} } --- record R(String a, String b) {}`,
    "a builder": `db.execute(Q.builder().a(v).b("x").build().[[a|b]]); --- static class Q { String a, b; Q(Builder x) { a = x.a; b = x.b; } static Builder builder() { return new Builder(); } static class Builder { String a, b; Builder a(String s) { a = s; return this; } Builder b(String s) { b = s; return this; } Q build() { return new Q(this); } } }`,
    "Lombok's Data": `L x = new L(); x.setA(v); db.execute(x.[[getA|getB]]()); --- @Data static class L { private String a, b; }`,
    "Lombok's accessors on a field": `L x = new L(); x.setA(v); db.execute(x.[[getA|getB]]()); --- static class L { @Getter @Setter private String a; @Getter private String b; }`,
    "Lombok's Value": `db.execute(new L(v, "x").[[getA|getB]]()); --- @lombok.Value static class L { String a; String b; }`,
    "Lombok's required arguments": `db.execute(new L(v).[[getB|getA]]()); --- @Getter @RequiredArgsConstructor static class L { String a; final String b; }`,
    "Lombok's static constructor": `db.execute(L.of(v, "x").[[getA|getB]]()); --- @Getter @AllArgsConstructor(staticName = "of") static class L { String a, b; }`,
    "Lombok's Builder": `db.execute(L.builder().a(v).b("x").build().[[getA|getB]]()); --- @Getter @Builder static class L { String a, b; }`,
    "Lombok's chained setters": `db.execute(new L().setA(v).setB("x").[[getA|getB]]()); --- @Data @lombok.experimental.Accessors(chain = true) static class L { String a, b; }`,
    "Lombok's fluent accessors": `db.execute(new L().a(v).[[a|b]]()); --- @Data @lombok.experimental.Accessors(fluent = true) static class L { String a, b; }`,
    "Lombok's With": `db.execute(new L("x", "y").withA(v).[[getA|getB]]()); --- @lombok.Value @With static class L { String a, b; }`,
    "Lombok's val": `val s = db; s.execute([[v|"x"]]);`,
    "a map's keys apart": `Map<String, String> m = new HashMap<>(); m.put("a", v); m.put("b", "x"); db.execute(m.get([["a"|"b"]]));`,
    "a map's keys and values": `Map<String, String> m = new HashMap<>(); m.put("a", v); for (var e : m.entrySet()) db.execute(e.[[getValue|getKey]]());`,
    "a map of lists": `Map<String, List<String>> m = new HashMap<>(); m.computeIfAbsent("a", k -> new ArrayList<>()).add([[v|"x"]]); db.execute(m.get("a").get(0));`,
    "an array's elements apart": `String[] a = {v, "x"}; db.execute(a[ [[0|1]] ]);`,
    "an array copied": `String[] a = {[[v|"x"]]}, b = new String[1]; System.arraycopy(a, 0, b, 0, 1); db.execute(b[0]);`,
    "a request's attribute": `request.setAttribute("a", v); request.setAttribute("b", "x"); db.execute((String) request.getAttribute([["a"|"b"]]));`,
  });
  twins(
    SQL,
    {
      "a form's numbers hold no text": `@PostMapping void find(F f) throws Exception { db.execute("SELECT " + f.[[getName|getId]]()); } @Data static class F { String name; Long id; }`,
      "a form's inherited and nested fields": `@PostMapping void find(@RequestBody F f) throws Exception { db.execute("SELECT " + f.getSorts().get(0).[[column|way]]()); } @Data static class P { List<S> sorts; } static class F extends P {} record S(String column, Way way) {} enum Way { UP }`,
      "a form's field set by the server": `@PostMapping void find(F f) throws Exception { [[|f.setName("x");]] db.execute("SELECT " + f.getName()); } @Data static class F { String name; }`,
    },
    controller,
  );
});

describe("lambdas and streams", () => {
  const RUN = "void run(String s) { try { db.execute(s); } catch (SQLException e) {} }";
  twins(
    SQL,
    {
      "a captured local": `Runnable r = () -> run([[v|"x"]]); r.run();`,
      "a task of an executor": `Executors.newCachedThreadPool().submit(() -> run([[v|"x"]]));`,
      "a function's parameter and result": `Function<String, String> f = s -> [[s + "a"|"a"]]; run(f.apply(v));`,
      "a function in a constant": `run(F.apply(v)); --- static final UnaryOperator<String> F = s -> [[s.trim()|"a"]];`,
      "two fields' lambdas that call each other": `F.accept([[v|"a"]]); --- final Consumer<String> F = s -> G.accept(s); final Consumer<String> G = s -> { F.accept(s); run(s); };`,
      "a field's lambda does not see the caller's locals": `String t = v; F.accept([[t|"a"]]); --- String t = "a"; final Consumer<String> F = s -> { run(s + t); };`,
      "an anonymous class that calls itself": `Consumer<String> c = new Consumer<>() { public void accept(String s) { if (s.length() > 9) accept(s.trim()); run(s); } }; c.accept([[v|"a"]]);`,
      "a return in a lambda within a try": `try { Supplier<String> f = () -> { return [[v|"a"]]; }; db.execute(f.get()); } finally { db.close(); }`,
      "a callback given to a helper": `each([[v|"x"]], s -> run(s)); --- void each(String s, Consumer<String> c) { c.accept(s); }`,
      "a callback's result": `run(timed(() -> [[v|"x"]])); --- <T> T timed(Supplier<T> s) { return s.get(); }`,
      "the project's own functional interface": `with(s -> s.execute([[v|"x"]])); --- interface Work { void on(Statement s) throws Exception; } void with(Work w) throws Exception { w.on(db); }`,
      "a reference to a method of this": `List.of([[v|"x"]]).forEach(this::run);`,
      "a reference to a library's sink": `Work w = db::execute; w.on([[v|"x"]]); --- interface Work { void on(String s) throws Exception; }`,
      "a reference to a source": `Stream.of("a").map([[request::getParameter|String::trim]]).forEach(this::run);`,
      "a reference to a constructor and an accessor": `Stream.of(v).map(R::new).map(R::[[a|b]]).forEach(this::run); --- record R(String a) { String b() { return "x"; } }`,
      "a stream joined": `run(Arrays.stream(v.split(",")).map([[String::trim|s -> "?"]]).collect(Collectors.joining(",")));`,
      "a stream of numbers": `run(Arrays.stream(v.split(","))[[|.map(Long::parseLong)]].map(String::valueOf).collect(Collectors.joining(",")));`,
      "a stream filtered by an allow list": `run(Arrays.stream(v.split(",")).filter([[Objects::nonNull|OK::contains]]).collect(Collectors.joining(","))); --- static final Set<String> OK = Set.of("a", "b");`,
      "a stream filtered by a pattern": `Stream.of(v).filter(s -> [[!|]]s.matches("\\\\w+")).forEach(this::run);`,
      flatMap: `request.getParameterMap().values().stream().flatMap([[Arrays::stream|a -> Stream.of("x")]]).findFirst().ifPresent(this::run);`,
      "a map's forEach": `Map.of("k", v).forEach((key, value) -> run([[value|key]]));`,
      "a builder filled in forEach": `StringBuilder q = new StringBuilder(); List.of(v).forEach(s -> q.append([[s|"?"]])); run(q.toString());`,
      "a list filled by a reference": `List<String> all = new ArrayList<>(); Stream.of([[v|"x"]]).forEach(all::add); run(all.get(0));`,
      "Optional's value": `run(Optional.ofNullable(v).map([[String::trim|s -> "x"]]).orElse("id"));`,
      "Optional's fallback": `run(Optional.<String>empty().orElseGet(() -> [[v|"x"]]));`,
      "Optional's filter": `run(Optional.of(v).filter(s -> [[!s.isEmpty()|s.matches("[a-z]+")]]).orElseThrow());`,
      "a future": `CompletableFuture.supplyAsync(() -> v).thenApply(s -> [[s|"x"]]).thenAccept(this::run);`,
      "an atomic reference": `var held = new java.util.concurrent.atomic.AtomicReference<String>(); held.set([[v|"x"]]); run(held.get());`,
      "an anonymous class's capture": `new Thread(new Runnable() { public void run() { Page.this.run([[v|"x"]]); } }).start();`,
      "an anonymous class's parameter": `Consumer<String> c = new Consumer<>() { public void accept(String s) { run(s); } }; c.accept([[v|"x"]]);`,
      "an anonymous class's result": `run(new Callable<String>() { public String call() { return [[v|"x"]]; } }.call());`,
      "an initialiser in double braces": `Map<String, String> m = new HashMap<>() {{ put("a", [[v|"x"]]); }}; run(m.get("a"));`,
      "a local class": `class Job { void go() { run([[v|"x"]]); } } new Job().go();`,
      "a task's class given to a thread": `new Thread(new Job([[v|"x"]])).start(); --- class Job implements Runnable { final String s; Job(String s) { this.s = s; } public void run() { Page.this.run(s); } }`,
    },
    (code) => servlet(`${code} ${code.includes("---") ? "" : "---"} ${RUN}`),
  );
});

describe("control flow", () => {
  twins(SQL, {
    "a reassigned local": `[[if (v.isEmpty())|]] v = "x"; db.execute(v);`,
    "a loop's second round": `String a = "", b = ""; for (int i = 0; i < 3; i++) { db.execute(a); a = b; b = [[v|"x"]]; }`,
    "a dead branch": `if (DEBUG) db.execute(v); --- static final boolean DEBUG = [[true|false]];`,
    "a case that falls through": `String s = ""; switch (v.length()) { case 1: s = v; [[|break;]] case 2: db.execute(s); }`,
    "a switch's value": `db.execute(switch (v) { case "a", "b" -> v; default -> { yield [[v|"id"]]; } });`,
    "a labelled break": `String s = v; out: { if (v.length() > 3) { [[|s = "x";]] break out; } s = "y"; } db.execute(s);`,
    "a catch sees what the try did": `String s = "x"; try { s = [[v|"y"]]; db.close(); s = "z"; } catch (SQLException | RuntimeException e) { db.execute(s); }`,
    "finally runs after a return": `String s = "x"; try { s = [[v|"y"]]; return; } finally { db.execute(s); }`,
    "an exception's message": `try { throw new IllegalStateException([[v|"x"]]); } catch (IllegalStateException e) { db.execute(e.getMessage()); }`,
    "a text block": `db.execute("""\n  SELECT * FROM t\n  WHERE a = '%s'""".formatted([[v|v.length()]]));`,
    "a format's unused argument": `db.execute(String.format("SELECT [[%2$s|%1$s]]", "a", v));`,
    "a compound assignment": `String q = "SELECT "; q += [[v|1]]; db.execute(q);`,
    "an assignment in a condition": `String line; BufferedReader in = request.getReader(); while ((line = in.readLine()) != null) db.execute([[line|"x"]]);`,
    "a cleared builder": `StringBuilder q = new StringBuilder(v); [[|q.setLength(0);]] db.execute(q.append("x").toString());`,
  });
});
