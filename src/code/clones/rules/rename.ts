import type { Rule, Site } from "../rule.js";
import { findVariables } from "../variables.js";

/** Gives locals and parameters random names. */
export const rename: Rule = {
  takes: "all",
  sites(subject) {
    const { mentions, isPinned } = findVariables(subject);
    return [...mentions]
      .filter(([variable]) => !isPinned(variable.name))
      .map(
        ([, tokens]): Site =>
          (random) => {
            const name = subject.file.freshName(random);
            return Array.from(tokens, (at) => subject.replace({ first: at, last: at }, name));
          },
      );
  },
};
