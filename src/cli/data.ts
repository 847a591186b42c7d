import type { Command } from "commander";

export function registerData(program: Command): void {
  const data = program.command("data").description("import, mine, export and audit data sets");
  data.helpCommand(false);
}
