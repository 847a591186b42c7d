import type { ScanOptions } from "../types.js";
import { nameDefinedBy } from "./macro-options.js";

/** The options, with the config's where they leave a choice. */
export function withConfig(options: ScanOptions): ScanOptions {
  const config = options.config || undefined;
  const { defines = [], undefines = [], includePaths = [] } = options;
  const named = new Set([...defines.map(nameDefinedBy), ...undefines]);
  const unnamed = (macros: readonly string[] = []): string[] =>
    macros.filter((macro) => !named.has(nameDefinedBy(macro)));
  return {
    ...options,
    model: options.model ?? config?.model,
    explainer: options.explainer ?? config?.explainer,
    threshold: options.threshold ?? config?.threshold,
    baseline: options.baseline ?? config?.baseline,
    marks: options.marks ?? config?.marks,
    failOnTests: options.failOnTests ?? config?.failOnTests,
    threats: options.threats ?? config?.threats,
    libraries: [...(config?.libraries ?? []), ...(options.libraries ?? [])],
    defines: [...unnamed(config?.defines), ...defines],
    undefines: [...unnamed(config?.undefines), ...undefines],
    includePaths: [...includePaths, ...(config?.includePaths ?? [])],
    compileCommands: options.compileCommands ?? config?.compileCommands,
    ...((options.checkers?.length || options.javaCheckers?.length) && { jobs: 1, cache: undefined }),
  };
}
