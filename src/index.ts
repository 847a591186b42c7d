export type { JavaChecker } from "./analysis/checkers/java/checker.js";
export type { Checker, Event, EventKind, Hooks, Rule } from "./analysis/engine/checker.js";
export type { Term } from "./analysis/engine/terms.js";
export * from "./api/data.js";
export {
  type EvaluateOptions,
  evaluate,
  explainerNamed,
  factors,
  loadModel,
  openBridge,
  type TrainOptions,
  train,
  trainExplainer,
} from "./api/learning.js";
export * from "./api/reports.js";
export * from "./api/scanning.js";
export { UserError } from "./base/errors.js";
export type { Clone, ClonedFunction, ClonedSource, CloneOptions } from "./code/clones/clone.js";
export { buildGraph } from "./code/graph/build.js";
export { codeOf, tokensOf } from "./code/graph/code.js";
export { backwardSlice, forwardSlice } from "./code/graph/slice.js";
export type { EdgeKind, FunctionGraph, GraphEdge, GraphNode, NodeKind } from "./code/graph/types.js";
export { readSource } from "./code/source/files.js";
export type * from "./code/source/syntax.js";
export type { ImportOptions } from "./data/import/import.js";
export type { ImportReport } from "./data/import/report.js";
export { julietSplit } from "./data/import/suites/index.js";
export type { ListedFix } from "./data/mine/fix-list.js";
export type { FixListing, ListFixesOptions } from "./data/mine/list-fixes.js";
export type { MineOptions } from "./data/mine/mine.js";
export type { Bridge, BridgeOptions } from "./learning/detectors/bridge/bridge.js";
export type { Detector, Network } from "./learning/detectors/detector.js";
export type { Assessment, Model } from "./learning/detectors/model.js";
export { registerDetector } from "./learning/detectors/registry.js";
export { trainingSettings } from "./learning/detectors/settings.js";
export { type Explainer, type Explanation, type Subject, sumByStatement } from "./learning/explainers/explainer.js";
export type { ExplainerOptions } from "./learning/explainers/settings.js";
export { batchOf } from "./learning/features/batch.js";
export { statementGraph } from "./learning/features/statement-graph.js";
export * as tensor from "./learning/tensor/index.js";
export type { Evaluation } from "./learning/training/evaluate.js";
export type { Measure } from "./learning/training/scorecard.js";
export type { TrainResult } from "./learning/training/train.js";
export type { TrainExplainerOptions } from "./learning/training/train-explainer.js";
export { writeFactors } from "./report/factors/write.js";
export { allRules, type RuleDescription } from "./report/rules/catalogue.js";
export { scanAsJson } from "./report/scan/json.js";
export type { SarifOptions } from "./report/scan/sarif.js";
export type { TextOptions } from "./report/scan/text.js";
export { studyCharts } from "./report/study/charts.js";
export { writeStudy } from "./report/study/write.js";
export type { Audit, AuditOptions } from "./research/audit/audit.js";
export type { ExportOptions } from "./research/export/export.js";
export type { GraphRecord } from "./research/export/writer.js";
export { type ExportSummary, writeGraphs } from "./research/export/writer.js";
export type { FactorsOptions } from "./research/factors/factors.js";
export type * from "./research/factors/results.js";
export { exportStudy, type StudyExportOptions } from "./research/study/export.js";
export type { OwnExplainer, StudyOptions } from "./research/study/options.js";
export type { MeasuredExplanation, OwnMeasure } from "./research/study/own-measures.js";
export type * from "./research/study/results.js";
export { study } from "./research/study/study.js";
export type { CalibrateOptions, Calibration } from "./scan/calibrate.js";
export type { ExplainOptions } from "./scan/explain/explain.js";
export type * from "./scan/explain/types.js";
export { findConfig, readConfig } from "./scan/files/config.js";
export { type Marking, marksText } from "./scan/findings/marks-format.js";
export { mergeShards } from "./scan/findings/merge.js";
export type { UnknownCall } from "./scan/inquiry/unknown-calls.js";
export type { LineHazard, Remark, WhyNot } from "./scan/inquiry/why-not.js";
export type { ReplayedFix } from "./scan/replay/outcome.js";
export type { Replay, ReplayOptions } from "./scan/replay/replay.js";
export type { ReplaySummary } from "./scan/replay/summary.js";
export type * from "./scan/types.js";
