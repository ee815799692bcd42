// What these models need beyond expert.h: more operations on doubles, lists of neighbours, and a periodic box.
#include "expert.h"

constexpr int H = W / 2;  // The lanes of a Wide.
typedef int HalfInts __attribute__((vector_size(4 * H)));
typedef unsigned HalfWords __attribute__((vector_size(4 * H)));

// atMost has a bit for each lane of a that is no more than b.
#ifdef __AVX512F__
inline Wide estimate(Wide v) { return _mm512_rsqrt14_pd(v); }
inline unsigned atMost(Vec a, float b) { return _mm512_cmp_ps_mask(a, Vec{} + b, _CMP_LE_OQ); }
inline unsigned atMost(Wide a, double b) { return _mm512_cmp_pd_mask(a, Wide{} + b, _CMP_LE_OQ); }
inline int total(Ints v) { return _mm512_reduce_add_epi32((__m512i)v); }
inline Wide gather(const double *p, const int *j) { return Wide{p[j[0]], p[j[1]], p[j[2]], p[j[3]], p[j[4]], p[j[5]], p[j[6]], p[j[7]]}; }
#else
inline Wide estimate(Wide v) { return _mm256_cvtps_pd(_mm_rsqrt_ps(_mm256_cvtpd_ps(v))); }
inline unsigned atMost(Vec a, float b) { return _mm256_movemask_ps((Vec)(a <= b)); }
inline unsigned atMost(Wide a, double b) { return _mm256_movemask_pd((Wide)(a <= b)); }
inline int total(Ints v) {
  __m128i h = _mm_add_epi32(_mm256_castsi256_si128((__m256i)v), _mm256_extracti128_si256((__m256i)v, 1));
  h = _mm_add_epi32(h, _mm_unpackhi_epi64(h, h));
  return _mm_cvtsi128_si32(h) + _mm_extract_epi32(h, 1);
}
inline Wide gather(const double *p, const int *j) { return Wide{p[j[0]], p[j[1]], p[j[2]], p[j[3]]}; }
#endif

inline Wide rsqrt(Wide v) { Wide e = estimate(v); return e * (1.5 - 0.5 * v * e * e); }

// The largest divisor of n that is no more than its square root: the width of a lattice with exactly n sites.
inline int latticeWidth(int n) {
  int width = std::sqrt(n);
  while (n % width) width--;
  return width;
}

// The agents within reach of a point, listed without a branch, so that costly work is done for them alone.
struct Found {
  int count, index[4096];
  uint64_t setBits[256] = {};  // For each mask, the numbers of its set bits, a byte each.

  Found() {
    for (int mask = 0; mask < 256; mask++)
      for (int bit = 7; bit >= 0; bit--)
        if (mask >> bit & 1) setBits[mask] = setBits[mask] << 8 | bit;
  }

  // The last vector is filled up with `filler`.
  template <class C, class T> __attribute__((always_inline)) void search(const C &cells, T x, T y, T z, T reach2, int filler) {
    int k = 0;
    cells.near(x, y, z, [&](int j, auto, auto, auto, auto d2) {
      unsigned mask = atMost(d2, reach2);
      for (int lane = 0; lane < C::L; lane += 8) {
        unsigned part = mask >> lane & 255;
        store(index + k, _mm256_add_epi32(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(setBits[part])), _mm256_set1_epi32(j + lane)));
        k += __builtin_popcount(part);
      }
    });
    store(index + k, Ints{} + filler);
    count = k;
  }
};

// Cells in a periodic box. sort() adds images of the agents near each face, so the search needs no wrapping.
// A tick skips the images in `was`, and writes the agents to the first rows of `now`.
template <class T, int D, int F> struct Torus : Cells<T, D, F> {
  using Base = Cells<T, D, F>;
  int agents;
  T side, reach;

  Torus(int n, T side, T reach) : Base(2 * n * std::pow(1 + 2 * reach / side, D), side, reach), agents(n), side(side), reach(reach) {}

  void sort() {
    int rows = agents;
    for (int d = 0; d < D; d++) {
      T *x = this->now[d];
      for (int i = 0; i < agents; i++) x[i] += x[i] < 0 ? side : x[i] >= side ? -side : 0;
    }
    for (int d = 0; d < D; d++) {
      T *x = this->now[d];
      for (int i = 0, end = rows; i < end; i++) {
        if (x[i] >= reach && x[i] < side - reach) continue;
        for (T *column : this->now) column[rows] = column[i];
        x[rows++] += x[i] < reach ? side : -side;
      }
    }
    this->n = rows;
    Base::sort();
  }

  bool isImage(int i) const {
    bool outside = false;
    for (int d = 0; d < D; d++) outside |= (this->was[d][i] < 0) | (this->was[d][i] >= side);
    return outside;
  }
};
