import { existsSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { globbySync } from "globby";
import { expect, test } from "vitest";
import { CHECKERS } from "../src/analysis/checkers/index.js";
import { JAVA_CHECKERS } from "../src/analysis/checkers/java/index.js";
import { DEFAULT_THRESHOLD } from "../src/analysis/hazard.js";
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

test.each([
  ["rules.md", CHECKERS],
  ["java-rules.md", JAVA_CHECKERS],
])("%s has every rule, with its CWE and the evidence that is on and off by default", (page, checkers) => {
  const namesIn = (cell: string) => [...cell.matchAll(/`([^`]+)`/g)].map(([, name]) => name).sort();
  const rows = proseOf(resolve(root, `docs/reference/${page}`)).matchAll(/^\| `(\S+)` +\|(.*)\|.*\|(.*)\|(.*)\|$/gm);
  const listed = [...rows].map(([, id, cwes, on, off]) => [
    id,
    { cwes: cwes.split(",").map(Number), on: namesIn(on), off: namesIn(off) },
  ]);
  const defined = checkers
    .flatMap(({ rules }) => rules)
    .map(({ id, cwe, evidence }) => {
      const kinds = Object.keys(evidence).sort();
      const on = kinds.filter((kind) => evidence[kind] >= DEFAULT_THRESHOLD);
      return [id, { cwes: expect.arrayContaining([cwe]), on, off: kinds.filter((kind) => !on.includes(kind)) }];
    });
  expect(Object.fromEntries(listed)).toEqual(Object.fromEntries(defined));
});
