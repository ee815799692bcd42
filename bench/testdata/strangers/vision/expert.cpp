// The neighbours are listed first. The rays lie across the lanes, and are a fixed fan rotated to the line of sight.
#include "../strangers.h"

int main(int, char **argv) {
  int n = std::atoi(argv[1]);
  float side = std::sqrt(n / 0.7);
  enum { X, Y, VX, VY, GX, GY };
  Cells<float, 2, 6> c(n, side, 3);
  for (int i = 0; i < n; i++)
    for (int d = 0; d < 2; d++) c.now[X + d][i] = side * uniform(i, d), c.now[GX + d][i] = side * uniform(i, 2 + d);
  constexpr int R = 16 / W;
  float cos[16], sin[16], *sightX = c.column(), *sightY = c.column();
  for (int k = 0; k < 16; k++) {
    double angle = (std::min(k, 14) - 7) * (150 * M_PI / 180 / 14);  // The spare lane repeats the last ray.
    cos[k] = std::cos(angle), sin[k] = std::sin(angle);
  }
  static Found found;
  race(n, [&] {
    c.sort();
    for (int i = 0; i < n; i += W) {
      Vec x = load(c.was[GX] + i) - load(c.was[X] + i), y = load(c.was[GY] + i) - load(c.was[Y] + i), k = rsqrt(x * x + y * y + 1e-18f);
      store(sightX + i, x * k), store(sightY + i, y * k);
    }
    for (int i = 0; i < n; i++) {
      float x = c.was[X][i], y = c.was[Y][i], sx = sightX[i], sy = sightY[i];
      found.search(c, x + 2 * sx, y + 2 * sy, 0.0f, 9.0f, i);
      Vec rayX[R], rayY[R], free[R], miss[R];
      for (int r = 0; r < R; r++) {
        Vec a = load(cos + r * W), b = load(sin + r * W);
        rayX[r] = sx * a - sy * b, rayY[r] = sy * a + sx * b, free[r] = Vec{} + 4;
      }
      for (int k = 0; k < found.count; k++) {
        float dx = c.was[X][found.index[k]] - x, dy = c.was[Y][found.index[k]] - y, gap = 0.25f - dx * dx - dy * dy;
        for (int r = 0; r < R; r++) {
          Vec along = dx * rayX[r] + dy * rayY[r], chord2 = gap + along * along;  // The walker itself is at along = 0.
          free[r] = lower(along, chord2) > 0 ? lower(free[r], along - chord2 * estimate(chord2)) : free[r];
        }
      }
      float reach[16];
      for (int r = 0; r < R; r++) {
        Vec f = upper(free[r], Vec{});
        store(reach + r * W, f), miss[r] = f * (f - 8 * load(cos + r * W));
      }
      float smallest = least(lower(miss[0], miss[R - 1]));
      unsigned ties = 0;
      for (int r = 0; r < R; r++) ties |= atMost(miss[r], smallest) << r * W;
      int best = __builtin_ctz(ties);
      float speed = std::min(1.3f, 2 * reach[best]);
      c.now[VX][i] = speed * (sx * cos[best] - sy * sin[best]), c.now[VY][i] = speed * (sy * cos[best] + sx * sin[best]);
    }
    for (int d = 0; d < 2; d++) {
      for (int i = 0; i < n; i += W) {
        Vec v = 0.9f * load(c.was[VX + d] + i) + 0.1f * load(c.now[VX + d] + i);
        store(c.now[VX + d] + i, v), store(c.now[X + d] + i, load(c.was[X + d] + i) + 0.05f * v);
      }
      std::swap(c.now[GX + d], c.was[GX + d]);
    }
  }, [&](int i) { return c.now[VX][i] * c.now[VX][i] + c.now[VY][i] * c.now[VY][i]; });
}
