// The sine and cosine of a difference come from those of the two phases, which are taken once for each agent.
#include "../strangers.h"

int main(int, char **argv) {
  int n = std::atoi(argv[1]);
  const double J = 1, K = -0.75, rate = 0.1 / n;
  std::vector<double> x(n + W), y(x), phase(x), sin(x), cos(x), nextX(x), nextY(x);
  for (int i = 0; i < n; i++) x[i] = 2.0 * uniform(i, 0) - 1, y[i] = 2.0 * uniform(i, 1) - 1, phase[i] = 2 * x[i] + 2.0 * uniform(i, 2) - 1;
  race(n, [&] {
    for (int i = 0; i < n; i++) sin[i] = std::sin(phase[i]);
    for (int i = 0; i < n; i++) cos[i] = std::cos(phase[i]);
    for (int i = 0; i < n; i += H) {
      Wide px = load(&x[i]), py = load(&y[i]), s = load(&sin[i]), c = load(&cos[i]), js = J * s, jc = J * c;
      Wide vx = {}, vy = {}, sines = {}, cosines = {};
      for (int j = 0; j < n; j++) {
        Wide dx = x[j] - px, dy = y[j] - py, k = rsqrt(dx * dx + dy * dy + 1e-14);  // The agent's own terms cancel.
        Wide pull = k * (1 + jc * cos[j] + js * sin[j] - k);
        vx += pull * dx, vy += pull * dy, sines += k * sin[j], cosines += k * cos[j];
      }
      store(&nextX[i], px + rate * vx), store(&nextY[i], py + rate * vy);
      store(&phase[i], load(&phase[i]) + rate * K * (sines * c - cosines * s));
    }
    x.swap(nextX), y.swap(nextY);
  }, [&](int i) { return x[i] * std::sin(phase[i]); });
}
