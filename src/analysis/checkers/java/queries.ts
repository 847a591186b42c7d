import { LETTERS } from "../../taint/characters.js";
import type { FlowChecker, FlowRule } from "../../taint/checker.js";
import type { Label } from "../../taint/labels.js";
import { openQuoteOf } from "../../taint/texts.js";
import { handling, INPUT, mayHold } from "./evidence.js";
import { isNamedAsSql } from "./origins.js";

/** Between quotes it needs that quote. Elsewhere any word may be a column, a keyword or a call. */
function changesQuery(label: Label): boolean {
  const quote = openQuoteOf(label.before);
  return quote ? mayHold(label, quote) : !(label.lacks & LETTERS) && mayHold(label, " ('*%=");
}

const SQL: FlowRule = {
  id: "sql-injection",
  cwe: 89,
  harms: ["sql"],
  does: "runs it as part of a query",
  evidence: {
    ...INPUT,
    /** A public method that nothing in the project calls puts its parameter between quotes. */
    parameter: 0.55,
    /** It is a whole statement, from a field or a parameter that is named as SQL. */
    console: 0.4,
  },
  canHarm: changesQuery,
  evidenceOf: (label, _, { subject, world }) => {
    const { kind, before } = label;
    if (kind === "remote" && before === "" && isNamedAsSql(label)) return "console";
    return kind !== "parameter" || (openQuoteOf(before) === "'" && world.classpath.callersOf(subject).length === 0)
      ? kind
      : undefined;
  },
  examples: {
    flawed: handling(
      `db.createStatement().executeQuery("SELECT id FROM book WHERE title = '" + v + "'");`,
      "Connection db",
    ),
    safe: handling(`db.prepareStatement("SELECT id FROM book WHERE title = ?").setString(1, v);`, "Connection db"),
  },
};

const NOSQL: FlowRule = {
  id: "nosql-injection",
  cwe: 943,
  harms: ["nosql"],
  does: "runs it as part of a query",
  evidence: INPUT,
  canHarm: (label) => mayHold(label, openQuoteOf(label.before) ?? "{(;"),
  examples: {
    flawed: handling(
      `books.find(org.bson.Document.parse("{title: '" + v + "'}"));`,
      "com.mongodb.client.MongoCollection books",
    ),
    safe: handling(`books.find(Filters.eq("title", v));`, "com.mongodb.client.MongoCollection books"),
  },
};

const LDAP: FlowRule = {
  id: "ldap-injection",
  cwe: 90,
  harms: ["ldap"],
  does: "uses it in a directory's filter or name",
  evidence: INPUT,
  canHarm: (label) => mayHold(label, "*()"),
  examples: {
    flawed: handling(`directory.search("ou=staff", "(uid=" + v + ")", null);`, "DirContext directory"),
    safe: handling(`directory.search("ou=staff", "(uid={0})", new Object[] {v}, null);`, "DirContext directory"),
  },
};

const XPATH: FlowRule = {
  id: "xpath-injection",
  cwe: 643,
  harms: ["xpath"],
  does: "evaluates it as part of an XPath",
  evidence: INPUT,
  canHarm: changesQuery,
  examples: {
    flawed: handling(`path.compile("//book[title='" + v + "']");`, "javax.xml.xpath.XPath path"),
    safe: handling(
      `path.setXPathVariableResolver(name -> v); path.compile("//book[title=$title]");`,
      "javax.xml.xpath.XPath path",
    ),
  },
};

export const queries: FlowChecker = { rules: [SQL, NOSQL, LDAP, XPATH] };
