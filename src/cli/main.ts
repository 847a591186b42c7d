import { registerCalibrate } from "./calibrate.js";
import { registerData } from "./data.js";
import { registerEvaluate } from "./evaluate.js";
import { registerExplain } from "./explain.js";
import { registerFactors } from "./factors.js";
import { registerGraph } from "./graph.js";
import { registerLsp } from "./lsp.js";
import { registerMerge } from "./merge.js";
import { registerMutate } from "./mutate.js";
import { runProgram } from "./program.js";
import { registerRules } from "./rules.js";
import { registerScan } from "./scan.js";
import { registerStudy } from "./study.js";
import { registerTrain } from "./train.js";
import { registerTrainExplainer } from "./train-explainer.js";
import { registerWhyNot } from "./why-not.js";

// Each command's file only declares its options here, and imports its body when it runs.
runProgram(async (program) => {
  registerScan(program);
  registerMerge(program);
  registerRules(program);
  registerWhyNot(program);
  registerExplain(program);
  registerGraph(program);
  registerMutate(program);
  registerLsp(program);
  registerData(program);
  const train = registerTrain(program);
  registerTrainExplainer(program);
  registerEvaluate(program);
  registerCalibrate(program);
  registerStudy(program);
  registerFactors(program);
  // Listing the settings loads every detector, which no other command should wait for.
  if (process.argv.includes("train")) await (await import("./settings.js")).addSettingOptions(train);
});
