// The neighbours are listed first, and the turn is made for a vector of fish at once, with no angle taken.
#include "../strangers.h"

struct Triple {
  Wide x, y, z;
  Triple operator+(Triple b) const { return {x + b.x, y + b.y, z + b.z}; }
  Triple operator*(Wide k) const { return {x * k, y * k, z * k}; }
  Wide dot(Triple b) const { return x * b.x + y * b.y + z * b.z; }
  Triple unit() const { return *this * rsqrt(dot(*this) + 1e-30); }
  template <class Mask> Triple where(Mask m, Triple other) const { return {m ? x : other.x, m ? y : other.y, m ? z : other.z}; }
  template <class Mask> Triple where(Mask m) const { return where(m, Triple{}); }
  static Triple from(double *const *c, int i) { return {load(c[0] + i), load(c[1] + i), load(c[2] + i)}; }
  void storeTo(double *const *c, int i) const { store(c[0] + i, x), store(c[1] + i, y), store(c[2] + i, z); }
  void totalTo(double *const *c, int i) const { c[0][i] = total(x), c[1][i] = total(y), c[2][i] = total(z); }
};

int main(int, char **argv) {
  int n = std::atoi(argv[1]);
  const double side = std::cbrt(n / 0.04), cosSight = std::cos(0.75 * M_PI), limit = 4 * M_PI / 180;
  enum { X, Y, Z, HX, HY, HZ };
  Cells<double, 3, 6> c(n, side, 6);
  for (int i = 0; i < n; i++) {
    double h[3] = {uniform(i, 3) - 0.25, uniform(i, 4) - 0.5, uniform(i, 5) - 0.5}, norm = std::hypot(h[0], h[1], h[2]);
    for (int d = 0; d < 3; d++) c.now[X + d][i] = side * uniform(i, d), c.now[HX + d][i] = h[d] / norm;
  }
  double *aways[3], *alongs[3], *towardses[3];
  for (int d = 0; d < 3; d++) aways[d] = c.column(), alongs[d] = c.column(), towardses[d] = c.column();
  static Found found;
  race(n, [&] {
    c.sort();
    for (int i = 0; i < n; i++) {
      double x = c.was[X][i], y = c.was[Y][i], z = c.was[Z][i];
      Triple dir = {Wide{} + c.was[HX][i], Wide{} + c.was[HY][i], Wide{} + c.was[HZ][i]}, away = {}, along = {}, towards = {};
      found.search(c, x, y, z, 36.0, i);
      for (int k = 0; k < found.count; k += H) {
        auto of = [&](int f) { return gather(c.was[f], found.index + k); };
        Triple offset = {of(X) - x, of(Y) - y, of(Z) - z}, bearing = offset.unit();  // The fish's own bearing is zero.
        Wide d2 = offset.dot(offset), seen = bearing.dot(dir) >= cosSight ? d2 : Wide{};
        away = away + bearing.where(d2 < 1);
        along = along + Triple{of(HX), of(HY), of(HZ)}.where((seen < 16 ? seen : Wide{}) >= 1);
        towards = towards + bearing.where(seen >= 16);
      }
      away.totalTo(aways, i), along.totalTo(alongs, i), towards.totalTo(towardses, i);
    }
    for (int i = 0; i < n; i += H) {
      Triple dir = Triple::from(c.was + HX, i), away = Triple::from(aways, i) * (Wide{} - 1);
      Triple social = Triple::from(alongs, i).unit() + Triple::from(towardses, i).unit();
      Triple want = away.where(away.dot(away) > 0, social.where(social.dot(social) > 0, dir)).unit();
      Wide cos = want.dot(dir);
      Triple turned = dir * (Wide{} + std::cos(limit)) + (want + dir * -cos).unit() * (Wide{} + std::sin(limit));
      dir = want.where(cos >= std::cos(limit), turned);
      dir.storeTo(c.now + HX, i), (Triple::from(c.was, i) + dir * (Wide{} + 0.3)).storeTo(c.now, i);
    }
  }, [&](int i) { return c.now[HX][i]; });
}
