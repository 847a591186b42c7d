// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Maven spells its variables so.
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { PRIMITIVES } from "../../../src/analysis/ir/java/parser.js";
import { JavaLibrary } from "../../../src/analysis/library/java/library.js";
import { MODEL_NAMES } from "../../../src/analysis/library/java/model-names.js";
import type { ClassRow } from "../../../src/analysis/library/java/rows.js";
import { libraryFileSchema } from "../../../src/analysis/library/schema.js";
import { MODELS } from "../../../src/analysis/taint/models/index.js";
import { packagePath } from "../../../src/base/package.js";
import { expectTwins, file, rulesIn, servlet } from "./helpers.js";

describe("the bundled files", () => {
  const files = readdirSync(packagePath("library", "java")).map((name) => ({
    name,
    json: JSON.parse(readFileSync(packagePath("library", "java", name), "utf8")),
  }));
  const classes = files.flatMap(({ json }) =>
    Object.entries<ClassRow>(json.java.classes).flatMap(([key, row]) => key.split(" ").map((name) => ({ name, row }))),
  );
  const rowsOf = ({ methods = {} }: ClassRow) => Object.values(methods).flat();
  const library = new JavaLibrary();

  it("pass the schema", () => {
    expect(files.filter(({ json }) => !libraryFileSchema.safeParse(json).success).map(({ name }) => name)).toEqual([]);
  });

  it("describe each class once", () => {
    const names = classes.map(({ name }) => name).sort();
    expect(names.filter((name, at) => name === names[at - 1])).toEqual([]);
  });

  it("describe each method of a class once", () => {
    const repeated = classes.flatMap(({ name, row }) => {
      const methods = Object.keys(row.methods ?? {}).flatMap((key) => key.split(" "));
      return methods.filter((method, at) => methods.indexOf(method) < at).map((method) => `${name}.${method}`);
    });
    expect(repeated).toEqual([]);
  });

  it("name only types that they describe", () => {
    const namesOf = (type) => [type.name, ...type.parameters.flatMap(namesOf)];
    const unknown = classes.flatMap(({ name, row }) => {
      const written = [
        ...(row.extends?.split(" ") ?? []),
        ...Object.values(row.fields ?? {}).flatMap(({ type }) => type ?? []),
        ...rowsOf(row).flatMap(({ returns = [], lambda = [] }) => [returns, lambda].flat()),
      ];
      return written
        .flatMap((type) => namesOf(library.classOf(name)?.typeOf(type)))
        .filter((type) => !library.classOf(type) && !PRIMITIVES.has(type) && !/^([$#]\d|this$)/.test(type))
        .map((type) => `${name}: ${type}`);
    });
    expect([...new Set(unknown)]).toEqual([]);
  });

  it("may name the models that exist, and no others", () => {
    expect(MODEL_NAMES).toEqual([...Object.keys(MODELS), "invoke"].sort());
  });

  it("are each listed in the reference", () => {
    const reference = readFileSync(packagePath("docs", "reference", "library-files.md"), "utf8");
    expect(
      files.map(({ name }) => name.replace(".json", "")).filter((name) => !reference.includes(`\`${name}\``)),
    ).toEqual([]);
  });
});

const optionsOf = (java: object, threats = []) => ({
  libraryFiles: [libraryFileSchema.parse({ version: 1, java })],
  threats,
});

/** Each case is a user's section, a servlet's statements as twins, and their rule. */
function withRows(cases: Record<string, [java: object, code: string, rule?: string, threats?: string[]]>): void {
  for (const [title, [java, code, rule = "sql-injection", threats]] of Object.entries(cases))
    it(title, () => expectTwins(rule, servlet(`\nimport org.acme.*;\n${code}`), optionsOf(java, threats)));
}

describe("a user's short rows", () => {
  const calls = (rows: object) => ({ calls: rows });
  const RAW = { "Db.raw": { sinks: { sql: 0 } } };
  withRows({
    "a sink of a type": [calls(RAW), "new [[Db|Cache]]().raw(v);"],
    "a static sink": [calls(RAW), `Db.raw([[v, "a"|"a", v]]);`],
    "a sink of an imported type": [calls(RAW), "\nimport org.bank.Db;\nDb d = Pool.get(); d.[[raw|safe]](v);"],
    "a sink of the project's own": [
      calls(RAW),
      "new Db().[[raw|safe]](v); --- static class Db { void raw(String s) {} void safe(String s) {} }",
    ],
    "a sink of the project's interface": [
      calls(RAW),
      "d.[[raw|safe]](v); --- Db d; interface Db { void raw(String s); void safe(String s); }",
    ],
    "a constructor": [calls({ "Query.new": { sinks: { sql: "1+" } } }), `new Query([["a", "b", v|v, "a"]]);`],
    "a method of any type, by a pattern": [
      calls({ ".run* .exec": { sinks: { command: [0, 1] } } }),
      `Shell.get().[[runAll|stop]]("a", v);`,
      "command-injection",
    ],
    "a sanitiser": [
      calls({ ".quoteSql": { sanitises: ["sql"] }, ".quoteHtml": { sanitises: ["html"] } }),
      "db.execute(Text.[[quoteHtml|quoteSql]](v));",
    ],
    "a sanitiser wins over a body": [
      calls({ ".clean": { sanitises: "all" } }),
      "db.execute([[same|clean]](v)); --- String same(String s) { return s; } String clean(String s) { return s; }",
    ],
    "a row wins over a bundled one": [calls({ "Statement.addBatch": {} }), "db.[[execute|addBatch]](v);"],
    "a row of a bundled supertype": [
      calls({ "ServletRequest.getRemoteAddr": { source: "remote" } }),
      "db.execute(request.[[getRemoteAddr|getMethod]]());",
    ],
    "a source": [calls({ "Bus.next": { source: "remote" } }), "db.execute(new Bus().[[next|name]]());"],
    "a source into an argument": [
      calls({ "Bus.read": { source: "remote", into: 0 } }),
      "byte[] a = new byte[9], b = new byte[9]; Bus.read(a); db.execute(new String([[a|b]]));",
    ],
    "a local source that trusts some keys": [
      calls({ "Config.get": { source: "local", trusts: ["app."] } }),
      `db.execute(Config.get("[[user|app]].table"));`,
      undefined,
      ["local"],
    ],
    "a result's type": [calls({ ...RAW, ".open": { returns: "Db" } }), "Pool.[[open|close]]().raw(v);"],
    "a result's bundled type": [
      calls({ ".page": { returns: "JspWriter", value: "clean" } }),
      "Site.[[page|log]]().print(v);",
      "cross-site-scripting",
    ],
    "a clean result": [
      calls({ "Text.hash": { value: "clean" }, "Text.copy": {} }),
      "db.execute(Text.[[copy|hash]](v));",
    ],
    "a number": [
      calls({ "Text.count": { value: "number" }, "Text.copy": { value: "same" } }),
      `db.execute("SELECT " + Text.[[copy|count]](v));`,
    ],
    "a part": [calls({ ".cut": { value: "part" } }), `db.execute(new Text().cut([[v|"a"]]));`],
    mutates: [
      calls({ "Text.add": { mutates: true } }),
      "Text t = new Text(); t.[[add|has]](v); db.execute(t.toString());",
    ],
    into: [
      calls({ "Text.copy": { into: 1 } }),
      "char[] a = new char[9]; Text.[[copy|compare]](v, a); db.execute(new String(a));",
    ],
    "a collection": [
      calls({ "Bag.stow": { collection: "put" }, "Bag.fetch": { collection: "get" } }),
      `Bag b = new Bag(); b.stow("a", v); b.stow("b", "x"); db.execute(b.fetch([["a"|"b"]]));`,
    ],
    exits: [calls({ "Fail.now": { exits: true } }), `if (!v.matches("\\\\w+")) Fail.[[later|now]](); db.execute(v);`],
    asserts: [
      calls({ "Check.that": { asserts: true }, "Check.not": { asserts: false } }),
      `Check.[[not|that]](v.matches("\\\\w+")); db.execute(v);`,
    ],
    "an algorithm, and a weak one": [
      { ...calls({ "Box.of": { algorithm: "cipher" } }), weakAlgorithms: { cipher: ["Skipjack"] } },
      `Box.of("[[Skipjack|AES/GCM/NoPadding]]");`,
      "weak-cipher",
    ],
    "a flaw": [calls({ "Box.legacy": { flaw: "weak-cipher" } }), "Box.[[legacy|modern]]();", "weak-cipher"],
    "a weak generator": [
      calls({ "Dice.roll": { flaw: "weak-random", value: "clean" } }),
      `request.getSession().setAttribute("token", Dice.[[roll|draw]]());`,
      "weak-random",
    ],
    "an object that must be secured": [
      calls({
        "Crumb.new": { unsafe: true },
        "Crumb.secure": { secures: 0 },
        ".addCrumb": { needsSecured: { of: 0, flaw: "open-cookie" } },
      }),
      "Crumb c = new Crumb(); c.secure([[false|true]]); Site.addCrumb(c);",
      "open-cookie",
    ],
    "a parser that must be secured": [
      calls({
        "Xml.make": { unsafe: true, returns: "Xml" },
        "Xml.lock": { secures: true },
        "Xml.parse": { needsSecured: { of: "this", flaw: "xml-entities" } },
      }),
      "Xml x = Xml.make(); [[|x.lock();]] x.parse(v);",
      "xml-entities",
    ],
    "a validator": [
      { validators: { "isOk*": [{ of: "arguments", passes: true, clears: "all" }] } },
      "if ([[!|]]Rules.isOkName(v)) db.execute(v);",
    ],
    "a validator that throws": [
      { validators: { validate: [{ of: "arguments", clears: ["sql"] }] } },
      "if (Rules.[[count|validate]](v)) db.execute(v);",
    ],
    "a validator that mentions a character": [
      { validators: { has: [{ of: "arguments", passes: false, clears: ["sql"], mentions: "'" }] } },
      `if (!Rules.has(v, "[[a|']]")) db.execute(v);`,
    ],
    "a supertype": [{ ...calls(RAW), supertypes: { "Postgres Oracle": "Db" } }, "new [[Oracle|Redis]]().raw(v);"],
    "a bundled supertype": [{ supertypes: { Batch: "Statement" } }, "new [[Batch|Job]]().executeUpdate(v);"],
    "an annotation": [
      { annotations: { Input: "remote" } },
      "--- void f([[@Input|]] String a) throws Exception { db.execute(a); }",
    ],
    "a constant that is input": [
      { constants: { "Env.NAME": "local" } },
      "db.execute(Env.[[NAME|TITLE]]);",
      undefined,
      ["local"],
    ],
    "a constant's number": [
      { constants: { "Env.ON": 1, "Env.OFF": 0, "Env.MOST": "i32.most" }, types: { word: "u16" } },
      "if (Env.[[ON|OFF]] == 1) db.execute(v);",
    ],
  });

  it("may use the keys that no rule of Java reads", () => {
    const rows = calls({
      "Db.find": { mayFail: true, range: [0, 9], value: "abs" },
      "Db.raw": { sinks: { sql: 0, number: 1 } },
    });
    expect(rulesIn(servlet("Db.find().raw(v); Db.raw(v, 1);"), optionsOf(rows))).toEqual(["sql-injection"]);
  });
});

describe("a user's classes", () => {
  const classes = (rows: object) => ({
    classes: Object.fromEntries(
      Object.entries(rows).map(([name, row]) => [name.includes(".") ? name : `org.acme.${name}`, row]),
    ),
  });
  const db = (methods: object, more = {}) => classes({ Db: { methods }, ...more });
  const SINK = { sinks: { sql: 0 } };
  withRows({
    "a qualified name": [db({ raw: SINK }), "[[org.acme|org.bank]].Db.raw(v);"],
    "a class of the project": [
      classes({ "shop.Page.Db": { methods: { raw: SINK } } }),
      "new Db().[[raw|safe]](v); --- static class Db { void raw(String s) {} void safe(String s) {} }",
    ],
    "a signature": [db({ "raw(String,..)": SINK }), "Db.raw([[v|List.of(v)]], 1);"],
    "a subclass": [db({ raw: SINK }, { Oracle: { extends: "Db" }, Redis: {} }), "new [[Oracle|Redis]]().raw(v);"],
    "an addition to a bundled class": [
      classes({ "java.sql.Statement": { methods: { addBatch: {} } } }),
      "db.[[execute|addBatch]](v);",
    ],
    when: [db({ set: { when: { 0: "order|ORDER_KEY" }, sinks: { sql: 1 } } }), `Db.set([["Order"|"title"]], v);`],
    "a fluent builder": [
      classes({ Db: { fluent: true, methods: { raw: SINK } } }),
      "new Db().a().b(v).[[raw|bind]](v);",
    ],
    carries: [classes({ Codec: { carries: true }, Cache: {} }), "db.execute(new [[Codec|Cache]]().get(v));"],
    harmless: [classes({ Id: { harmless: true }, Name: {} }), `db.execute("SELECT " + new [[Name|Id]](v));`],
    "a lambda's parameters": [db({ raw: SINK, with: { lambda: ["Db"] } }), "Db.[[with|without]](d -> d.raw(v));"],
    "a type from an argument": [
      db({ bean: { returns: "#0.class" } }),
      "Db.bean([[Statement|Object]].class).addBatch(v);",
    ],
    receives: [
      classes({ Listener: { methods: { on: { receives: 1 } } } }),
      "--- class L implements Listener { public void on(String a, String b) throws Exception { db.execute([[b|a]]); } }",
    ],
    "a field": [
      classes({ Event: { fields: { body: { type: "String", source: "remote" } } } }),
      "db.execute(new Event().[[body|id]]);",
    ],
    "a handler's annotation": [
      classes({ Route: { annotation: { handler: "none" } } }),
      "--- [[@Route|]] void f(String a) throws Exception { db.execute(a); }",
    ],
    removes: [db({ quote: { removes: "'" } }), `db.execute("SELECT 1 WHERE a = [[|']]" + Db.quote(v));`],
    "allows and decodes": [
      db({ hex: { allows: "[0-9a-f]" }, plain: { decodes: true } }),
      "db.execute([[Db.plain|]](Db.hex(v)));",
    ],
    validates: [
      db({ isWord: { validates: { of: 0, passes: true, allows: "\\w" } } }),
      "if ([[!|]]Db.isWord(v)) db.execute(v);",
    ],
    "unsafe, through and secures": [
      classes({
        Xml: {
          methods: { new: { unsafe: "xml" }, lock: { secures: true }, parse: { sinks: { xml: 0 }, through: "this" } },
        },
      }),
      "Xml x = new Xml(); [[|x.lock();]] x.parse(v);",
      "xml-entities",
    ],
    "a securing method that a subclass overrides with a test": [
      classes({
        Wire: {
          methods: {
            new: { unsafe: "object" },
            check: { secures: true },
            read: { sinks: { object: 0 }, through: "this" },
          },
        },
      }),
      'new W().read(v); --- static class W extends Wire { void check(String name) { [[|if (!name.equals("a")) throw new SecurityException();]] } }',
      "unsafe-deserialisation",
    ],
    "a model": [
      db({ glue: { model: "concat" } }),
      `response.sendRedirect(Db.glue([[v, "/a/"|"/a/", v]]));`,
      "open-redirect",
    ],
  });

  const pom = (version: string, more = "") =>
    `<project>${more}<dependency><groupId>org.acme</groupId><artifactId>acme-db</artifactId><version>${version}</version></dependency></project>`;
  it.each([
    ["a version", { "pom.xml": pom("[[1.9|1.10]]") }],
    [
      "a property",
      { "pom.xml": pom("${db.version}", "<properties><db.version>[[1.2|2.0.1]]</db.version></properties>") },
    ],
    ["every module", { "a/pom.xml": pom("1.10"), "b/pom.xml": pom("[[1.0|3]]") }],
    ["a version that is in sight", { "pom.xml": pom("[[${parent.db}|1.10]]") }],
    ["a number", { "pom.xml": pom("[[LATEST_KNOWN|1.10]]") }],
  ])("until, by %s", (_, poms) => {
    const code = file('class A { void f(HttpServletRequest r) { org.acme.Db.raw(r.getParameter("a")); } }');
    expectTwins(
      "sql-injection",
      { "A.java": code, ...poms },
      optionsOf(db({ raw: { ...SINK, until: "acme-db 1.10" } })),
    );
  });

  it.each([
    ["an unknown model", { model: "glue" }],
    ["an unknown harm", { sinks: { sqli: 0 } }],
    ["a broken pattern", { when: { 0: "(" } }],
    ["an unknown key", { sink: { sql: 0 } }],
  ])("are refused for %s", (_, row) => {
    expect(libraryFileSchema.safeParse({ version: 1, java: db({ raw: row }) }).success).toBe(false);
  });
});
