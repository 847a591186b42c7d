import { expect, test } from "vitest";
import { hazardsIn } from "./support.js";

const inMethod = (code, members = "") =>
  hazardsIn(
    `class A { ${members} void f(HttpServletRequest in, HttpServletResponse out, Statement db) { String v = in.getParameter("q"); ${code} } }`,
    "java",
  );

test.each([
  ['db.execute("SELECT " + v);', "sql remote", 'db.execute("SELECT " + Integer.parseInt(v));'],
  ["out.getWriter().println(v);", "html remote", "out.getWriter().println(Encode.forHtml(v));"],
  ["db.execute(Encode.forHtml(v));", "sql remote", "System.out.println(v);"],
  ["Runtime.getRuntime().exec(v);", "command remote", 'if (v.matches("\\\\w+")) Runtime.getRuntime().exec(v);'],
  ['new ProcessBuilder(new String[] {"sh", v});', "command remote", 'new ProcessBuilder(new String[] {"sh", "x"});'],
  [
    "File f = new File(base, v); new FileReader(f);",
    "path remote",
    "File f = new File(base, v); if (!f.getCanonicalPath().startsWith(base)) return; new FileReader(f);",
  ],
  ['in.getSession().setAttribute("u", v);', "session remote", 'in.getSession().setAttribute("u", "guest");'],
  [
    'StringBuilder b = new StringBuilder(); b.append("a").append(v); db.execute(b.toString());',
    "sql remote",
    'StringBuilder b = new StringBuilder(); b.append("a"); db.execute(b.toString());',
  ],
  [
    'List<String> l = new ArrayList<>(); l.add("a"); l.add(v); l.remove(0); db.execute(l.get(0));',
    "sql remote",
    'List<String> l = new ArrayList<>(); l.add("a"); l.add(v); db.execute(l.get(0));',
  ],
  [
    'Map<String, String> m = new HashMap<>(); m.put("a", v); m.put("b", "x"); db.execute(m.get(key()));',
    "sql remote",
    'Map<String, String> m = new HashMap<>(); m.put("a", v); m.put("b", "x"); db.execute(m.get("b"));',
  ],
  ['int n = 3; db.execute(n * 2 > 5 ? v : "x");', "sql remote", 'int n = 3; db.execute(n * 2 > 6 ? v : "x");'],
  [
    'String s = ""; try { s = v.trim(); } finally { done(); } db.execute(s);',
    "sql remote",
    'String s = v; try { done(); } finally { s = ""; } db.execute(s);',
  ],
  [
    'String s = ""; while (more()) { for (int i = 0; i < n; i++) s = v; } db.execute(s);',
    "sql remote",
    'String s = ""; while (more()) { for (int i = 0; i < n; i++) s = "a"; } db.execute(s);',
  ],
  [
    'String name = "DES"; Cipher.getInstance(name + "/CBC/NoPadding");',
    "weak-cipher certain",
    'Cipher.getInstance("AES/GCM/NoPadding");',
  ],
  ['MessageDigest.getInstance("md5");', "weak-hash certain", 'MessageDigest.getInstance("SHA-256");'],
  ["Random r = new Random(); r.nextInt();", "weak-random certain", "Random r = new SecureRandom(); r.nextInt();"],
  [
    'Cookie c = new Cookie("a", "b"); out.addCookie(c);',
    "open-cookie certain",
    'Cookie c = new Cookie("a", "b"); c.setSecure(true); out.addCookie(c);',
  ],
  [
    "var x = DocumentBuilderFactory.newInstance(); x.newDocumentBuilder();",
    "xml-entities certain",
    "DocumentBuilderFactory x = DocumentBuilderFactory.newInstance(); x.setFeature(NO_DOCTYPE, true); x.newDocumentBuilder();",
  ],
])("%s", async (flawed, hazard, fixed) => {
  expect(await inMethod(flawed)).toEqual([hazard]);
  expect(await inMethod(fixed)).toEqual([]);
});

test("two flaws are two hazards", async () => {
  expect(await inMethod("db.execute(v); out.getWriter().print(v);")).toEqual(["sql remote", "html remote"]);
});

test("a helper's result is as trusted as what it really returns", async () => {
  const helpers = 'private String same(String s) { return s; } private String other(String s) { return "x"; }';
  expect(await inMethod("db.execute(same(v));", helpers)).toEqual(["sql remote"]);
  expect(await inMethod("db.execute(other(v));", helpers)).toEqual([]);
});

test("a method that a subclass may replace decides no branch", async () => {
  expect(await inMethod("if (isOn()) db.execute(v);", "protected boolean isOn() { return false; }")).toEqual([
    "sql remote",
  ]);
  expect(await inMethod("if (isOn()) db.execute(v);", "private boolean isOn() { return false; }")).toEqual([]);
});

test("a framework's parameter is untrusted", async () => {
  const text = 'class A { JdbcTemplate jdbc; void f(@RequestParam("q") String q) { jdbc.update("DELETE " + q); } }';
  expect(await hazardsIn(text, "java")).toEqual(["sql remote"]);
});

test("a helper named like a sanitiser is believed only if it changes the text", async () => {
  const sanitising = (body) =>
    inMethod("db.execute(sanitize(v));", `static String sanitize(String s) { return ${body}; }`);
  expect(await sanitising('s.replace("\'", "")')).toEqual([]);
  expect(await sanitising("s")).toEqual(["sql remote"]);
});

test("the runtime's own properties are trusted, and others are not", async () => {
  expect(await inMethod('new File(System.getProperty("java.io.tmpdir"));')).toEqual([]);
  expect(await inMethod('new File(System.getProperty("upload.name"));')).toEqual(["path local"]);
});

test.each([
  ["user.getName()", ["sql unchecked"]],
  ['form.getOrDefault("name", "")', ["sql unchecked"]],
  ["user.getId()", []],
  ["config.getTable()", []],
])("%s, joined into SQL, counts as the caller's text only if it is text from a parameter", async (part, expected) => {
  const method = `void f(User user, Map<String, String> form, Statement db) { db.execute("SELECT " + ${part}); }`;
  expect(await hazardsIn(`class A { Config config; ${method} }`, "java", { all: true })).toEqual(expected);
});
