// Two stencils over a lattice with a halo. A score is an integer that carries its strategy in its lowest bit.
#include "../strangers.h"

int main(int, char **argv) {
  const int n = std::atoi(argv[1]), width = latticeWidth(n), height = n / width, pitch = width + 2;
  const int reward = 2 * 100, temptation = 2 * 185;  // Twice the payoff in hundredths.
  std::vector<int16_t> cooperates(pitch * (height + 2)), scores(cooperates);
  auto site = [=](int i) { return (i / width + 1) * pitch + i % width + 1; };
  for (int i = 0; i < n; i++) cooperates[site(i)] = uniform(i, 0) >= 0.1f;
  auto fillHalo = [=](int16_t *a) {
    for (int y = 1; y <= height; y++) a[y * pitch] = a[y * pitch + width], a[y * pitch + width + 1] = a[y * pitch + 1];
    std::copy_n(a + height * pitch, pitch, a), std::copy_n(a + pitch, pitch, a + (height + 1) * pitch);
  };
  race(n, [&] {
    int16_t *c = cooperates.data(), *s = scores.data();
    const int p = pitch, end = (height + 1) * p - 1;
    fillHalo(c);
#pragma GCC ivdep
    for (int i = p + 1; i < end; i++) {
      auto row = [=](int j) { return int16_t(c[j - 1] + c[j] + c[j + 1]); };
      s[i] = int16_t(row(i - p) + row(i) + row(i + p)) * int16_t(temptation + c[i] * (reward - temptation)) + c[i];
    }
    fillHalo(s);
#pragma GCC ivdep
    for (int i = p + 1; i < end; i++) {
      auto larger = [](int16_t a, int16_t b) { return a > b ? a : b; };
      auto row = [=](int j) { return larger(larger(s[j - 1], s[j]), s[j + 1]); };
      c[i] = larger(larger(row(i - p), row(i)), row(i + p)) & 1;
    }
  }, [&](int i) { return cooperates[site(i)]; });
}
