/** What must not be guessed: keys, passwords and tokens. */
import type { FlowChecker, FlowRule } from "../../taint/checker.js";
import { handling } from "./evidence.js";

const RANDOM: FlowRule = {
  id: "weak-random",
  cwe: 330,
  harms: ["token", "secret", "iv"],
  does: "relies on its being unpredictable",
  evidence: { random: 0.7 },
  isOnePerSource: true,
  canHarm: () => true,
  examples: {
    flawed: handling(`request.getSession().setAttribute("code", "" + new Random().nextLong());`),
    safe: handling(`request.getSession().setAttribute("code", "" + new SecureRandom().nextLong());`),
  },
};

export const secrets: FlowChecker = { rules: [RANDOM] };
