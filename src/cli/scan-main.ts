import { runProgram } from "./program.js";
import { registerScan } from "./scan.js";

// Bundled apart from the other commands, whose many ways into shared code would cut it into a hundred files.
runProgram(registerScan);
