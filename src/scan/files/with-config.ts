import type { ScanOptions } from "../types.js";

/** The options, with the config's where they leave a choice. */
export function withConfig(options: ScanOptions): ScanOptions {
  const config = options.config || undefined;
  return {
    ...options,
    model: options.model ?? config?.model,
    explainer: options.explainer ?? config?.explainer,
    threshold: options.threshold ?? config?.threshold,
    baseline: options.baseline ?? config?.baseline,
    libraries: [...(config?.libraries ?? []), ...(options.libraries ?? [])],
  };
}
