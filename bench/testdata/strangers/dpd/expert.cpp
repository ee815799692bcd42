// The neighbours are listed first, since five candidates in six are out of reach. One column holds 4 * id + kind.
#include "../strangers.h"

int main(int, char **argv) {
  int n = std::atoi(argv[1]);
  const double side = std::cbrt(n / 3.0), dt = 0.02, kick = 3 * std::sqrt(12 / dt) * 0x1p-32;
  const double repulsion[3][3] = {{25, 40, 30}, {40, 25, 35}, {30, 35, 25}};
  enum { X, Y, Z, VX, VY, VZ, TAG };
  Torus<double, 3, 7> c(n, side, 1);
  for (int i = 0; i < n; i++) {
    for (int d = 0; d < 3; d++) c.now[X + d][i] = side * uniform(i, d), c.now[VX + d][i] = uniform(i, 3 + d) - 0.5;
    c.now[TAG][i] = 4 * i + i % 3;
  }
  static Found found;
  unsigned tick = 0;
  race(n, [&] {
    c.sort();
    for (int i = 0, row = 0; i < c.n; i++) {
      if (c.isImage(i)) continue;
      int tag = c.was[TAG][i];
      const double *a = repulsion[tag & 3];
      HalfInts own = HalfInts{} + (tag >> 2);
      Wide force[3] = {};
      found.search(c, c.was[X][i], c.was[Y][i], c.was[Z][i], 1.0, i);
      for (int k = 0; k < found.count; k += H) {
        const int *j = found.index + k;
        auto less = [&](int f) { return c.was[f][i] - gather(c.was[f], j); };
        Wide dx = less(X), dy = less(Y), dz = less(Z), d2 = dx * dx + dy * dy + dz * dz + 1e-30;  // The bead's own offset is zero.
        Wide inverse = rsqrt(d2), w = 1 - d2 * inverse, parting = (dx * less(VX) + dy * less(VY) + dz * less(VZ)) * inverse;
        HalfInts tags = __builtin_convertvector(gather(c.was[TAG], j), HalfInts), id = tags >> 2;
        HalfWords h = (HalfWords)(id < own ? id : own) * 0x9E3779B1 + (HalfWords)(id < own ? own : id) * 0x85EBCA77 + tick * 0xC2B2AE3D;
        h = (h ^ h >> 16) * 0x7FEB352D, h = (h ^ h >> 15) * 0x846CA68B;
        Wide noise = __builtin_convertvector((HalfInts)(h ^ 0x80000000), Wide), kind = __builtin_convertvector(tags & 3, Wide);
        Wide push = ((kind == 0 ? Wide{} + a[0] : kind == 1 ? Wide{} + a[1] : Wide{} + a[2]) - 4.5 * w * parting + kick * noise) * w * inverse;
        force[0] += push * dx, force[1] += push * dy, force[2] += push * dz;
      }
      for (int d = 0; d < 3; d++) {
        double v = c.was[VX + d][i] + dt * total(force[d]);
        c.now[VX + d][row] = v, c.now[X + d][row] = c.was[X + d][i] + dt * v;
      }
      c.now[TAG][row++] = tag;
    }
    tick++;
  }, [&](int i) { return c.now[VX][i] * c.now[VX][i] + c.now[VY][i] * c.now[VY][i] + c.now[VZ][i] * c.now[VZ][i]; });
}
