import type { Command } from "commander";
import { registerDataAudit } from "./data-audit.js";
import { registerDataExport } from "./data-export.js";
import { registerDataImport } from "./data-import.js";
import { registerDataMine } from "./data-mine.js";

export function registerData(program: Command): void {
  const data = program.command("data").description("import, mine, export and audit data sets");
  data.helpCommand(false);
  registerDataImport(data);
  registerDataMine(data);
  registerDataExport(data);
  registerDataAudit(data);
}
