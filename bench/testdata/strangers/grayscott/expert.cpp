// Row by row, with the two ends of a row done apart, so that the loop between them has no wrapping.
#include "../strangers.h"

int main(int, char **argv) {
  const int n = std::atoi(argv[1]), width = latticeWidth(n);
  std::vector<double> us(n), vs(n), nextUs(n), nextVs(n);
  for (int i = 0; i < n; i++) us[i] = 1 - 0.5 * uniform(i, 0), vs[i] = 0.5 * uniform(i, 1);
  race(n, [&] {
    const double *u = us.data(), *v = vs.data();
    double *nextU = nextUs.data(), *nextV = nextVs.data();
    for (long first = 0; first < n; first += width) {
      const long last = first + width - 1, up = first ? -width : n - width, down = last + 1 < n ? width : width - n;
      auto react = [=](long i, long left, long right) {
        double a = u[i], b = v[i], reaction = a * b * b;
        double aroundU = u[left] + u[right] + u[i + up] + u[i + down], aroundV = v[left] + v[right] + v[i + up] + v[i + down];
        nextU[i] = (1 - 4 * 0.16 - 0.04) * a + 0.16 * aroundU - reaction + 0.04;
        nextV[i] = (1 - 4 * 0.08 - 0.04 - 0.06) * b + 0.08 * aroundV + reaction;
      };
      react(first, last, first + 1);
#pragma GCC ivdep
      for (long i = first + 1; i < last; i++) react(i, i - 1, i + 1);
      react(last, last - 1, first);
    }
    us.swap(nextUs), vs.swap(nextVs);
  }, [&](int i) { return vs[i] * vs[i]; });
}
