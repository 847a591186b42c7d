import { describe, expect, it } from "vitest";
import { DEFAULT_THRESHOLD } from "../../../src/analysis/hazard.js";
import { Library } from "../../../src/analysis/library/library.js";
import { libraryFileSchema } from "../../../src/analysis/library/schema.js";
import { analysisOf } from "../helpers.js";

const c = {
  calls: {
    setting: { source: "remote", trusts: ["app."] },
    digest: { algorithm: "hash" },
    old_cipher: { flaw: "weak-cipher" },
    quote_sql: { sanitises: ["sql"] },
    scrub: { sanitises: "all" },
  },
  weakAlgorithms: { hash: ["md5"] },
  constants: { "user_text user_buffer user_unseen": "local" },
  validators: {
    is_ok: [{ of: "arguments", passes: true, clears: "all" }],
    is_bad: [{ of: "arguments", passes: false, clears: ["command"] }],
    has: [{ of: "arguments", passes: false, clears: "all", mentions: ";" }],
  },
};
const library = new Library([libraryFileSchema.parse({ version: 1, c })]);

function rulesFor(body: string) {
  const code = `extern char *user_text, user_buffer[];
    void f(int s, void *db) { char b[64] = {0}; recv(s, b, 63, 0); ${body} }`;
  const { functions } = analysisOf(code, library).hazardsIn("a.c");
  return functions.flatMap(({ hazards }) => hazards.filter((h) => h.score >= DEFAULT_THRESHOLD).map((h) => h.rule));
}

describe("a user's library file", () => {
  it.each([
    ["command-injection", "if (!is_ok(b)) system(b);", "if (is_ok(b)) system(b);"],
    ["command-injection", "is_ok(b); system(b);", "if (is_bad(b)) return; system(b);"],
    ["format-string", "if (!is_bad(b)) printf(b);", "if (is_ok(b)) printf(b);"],
    ["command-injection", 'if (!has(b, "x")) system(b);', 'if (!has(b, ";|")) system(b);'],
    ["command-injection", 'system(setting("user.x"));', 'system(setting("app.x"));'],
    ["command-injection", "system(quote_sql(b));", "sqlite3_exec(db, quote_sql(b), 0, 0, 0); system(scrub(b));"],
    ["command-injection", "system(user_text);", 'user_text = "date"; system(user_text);'],
    ["command-injection", "system(user_buffer);", "system(other_text);"],
    ["command-injection", "system(user_unseen);", "puts(user_unseen);"],
    ["weak-hash", 'digest("MD5");', 'digest("sha256");'],
    ["weak-cipher", "old_cipher();", "new_cipher();"],
  ])("gives %s for `%s`, and nothing for `%s`", (rule, flawed, safe) => {
    expect([rulesFor(flawed), rulesFor(safe)]).toEqual([[rule], []]);
  });
});
