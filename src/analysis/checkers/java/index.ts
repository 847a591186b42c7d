import type { FlowChecker } from "../../taint/checker.js";
import { commands } from "./commands.js";
import { parsers } from "./parsers.js";
import { paths } from "./paths.js";
import { queries } from "./queries.js";
import { secrets } from "./secrets.js";
import { settings } from "./settings.js";
import { web } from "./web.js";

export const JAVA_CHECKERS: readonly FlowChecker[] = [queries, commands, paths, web, parsers, secrets, settings];
