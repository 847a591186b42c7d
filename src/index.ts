export { type Audit, type AuditOptions, auditDataset } from "./audit/audit.js";
export { UserError } from "./base/errors.js";
export {
  type Clone,
  type ClonedFunction,
  type ClonedSource,
  type CloneOptions,
  cloneFunction,
  cloneSource,
} from "./clones/clone.js";
export { type ImportOptions, importData } from "./data/import/import.js";
export type { ImportReport } from "./data/import/report.js";
export { julietSplit } from "./data/import/suites/index.js";
export { type MineOptions, mineRepository } from "./data/mine/mine.js";
export type { Detector, Network } from "./detectors/detector.js";
export { type Assessment, loadModel, type Model } from "./detectors/model.js";
export { trainingSettings } from "./detectors/settings.js";
export { type ExplainOptions, explain, explainSource } from "./explain/explain.js";
export { type TrainExplainerOptions, trainExplainer } from "./explain/train-explainer.js";
export type * from "./explain/types.js";
export { type Explainer, type Explanation, type Subject, sumByStatement } from "./explainers/explainer.js";
export { explainerNamed } from "./explainers/registry.js";
export type { ExplainerOptions } from "./explainers/settings.js";
export { type ExportOptions, exportDataset } from "./export/export.js";
export { type ExportSummary, type GraphRecord, writeGraphs } from "./export/writer.js";
export { type FactorsOptions, factors } from "./factors/factors.js";
export type * from "./factors/results.js";
export { batchOf } from "./features/batch.js";
export { statementGraph } from "./features/statement-graph.js";
export { buildGraph } from "./graph/build.js";
export { codeOf, tokensOf } from "./graph/code.js";
export { backwardSlice, forwardSlice } from "./graph/slice.js";
export type { EdgeKind, FunctionGraph, GraphEdge, GraphNode, NodeKind } from "./graph/types.js";
export { writeFactors } from "./report/factors.js";
export { writeStudy } from "./report/study.js";
export { studyCharts } from "./report/study-html.js";
export { type CalibrateOptions, type Calibration, calibrate } from "./scan/calibrate.js";
export { type Config, findConfig, readConfig } from "./scan/config.js";
export { mergeShards } from "./scan/merge.js";
export { scan, scanSource, writeBaseline } from "./scan/scan.js";
export type * from "./scan/types.js";
export { parseSource } from "./source/parse.js";
export type * from "./source/syntax.js";
export { exportStudy, type StudyExportOptions } from "./study/export.js";
export type { OwnExplainer, StudyOptions } from "./study/options.js";
export type * from "./study/results.js";
export { study } from "./study/study.js";
export * as tensor from "./tensor/index.js";
export { type EvaluateOptions, type Evaluation, evaluate } from "./training/evaluate.js";
export type { Measure } from "./training/scorecard.js";
export { type TrainOptions, type TrainResult, train } from "./training/train.js";
