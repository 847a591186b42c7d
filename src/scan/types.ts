import type { JavaChecker } from "../analysis/checkers/java/checker.js";
import type { Checker } from "../analysis/engine/checker.js";
import type { Threat } from "../analysis/java.js";
import type { Severity } from "../analysis/weaknesses.js";
import type { Shard } from "../base/shard.js";
import type { Model } from "../learning/detectors/model.js";
import type { Explainer } from "../learning/explainers/explainer.js";

export type { Severity, Threat };

export interface RankedStatement {
  /** Its id in the function's graph. */
  readonly node: number;
  readonly line: number;
  readonly endLine: number;
  readonly column: number;
  /** Its share of the explanation, below 0 if it speaks for safety. The sizes of a function's weights sum to 1. */
  readonly weight: number;
}

export interface Step {
  readonly path: string;
  readonly line: number;
  readonly message: string;
}

/** How far to trust a finding, measured on its function. */
export interface Trust {
  /** The score with the explanation's heaviest statements masked, and the hazard itself kept. */
  readonly scoreWithout?: number;
  /** What the analysis took on trust, such as a callee that is not in sight. */
  readonly assumed?: readonly string[];
  /** Of the findings of this rule and about this score that were read, so many were true. */
  readonly record?: { readonly read: number; readonly true: number };
  /** From `explain`: how well the steps' statements agree with those found in rewritten copies, from 0 to 1. */
  readonly cloneAgreement?: number;
}

/** What a finding is known by in another version of its file. None of it depends on lines or layout. */
export interface KnownFlaw {
  readonly function: string;
  readonly cwe: string | null;
  /** A hash of the harmful statement's tokens, or empty if no flaw was traced. */
  readonly statement: string;
  /** Hashes of the statements at which its path starts and ends. Absent from a baseline of version 1: any will match. */
  readonly source?: string;
  readonly sink?: string;
  /** Hashes of the steps' sentences and of the neighbouring statements. They tell copies of one flaw apart. */
  readonly steps: string;
  readonly context: string;
  /** How many earlier findings of its file agree with it in all the rest, if any do. */
  readonly copy?: number;
}

/** What the marks file knows a finding by. */
export interface FindingKey extends KnownFlaw {
  /** As the marks file spells it. */
  readonly path: string;
  /** Which of the marks file's entries is this finding's, if one is. */
  readonly entry?: number;
}

/** A reviewer's decision. `false` and `accepted` hide a finding. */
export interface Mark {
  readonly verdict: "real" | "false" | "accepted";
  readonly note?: string;
}

export type MarkEntry = Omit<FindingKey, "entry"> & Mark;

export interface MarksFile {
  /** Where the file is, or would be found, from the working directory. */
  readonly path: string;
  /** The entries' paths count from the top of the git repository or, outside any, from the file's folder. */
  readonly relativeTo: "repository" | "file";
  readonly entries: readonly MarkEntry[];
}

/** Why a finding is not reported. Each is also a count of the summary. */
export type Hiding = "suppressed" | "turnedOff" | "markedFalse" | "accepted" | "baselined" | "preexisting";

/** What a file is, if it is not the product's own code. */
export type Role = "test" | "example" | "vendored" | "generated";

/** `on` also reports the hazards that score under the threshold. A severity reports the usual ones with it. */
export type RuleSetting = "off" | "on" | "default" | Severity;

/** By a rule's id, a CWE such as `CWE-476`, or `all`. The narrower name wins. */
export type RuleSettings = Readonly<Record<string, RuleSetting>>;

/** Settings for some files. A later one wins. */
export interface Override {
  /** In the syntax of .gitignore. Without it, every file. */
  readonly paths?: readonly string[];
  readonly rules?: RuleSettings;
  readonly role?: Role | "product";
}

export interface Finding {
  /** Null when the model flags the function but no particular flaw was traced. */
  readonly cwe: string | null;
  /** The check that traced it, if any. */
  readonly rule: string | null;
  readonly title: string;
  readonly severity: Severity;
  /** From 0 to 1, and at most its function's. */
  readonly score: number;
  readonly line: number;
  readonly column: number;
  /** Unique within a scan, and unchanged when lines move or the model is retrained. */
  readonly fingerprint: string;
  /** From where a value comes to where it does harm. */
  readonly steps: readonly Step[];
  /** The usual fix for the CWE. */
  readonly fix: string | null;
  readonly trust: Trust;
  /** Why the judge believed it. Heaviest first; a weight below 0 speaks against it, and their sizes sum to 1. */
  readonly explanation?: {
    readonly by: string;
    readonly statements: readonly { readonly path: string; readonly line: number; readonly weight: number }[];
  };
  /** Its own key, then those of the same flaw's findings in other files, which it stands for. From `scan` only. */
  readonly keys?: readonly FindingKey[];
  readonly mark?: Mark;
  /** In Java: how many more sources reach its last line, and are listed only once the surer ones are gone. */
  readonly unlisted?: number;
  /** Only in a result's `hidden`. */
  readonly hidden?: { readonly by: Hiding; readonly comment?: { readonly path: string; readonly line: number } };
}

export interface ScannedFunction {
  /** Relative to the working directory, with forward slashes. */
  readonly path: string;
  readonly name: string;
  readonly startLine: number;
  readonly endLine: number;
  readonly parse: "full" | "partial";
  /** From 0 to 1. It ranks functions, and is not a probability. */
  readonly score: number;
  /** It has a finding that is not hidden. */
  readonly flagged: boolean;
  /** Of a function with findings. */
  readonly role?: Role;
  /** Its findings are in a test or an example, and fail no run. */
  readonly aside?: boolean;
  /** Most important first. */
  readonly statements: readonly RankedStatement[];
  readonly findings: readonly Finding[];
  /** What the explainer has to say, such as why there are no `statements`. */
  readonly note?: string;
}

/** A file or folder that was not scanned or, when it has a `name` and `line`, one function in a file. */
export interface Skipped {
  readonly path: string;
  readonly name?: string;
  readonly line?: number;
  readonly reason: string;
}

/** Counts of all that was scanned, listed or not. */
export interface ScanSummary {
  files: number;
  functions: number;
  partial: number;
  /** Functions with more paths than were followed. Every statement was still reached by some. */
  cut: number;
  /** Further functions, not analysed since the macros in force rule them out. */
  inactive: number;
  flagged: number;
  /** The reported findings that can fail a run. */
  severities: Record<Severity, number>;
  /** The other reported findings, which are in tests and examples. */
  inTests: Record<Severity, number>;
  /** Findings hidden by a `vulnlens-ignore` comment. */
  suppressed: number;
  /** Other findings, whose rule or CWE is off. */
  turnedOff: number;
  /** Other findings, hidden by their marks. */
  markedFalse: number;
  accepted: number;
  /** Other findings, hidden by the baseline. */
  baselined: number;
  /** Other findings, hidden by `diff` since the merge base has them too. */
  preexisting: number;
  /** Files left out by `exclude`, the config file or `.vulnlensignore`. */
  excluded: number;
  /** Untracked source files that git ignores, outside the ignored folders. */
  ignoredFiles: number;
  /** Folders that git ignores, and in which it tracks nothing. */
  ignoredFolders: number;
  /** Files of related source that no parser reads, by extension, such as `.kt`. */
  unsupported: Record<string, number>;
}

/** The counts of what a scan does not open. */
export type LeftOut = Pick<ScanSummary, "excluded" | "ignoredFiles" | "ignoredFolders" | "unsupported">;

/** Tells which reports make up one scan. */
export interface ShardStamp extends Shard {
  /** A hash of the files of all the shards, and of their project. */
  readonly source: string;
  /** A hash of the build and of the options that affect a result. */
  readonly settings: string;
  readonly top?: number;
  readonly all?: boolean;
  /** The ignore comments that hide its findings from other files, as `path:line`. */
  readonly usedComments?: readonly string[];
}

/** Something that a reviewer should see, and that is no finding. */
export interface Notice {
  readonly path: string;
  readonly line?: number;
  readonly message: string;
  readonly kind?: "unused-comment" | "misspelt-comment" | "stale-entry";
}

/** What a change does to the scan itself. */
export interface DiffReport {
  /** The ignore comments that it adds, and the files of settings that it edits. */
  readonly notices: readonly Notice[];
  /** When it edits settings, what the base's config asks of a run. The stricter of the two configs holds. */
  readonly base?: { readonly failOn: FailLevel; readonly strict: boolean };
}

/** What `--format json` prints. */
export interface ScanResult {
  readonly schemaVersion: 1;
  readonly model: { readonly name: string; readonly hash: string };
  /** Only in the report of one shard. */
  readonly shard?: ShardStamp;
  /** Only with `diff` or `staged`. */
  readonly diff?: DiffReport;
  /** All of the marks file, so that a report can write it again. From `scan` only. */
  readonly marks?: MarksFile;
  readonly summary: Readonly<ScanSummary>;
  readonly skipped: readonly Skipped[];
  /** Ignore comments, baseline entries and marks that hide nothing, if there are any. */
  readonly notices?: readonly Notice[];
  /** The flagged ones first, with those that are `aside` last among them, and then by score. */
  readonly functions: readonly ScannedFunction[];
  /** Only with `showHidden`: the functions that have hidden findings, with those alone. */
  readonly hidden?: readonly ScannedFunction[];
}

export type FailLevel = Severity | "none";

/** What a C or C++ compiler would be told. */
export interface BuildOptions {
  /** As after `-D`: `NAME`, `NAME=value` or `NAME(x)=value`. */
  readonly defines?: readonly string[];
  /** As after `-U`. */
  readonly undefines?: readonly string[];
  /** As after `-I`. */
  readonly includePaths?: readonly string[];
  /** A compilation database. By default it is the `compile_commands.json` in the root or in its `build` folder. */
  readonly compileCommands?: string;
}

export interface ConfigFile extends BuildOptions {
  readonly model?: string;
  readonly explainer?: string;
  readonly threshold?: number;
  readonly failOn?: FailLevel;
  readonly strict?: boolean;
  readonly exclude?: readonly string[];
  readonly baseline?: string;
  readonly marks?: string;
  readonly rules?: RuleSettings;
  readonly overrides?: readonly Override[];
  readonly failOnTests?: boolean;
  readonly libraries?: readonly string[];
  readonly threats?: readonly Threat[];
}

/** A config file's settings, with its paths made absolute. */
export interface Config extends ConfigFile {
  /** Where the file is. Its `exclude` patterns count from here. */
  readonly folder: string;
  /** The file's absolute path, and whether it was named or found. `diff` reads the base's version too. */
  readonly origin?: { readonly path: string; readonly isNamed: boolean };
}

export interface ProjectOptions extends BuildOptions {
  /** The folder whose files the scanned ones may call into. By default it is their git repository. */
  readonly root?: string;
  /** Files that describe further libraries. The root's own `vulnlens.library.json` is always read. */
  readonly libraries?: readonly string[];
  /** What is hostile in Java. Remote input always is. */
  readonly threats?: readonly Threat[];
  /** A program's own checkers. With any, the scan stays on the calling thread and uses no cache. */
  readonly checkers?: readonly Checker[];
  readonly javaCheckers?: readonly JavaChecker[];
  /** The most threads to use. */
  readonly jobs?: number;
  /** A folder in which to keep each file's result for later scans. Without one, nothing is kept. */
  readonly cache?: string;
  /** Called as the root's files are indexed, which only new and changed ones need. */
  readonly onIndex?: (done: number, total: number) => void;
  /** Called before files are indexed or parsed, with the size of those that the cache does not hold. */
  readonly onStart?: (bytes: number) => void;
}

/** What to report. None of it changes a score. */
export interface Selection {
  /** List every function, with all its statements. */
  readonly all?: boolean;
  /** List this many of the highest-scoring functions, flagged or not. */
  readonly top?: number;
  /** Report from this score, instead of the default for traced flaws and the model's threshold for each language. */
  readonly threshold?: number;
  /** Turns rules and CWEs on and off, and sets their severity. */
  readonly rules?: RuleSettings;
  /** List the hidden findings too, apart. */
  readonly showHidden?: boolean;
}

export interface SourceScanOptions
  extends Selection,
    Pick<ProjectOptions, "libraries" | "threats" | "defines" | "undefines" | "checkers" | "javaCheckers"> {
  /** A bundled model's name, a model file, or a loaded model. The default is `lens`. */
  readonly model?: string | Model;
  /** An explainer or its name. The default is `lens` for the `lens` model and `deeplift` for the others. */
  readonly explainer?: string | Explainer;
}

/** A loaded model or an explainer object cannot cross threads, so with one the scan stays on the calling thread. */
export interface ScanOptions extends SourceScanOptions, ProjectOptions {
  /** Report only the findings that are new since the merge base of HEAD and this commit. */
  readonly diff?: string;
  /** Judge git's index in place of the work tree. Without `diff`, against HEAD and whatever is being merged into it. */
  readonly staged?: boolean;
  /** With `diff` or `staged`, let the change's own config, library, baseline, marks and ignore files hide findings. */
  readonly trustChange?: boolean;
  /** A file of known findings to hide. `false` overrides the config's. */
  readonly baseline?: string | false;
  /** A marks file. By default it is the `vulnlens.marks.json` beside the config file or at the root. `false` applies none. */
  readonly marks?: string | false;
  /** After the config's, and after `rules`. Their paths count as those of `exclude` do. */
  readonly overrides?: readonly Override[];
  /** Treat findings in tests and examples as any others. By default only a scan of nothing but those does. */
  readonly failOnTests?: boolean;
  /** Files not to report on, in the syntax of .gitignore. */
  readonly exclude?: readonly string[];
  readonly shard?: Shard;
  /** From `findConfig` or `readConfig`. The other options come first, and lists add to its own. `false` wants none, not even a base's. */
  readonly config?: Config | false;
  /** Called as files finish. */
  readonly onProgress?: (done: number, total: number) => void;
}
