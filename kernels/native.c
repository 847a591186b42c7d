// The native back end. Each kernel's contract is in src/learning/tensor/kernels.ts.
//
// scripts/install.js compiles this file once per instruction set with TARGET and LANES defined, which gives that
// set's table of kernels, and once without, which gives the Node addon that offers the tables this processor can run.
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/** An engine's memory starts with the arguments of the call in progress. The first is replaced by the result. */
typedef struct {
  const char *name;
  void (*run)(double *call);
} Kernel;

#ifdef TARGET

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
#define AT(index) (call[index] ? (void *)((char *)call + (size_t)call[index]) : NULL)

typedef float Lanes __attribute__((vector_size(LANES * 4), aligned(4), may_alias));
typedef int32_t Mask __attribute__((vector_size(LANES * 4)));
typedef uint32_t Bits __attribute__((vector_size(LANES * 4)));
typedef float Quad __attribute__((vector_size(16), aligned(4), may_alias));

// Fusing is explicit, because a compiler left to choose may round one row differently from the next.
#if defined(__x86_64__) && LANES == 8
#include <immintrin.h>
#define mulAdd _mm256_fmadd_ps
#elif defined(__AVX512F__) && LANES == 16
#include <immintrin.h>
#define mulAdd _mm512_fmadd_ps
#elif defined(__aarch64__) && LANES == 4
#include <arm_neon.h>
#define mulAdd(a, b, sum) vfmaq_f32(sum, a, b)
#else
INLINE Lanes mulAdd(Lanes a, Lanes b, Lanes sum) {
  for (int lane = 0; lane < LANES; lane++) sum[lane] = __builtin_fmaf(a[lane], b[lane], sum[lane]);
  return sum;
}
#endif

#ifdef __clang__
#define SHUFFLE __builtin_shufflevector
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (int32_t __attribute__((vector_size(16)))){__VA_ARGS__})
#endif

static const int32_t LANE_NUMBERS[16] __attribute__((aligned(64))) = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

INLINE size_t least(size_t a, size_t b) { return a < b ? a : b; }
INLINE Lanes splat(float value) { return value - (Lanes){0}; }
INLINE Lanes load(const float *from) { return *(const Lanes *)from; }
INLINE Lanes keep(Mask where, Lanes value) { return (Lanes)(where & (Mask)value); }
INLINE Lanes choose(Mask where, Lanes yes, Lanes no) { return (Lanes)((where & (Mask)yes) | (~where & (Mask)no)); }

/** Loads a vector with the lanes past `count` set to zero. */
INLINE Lanes take(const float *from, size_t count) {
  return count >= LANES ? load(from) : keep(*(const Mask *)LANE_NUMBERS < (int32_t)count, load(from));
}

/** Stores the first `count` lanes. The end of a row thus goes through the same arithmetic as the rest. */
INLINE void put(float *to, Lanes value, size_t count) {
  if (__builtin_expect(count >= LANES, 1)) {
    *(Lanes *)to = value;
    return;
  }
  float lanes[LANES], *from = lanes;
  *(Lanes *)lanes = value;
  UNROLLED for (size_t part = LANES / 2; part > 0; part /= 2) {
    if (count & part) memcpy(to, from, part * 4), to += part, from += part;
  }
}

/** Runs a statement for each vector of a row, with `at` as its offset and `left` as the number of lanes in use. */
#define ALONG(count, ...)                                           \
  do {                                                              \
    size_t at = 0, left = LANES;                                    \
    for (; at + LANES <= (count); at += LANES) { __VA_ARGS__; }     \
    if ((left = (count) - at)) { __VA_ARGS__; }                     \
  } while (0)

/** exp(x) - less, by the method of kernels/lanes.ts. */
INLINE Lanes expLess(Lanes x, float less) {
  x = choose(x < -87.0f, splat(-87), choose(x > 87.0f, splat(87), x));
  Lanes shifted = mulAdd(x, splat(1.44269504f), splat(12583039));
  Lanes n = shifted - 12583039.0f;
  Lanes r = mulAdd(n, splat(2.1219444e-4f), mulAdd(n, splat(-0.693359375f), x));
  Lanes series = mulAdd(r, mulAdd(r, splat(1.0f / 720), splat(1.0f / 120)), splat(1.0f / 24));
  series = mulAdd(r, mulAdd(r, series, splat(1.0f / 6)), splat(0.5f));
  Lanes power = (Lanes)((Bits)shifted << 23);
  return mulAdd(power, mulAdd(r * r, series, r), power - less);
}

INLINE Lanes sigmoid(Lanes x) { return 1.0f / (1.0f + expLess(-x, 0)); }

INLINE Lanes hyperbolicTangent(Lanes x) {
  Lanes grown = expLess(x + x, 1);
  return grown / (grown + 2.0f);
}

// The matrix product. A tile of C is ROWS rows of two vectors, which AVX2's 16 registers limit to six.

enum { ROWS = LANES == 8 ? 6 : 8, PANEL = 2 * LANES, DEPTH_BLOCK = 256, COLUMN_BLOCK = 256, STRIP_WIDTH = 8 };
// Scratch space in the first megabyte, as offsets in floats.
enum { STRIP = 1024, PACKED = STRIP + DEPTH_BLOCK * STRIP_WIDTH };

/** A few rows of A times one block of B. Each element of C becomes its `start`, if any, plus its sum. */
typedef struct {
  const float *a, *b, *start;
  float *c;
  size_t aRow, aDepth, bDepth, bColumn, startRow, cRow, depth, columns;
} Strip;

/** Every element adds its products one by one in order of depth, whatever the tile's size. */
INLINE void tile(const Strip *s, size_t column, const int rows, const int vectors) {
  const float *a = s->a, *b = s->b + column * s->bColumn;
  const size_t aRow = s->aRow, aDepth = s->aDepth, bDepth = s->bDepth, cRow = s->cRow, left = s->columns - column;
  float *c = s->c + column;
  Lanes sums[ROWS][2];
  UNROLLED for (int row = 0; row < rows; row++) {
    sums[row][0] = sums[row][1] = splat(0);
    __builtin_prefetch(c + row * cRow + vectors * LANES - 1, 1);
  }
#if LANES != 8 // Unrolled, AVX2 runs out of registers.
#pragma GCC unroll 2
#endif
  for (size_t k = s->depth; k > 0; k--, a += aDepth, b += bDepth) {
    Lanes first = load(b), second = load(b + (vectors - 1) * LANES);
    UNROLLED for (int row = 0; row < rows; row++) {
      Lanes factor = splat(a[row * aRow]);
      sums[row][0] = mulAdd(factor, first, sums[row][0]);
      if (vectors == 2) sums[row][1] = mulAdd(factor, second, sums[row][1]);
    }
  }
  const float *start = s->start ? s->start + column : NULL;
  const size_t startRow = s->startRow;
  UNROLLED for (int row = 0; row < rows; row++) {
    UNROLLED for (int part = 0; part < vectors; part++) {
      Lanes sum = sums[row][part];
      if (start) sum += load(start + row * startRow + part * LANES);
      put(c + row * cRow + part * LANES, sum, part + 1 < vectors ? LANES : left - part * LANES);
    }
  }
}

INLINE size_t strip(const Strip *s, const int rows) {
  size_t column = 0;
  for (; column + LANES < s->columns; column += PANEL) tile(s, column, rows, 2);
  if (column < s->columns) tile(s, column, rows, 1);
  return rows;
}

/** Does as many of the remaining rows as fit a tile, and returns their number. */
static __attribute__((noinline)) size_t nextStrip(const Strip *s, size_t rows) {
  return rows >= ROWS ? strip(s, ROWS) : rows >= 4 ? strip(s, 4) : rows >= 2 ? strip(s, 2) : strip(s, 1);
}

/** Lays a block of B out as panels, so that a tile reads it in order. Lanes past the last column hold anything. */
static void pack(float *out, const float *b, size_t stride, size_t depth, size_t columns) {
  for (size_t k = 0; k < depth; k++, b += stride, out += PANEL) {
    for (size_t at = 0; at < columns; at += LANES) put(out + at / PANEL * PANEL * depth + at % PANEL, load(b + at), LANES);
  }
}

static void packTransposed(float *out, const float *b, size_t stride, size_t depth, size_t columns) {
  for (size_t at = 0; at < columns; at += 4) {
    float *to = out + at / PANEL * PANEL * depth + at % PANEL;
    const float *from[4];
    UNROLLED for (size_t j = 0; j < 4; j++) from[j] = b + least(at + j, columns - 1) * stride;
    size_t k = 0;
    for (; k + 4 <= depth; k += 4, to += 4 * PANEL) {
      Quad p = *(Quad *)(from[0] + k), q = *(Quad *)(from[1] + k), r = *(Quad *)(from[2] + k), s = *(Quad *)(from[3] + k);
      Quad pqLow = SHUFFLE(p, q, 0, 4, 1, 5), pqHigh = SHUFFLE(p, q, 2, 6, 3, 7);
      Quad rsLow = SHUFFLE(r, s, 0, 4, 1, 5), rsHigh = SHUFFLE(r, s, 2, 6, 3, 7);
      *(Quad *)to = SHUFFLE(pqLow, rsLow, 0, 1, 4, 5);
      *(Quad *)(to + PANEL) = SHUFFLE(pqLow, rsLow, 2, 3, 6, 7);
      *(Quad *)(to + 2 * PANEL) = SHUFFLE(pqHigh, rsHigh, 0, 1, 4, 5);
      *(Quad *)(to + 3 * PANEL) = SHUFFLE(pqHigh, rsHigh, 2, 3, 6, 7);
    }
    for (; k < depth; k++, to += PANEL) *(Quad *)to = (Quad){from[0][k], from[1][k], from[2][k], from[3][k]};
  }
}

/** The size that cuts `total` into the fewest blocks of at most `limit`, evenly and in multiples of `unit`. */
INLINE size_t evenBlock(size_t total, size_t limit, size_t unit) {
  if (total <= limit) return limit;
  size_t blocks = (total + limit - 1) / limit;
  return (total + blocks * unit - 1) / (blocks * unit) * unit;
}

static void gemm(double *call) {
  float *c = AT(0), *packed = (float *)call + PACKED, *turned = (float *)call + STRIP;
  const float *a = AT(1), *b = AT(2), *bias = AT(8);
  const size_t m = call[3], n = call[4], k = call[5];
  const int transposeA = call[6], transposeB = call[7], accumulate = call[9];
  const size_t columnBlock = evenBlock(n, COLUMN_BLOCK, PANEL), depthBlock = evenBlock(k, DEPTH_BLOCK, 4);
  // Packing does not pay for a few rows, or when B is narrow enough to be read in order as it is.
  const int direct = !transposeB && (m <= 2 * ROWS || n <= 2 * PANEL);
  for (size_t column = 0; column < n; column += columnBlock) {
    for (size_t done = 0; done == 0 || done < k; done += depthBlock) {
      const size_t depth = least(depthBlock, k - done), columns = least(columnBlock, n - column);
      const int resume = accumulate || done > 0;
      Strip s = {.b = packed, .bDepth = PANEL, .bColumn = depth, .cRow = n, .depth = depth, .columns = columns};
      if (direct) s.b = b + done * n + column, s.bDepth = n, s.bColumn = 1;
      else if (transposeB) packTransposed(packed, b + column * k + done, k, depth, columns);
      else pack(packed, b + done * n + column, n, depth, columns);
      s.aRow = transposeA ? 1 : k;
      s.aDepth = transposeA ? STRIP_WIDTH : 1;
      s.startRow = resume ? n : 0;
      for (size_t row = 0; row < m; row += nextStrip(&s, m - row)) {
        s.a = transposeA ? turned : a + row * k + done;
        s.c = c + row * n + column;
        s.start = resume ? s.c : bias ? bias + column : NULL;
        for (size_t at = 0; transposeA && at < depth; at++) {
          const float *from = a + (done + at) * m + row;
          memcpy(turned + at * STRIP_WIDTH, from, STRIP_WIDTH * 4);
          __builtin_prefetch(from + 24, 0, 2);
        }
      }
    }
  }
}

// Element by element.

enum { RELU, TANH, SIGMOID };

static void fill(double *call) {
  float *out = AT(0);
  const size_t count = call[1];
  const Lanes value = splat(call[2]);
  ALONG(count, put(out + at, value, left));
}

static void addBlock(double *call) {
  float *out = AT(0);
  const float *x = AT(2);
  const size_t outStride = call[1], xStride = call[3], rows = call[4], columns = call[5];
  const Lanes factor = splat(call[6]);
  const int accumulate = call[7];
  for (size_t row = 0; row < rows; row++, out += outStride, x += xStride) {
    if (accumulate) ALONG(columns, put(out + at, load(out + at) + factor * load(x + at), left));
    else ALONG(columns, put(out + at, factor * load(x + at), left));
  }
}

static void multiply(double *call) {
  float *out = AT(0);
  const float *a = AT(1), *b = AT(2);
  const size_t count = call[3];
  const Lanes factor = splat(call[4]);
  if (call[5]) ALONG(count, put(out + at, mulAdd(factor, load(a + at) * load(b + at), load(out + at)), left));
  else ALONG(count, put(out + at, factor * (load(a + at) * load(b + at)), left));
}

static void activate(double *call) {
  float *out = AT(1);
  const float *x = AT(2);
  const size_t kind = call[0], count = call[3];
  if (kind == RELU) ALONG(count, put(out + at, keep(~(load(x + at) < 0.0f), load(x + at)), left));
  else if (kind == TANH) ALONG(count, put(out + at, hyperbolicTangent(load(x + at)), left));
  else if (kind == SIGMOID) ALONG(count, put(out + at, sigmoid(load(x + at)), left));
  else ALONG(count, put(out + at, expLess(load(x + at), 0), left));
}

INLINE Lanes slope(size_t kind, Lanes y) {
  if (kind == RELU) return keep(y > 0.0f, splat(1));
  if (kind == TANH) return 1.0f - y * y;
  if (kind == SIGMOID) return y * (1.0f - y);
  return y;
}

static void activateGradient(double *call) {
  float *dx = AT(1);
  const float *dy = AT(2), *y = AT(3);
  const size_t kind = call[0], count = call[4];
  ALONG(count, put(dx + at, mulAdd(slope(kind, load(y + at)), load(dy + at), load(dx + at)), left));
}

/** The same hash as in kernels/elementwise.ts, so that both back ends drop the same elements. */
static void dropout(double *call) {
  float *out = AT(0);
  const float *x = AT(1), rate = call[3];
  const size_t count = call[2];
  const uint32_t seed = (int64_t)call[4], threshold = rate * 16777216;
  for (size_t at = 0; at < count; at += LANES) {
    Bits hash = (*(const Bits *)LANE_NUMBERS + (uint32_t)at) * 0x61c88647 + seed;
    hash = (hash ^ hash >> 16) * 0x21f0aaad;
    hash = (hash ^ hash >> 15) * 0x735a2d97;
    put(out + at, mulAdd(keep(hash >> 8 >= threshold, splat(1 / (1 - rate))), load(x + at), load(out + at)), count - at);
  }
}

// Links.

static void gatherScatter(double *call) {
  float *out = AT(0);
  const float *x = AT(1), *weights = AT(5);
  const uint32_t *targets = AT(3), *sources = AT(4);
  const size_t width = call[2], count = call[6];
  for (size_t link = 0; link < count; link++) {
    float *to = out + targets[link] * width;
    const float *from = x + sources[link] * width;
    const Lanes weight = splat(weights ? weights[link] : 1);
    // A narrow row of a large table is over before the processor would see the next one coming.
    const size_t ahead = least(link + 12, count - 1);
    UNROLLED for (size_t line = 0; line < 2; line++) {
      __builtin_prefetch(x + sources[ahead] * width + 16 * line);
      __builtin_prefetch(out + targets[ahead] * width + 16 * line);
    }
    ALONG(width, put(to + at, mulAdd(weight, load(from + at), load(to + at)), left));
  }
}

static void linkDots(double *call) {
  float *out = AT(0);
  const float *y = AT(1), *x = AT(2), *weights = AT(6);
  const uint32_t *targets = AT(4), *sources = AT(5);
  const size_t width = call[3], count = call[7];
  for (size_t link = 0; link < count; link++) {
    const float *to = y + targets[link] * width, *from = x + sources[link] * width;
    Lanes sums = splat(0);
    ALONG(width, sums = mulAdd(take(to + at, left), take(from + at, left), sums));
    float sum = 0;
    for (int lane = 0; lane < LANES; lane++) sum += sums[lane];
    out[link] += (weights ? weights[link] : 1) * sum;
  }
}

static void windowMax(double *call) {
  float *out = AT(0);
  const float *x = AT(1);
  const uint32_t *starts = AT(3), *ends = AT(4);
  const size_t width = call[2], windows = call[5];
  for (size_t window = 0; window < windows; window++, out += width) {
    const float *first = x + starts[window] * width, *end = x + ends[window] * width;
    for (size_t at = 0; at < width; at += LANES) {
      Lanes best = first < end ? load(first + at) : splat(0);
      for (const float *row = first + width; row < end; row += width) {
        const Lanes value = load(row + at);
        best = choose((value > best) | (value != value), value, best);
      }
      put(out + at, best, width - at);
    }
  }
}

// The GRU. Several short loops overlap their iterations better than one long chain of dependent steps.

enum { GATE_BLOCK = 256 };
typedef struct {
  float reset[GATE_BLOCK], update[GATE_BLOCK], candidate[GATE_BLOCK];
} __attribute__((aligned(64))) Gates;

INLINE void openGates(Gates *gates, const float *input, const float *hidden, size_t width, size_t count) {
  for (size_t at = 0; at < count; at += LANES) {
    put(gates->reset + at, sigmoid(load(input + at) + load(hidden + at)), LANES);
    put(gates->update + at, sigmoid(load(input + width + at) + load(hidden + width + at)), LANES);
  }
  for (size_t at = 0; at < count; at += LANES) {
    Lanes sum = mulAdd(load(gates->reset + at), load(hidden + 2 * width + at), load(input + 2 * width + at));
    put(gates->candidate + at, hyperbolicTangent(sum), LANES);
  }
}

static void gru(double *call) {
  float *out = AT(0);
  const float *input = AT(1), *hidden = AT(2), *state = AT(3);
  const size_t rows = call[4], width = call[5];
  Gates gates;
  for (size_t row = 0; row < rows; row++) {
    for (size_t column = 0; column < width; column += GATE_BLOCK) {
      const size_t count = least(GATE_BLOCK, width - column), own = row * width + column, first = own + 2 * row * width;
      openGates(&gates, input + first, hidden + first, width, count);
      for (size_t at = 0; at < count; at += LANES) {
        Lanes candidate = load(gates.candidate + at);
        put(out + own + at, mulAdd(load(gates.update + at), load(state + own + at) - candidate, candidate), count - at);
      }
    }
  }
}

static void gruGradient(double *call) {
  float *dInput = AT(0), *dHidden = AT(1), *dState = AT(2);
  const float *dOut = AT(3), *input = AT(4), *hidden = AT(5), *state = AT(6);
  const size_t rows = call[7], width = call[8];
  Gates gates;
  for (size_t row = 0; row < rows; row++) {
    for (size_t column = 0; column < width; column += GATE_BLOCK) {
      const size_t count = least(GATE_BLOCK, width - column), base = 3 * row * width + column;
      openGates(&gates, input + base, hidden + base, width, count);
      for (size_t at = 0; at < count; at += LANES) {
        const size_t left = count - at, own = row * width + column + at;
        const size_t first = base + at, second = first + width, third = second + width;
        Lanes reset = load(gates.reset + at), update = load(gates.update + at), candidate = load(gates.candidate + at);
        Lanes upstream = load(dOut + own), kept = upstream * update;
        Lanes dCandidate = (upstream - kept) * slope(TANH, candidate);
        Lanes dReset = dCandidate * load(hidden + third) * slope(SIGMOID, reset);
        Lanes dUpdate = upstream * (load(state + own) - candidate) * slope(SIGMOID, update);
        put(dInput + first, dReset, left);
        put(dHidden + first, dReset, left);
        put(dInput + second, dUpdate, left);
        put(dHidden + second, dUpdate, left);
        put(dInput + third, dCandidate, left);
        put(dHidden + third, dCandidate * reset, left);
        put(dState + own, load(dState + own) + kept, left);
      }
    }
  }
}

// The optimiser.

static void sumSquares(double *call) {
  const float *x = AT(0);
  const size_t count = call[1];
  double sums[16] = {0};
  size_t at = 0;
  for (; at + 16 <= count; at += 16) {
    for (int lane = 0; lane < 16; lane++) sums[lane] += (double)x[at + lane] * x[at + lane];
  }
  for (; at < count; at++) sums[0] += (double)x[at] * x[at];
  for (int lane = 1; lane < 16; lane++) sums[0] += sums[lane];
  call[0] = sums[0];
}

/** Weights made here may be run by the wasm back end, which is very slow on subnormal numbers. */
INLINE Lanes flush(Lanes value) { return keep(~((Lanes)((Mask)value & INT32_MAX) < 1e-30f), value); }

static void adam(double *call) {
  float *values = AT(0), *means = AT(2), *squares = AT(3);
  const float *gradients = AT(1), scale = call[5], l2 = call[6], shrink = call[7], stepSize = call[10], epsilon = call[11];
  const float keepMean = call[8], newMean = 1 - call[8], keepSquare = call[9], newSquare = 1 - call[9];
  const size_t count = call[4];
  for (size_t at = 0; at < count; at += LANES) {
    Lanes value = load(values + at), gradient = scale * load(gradients + at) + l2 * value, root;
    Lanes mean = flush(keepMean * load(means + at) + newMean * gradient);
    Lanes square = flush(keepSquare * load(squares + at) + newSquare * (gradient * gradient));
    float roots[LANES];
    put(roots, square, LANES);
    _Pragma("GCC unroll 1") for (int lane = 0; lane < LANES; lane++) roots[lane] = __builtin_sqrtf(roots[lane]);
    root = load(roots);
    put(means + at, mean, count - at);
    put(squares + at, square, count - at);
    put(values + at, flush(shrink * value - stepSize * mean / (root + epsilon)), count - at);
  }
}

#define KERNEL(name) {#name, name}
const Kernel TARGET[] = {
    KERNEL(gemm),    KERNEL(fill),          KERNEL(addBlock), KERNEL(multiply), KERNEL(activate),    KERNEL(activateGradient),
    KERNEL(dropout), KERNEL(gatherScatter), KERNEL(linkDots), KERNEL(gru),      KERNEL(gruGradient), KERNEL(sumSquares),
    KERNEL(adam),    KERNEL(windowMax),     {NULL, NULL},
};

#else

#include <node_api.h>

// Subnormal numbers are very slow, so kernels treat them as zero. JavaScript must get its own mode back.
#ifdef __x86_64__
enum { FLUSH_TO_ZERO = 0x8040 };
static uint64_t floatMode(void) { return __builtin_ia32_stmxcsr(); }
static void setFloatMode(uint64_t mode) { __builtin_ia32_ldmxcsr(mode); }
#else
enum { FLUSH_TO_ZERO = 1 << 24 };
static uint64_t floatMode(void) {
  uint64_t mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
static void setFloatMode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#endif

/** Takes a Float64Array at the start of an engine's memory. */
static napi_value invoke(napi_env env, napi_callback_info info) {
  size_t count = 1;
  napi_value view;
  void *kernel, *call;
  napi_get_cb_info(env, info, &count, &view, NULL, &kernel);
  if (napi_get_typedarray_info(env, view, NULL, NULL, &call, NULL, NULL) != napi_ok) {
    napi_throw_type_error(env, NULL, "A kernel takes a view of an engine's memory");
    return NULL;
  }
  const uint64_t mode = floatMode();
  setFloatMode(mode | FLUSH_TO_ZERO);
  ((const Kernel *)kernel)->run(call);
  setFloatMode(mode);
  return NULL;
}

static void offer(napi_env env, napi_value exports, const char *name, const Kernel *kernel) {
  napi_value table, function;
  napi_create_object(env, &table);
  for (; kernel->name; kernel++) {
    napi_create_function(env, kernel->name, NAPI_AUTO_LENGTH, invoke, (void *)kernel, &function);
    napi_set_named_property(env, table, kernel->name, function);
  }
  napi_set_named_property(env, exports, name, table);
}

extern const Kernel avx512[], avx2[], neon[];

/** Exports the tables fastest first. There is no state, so any number of threads may load the addon. */
NAPI_MODULE_INIT() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) offer(env, exports, "AVX-512", avx512);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) offer(env, exports, "AVX2", avx2);
#else
  offer(env, exports, "NEON", neon);
#endif
  return exports;
}

#endif
