// Headings are unit vectors, so no angle is ever taken. The noise is small enough for a short series.
#include "../strangers.h"

int main(int, char **argv) {
  int n = std::atoi(argv[1]);
  double side = std::sqrt(n / 4.0);
  enum { X, Y, HX, HY };
  Torus<double, 2, 4> c(n, side, 1);
  for (int i = 0; i < n; i++) {
    double theta = 4.0 * uniform(i, 2) - 2;
    c.now[X][i] = side * uniform(i, 0), c.now[Y][i] = side * uniform(i, 1);
    c.now[HX][i] = std::cos(theta), c.now[HY][i] = std::sin(theta);
  }
  HalfWords state;
  for (int lane = 0; lane < H; lane++) state[lane] = unsigned(uniform(lane, 3) * 0x1p32) | 1;
  race(n, [&] {
    c.sort();
    for (int i = 0, row = 0; i < c.n; i++) {
      if (c.isImage(i)) continue;
      Wide x = {}, y = {};
      c.near(i, [&](int j, Wide, Wide, Wide, Wide d2) {
        x += d2 <= 1 ? load(c.was[HX] + j) : Wide{}, y += d2 <= 1 ? load(c.was[HY] + j) : Wide{};
      });
      for (int d = 0; d < 2; d++) c.now[X + d][row] = c.was[X + d][i] + 0.03 * c.was[HX + d][i];
      c.now[HX][row] = total(x), c.now[HY][row++] = total(y);
    }
    for (int i = 0; i < n; i += H) {
      state ^= state << 13, state ^= state >> 17, state ^= state << 5;
      Wide a = __builtin_convertvector((HalfInts)state, Wide) * (0.5 * 0x1p-32), a2 = a * a;
      Wide sin = a * (1 + a2 * (-1.0 / 6 + a2 / 120)), cos = 1 + a2 * (-0.5 + a2 * (1.0 / 24 - a2 / 720));
      Wide x = load(c.now[HX] + i), y = load(c.now[HY] + i), k = rsqrt(x * x + y * y + 1e-30);
      store(c.now[HX] + i, k * (x * cos - y * sin)), store(c.now[HY] + i, k * (x * sin + y * cos));
    }
  }, [&](int i) { return c.now[HX][i]; });
}
