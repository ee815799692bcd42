// A ballot is a one in its party's six bits of an int, so one sum counts all five. No party has 64 votes at this density.
#include "../strangers.h"

int main(int, char **argv) {
  int n = std::atoi(argv[1]), side = 100 * std::sqrt(n * M_PI / 20);
  enum { X, Y, SX, SY, BALLOT, CHANGES };
  Cells<float, 2, 6> c(n, side, 100);  // A float holds these whole numbers exactly. BALLOT holds an int's bits.
  for (int i = 0; i < n; i++) {
    auto below = [&](int limit, int k) { return int(double(limit) * uniform(i, k)); };
    for (int d = 0; d < 2; d++) c.now[X + d][i] = below(side, d), c.now[SX + d][i] = below(41, 2 + d) - 20;
    store(c.now[BALLOT] + i, 1 << 6 * below(5, 4));
  }
  float *tallies = c.column();
  race(n, [&] {
    c.sort();
    for (int i = 0; i < n; i++) {
      Ints tally = {};
      c.near(i, [&](int j, Vec, Vec, Vec, Vec d2) { tally += d2 <= 10000 ? (Ints)load(c.was[BALLOT] + j) : Ints{}; });
      store(tallies + i, total(tally));
    }
    for (int i = 0; i < n; i += W) {
      Ints own = (Ints)load(c.was[BALLOT] + i), tally = (Ints)load(tallies + i) - own, winner = own, most = {};
      for (int p = 0; p < 5; p++) most = own == 1 << 6 * p ? tally >> 6 * p & 63 : most;
      for (int p = 0; p < 5; p++) {
        Ints votes = tally >> 6 * p & 63;
        winner = votes > most ? Ints{} + (1 << 6 * p) : winner, most = votes > most ? votes : most;
      }
      Vec changes = load(c.was[CHANGES] + i);
      store(c.now[BALLOT] + i, winner), store(c.now[CHANGES] + i, winner != own ? changes + 1 : changes);
      for (int d = 0; d < 2; d++) {
        Vec at = load(c.was[X + d] + i), stride = load(c.was[SX + d] + i), next = at + stride;
        stride = next < 0 ? -stride : next >= float(side) ? -stride : stride;
        store(c.now[X + d] + i, at + stride), store(c.now[SX + d] + i, stride);
      }
    }
  }, [&](int i) { return c.now[CHANGES][i]; });
}
