// Builds a checkout. Plain JavaScript, because the development tools may not be there yet.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// For a global install from git, which is how pre-commit installs a hook, npm leaves them out of its clone.
if (!existsSync("node_modules/tsx")) {
  execSync("npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund", { stdio: "inherit" });
}
execSync("npm run build", { stdio: "inherit" });
