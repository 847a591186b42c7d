/** What the settings for rules and paths mean for each file. */
import { realpathSync, statSync } from "node:fs";
import { DEFAULT_THRESHOLD } from "../../analysis/hazard.js";
import { type OwnRule, ownRulesOf } from "../../analysis/rule-list.js";
import { attempt } from "../../base/cache-sweep.js";
import { UserError } from "../../base/errors.js";
import { kindOfPath, readSourceNow } from "../../code/source/files.js";
import { exclusionsFor } from "../files/exclusions.js";
import { isGenerated, roleByName } from "../files/roles.js";
import { fromFolder, holds, projectFolder } from "../files/root.js";
import { faultInRuleName, ruleKey, ruleName, wokenBy } from "../files/rule-names.js";
import type { StoredFinding } from "../pipeline/detail.js";
import type { Finding, Override, Role, RuleSetting, ScanOptions, Severity } from "../types.js";

export interface FilePolicy {
  readonly isOff: (finding: StoredFinding) => boolean;
  /** What the settings, or a program's own rule, say in place of the CWE. */
  readonly describe: (finding: StoredFinding) => Partial<Pick<Finding, "title" | "severity" | "fix">>;
  /** It may read the file. */
  readonly role: () => Role | undefined;
  readonly isAside: boolean;
}

interface Layer {
  readonly has: (real: string, isFolder?: boolean) => boolean;
  readonly settings: ReadonlyMap<string, RuleSetting>;
  readonly woken: readonly string[];
  readonly role: Override["role"];
}

const isTestOrExample = (role: Override["role"]): boolean => role === "test" || role === "example";

function layerOf({ rules = {}, role }: Override, own: readonly OwnRule[], has: Layer["has"] = () => true): Layer {
  for (const name of Object.keys(rules)) {
    const fault = faultInRuleName(name, own);
    if (fault) throw new UserError(fault);
  }
  return {
    has,
    role,
    woken: wokenBy(rules),
    settings: new Map(Object.entries(rules).map(([name, setting]) => [ruleName(name), setting])),
  };
}

function rulesUnder(layers: readonly Layer[], own: readonly OwnRule[]): Pick<FilePolicy, "isOff" | "describe"> {
  /** Those that concern a finding. The last wins. */
  const settingsOf = ({ rule = "", cwe }: StoredFinding): RuleSetting[] =>
    layers.flatMap(({ settings }) => ["all", `CWE-${cwe}`, ruleName(rule)].flatMap((name) => settings.get(name) ?? []));
  return {
    isOff: (finding) => settingsOf(finding).at(-1) === "off",
    describe(finding) {
      const { title, severity: usual, fix } = own.find(({ id }) => id === finding.rule) ?? {};
      const set = settingsOf(finding).findLast((setting) => setting !== "on" && setting !== "off");
      const severity: Severity | undefined = set === undefined || set === "default" ? usual : set;
      return { ...(title && { title }), ...(severity && { severity }), ...(fix && { fix }) };
    },
  };
}

export class Policy {
  private readonly failOnTests: boolean;

  private constructor(
    private readonly root: string,
    private readonly layers: readonly Layer[],
    private readonly options: ScanOptions,
    paths: readonly string[],
  ) {
    // Whoever scans nothing but tests or examples is asking about them.
    this.failOnTests =
      options.failOnTests ??
      paths.every((path) => isTestOrExample(this.roleOf(realpathSync.native(path), statSync(path).isDirectory())));
  }

  /** `options` are those that `withConfig` gives. */
  static of(paths: readonly string[], options: ScanOptions): Policy {
    const { root, rules, overrides = [] } = options;
    const config = options.config || undefined;
    const own = ownRulesOf(options);
    const layers = (list: readonly Override[], folder?: string): Layer[] =>
      list.map((override) => {
        const { paths: exclude } = override;
        const where = folder === undefined ? { exclude } : { config: { folder, exclude } };
        const matching = exclude && exclusionsFor(paths, { root, ...where }, () => undefined);
        return layerOf(override, own, matching?.has.bind(matching));
      });
    const configured = config ? layers([{ rules: config.rules }, ...(config.overrides ?? [])], config.folder) : [];
    return new Policy(
      projectFolder(paths, root),
      [...configured, ...layers([{ rules }, ...overrides])],
      options,
      paths,
    );
  }

  /** For text that is in no project. */
  static alone(options: ScanOptions): FilePolicy {
    const own = ownRulesOf(options);
    return { ...rulesUnder([layerOf({ rules: options.rules }, own)], own), role: () => undefined, isAside: false };
  }

  /** What shards must agree on. */
  get stamp(): unknown {
    const { rules, overrides, config } = this.options;
    return [rules, overrides, config ? [config.rules, config.overrides] : [], this.failOnTests];
  }

  /** `text` stands in for the file on disk. */
  in({ real, text }: { readonly real: string; readonly text?: string }): FilePolicy {
    const named = this.roleOf(real);
    const byText = (): Role | undefined =>
      isGenerated(text ?? attempt(() => readSourceNow(real)) ?? "") ? "generated" : undefined;
    const layers = this.layers.filter(({ has }) => has(real));
    const { isOff, describe } = rulesUnder(layers, ownRulesOf(this.options));
    const isJava = ["java", "jsp"].includes(kindOfPath(real) ?? "");
    const isWokenBy = (some: readonly Layer[], { rule }: StoredFinding): boolean =>
      some.some(({ woken }) => woken.includes(ruleKey(isJava, rule)));
    // The analysis gives a woken rule's weak hazards in every file, and they are wanted only where it was woken.
    const isUnwanted = (finding: StoredFinding): boolean =>
      finding.score < (this.options.threshold ?? DEFAULT_THRESHOLD) &&
      isWokenBy(this.layers, finding) &&
      !isWokenBy(layers, finding);
    return {
      isOff: (finding) => isOff(finding) || isUnwanted(finding),
      describe,
      role: () => (named === "product" ? undefined : (named ?? byText())),
      isAside: isTestOrExample(named) && !this.failOnTests,
    };
  }

  /** Whether a file that moves may have findings that fail a run only in its new place. */
  isStricterAfter(from: string, to: string): boolean {
    const turnsOff = ({ settings }: Layer): boolean => [...settings.values()].includes("off");
    const isLeft = (layer: Layer): boolean => turnsOff(layer) && layer.has(from) && !layer.has(to);
    return !this.in({ real: to }).isAside && (this.in({ real: from }).isAside || this.layers.some(isLeft));
  }

  private roleOf(real: string, isFolder: boolean = false): Override["role"] {
    const set = this.layers.findLast(({ role, has }) => role && has(real, isFolder))?.role;
    return (
      set ?? (holds(this.root, real) ? roleByName(fromFolder(this.root, real) + (isFolder ? "/" : "")) : undefined)
    );
  }
}
