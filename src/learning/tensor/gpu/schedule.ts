import { COMMAND_WORDS, HEAD_WORDS, WAVE_WORDS } from "./protocol.js";
import { SHADER_NAMES, SHADERS, type ShaderName } from "./shaders.js";
import { THREADS } from "./wgsl.js";

export type Values = readonly (number | boolean)[];

interface Command {
  readonly shader: ShaderName;
  readonly teams: number;
  readonly values: Values;
}

/** Enough to fill the largest GPUs. Past it, a thread that takes several elements finds its command only once. */
export const MOST_LOOPING_TEAMS: number = 1024;

const NUMBERS: ReadonlyMap<ShaderName, number> = new Map(SHADER_NAMES.map((name, number) => [name, number]));

/**
 * Commands that are yet to be sent, in waves. A device pauses between two dispatches for longer than most kernels
 * take, so each command joins the earliest wave that it can, and a whole wave is one dispatch.
 */
export class Schedule {
  commands: number = 0;
  private waves: Command[][] = [];
  /** The number of the first of `waves`. The numbers never start again. */
  private first: number = 0;
  private earliest: number = 0;

  /** Puts a command in a wave later than number `after`, and returns that wave's number. */
  add(shader: ShaderName, threads: number, values: Values, after: number): number {
    const number = Math.max(this.earliest, after + 1);
    const teams = Math.min(Math.ceil(threads / THREADS), SHADERS[shader].loops ? MOST_LOOPING_TEAMS : Infinity);
    this.waves[number - this.first] ??= [];
    this.waves[number - this.first].push({ shader, teams, values });
    this.commands++;
    return number;
  }

  /** Makes all later commands wait for all those so far. */
  fence(): void {
    this.earliest = this.first + this.waves.length;
  }

  /** Moves the commands to the feed, from `place` on, and returns the waves. */
  take(feed: Uint32Array, place: number): Uint32Array<ArrayBuffer> {
    const floats = new Float32Array(feed.buffer);
    const waves = new Uint32Array(this.waves.length * WAVE_WORDS);
    let at = place;
    for (const [number, wave] of this.waves.entries()) {
      let total = 0;
      // A product's workgroups take the longest, so they start first. Otherwise any order is right, and the reverse
      // makes a missed dependence show even on a software driver, which runs workgroups one by one.
      wave.reverse().sort((a, b) => Number(b.shader === "product") - Number(a.shader === "product"));
      for (const { shader, teams, values } of wave) {
        feed[at] = total;
        feed[at + 1] = teams;
        feed[at + 2] = NUMBERS.get(shader) as number;
        const integers = SHADERS[shader].integers.length;
        for (let value = 0; value < values.length; value++) {
          (value < integers ? feed : floats)[at + HEAD_WORDS + value] = Number(values[value]);
        }
        at += COMMAND_WORDS;
        total += teams;
      }
      waves.set([at - wave.length * COMMAND_WORDS, wave.length, total], number * WAVE_WORDS);
    }
    this.fence();
    [this.first, this.waves, this.commands] = [this.earliest, [], 0];
    return waves;
  }
}
