import type { Command } from "commander";
import { registerDataImport } from "./data-import.js";

export function registerData(program: Command): void {
  const data = program.command("data").description("import, mine, export and audit data sets");
  data.helpCommand(false);
  registerDataImport(data);
}
