import { COMMAND_WORDS, HEAD_WORDS } from "./protocol.js";

/** The threads in a workgroup: the most that every adapter allows. */
export const THREADS: number = 256;

export interface Shader {
  /** Addresses and sizes count words. */
  readonly integers: readonly string[];
  readonly floats?: readonly string[];
  /** Whether it covers its work with any number of workgroups. */
  readonly loops?: boolean;
  /** It sees its arguments by name, its workgroup's number `team` among `teams`, and its own within that, `lane`. */
  readonly body: string;
}

// Memory is declared as integers, since a device may flush an index that passes for a subnormal float.
// A shader may also assume that there is no NaN, so the test for one reads its bits.
const PRELUDE = `
@group(0) @binding(0) var<storage, read_write> memory: array<u32>;
@group(0) @binding(1) var<storage, read> feed: array<u32>;
@group(0) @binding(2) var<storage, read_write> scratch: array<u32>;

fn load(address: u32) -> f32 { return bitcast<f32>(memory[address]); }
fn store(address: u32, value: f32) { memory[address] = bitcast<u32>(value); }
fn put(address: u32, value: f32, accumulate: u32) {
  if (accumulate != 0) { store(address, load(address) + value); } else { store(address, value); }
}
fn weightOf(weights: u32, link: u32) -> f32 {
  if (weights == 0) { return 1; }
  return load(weights + link);
}
fn isNan(x: f32) -> bool { return (bitcast<u32>(x) & 0x7fffffff) > 0x7f800000; }

// exp(x) - less, by the method of kernels/lanes.ts. The built-in exp may be off by 3 + 2|x| units in the last place.
fn expLess(input: f32, less: f32) -> f32 {
  let x = clamp(input, -87, 87);
  let n = round(x * 1.44269504);
  let r = fma(n, 2.1219444e-4, fma(n, -0.693359375, x));
  let series = fma(r, fma(r, fma(r, fma(r, 1.0 / 720, 1.0 / 120), 1.0 / 24), 1.0 / 6), 0.5);
  let power = bitcast<f32>(u32(i32(n) + 127) << 23);
  return select(fma(power, fma(r * r, series, r), power - less), input, isNan(input));
}
fn sigmoid(x: f32) -> f32 { return 1 / (1 + expLess(-x, 0)); }
fn hyperbolicTangent(x: f32) -> f32 {
  let grown = expLess(x + x, 1);
  return grown / (grown + 2);
}
`;

function functionOf(name: string, { integers, floats = [], body }: Shader): string {
  const values = [...integers, ...floats].map((value, at) => {
    const word = `feed[command + ${HEAD_WORDS + at}]`;
    return `let ${value} = ${at < integers.length ? word : `bitcast<f32>(${word})`};`;
  });
  return `fn ${name}(command: u32, team: u32, teams: u32, lane: u32) { ${values.join(" ")} ${body} }`;
}

/** One program that runs a wave: each workgroup finds its command, and runs that command's shader. */
export function programOf(shaders: Readonly<Record<string, Shader>>, declarations: string): string {
  const all = Object.entries(shaders);
  return `${PRELUDE}
${declarations}
${all.map(([name, shader]) => functionOf(name, shader)).join("\n")}

struct Wave { start: u32, commands: u32, teams: u32 }
var<immediate> wave: Wave;

@compute @workgroup_size(${THREADS})
fn main(
  @builtin(workgroup_id) place: vec3u, @builtin(num_workgroups) grid: vec3u, @builtin(local_invocation_index) lane: u32,
) {
  let team = place.y * grid.x + place.x;
  if (team >= wave.teams) { return; }
  var low = 0u;
  for (var high = wave.commands; high - low > 1;) {
    let middle = (low + high) / 2;
    if (feed[wave.start + middle * ${COMMAND_WORDS}] <= team) { low = middle; } else { high = middle; }
  }
  let command = wave.start + low * ${COMMAND_WORDS};
  let own = team - feed[command];
  let teams = feed[command + 1];
  switch (feed[command + 2]) {
    ${all.map(([name], number) => `case ${number}: { ${name}(command, own, teams, lane); }`).join("\n")}
    default: {}
  }
}`;
}
