import { z } from "zod";
import { UserError } from "../../../base/errors.js";
import { readJson } from "../../../scan/files/json-file.js";
import { cweName } from "../samples.js";

/** Sets of CWEs that are held to be alike, by name. */
export type CweGroups = Readonly<Record<string, readonly string[]>>;

/** Table 1 of "Assessment of Software Vulnerability Contributing Factors using XAI". */
export const DECK_GROUPS: CweGroups = {
  "Path traversal": ["CWE-22", "CWE-23", "CWE-36"],
  "Trust boundaries": ["CWE-15", "CWE-500", "CWE-501"],
  "Buffer errors": ["CWE-119", "CWE-120"],
  Injection: ["CWE-78", "CWE-79", "CWE-89", "CWE-90", "CWE-643", "CWE-789"],
  Cryptography: ["CWE-327", "CWE-328", "CWE-330", "CWE-614"],
  "Pointer subtraction": ["CWE-469"],
  "Null dereference": ["CWE-476"],
};

const schema = z.record(z.string(), z.array(z.union([z.string(), z.number()])));

/** `label` begins each message. */
export function checkedGroups(value: unknown, label: string): CweGroups {
  const given = schema.safeParse(value).data;
  if (!given) throw new UserError(`${label}: expected names with lists of CWEs, as in {"paths": ["CWE-22", 23]}`);
  const homes = new Map<string, string>();
  const groups = Object.entries(given).map(([group, members]): [string, string[]] => {
    const cwes = members.map((member) => {
      const cwe = cweName(String(member));
      if (cwe === undefined) throw new UserError(`${label}: "${member}" in "${group}" is not a CWE`);
      const home = homes.get(cwe) ?? group;
      if (home !== group) throw new UserError(`${label}: ${cwe} is in both "${home}" and "${group}"`);
      homes.set(cwe, group);
      return cwe;
    });
    return [group, [...new Set(cwes)]];
  });
  if (groups.every(([, cwes]) => cwes.length < 2)) throw new UserError(`${label}: no group has two CWEs`);
  return Object.fromEntries(groups);
}

export function readGroups(path: string): CweGroups {
  return checkedGroups(readJson(path), path);
}
