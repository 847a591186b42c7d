import type { Command } from "commander";
import { registerDataAudit } from "./data-audit.js";
import { registerDataExport } from "./data-export.js";
import { registerDataHarvest } from "./data-harvest.js";
import { registerDataImport } from "./data-import.js";
import { registerDataMine } from "./data-mine.js";

export function registerData(program: Command): void {
  const data = program.command("data").description("import, mine, harvest, export and audit data sets");
  data.helpCommand(false);
  data.hook("preAction", async (_, command) => {
    // An audit writes nothing, and would only stop later.
    if (command.name() !== "audit") (await import("../base/temporary.js")).tidyUpOnSignals();
  });
  registerDataImport(data);
  registerDataMine(data);
  registerDataHarvest(data);
  registerDataExport(data);
  registerDataAudit(data);
}
