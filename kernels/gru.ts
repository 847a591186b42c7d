import { mulAdd, put, sigmoid, sigmoidSlope, tanh, tanhSlope } from "./lanes";

// A row of `input` or `hidden` holds the reset, update and candidate parts side by side.

function gateAt(input: usize, hidden: usize, at: usize): v128 {
  return sigmoid(f32x4.add(v128.load(input + at), v128.load(hidden + at)));
}

export function gru(out: usize, input: usize, hidden: usize, state: usize, rows: usize, width: usize): void {
  const bytes = width * 4;
  for (let row: usize = 0; row < rows; row++, out += bytes, state += bytes, input += 3 * bytes, hidden += 3 * bytes) {
    // Two short loops overlap their iterations better than one long chain of dependent steps.
    for (let at: usize = 0; at < bytes; at += 16) {
      const third = 2 * bytes + at;
      put(out + at, mulAdd(gateAt(input, hidden, at), v128.load(hidden + third), v128.load(input + third)), bytes - at);
    }
    for (let at: usize = 0; at < bytes; at += 16) {
      const candidate = tanh(v128.load(out + at));
      const update = gateAt(input, hidden, bytes + at);
      put(out + at, mulAdd(update, f32x4.sub(v128.load(state + at), candidate), candidate), bytes - at);
    }
  }
}

export function gruGradient(
  dInput: usize,
  dHidden: usize,
  dState: usize,
  dOut: usize,
  input: usize,
  hidden: usize,
  state: usize,
  rows: usize,
  width: usize,
): void {
  const bytes = width * 4;
  for (let row: usize = 0; row < rows; row++) {
    for (let at: usize = 0; at < bytes; at += 16) {
      const left = bytes - at;
      const own = row * bytes + at;
      const first = row * 3 * bytes + at;
      const second = first + bytes;
      const third = second + bytes;
      const reset = gateAt(input, hidden, first);
      const update = gateAt(input, hidden, second);
      const recalled = v128.load(hidden + third);
      const candidate = tanh(mulAdd(reset, recalled, v128.load(input + third)));
      const upstream = v128.load(dOut + own);
      const kept = f32x4.mul(upstream, update);
      const dCandidate = f32x4.mul(f32x4.sub(upstream, kept), tanhSlope(candidate));
      const dReset = f32x4.mul(f32x4.mul(dCandidate, recalled), sigmoidSlope(reset));
      const dUpdate = f32x4.mul(
        f32x4.mul(upstream, f32x4.sub(v128.load(state + own), candidate)),
        sigmoidSlope(update),
      );
      put(dInput + first, dReset, left);
      put(dHidden + first, dReset, left);
      put(dInput + second, dUpdate, left);
      put(dHidden + second, dUpdate, left);
      put(dInput + third, dCandidate, left);
      put(dHidden + third, f32x4.mul(dCandidate, reset), left);
      put(dState + own, f32x4.add(v128.load(dState + own), kept), left);
    }
  }
}
