export { UserError } from "./base/errors.js";
export {
  type Clone,
  type ClonedFunction,
  type ClonedSource,
  type CloneOptions,
  cloneFunction,
  cloneSource,
} from "./code/clones/clone.js";
export { buildGraph } from "./code/graph/build.js";
export { codeOf, tokensOf } from "./code/graph/code.js";
export { backwardSlice, forwardSlice } from "./code/graph/slice.js";
export type { EdgeKind, FunctionGraph, GraphEdge, GraphNode, NodeKind } from "./code/graph/types.js";
export { parseSource } from "./code/source/parse.js";
export type * from "./code/source/syntax.js";
export { type ImportOptions, importData } from "./data/import/import.js";
export type { ImportReport } from "./data/import/report.js";
export { julietSplit } from "./data/import/suites/index.js";
export type { ListedFix } from "./data/mine/fix-list.js";
export { type FixListing, type ListFixesOptions, listFixes } from "./data/mine/list-fixes.js";
export { type MineOptions, mineRepository } from "./data/mine/mine.js";
export type { Detector, Network } from "./learning/detectors/detector.js";
export { type Assessment, loadModel, type Model } from "./learning/detectors/model.js";
export { trainingSettings } from "./learning/detectors/settings.js";
export { type Explainer, type Explanation, type Subject, sumByStatement } from "./learning/explainers/explainer.js";
export { explainerNamed } from "./learning/explainers/registry.js";
export type { ExplainerOptions } from "./learning/explainers/settings.js";
export { batchOf } from "./learning/features/batch.js";
export { statementGraph } from "./learning/features/statement-graph.js";
export * as tensor from "./learning/tensor/index.js";
export { type EvaluateOptions, type Evaluation, evaluate } from "./learning/training/evaluate.js";
export type { Measure } from "./learning/training/scorecard.js";
export { type TrainOptions, type TrainResult, train } from "./learning/training/train.js";
export { type TrainExplainerOptions, trainExplainer } from "./learning/training/train-explainer.js";
export { writeFactors } from "./report/factors/write.js";
export { studyCharts } from "./report/study/charts.js";
export { writeStudy } from "./report/study/write.js";
export { type Audit, type AuditOptions, auditDataset } from "./research/audit/audit.js";
export { type ExportOptions, exportDataset } from "./research/export/export.js";
export type { GraphRecord } from "./research/export/writer.js";
export { type ExportSummary, writeGraphs } from "./research/export/writer.js";
export { type FactorsOptions, factors } from "./research/factors/factors.js";
export type * from "./research/factors/results.js";
export { exportStudy, type StudyExportOptions } from "./research/study/export.js";
export type { OwnExplainer, StudyOptions } from "./research/study/options.js";
export type { MeasuredExplanation, OwnMeasure } from "./research/study/own-measures.js";
export type * from "./research/study/results.js";
export { study } from "./research/study/study.js";
export { type CalibrateOptions, type Calibration, calibrate } from "./scan/calibrate.js";
export { type ExplainOptions, explain, explainSource } from "./scan/explain/explain.js";
export type * from "./scan/explain/types.js";
export { findConfig, readConfig } from "./scan/files/config.js";
export { type Marking, marksText } from "./scan/findings/marks-format.js";
export { mergeShards } from "./scan/findings/merge.js";
export type { ReplayedFix } from "./scan/replay/outcome.js";
export { type Replay, type ReplayOptions, replayFixes } from "./scan/replay/replay.js";
export type { ReplaySummary } from "./scan/replay/summary.js";
export { scan, scanSource, writeBaseline } from "./scan/scan.js";
export type * from "./scan/types.js";
