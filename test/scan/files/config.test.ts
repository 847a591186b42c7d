import { readFileSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { packagePath } from "../../../src/base/package.js";
import { CONFIG_FILE, findConfig } from "../../../src/scan/files/config.js";
import { configSchema } from "../../../src/scan/files/config-schema.js";
import { Exclusions } from "../../../src/scan/files/exclusions.js";
import { scan } from "../../../src/scan/scan.js";
import { fakeModel } from "../../support/fake-model.js";
import { makeTree } from "../../support/tree.js";

const project = (config, files = {}) => makeTree({ ".git/HEAD": "", [CONFIG_FILE]: JSON.stringify(config), ...files });

test("the published schema is the validator's; `npx tsx scripts/write-schemas.ts` renews it", () => {
  const published = JSON.parse(readFileSync(packagePath("schemas", "config.schema.json"), "utf8"));
  expect(published).toEqual(z.toJSONSchema(configSchema, { target: "draft-7" }));
});

test("the root's config is found from below, and its paths count from it", async () => {
  const root = project({ baseline: "ci/known.json", model: "devign" }, { "src/a.c": "" });
  expect(await findConfig([join(root, "src/a.c")])).toMatchObject({
    baseline: join(root, "ci/known.json"),
    model: "devign",
  });
});

test.each([
  [{ "fail-on": "high" }, 'unknown key "fail-on"; did you mean "failOn"?'],
  [{ exlcude: [] }, 'did you mean "exclude"?'],
  [{ failOn: "HIGH" }, 'failOn: "HIGH" is not one of low, medium, high, none; did you mean "high"?'],
  [{ output: "report.txt" }, /unknown key "output"$/],
  [{ threshold: 2 }, "threshold: "],
  [[], "expected object"],
  [{ schemaVersion: 2, future: 1 }, "needs a newer vulnlens"],
  [{ baseline: "../known.json" }, "leads outside the project"],
  [{ model: packagePath("models", "lens.safetensors") }, "leads outside the project"],
  [{ libraries: ["link/library.json"] }, "leads outside the project"],
])("the config %j is refused", async (config, cause) => {
  const root = project(config);
  symlinkSync(makeTree({ "library.json": "{}" }), join(root, "link"));
  await expect(findConfig([root])).rejects.toThrow(cause);
});

test.each([CONFIG_FILE, "vulnlens.library.json"])("%s may not be a link out of the project", async (name) => {
  const root = makeTree({ "a.c": "" });
  symlinkSync(join(makeTree({ "other.json": "{}" }), "other.json"), join(root, name));
  await expect(findConfig([root]).then(() => scan([root]))).rejects.toThrow("leads outside the project");
});

test("a library file's misspelt key is named with the right one", async () => {
  const root = makeTree({ "a.c": "", "vulnlens.library.json": '{ "version": 1, "jaav": {} }' });
  await expect(scan([root])).rejects.toThrow('did you mean "java"?');
});

test("a number in quotes is not offered as its own correction", async () => {
  await expect(findConfig([project({ schemaVersion: "1" })])).rejects.toThrow(/schemaVersion: .*expected 1$/);
});

test("ignore files, the config and `exclude` all leave files out, and count them", async () => {
  const sources = ["a.c", "a_test.c", "gen/b.c", "lib/c.c", "lib/kept.g.c", "lib/d.g.c", "vendor/x/e.c"];
  const root = project(
    { exclude: ["/gen"] },
    {
      ".vulnlensignore": "\ufeffvendor/\r\n*.g.c\r\n",
      "lib/.vulnlensignore": "!kept.g.c",
      ...Object.fromEntries(sources.map((path) => [path, "void f() { score(0.9); }"])),
    },
  );
  const options = { model: fakeModel, config: await findConfig([root]), exclude: ["*_test.c", join(root, "lib/c.c")] };
  const { functions, summary } = await scan([root], options);
  expect([functions.map(({ path }) => basename(path)), summary.excluded]).toEqual([["a.c", "kept.g.c"], 5]);
  expect((await scan([join(root, "gen/b.c")], options)).summary).toMatchObject({ files: 0, excluded: 1 });
  await expect(scan([join(root, "gen")], options)).rejects.toThrow("(1 excluded)");
});

test("no pattern is a crash", () => {
  const root = makeTree();
  const pattern = fc.string({ unit: fc.constantFrom(..."[]\\/*?!-^(az. "), maxLength: 8 });
  fc.assert(
    fc.property(pattern, (text) => {
      expect(new Exclusions(root, [{ folder: root, patterns: [text, "*.c"] }]).has(join(root, "a/z.c"))).toBe(true);
    }),
    { numRuns: 2000 },
  );
});
