import type { Threat } from "../../analysis/java.js";
import { UserError } from "../../base/errors.js";

export const THREATS: readonly [Threat, ...Threat[]] = ["remote", "local", "library"];

/** Remote input always counts. The order is fixed, so that equal settings have equal keys. */
export function threatsOf(named: readonly string[] = []): Threat[] {
  const unknown = named.find((name) => !THREATS.some((threat) => threat === name));
  if (unknown !== undefined) throw new UserError(`there is no threat "${unknown}"; choose from ${THREATS.join(", ")}`);
  return THREATS.filter((threat) => threat === "remote" || named.includes(threat));
}
