/** Input that travels in objects: collections, shared fields, inner classes and reflection. */
import { describe } from "vitest";
import { servlet, twins } from "./helpers.js";

const SQL = "sql-injection";

describe("an object", () => {
  twins(SQL, {
    "given as two arguments": `Box a = new Box(), b = new Box(); pass(a, [[a|b]], v);
      --- static class Box { String s; } void pass(Box to, Box from, String s) throws Exception { to.s = s; db.execute(from.s); }`,
    "around an inner one": `Form f = new Form(); f.query = [[v|"a"]]; f.start();
      --- static class Form { String query; void start() throws Exception { new Job().go(); } class Job { void go() throws Exception { db.execute(query); } } }`,
    "that a loop asks for its iterator": `for (String s : new Rows([[v|"a"]])) db.execute(s);
      --- static class Rows implements Iterable<String> { List<String> all = new ArrayList<>(); Rows(String s) { all.add(s); }
      public Iterator<String> iterator() { return all.iterator(); } }`,
    "thrown with a field": `try { refuse([[v|"a"]]); } catch (Refusal e) { db.execute(e.query); }
      --- static class Refusal extends Exception { String query; Refusal(String q) { query = q; } }
      void refuse(String s) throws Refusal { throw new Refusal(s); }`,
  });
});

describe("an inherited method", () => {
  const family = (others = "") => `--- abstract static class Base { void start(String s) throws Exception { step(s); }
      private void step(String s) throws Exception { this.use(s); } abstract void use(String s) throws Exception; }
    static class Runs extends Base { void use(String s) throws Exception { db.execute(s); } }
    static class Shows extends Base { void use(String s) {} void begin(String s) throws Exception { super.start(s); } }
    static class RunsToo extends Shows { void other() {} } ${others}`;
  const many = Array.from({ length: 9 }, (_, at) => `static class C${at} extends Base { void use(String s) {} }`);
  twins(SQL, {
    "calls its own object's body, and no sibling's": `new [[Runs|Shows]]().start(v); ${family()}`,
    "does so by a field's type": `job.start(v); ${family("[[Base|Shows]] job;")}`,
    "does so through super": `[[new Runs().start|new RunsToo().begin]](v); ${family()}`,
    "finds that body among many": `job.start(v); ${family(`[[Runs|Shows]] job; ${many.join(" ")}`)}`,
    "leaves another object's calls open": `new Quiet().pass([[v|"a"]]);
      ${family("static class Passes extends Shows { Base next; void pass(String s) throws Exception { next.use(s); } } static class Quiet extends Passes {}")}`,
  });
});

describe("a field", () => {
  twins(SQL, {
    "that another method adds to": `queue.add([[v|"a"]]);
      --- List<String> queue = new ArrayList<>(); void flush() throws Exception { for (String s : queue) db.execute(s); }`,
    "that another class of its file sets": `Shared.query = [[v|"a"]];
      --- static class Shared { static String query; static void go() throws Exception { db.execute(query); } }`,
    "whose writer calls its reader is one finding": `query = [[v|"a"]]; go();
      --- String query; void go() throws Exception { db.execute(query); }`,
  });
});

describe("reflection", () => {
  const JOB = `--- public static class Job { public String text, title; public void run(String s) throws Exception { db.execute(s); } public void skip(String s) {} }`;
  twins(
    SQL,
    {
      "calls the method that is named": `Job.class.getMethod("[[run|skip]]", String.class).invoke(new Job(), v);`,
      "by a constant, with an array": `String name = "[[run|skip]]"; java.lang.reflect.Method m = Job.class.getMethod(name, String.class);
        m.invoke(new Job(), new Object[] {v});`,
      "by a name that is compared": `for (java.lang.reflect.Method m : Job.class.getMethods()) if (m.getName().equals("[[run|skip]]")) m.invoke(new Job(), v);`,
      "reads the field that is named": `Job j = new Job(); j.text = v; for (java.lang.reflect.Field f : Job.class.getFields()) if (f.getName().equals("[[text|title]]")) db.execute((String) f.get(j));`,
    },
    (code) => servlet(code + JOB),
  );
});

describe("a collection", () => {
  twins(
    SQL,
    {
      "copied key by key": `map.put("a", v); map.put("b", "c"); Map<String, String> copy = new HashMap<>(); copy.putAll(map); db.execute(copy.get("[[a|b]]"));`,
      "that loses a key": `map.put("a", v); map.remove("[[b|a]]"); db.execute(map.get("a"));`,
      "cut down to allowed values": `list.add(v); list.[[removeAll|retainAll]](List.of("a", "b")); db.execute(list.get(0));`,
      "copied to a given array": `list.add([[v|"a"]]); String[] all = new String[1]; list.toArray(all); db.execute(all[0]);`,
      "filled by Collections": `list.add("a"); Collections.fill(list, [[v|"b"]]); db.execute(list.get(0));`,
      "of a text's tokens, each tested": `StringTokenizer t = new StringTokenizer(v); while (t.hasMoreTokens()) { String s = t.nextToken(); if (!s.matches("\\\\d+")) [[continue|return]]; } db.execute("SELECT " + v);`,
    },
    (code) => servlet(`List<String> list = new ArrayList<>(); Map<String, String> map = new HashMap<>(); ${code}`),
  );
});

describe("an attribute", () => {
  twins(SQL, {
    "that is removed": `request.setAttribute("a", v); request.removeAttribute("[[b|a]]"); db.execute((String) request.getAttribute("a"));`,
    "read under any key": `request.setAttribute("a", [[v|"b"]]); db.execute((String) request.getAttribute(request.getAttributeNames().nextElement()));`,
    "of the application": `ServletContext c = request.getServletContext(); c.setAttribute("a", v); db.execute((String) c.getAttribute("[[a|b]]"));`,
  });
});
