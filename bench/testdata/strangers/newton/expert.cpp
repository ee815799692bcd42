// Three vectors iterate together, with one division a step. A lane that has converged stays at its root, so needs no mask.
#include "../strangers.h"

int main(int, char **argv) {
  constexpr int C = 3;
  int n = std::atoi(argv[1]), width = std::sqrt(n);
  std::vector<double> re(n + C * H, 1), im(n + C * H);
  std::vector<int> root(n + C * H), steps(root);
  for (int i = 0; i < n; i++) re[i] = 4 * (i % width + 0.3) / width - 2, im[i] = 4 * (i / width + 0.3) / width - 2;
  race(n, [&] {
    for (int i = 0; i < n; i += C * H) {
      Wide x[C], y[C], count[C] = {};
      for (int c = 0; c < C; c++) x[c] = load(&re[i + c * H]), y[c] = load(&im[i + c * H]);
      for (int step = 0; step < 50; step++) {
        Wide largest = {};
        for (int c = 0; c < C; c++) {
          Wide xx = x[c] * x[c], yy = y[c] * y[c], k = (1.0 / 3) / ((xx + yy) * (xx + yy));
          Wide dx = x[c] * (1.0 / 3) - (xx - yy) * k, dy = y[c] * (1.0 / 3) + 2 * x[c] * y[c] * k, d2 = dx * dx + dy * dy;
          x[c] -= dx, y[c] -= dy, count[c] = d2 >= 1e-18 ? count[c] + 1 : count[c], largest += d2;
        }
        if (atMost(largest, 1e-18) == (1 << H) - 1) break;
      }
      for (int c = 0; c < C; c++) {
        Wide dx = x[c] > 0 ? x[c] - 1 : x[c] + 0.5, dy = x[c] > 0 ? y[c] : (y[c] > 0 ? y[c] : -y[c]) - std::sqrt(0.75);
        Wide which = x[c] > 0 ? Wide{} + 1 : y[c] > 0 ? Wide{} + 2 : Wide{} + 3;
        store(&root[i + c * H], __builtin_convertvector(dx * dx + dy * dy < 1e-6 ? which : Wide{}, HalfInts));
        store(&steps[i + c * H], __builtin_convertvector(count[c], HalfInts));
      }
    }
  }, [&](int i) { return root[i] * steps[i]; });
}
