// Four vectors step together in registers, with the constants folded into fused products.
#include "../strangers.h"

int main(int, char **argv) {
  constexpr int C = 4;
  constexpr double dt = 0.25;
  int n = std::atoi(argv[1]);
  const double A[] = {0.02, 0.02, 0.02, 0.1, 0.02}, B[] = {0.2, 0.2, 0.2, 0.2, 0.25};
  const double reset[] = {-65, -55, -50, -65, -65}, jump[] = {8, 4, 2, 2, 2};
  std::vector<double> vs(n + C * H, -65), us(n + C * H), current(us), spikes(us);
  std::vector<int> kind(n + C * H);
  for (int i = 0; i < n; i++) kind[i] = 5.0 * uniform(i, 0), us[i] = -65 * B[kind[i]], current[i] = 15.0 * uniform(i, 1);
  race(n, [&] {
    for (int i = 0; i < n; i += C * H) {
      Wide v[C], u[C], count[C], drive[C], keep[C], gain[C], low[C], rise[C];
      for (int c = 0; c < C; c++) {
        int at = i + c * H;
        v[c] = load(&vs[at]), u[c] = load(&us[at]), count[c] = load(&spikes[at]), drive[c] = dt * (140 + load(&current[at]));
        Wide a = dt * gather(A, &kind[at]);
        keep[c] = 1 - a, gain[c] = a * gather(B, &kind[at]), low[c] = gather(reset, &kind[at]), rise[c] = gather(jump, &kind[at]);
      }
      for (int step = 0; step < 40; step++)
        for (int c = 0; c < C; c++) {
          Wide next = (0.04 * dt * v[c] + (1 + 5 * dt)) * v[c] + (drive[c] - dt * u[c]);
          auto fired = next >= 30;
          u[c] = keep[c] * u[c] + gain[c] * next + (fired ? rise[c] : Wide{});
          v[c] = fired ? low[c] : next, count[c] += fired ? Wide{} + 1 : Wide{};
        }
      for (int c = 0; c < C; c++) store(&vs[i + c * H], v[c]), store(&us[i + c * H], u[c]), store(&spikes[i + c * H], count[c]);
    }
  }, [&](int i) { return spikes[i]; });
}
