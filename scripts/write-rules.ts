import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { packagePath } from "../src/base/package.js";
import { PRECISION_FILE } from "../src/report/rules/catalogue.js";
import { precisionText, rulePages } from "./rule-pages.js";

writeFileSync(PRECISION_FILE, precisionText());
const pages = rulePages();
for (const [page, text] of Object.entries(pages)) writeFileSync(packagePath(page), text);
const formatter = packagePath("node_modules", "@biomejs", "biome", "bin", "biome");
execFileSync(process.execPath, [formatter, "format", "--write", ...Object.keys(pages)], { cwd: packagePath() });
