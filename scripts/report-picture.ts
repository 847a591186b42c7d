// Makes docs/images/report.png from a scan of examples/. Run `npm run build && npx tsx scripts/report-picture.ts`.
import { spawnSync } from "node:child_process";
import { chromium } from "playwright-core";
import { BROWSER, NO_BROWSER } from "../test/support/browser.js";

if (!BROWSER) throw new Error(NO_BROWSER);
const scan = spawnSync(process.execPath, ["../dist/cli.js", "scan", ".", "--format", "html", "--no-cache"], {
  cwd: "examples",
  encoding: "utf8",
});
if (scan.status !== 1) throw new Error(`the scan found nothing to show: ${scan.stderr}`);

const browser = await chromium.launch({ executablePath: BROWSER });
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 760 }, colorScheme: "light" });
  await page.setContent(scan.stdout);
  await page.locator("#findings tbody tr", { hasText: "load_image" }).first().click();
  await page.locator(".steps button").last().click();
  await page.screenshot({ path: "docs/images/report.png" });
} finally {
  await browser.close();
}
