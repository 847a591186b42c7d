import { writeFileSync } from "node:fs";
import { packagePath } from "../src/base/package.js";
import { PRECISION_FILE } from "../src/report/rules/catalogue.js";
import { precisionText, rulePages } from "./rule-pages.js";

writeFileSync(PRECISION_FILE, precisionText());
for (const [page, text] of Object.entries(rulePages())) writeFileSync(packagePath(page), text);
