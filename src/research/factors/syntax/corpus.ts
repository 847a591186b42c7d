import { digestOf } from "../../../base/digest.js";
import { UserError } from "../../../base/errors.js";
import { SPLITS, type Split } from "../../../data/rows.js";
import { classOf } from "../classes.js";
import type { PartRun } from "../part.js";
import { drawSamples, type Sample, type SampleSet } from "../samples.js";
import { candidatesOf, chooseCwes, type LeftOut, parseSample } from "../selection.js";
import type { SyntaxSettings } from "../settings.js";
import { PathFinder, type PathGraph } from "./paths.js";

export interface Example {
  readonly sample: Sample;
  readonly graph: PathGraph;
  /** Its place in `[safe, ...cwes, other]`. */
  readonly target: number;
}

export interface Corpus extends Readonly<Record<Split, readonly Example[]>> {
  readonly cwes: readonly string[];
  readonly classes: number;
  /** For each CWE with enough of them, the functions to explain. */
  readonly explained: ReadonlyMap<string, readonly Example[]>;
  readonly leftOut: readonly LeftOut[];
  readonly unparsed: number;
  /** Held-out functions that were dropped for having the tokens of one in an earlier split. */
  readonly copies: number;
}

/** Draws each split evenly from the chosen CWEs and from the rest taken as one, and finds the functions' paths. */
export async function corpusOf(set: SampleSet, settings: SyntaxSettings, run: PartRun): Promise<Corpus> {
  const { cwes, leftOut } = chooseCwes(set, settings);
  const finder = new PathFinder(settings);
  const read = async (sample: Sample): Promise<{ example: Example; text: string } | undefined> => {
    const source = await parseSample(sample);
    if (!source) return undefined;
    const example = { sample, graph: finder.graphOf(source), target: classOf(sample, cwes) };
    return { example, text: digestOf(source.tokens.map(({ text }) => text)) };
  };

  const pooled = set.samples.map((sample) =>
    cwes.includes(sample.cwe ?? "") ? sample : { ...sample, cwe: undefined },
  );
  const splits: Record<Split, Example[]> = { train: [], valid: [], test: [] };
  const firstSplit = new Map<string, Split>();
  let [unparsed, copies] = [0, 0];
  for (const split of SPLITS) {
    const members = pooled.filter((sample) => sample.split === split);
    const drawn = drawSamples(members, settings[split], run.seed);
    for (const [done, sample] of drawn.entries()) {
      run.progress(`paths of the ${split} split`, done, drawn.length);
      const found = await read(sample);
      if (!found) unparsed++;
      else if ((firstSplit.get(found.text) ?? split) !== split) copies++;
      else {
        firstSplit.set(found.text, split);
        splits[split].push(found.example);
      }
    }
    if (split !== "valid" && splits[split].length === 0) {
      throw new UserError(`${set.name}: the ${split} split has no function of its own that parses`);
    }
  }

  const explained = new Map<string, Example[]>();
  for (const cwe of cwes) {
    const examples: Example[] = [];
    for (const sample of candidatesOf(set, cwe, run.seed)) {
      const found = await read(sample);
      if (found && examples.push(found.example) === settings.explained) break;
    }
    if (examples.length >= settings.leastExplained) explained.set(cwe, examples);
    else leftOut.push({ cwe, functions: examples.length, reason: "too few" });
  }
  return { ...splits, cwes, classes: cwes.length + 2, explained, leftOut, unparsed, copies };
}
