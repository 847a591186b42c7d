import { Random } from "../../base/random.js";
import { mean } from "../../learning/metrics/mean.js";
import { kendallTau } from "./kendall.js";
import { type Masking, meanCentroidPredDiff } from "./preddiff.js";
import { exactShapley, sampledShapley } from "./shapley.js";
import { CONSTRUCTS, type Construct, type ConstructGroup, GROUPS, membersOf } from "./syntax/constructs.js";

/** What one function's constructs do to a model's logit. Those that it lacks are absent. */
export interface Attribution {
  readonly intact: number;
  /** The logit with that one construct masked. */
  readonly without: Partial<Record<Construct, number>>;
  readonly constructs: Partial<Record<Construct, number>>;
  readonly groups: Partial<Record<ConstructGroup, number>>;
}

/** The same arguments always ask `payoff` about the same masks, in the same order. */
export function attribute(
  occurring: ReadonlySet<Construct>,
  payoff: (masked: ReadonlySet<Construct>) => number,
  orders: number,
  seed: number,
): Attribution {
  // What a function lacks has a Shapley value of zero, and leaving it out changes no other.
  const present = CONSTRUCTS.filter((construct) => occurring.has(construct));
  const groups = GROUPS.filter((group) => membersOf(group).some((construct) => occurring.has(construct)));
  const ofGroups = Array.from({ length: 2 ** groups.length }, (_, set) =>
    payoff(new Set(groups.flatMap((group, at) => (set & (1 << at) ? [] : membersOf(group))))),
  );
  const sampled = sampledShapley(
    present.length,
    (coalitions) => coalitions.map((isIn) => payoff(new Set(present.filter((_, at) => !isIn[at])))),
    orders,
    new Random(seed),
  );
  const exact = exactShapley(ofGroups);
  return {
    intact: ofGroups[ofGroups.length - 1],
    without: Object.fromEntries(present.map((construct) => [construct, payoff(new Set([construct]))])),
    constructs: Object.fromEntries(present.map((construct, at) => [construct, sampled[at]])),
    groups: Object.fromEntries(groups.map((group, at) => [group, exact[at]])),
  };
}

export const METHODS = ["shap", "meanCentroid"] as const;
export type Method = (typeof METHODS)[number];

export interface Contribution {
  readonly name: string;
  /** The mean size of its Shapley values, in logits, and their mean with signs. */
  readonly shap: number;
  readonly signedShap: number;
  /** In radians. */
  readonly meanCentroid: number;
}

export interface Profile {
  readonly functions: number;
  /** Each list holds what occurs anywhere in the data set's explained functions, in one order. */
  readonly constructs: readonly Contribution[];
  readonly groups: readonly Contribution[];
  /** Kendall's tau between the two methods' rankings. */
  readonly agreement: { readonly constructs?: number; readonly groups?: number };
  /** Kendall's tau between the constructs' SHAP rankings on two halves of the functions. */
  readonly reliability?: number;
}

export interface Profiles {
  readonly overall: Profile;
  readonly cwes: Readonly<Record<string, Profile>>;
}

export function profilesOf(byCwe: ReadonlyMap<string, readonly Attribution[]>): Profiles {
  const all = [...byCwe.values()].flat();
  const occurring = CONSTRUCTS.filter((construct) => all.some(({ without }) => construct in without));
  // The method's authors take the centroid's angle for a data set, and the mean of the points' own angles for a CWE.
  const meanAngle = (points: readonly Masking[]): number => mean(points.map((one) => meanCentroidPredDiff([one]))) ?? 0;
  return {
    overall: profileOf(all, occurring, meanCentroidPredDiff),
    cwes: Object.fromEntries([...byCwe].map(([cwe, own]) => [cwe, profileOf(own, occurring, meanAngle)])),
  };
}

function profileOf(
  attributions: readonly Attribution[],
  occurring: readonly Construct[],
  angleOf: (points: readonly Masking[]) => number,
): Profile {
  const size = (values: readonly number[]): number => mean(values.map(Math.abs)) ?? 0;
  const contribution = (name: string, values: readonly number[], members: readonly Construct[]): Contribution => {
    const points = members.flatMap((construct) =>
      attributions.map(({ intact, without }) => ({ intact, masked: without[construct] ?? intact })),
    );
    return { name, shap: size(values), signedShap: mean(values) ?? 0, meanCentroid: angleOf(points) };
  };
  const values = occurring.map((construct) => attributions.map(({ constructs }) => constructs[construct] ?? 0));
  const constructs = occurring.map((construct, at) => contribution(construct, values[at], [construct]));
  const groups = GROUPS.flatMap((group) => {
    const members = membersOf(group).filter((construct) => occurring.includes(construct));
    const own = attributions.map((attribution) => attribution.groups[group] ?? 0);
    return members.length > 0 ? [contribution(group, own, members)] : [];
  });
  // What these functions lack is last in every ranking, which would pass for agreement.
  const used = values.filter((own) => size(own) > 0);
  const [even, odd] = [0, 1].map((half) => used.map((own) => size(own.filter((_, at) => at % 2 === half))));
  return {
    functions: attributions.length,
    constructs,
    groups,
    agreement: { constructs: agreementOf(constructs), groups: agreementOf(groups) },
    reliability: kendallTau(even, odd),
  };
}

function agreementOf(contributions: readonly Contribution[]): number | undefined {
  const used = contributions.filter(({ shap }) => shap > 0);
  const [first, second] = METHODS.map((method) => used.map((contribution) => contribution[method]));
  return kendallTau(first, second);
}
