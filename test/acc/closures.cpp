// The pointers in a closure or an object are found by their types.
// RUN: %offloadcxx -O2 -no-pie %s -o %t && %t
// RUN: %offloadcxx --check %s -o %t.check && %t.check
// RUN: not %t absent 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: not %t inferred 2>&1 | FileCheck %s --check-prefix=INFERRED
#include <cassert>
#include <cstdint>
#include <string_view>

constexpr int N = 8;

template <class Body> static void forEach(Body body) {
  // ABSENT: closures.cpp:[[#@LINE+1]]: offload error: the region follows 'p'
#pragma acc parallel loop default(present)
  for (int i = 0; i < N; ++i)
    body(i);
}

static void captures(bool isPresent) {
  static std::uintptr_t a[N], b[N];
  std::uintptr_t *p = a, number = reinterpret_cast<std::uintptr_t>(a);
  int local[N] = {}, step = 3;
#pragma acc data copy(p[0 : N]) if (isPresent)
  {
    auto store = [=](int i) { p[i] = number; };
    forEach(store);
    forEach([&](int i) { p[i] += local[i] = step; });
    forEach([store, q = b](int i) {
      if (i < 0)
        store(q[i]);
    });
  }
  assert(a[N - 1] == number + 3 && local[N - 1] == 3);
}

struct Settings {
  int gain;
};

struct Amplifier {
  const Settings &settings;
  int *samples, offset;

  void run() {
#pragma acc data copy(samples[0 : N])
    {
      forEach([this](int i) { samples[i] = offset + i; });
#pragma acc parallel loop
      for (int i = 0; i < N; ++i)
        samples[i] *= settings.gain;
    }
  }
};

static void inferredForAnother() {
  int *p = new int[2 * N]();
  auto far = [=](int i) { return p[N + i]; };
  // INFERRED: closures.cpp:[[#@LINE+1]]: offload error: the region follows 'p'
#pragma acc parallel loop
  for (int i = 0; i < N; ++i)
    p[i] = far(i);
}

int Gain = 2;
#pragma acc declare copyin(Gain)
#pragma acc routine seq
int amplify(int x) { return x * Gain; }

static void functionPointers() {
  int (*f)(int) = amplify, (*table[2])(int) = {nullptr, amplify}, out[3];
  auto call = [f](int x) { return f(x); };
#pragma acc serial
  Gain = 10;
#pragma acc serial
  {
    out[0] = f(1);
    out[1] = table[1](2);
    out[2] = call(3);
  }
  assert(out[0] == 10 && out[1] == 20 && out[2] == 30 && table[1] == amplify);

  int (**behindPointer)(int) = table;
#pragma acc parallel loop copyin(behindPointer[1 : 1])
  for (int i = 0; i < 3; ++i)
    out[i] = behindPointer[1](i);
  assert(out[2] == 20);
}

// The struct is copied side by side for the launch, and the closure follows.
static void intoListedMember() {
  struct {
    int tag, items[N];
  } holder = {1, {}};
  int *first = holder.items;
  auto at = [first](int i) -> int & { return first[i]; };
#pragma acc parallel loop copy(holder.items[0 : N])
  for (int i = 0; i < N; ++i) {
    at(i) = i;
    holder.items[i] += holder.tag;
  }
  assert(holder.items[N - 1] == N);
}

int main(int count, char **words) {
  std::string_view fault = count > 1 ? words[1] : "";
  captures(fault != "absent");
  if (fault == "inferred")
    inferredForAnother();
  int samples[N];
  Settings settings{2};
  Amplifier{settings, samples, 10}.run();
  assert(samples[N - 1] == 34);
  functionPointers();
  intoListedMember();
}
