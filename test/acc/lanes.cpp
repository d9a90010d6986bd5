// Lanes with C++'s types, and with the clauses of `omp simd`.
// RUN: %offloadcxx -O2 -w -fopenmp %s -o %t && %t
// RUN: %offloadcxx -O3 -w -fopenmp -g -march=native -ffp-contract=off %s -o %t && %t
#include <algorithm>
#include <array>
#include <complex>
#include <cstdio>
#include <cstring>

enum { N = 77 };

struct Results {
  double real[N];
  long whole[N];
  bool flags[N];
  struct {
    float x, y, z;
  } points[N];
  long last;
};

struct Particle {
  float place[3];
  short bounces;
  double weight;

  void step(float by) {
    for (float &each : place)
      if ((each = each * 0.9f + by) > 2)
        each = -each, bounces++, weight /= 2;
  }
};

// Runs the loop with its directive and without, and compares all that it left.
#define CASE(name, region, directive, ...)                                     \
  static bool name(int n, int m) {                                             \
    static Results wanted, got;                                                \
    for (Results *out : {&wanted, &got}) {                                     \
      std::memset(out, 0, sizeof *out);                                        \
      long last = -1, twice = 5;                                               \
      Particle each;                                                           \
      if (out == &wanted) {                                                    \
        __VA_ARGS__                                                            \
      } else {                                                                 \
        _Pragma(region) _Pragma(directive) __VA_ARGS__                         \
      }                                                                        \
      out->last = last + 1000 * twice;                                         \
    }                                                                          \
    return !std::memcmp(&wanted, &got, sizeof got) ||                          \
           !std::printf("%s differs for %d by %d\n", #name, n, m);             \
  }
#define ACC(name, directive, ...)                                              \
  CASE(name, "acc data copy(out[0:1])", directive,                             \
       for (int i = 0; i < n; i++){__VA_ARGS__})
#define LEO(name, directive, ...)                                              \
  CASE(name, "offload target(mic) inout(out:length(1)) nocopy(each)",          \
       directive, for (int i = 0; i < n; i++){__VA_ARGS__})

// clang-format off
ACC(mandelbrot, "acc parallel loop",
  std::complex<double> c(i / 40.0 - 1.5, 0.3), z;
  int k = 0;
  for (; k < m && std::norm(z) < 4; k++)
    z = std::complex<double>(z.real() * z.real() - z.imag() * z.imag(), 2 * z.real() * z.imag()) + c;
  out->real[i] = z.imag(), out->whole[i] = k, out->flags[i] = k == m;)

ACC(privateStruct, "acc parallel loop private(each)",
  each = {{i / 9.f, 1, 0}, 0, 1};
  for (int k = 0; k < m; k++)
    each.step(each.place[k % 3] / 3 + 0.4f);
  out->points[i] = {each.place[0], each.place[1], each.place[2]};
  out->real[i] = each.weight + each.bounces;)

ACC(sorts, "acc parallel loop",
  std::array<unsigned, 8> keys;
  for (int k = 0; k < 8; k++)
    keys[k] = (i * 2654435761u >> 3 * k) % 97;
  for (int round = 0; round < m; round++)
    for (int k = round & 1; k < 7; k += 2)
      if (keys[k] > keys[k + 1])
        std::swap(keys[k], keys[k + 1]);
  out->whole[i] = keys[i % 8] * 100 + *std::max_element(keys.begin(), keys.end());)

ACC(puns, "acc parallel loop",
  union { unsigned words[4]; unsigned char bytes[16]; } state = {{1u + i, 2, 3, 4}};
  for (int k = 0; k < m; k++)
    state.words[k % 4] = state.words[k % 4] * 69069 + state.bytes[k * 7 % 16];
  out->whole[i] = state.words[i % 4];)

ACC(choosesArray, "acc parallel loop",
  double odd[4] = {1, 2, 3, 4}, even[4] = {};
  double *mine = i % 3 ? odd : even, *either = i % 5 ? mine : &out->real[i];
  for (int k = 0; k < m; k++)
    mine[k % 4] = mine[(k + 1) % 4] / 2 + odd[0] + (*either += 0.25);
  out->points[i].y = odd[1] + even[2];)

ACC(wraps, "acc parallel loop",
  unsigned char at = i + 250;
  for (int k = 0; k < m; k++, at++)
    out->real[i] = out->real[i] / 2 + ((unsigned char)(at + 3) < 9) + (signed char)(i * 2);)

LEO(leavesValues, "omp simd lastprivate(last) linear(twice:2)",
  long sum = twice;
  for (int k = 0; k < m; k++)
    sum = sum * 3 % 1009 + i;
  out->whole[i] = last = sum, twice += 2;)

LEO(privateInSimd, "omp parallel for simd private(each)",
  each = {{1, i / 7.f, 0}, 0, 3};
  for (int k = 0; k < m; k++)
    each.step(each.place[k % 3] / 2);
  out->real[i] = each.weight * each.place[m % 3];)
// clang-format on

int main() {
  for (auto check : {mandelbrot, privateStruct, sorts, puns, choosesArray,
                     wraps, leavesValues, privateInSimd})
    for (int n : {1, 3, 16, 40, int{N}})
      for (int m : {0, 1, 6, 25})
        if (!check(n, m))
          return 1;
}
