// nanoflann at its best: dimensions fixed at compile time, interleaved coordinates, result sets that neither allocate nor
// sort more than the work needs, and queries made in the tree's own order unless the work says otherwise.
#include <algorithm>
#include <array>
#include <cmath>
#include <nanoflann.hpp>

#include "driver.h"

// Leaves of 16 to 64 points run about equally fast.
constexpr int leafSize = 32;

// nanoflann keeps d2 < limit, and the work asks for d2 <= 1.
static const float limit = std::nextafter(1.0f, 2.0f);

template <class Found>
struct Within {
  Found found;
  bool full() const { return true; }
  float worstDist() const { return limit; }
  bool addPoint(float d2, uint32_t row) { return found(d2, row), true; }
};

// The k nearest within the radius, by insertion, which prunes by the radius from the start.
struct Nearest {
  int k, size;
  float *d2s;
  uint32_t *rows;
  bool full() const { return size == k; }
  float worstDist() const { return full() ? d2s[k - 1] : limit; }
  bool addPoint(float d2, uint32_t row) {
    if (d2 >= worstDist()) return true;
    int i = full() ? k - 1 : size++;
    for (; i > 0 && d2s[i - 1] > d2; i--) d2s[i] = d2s[i - 1], rows[i] = rows[i - 1];
    d2s[i] = d2, rows[i] = row;
    return true;
  }
};

template <int Dims>
struct Peer {
  using Point = std::array<float, Dims>;
  using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Peer>, Peer, Dims>;

  const Job &job;
  const int size, readers;  // Of one set.
  std::vector<Point> all;
  mutable const Point *points;  // The set at hand.

  explicit Peer(const Job &job) : job(job), size(job.points / job.sets), readers(job.readers / job.sets), all(job.points) {
    for (int i = 0; i < job.points; i++)
      for (int axis = 0; axis < Dims; axis++) all[i][axis] = job.at[axis][i];
  }

  size_t kdtree_get_point_count() const { return size; }
  float kdtree_get_pt(size_t row, size_t axis) const { return points[row][axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box &) const { return false; }

  double squared(int i, int j) const {
    double d2 = 0;
    for (int axis = 0; axis < Dims; axis++) d2 += std::pow(double(points[i][axis] - points[j][axis]), 2);
    return d2;
  }

  // For each set, builds a tree and calls ask(tree, row) for each reader.
  template <class Ask>
  void eachReader(Ask ask, std::vector<uint32_t> *output = nullptr) const {
    const bool inTreeOrder = readers == size && job.work != "read";
    for (int set = 0; set < job.sets; set++) {
      points = &all[size_t(set) * size];
      if (output) output->clear();
      Tree tree(Dims, *this, nanoflann::KDTreeSingleIndexAdaptorParams(leafSize));
      for (int i = 0; i < readers; i++) ask(tree, inTreeOrder ? tree.vAcc[i] : i);
    }
  }

  // Searches around p and, in a periodic box at least two radii wide, around each image of p that reaches into the box.
  template <int Axis = 0, class Results>
  void search(const Tree &tree, Point p, Results &results) const {
    if constexpr (Axis == Dims) {
      tree.findNeighbors(results, p.data(), {});
    } else {
      search<Axis + 1>(tree, p, results);
      if (job.box == 0 || (p[Axis] > 1 && p[Axis] < job.box - 1)) return;
      p[Axis] += p[Axis] <= 1 ? job.box : -job.box;
      search<Axis + 1>(tree, p, results);
    }
  }

  template <class Found>
  void within(const Tree &tree, int row, Found found) const {
    Within<Found> results{found};
    search(tree, points[row], results);
  }

  void sum() const {
    std::vector<float> sums(readers);
    std::vector<int> counts(readers);
    auto ask = [&](const Tree &tree, int row) {
      float sum = 0;
      int count = 0;
      within(tree, row, [&](float d2, uint32_t) { sum += d2, count++; });
      sums[row] = sum, counts[row] = count;
    };
    serve([] {}, [&] { eachReader(ask); }, [&] {
      Answer a;
      for (int i = 0; i < readers; i++) a.count += counts[i], a.total += sums[i];
      return a;
    });
  }

  // The lists stay in the order of the queries, with a start and an end for each row: less than shoal delivers.
  void lists() const {
    std::vector<uint32_t> rows, start(readers), end(readers);
    auto ask = [&](const Tree &tree, int row) {
      start[row] = rows.size();
      within(tree, row, [&](float, uint32_t other) { rows.push_back(other); });
      end[row] = rows.size();
    };
    serve([] {}, [&] { eachReader(ask, &rows); }, [&] {
      Answer a{double(rows.size())};
      for (int i = 0; i < readers; i++)
        for (uint32_t j = start[i]; j < end[i]; j++) a.total += squared(i, rows[j]);
      return a;
    });
  }

  void nearest() const {
    std::vector<uint32_t> rows(size_t(readers) * job.k);
    std::vector<int> sizes(readers);
    std::vector<float> d2s(job.k);
    auto ask = [&](const Tree &tree, int row) {
      Nearest results{job.k, 0, d2s.data(), &rows[size_t(row) * job.k]};
      search(tree, points[row], results);
      sizes[row] = results.size;
    };
    serve([] {}, [&] { eachReader(ask); }, [&] {
      Answer a;
      for (int i = 0; i < readers; i++)
        for (int j = 0; j < sizes[i]; j++) a.count++, a.total += (j + 1) * squared(i, rows[size_t(i) * job.k + j]);
      return a;
    });
  }

  void run() const {
    if (job.work == "sum" || job.work == "read") sum();
    else if (job.work == "lists") lists();
    else if (job.work == "nearest") nearest();
    else Job::fail("unknown work");
  }
};

int main(int argc, char **argv) {
  Job job(argc, argv);
  job.dims == 2 ? Peer<2>(job).run() : Peer<3>(job).run();
}
