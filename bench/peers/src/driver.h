// What the C++ peers share: reading a job, and answering the harness. job.go and process.go describe them.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

struct Job {
  std::string work;
  int dims, points, readers, k, sets, steps;
  float box;
  std::vector<float> at[3];

  Job(int argc, char **argv) {
    if (argc != 3) fail("usage: PEER WORK JOBFILE");
    work = argv[1];
    std::ifstream file(argv[2], std::ios::binary);
    for (int *field : {&dims, &points, &readers, &k, &sets, &steps}) file.read(reinterpret_cast<char *>(field), 4);
    file.read(reinterpret_cast<char *>(&box), 4);
    for (int axis = 0; file && axis < dims; axis++) {
      at[axis].resize(points);
      file.read(reinterpret_cast<char *>(at[axis].data()), 4L * points);
    }
    if (!file) fail("cannot read the job file");
  }

  [[noreturn]] static void fail(const char *why) {
    std::fprintf(stderr, "%s\n", why);
    std::exit(2);
  }
};

struct Answer {
  double count = 0, total = 0;
};

// For each number on the standard input, times that many runs, but not their resets. For 0, prints the answer.
template <class Reset, class Run, class Check>
void serve(Reset reset, Run run, Check answer) {
  using Clock = std::chrono::steady_clock;
  for (int times; std::scanf("%d", &times) == 1; std::fflush(stdout)) {
    if (times == 0) {
      Answer a = answer();
      std::printf("%.17g %.17g\n", a.count, a.total);
      continue;
    }
    Clock::duration spent{};
    while (times--) {
      reset();
      auto start = Clock::now();
      run();
      spent += Clock::now() - start;
    }
    std::printf("%.9f\n", std::chrono::duration<double>(spent).count());
  }
}
