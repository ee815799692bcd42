// A cell list in intrinsics, for AVX2 or AVX-512: one query at a time, its candidates across the lanes. It takes every
// liberty that shoal does not: a dense grid, FMA, reassociation, estimated square roots, results left in sorted order.
#include <immintrin.h>

#include <algorithm>
#include <cmath>

#include "driver.h"

#ifdef __AVX512F__
using Floats = __m512;
using Mask = __mmask16;
constexpr int lanes = 16;
static Floats splat(float v) { return _mm512_set1_ps(v); }
static Floats load(const float *p) { return _mm512_loadu_ps(p); }
static Mask firstLanes(int n) { return _bzhi_u32(0xffff, std::min(n, lanes)); }
static Mask atMost(Mask m, Floats a, Floats b) { return _mm512_mask_cmp_ps_mask(m, a, b, _CMP_LE_OQ); }
static Mask below(Mask m, Floats a, Floats b) { return _mm512_mask_cmp_ps_mask(m, a, b, _CMP_LT_OQ); }
static Floats where(Mask m, Floats v) { return _mm512_maskz_mov_ps(m, v); }
static int population(Mask m) { return _mm_popcnt_u32(m); }
static Floats roughInverseRoot(Floats v) { return _mm512_rsqrt14_ps(v); }
static __m256 halve(Floats v) { return _mm512_castps512_ps256(v) + _mm512_extractf32x8_ps(v, 1); }
#else
using Floats = __m256;
using Mask = __m256;
constexpr int lanes = 8;
static Floats splat(float v) { return _mm256_set1_ps(v); }
static Floats load(const float *p) { return _mm256_loadu_ps(p); }
static Mask firstLanes(int n) {
  return _mm256_castsi256_ps(_mm256_cmpgt_epi32(_mm256_set1_epi32(n), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)));
}
static Floats where(Mask m, Floats v) { return _mm256_and_ps(m, v); }
static Mask atMost(Mask m, Floats a, Floats b) { return where(m, _mm256_cmp_ps(a, b, _CMP_LE_OQ)); }
static Mask below(Mask m, Floats a, Floats b) { return where(m, _mm256_cmp_ps(a, b, _CMP_LT_OQ)); }
static int population(Mask m) { return _mm_popcnt_u32(_mm256_movemask_ps(m)); }
static Floats roughInverseRoot(Floats v) { return _mm256_rsqrt_ps(v); }
static __m256 halve(Floats v) { return v; }
#endif

static float sumLanes(Floats v) {
  __m256 eight = halve(v);
  __m128 four = _mm_add_ps(_mm256_castps256_ps128(eight), _mm256_extractf128_ps(eight, 1));
  __m128 two = _mm_add_ps(four, _mm_movehl_ps(four, four));
  return _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)));
}

// A grid of cells one radius wide over the points' bounding box, with a border of empty cells.
template <int Dims>
class Grid {
 public:
  std::vector<float> sorted[Dims];

  void build(const std::vector<float> *at, float radius) {
    const int n = at[0].size();
    scale = 1 / radius;
    int cells = 1;
    for (int axis = 0; axis < Dims; axis++) {
      const float *__restrict v = at[axis].data();
      float least = v[0], most = v[0];
      for (int i = 0; i < n; i++) least = std::min(least, v[i]), most = std::max(most, v[i]);
      origin[axis] = least - 1.01f * radius;
      stride[axis] = cells;
      cells *= int((most - origin[axis]) * scale) + 3;
      sorted[axis].resize(n + lanes);
    }
    home.resize(n), source.resize(n);
    locate(at);
    first.assign(cells + 1, 0);
    for (int cell : home) first[cell]++;
    int total = 0;
    for (int &count : first) count = total += count;
    for (int i = n; i--;) source[--first[home[i]]] = i;
    for (int i = 0; i < n; i++) {
      const int row = source[i];
      for (int axis = 0; axis < Dims; axis++) sorted[axis][i] = at[axis][row];
    }
    locate(sorted);
  }

  // Calls visit(offsets, d2, valid) for each vector of candidates around sorted point i.
  template <class Visit>
  __attribute__((always_inline)) void around(int i, Visit visit) const {
    const float *column[Dims];
    Floats centre[Dims];
    for (int axis = 0; axis < Dims; axis++) column[axis] = sorted[axis].data(), centre[axis] = splat(column[axis][i]);
    const int *own = &first[home[i]];
#pragma GCC unroll 9
    for (int row = 0; row < (Dims == 2 ? 3 : 9); row++) {
      const int *cell = own + (row % 3 - 1) * stride[1] + (Dims == 3 ? (row / 3 - 1) * stride[Dims - 1] : 0);
      long j = cell[-1];
      const long end = cell[2];
      do {
        Floats offset[Dims], d2 = splat(0);
        for (int axis = 0; axis < Dims; axis++) {
          offset[axis] = load(column[axis] + j) - centre[axis];
          d2 += offset[axis] * offset[axis];
        }
        visit(offset, d2, firstLanes(end - j));
        j += lanes;
      } while (j < end);
    }
  }

 private:
  void locate(const std::vector<float> *at) {
    const float *x = at[0].data(), *y = at[1].data(), *z = at[Dims - 1].data();
    int *__restrict cell = home.data();
    for (int i = 0, n = home.size(); i < n; i++) {
      cell[i] = int((x[i] - origin[0]) * scale) + stride[1] * int((y[i] - origin[1]) * scale);
      if (Dims == 3) cell[i] += stride[Dims - 1] * int((z[i] - origin[Dims - 1]) * scale);
    }
  }

  float origin[Dims], scale;
  int stride[Dims];
  std::vector<int> first, source, home;
};

template <int Dims>
static void sumSquares(const Job &job) {
  Grid<Dims> grid;
  std::vector<float> sums(job.points);
  std::vector<int> counts(job.points);
  auto run = [&] {
    grid.build(job.at, 1);
    for (int i = 0, n = job.points; i < n; i++) {
      Floats sum = splat(0);
      int count = 0;
      grid.around(i, [&](const Floats *, Floats d2, Mask valid) {
        Mask near = atMost(valid, d2, splat(1));
        sum += where(near, d2);
        count += population(near);
      });
      sums[i] = sumLanes(sum), counts[i] = count;
    }
  };
  serve([] {}, run, [&] {
    Answer a;
    for (int i = 0; i < job.points; i++) a.count += counts[i], a.total += sums[i];
    return a;
  });
}

// The Circles force over the distance: 0.05 sin(-3.141 d) / d.
static Floats pull(Floats d2) {
  Floats inverse = roughInverseRoot(d2);
  inverse *= 1.5f - 0.5f * d2 * inverse * inverse;
  // With t = 3.141 d / pi - 1 in [-1, 1], sin(-3.141 d) = sin(pi t). A least-squares fit, good to 2e-7.
  Floats t = d2 * inverse * float(3.141 / M_PI) - 1.0f, t2 = t * t, p = splat(0);
  for (float c : {-0.0059905584f, 0.080475822f, -0.5982786f, 2.5498793f, -5.1676774f, 3.1415914f}) p = p * t2 + 0.05f * c;
  return p * t * inverse;
}

static void circles(const Job &job) {
  constexpr float radius = 2;
  Grid<3> grid;
  std::vector<float> at[3];
  double drift = 0;
  auto run = [&] {
    for (int step = 0; step < job.steps; step++) {
      grid.build(at, radius);
      drift = 0;
      for (int i = 0, n = job.points; i < n; i++) {
        Floats force[3] = {};
        int others = 0;
        grid.around(i, [&](const Floats *offset, Floats d2, Mask valid) {
          Mask near = below(below(valid, d2, splat(radius * radius)), splat(0), d2);
          Floats f = where(near, pull(d2));
          for (int axis = 0; axis < 3; axis++) force[axis] += f * offset[axis];
          others += population(near);
        });
        float share = 1.0f / std::max(others, 1), moved = 0;
        for (int axis = 0; axis < 3; axis++) {
          float move = sumLanes(force[axis]) * share;
          at[axis][i] = grid.sorted[axis][i] + move;
          moved += move * move;
        }
        drift += std::sqrt(moved);
      }
    }
  };
  serve([&] { std::copy_n(job.at, 3, at); }, run, [&] { return Answer{double(job.points), drift}; });
}

int main(int argc, char **argv) {
  Job job(argc, argv);
  if (job.work == "circles") circles(job);
  else if (job.work != "sum") Job::fail("unknown work");
  else if (job.dims == 2) sumSquares<2>(job);
  else sumSquares<3>(job);
}
