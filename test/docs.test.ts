import { existsSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { globbySync } from "globby";
import { expect, test } from "vitest";
import { precisionText, rulePages } from "../scripts/rule-pages.js";
import { CHECKERS } from "../src/analysis/checkers/index.js";
import { JAVA_CHECKERS } from "../src/analysis/checkers/java/index.js";
import { RULE_IDS } from "../src/analysis/rule-list.js";
import { allRules, PRECISION_FILE } from "../src/report/rules/catalogue.js";
import { makeTree } from "./support/tree.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const pages = globbySync(["README.md", "CHANGELOG.md", "examples/README.md", "docs/**/*.md"], { cwd: root });

const proseOf = (path: string) => readFileSync(path, "utf8").replace(/^```[\s\S]*?^```/gm, "");

/** A page's anchors as GitHub makes them, which numbers a repeated heading from its second use. */
function anchorsOf(path: string) {
  const slugs = [...proseOf(path).matchAll(/^#+ (.+)/gm)].map(([, heading = ""]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
  return slugs.map((slug, at) => {
    const earlier = slugs.slice(0, at).filter((other) => other === slug).length;
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
}

function brokenLinks(page: string) {
  const links = proseOf(page)
    .replace(/`[^`\n]*`/g, "")
    .matchAll(/\]\((?![a-z]+:)([^)\s]+)[^)]*\)/g);
  return [...links]
    .map(([, link = ""]) => link)
    .filter((link) => {
      const [file, anchor] = link.split("#").map(decodeURIComponent);
      const target = file ? resolve(dirname(page), file) : page;
      return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
    });
}

test.each(pages)("every relative link and anchor in %s resolves", (page) => {
  expect(brokenLinks(resolve(root, page))).toEqual([]);
});

test("a missing file or heading is found, and code and web addresses are left alone", () => {
  const folder = makeTree({
    "a.md": [
      "# Top",
      "[`ok`](b/c.md#the-scans-root) [ok](b/c.md#the-scans-root-1) [ok](#top) [web](https://example.org/x) `f[0](x)`",
      "[no](c.md) ![no](p.png) [no](b/c.md#comment) [no](#bottom)",
    ].join("\n"),
    "b/c.md": "## The `scan`'s root\n```sh\n# comment\n```\n## The scan's root\n",
  });
  expect(brokenLinks(resolve(folder, "a.md"))).toEqual(["c.md", "p.png", "b/c.md#comment", "#bottom"]);
});

test("the pages of rules and their counts are current; `npx tsx scripts/write-rules.ts` makes them so", () => {
  expect(readFileSync(PRECISION_FILE, "utf8")).toBe(precisionText());
  const unpadded = (text: string) => text.replace(/ +/g, " ").replace(/-{3,}/g, "---");
  for (const [page, text] of Object.entries(rulePages()))
    expect(unpadded(readFileSync(resolve(root, page), "utf8"))).toBe(unpadded(text));
});

test("src/analysis/rule-list.ts has every rule, with its CWE", () => {
  const defined = [...CHECKERS, ...JAVA_CHECKERS].flatMap(({ rules }) => rules);
  const listed = allRules();
  expect(listed.map(({ id }) => id).sort()).toEqual(defined.map(({ id }) => id).sort());
  expect(defined.filter(({ id, cwe }) => !listed.some((rule) => rule.id === id && rule.cwes.includes(cwe)))).toEqual(
    [],
  );
  expect(listed.filter(({ evidence, isOnByDefault }) => isOnByDefault && evidence.on.length === 0)).toEqual([]);
  expect(RULE_IDS.filter((id) => !listed.some((rule) => rule.id === id))).toEqual([]);
});
