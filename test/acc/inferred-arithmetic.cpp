// An inferred section holds all that the region touches. Each array ends at a
// page that cannot be read, so one that is too long shows too.
// RUN: %offloadcxx -w -O2 %s -o %t && %t | FileCheck %s
// RUN: not %t copy 2>&1 | FileCheck %s --check-prefix=COPY
// RUN: not %t wrap 2>&1 | FileCheck %s --check-prefix=WRAP
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <sys/mman.h>

constexpr int N = 1024;

static int *guarded(int Length) {
  size_t Size = 4096 * (Length / 1024 + 2);
  auto *Block = static_cast<char *>(mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(Block + Size - 4096, 4096, PROT_NONE);
  int *First = reinterpret_cast<int *>(Block + Size - 4096) - Length;
  for (int I = 0; I < Length; I++)
    First[I] = I + 1;
  return First;
}

#define CHECK(Length, Header, ...)                                             \
  do {                                                                         \
    int *In = guarded(Length), *Out = guarded(N), *Got = Out;                  \
    _Pragma("acc parallel loop") for Header { __VA_ARGS__; }                   \
    Out = guarded(N);                                                          \
    for                                                                        \
      Header { __VA_ARGS__; }                                                  \
    if (std::memcmp(Got, Out, N * sizeof *Out))                                \
      std::printf("line %d\n", __LINE__);                                      \
  } while (0)

struct View {
  int *Data;
};
static int at(View V, int I) { return V.Data[I]; }
static int clamped(const int *From, int I) {
  if (I >= N)
    return 0;
  return From[I];
}
struct Left {
  int Size;
};
struct Right : Left {};
struct Other : Left {};
struct Both : Right, Other {};

int main(int Count, char **Words) {
  size_t Size = N, Zero = Count > 5;
  unsigned Few = N, One = Count < 5;
  int Mode = Count < 5;
  if (Count == 2 && !std::strcmp(Words[1], "copy")) {
    View V = {guarded(N + 1)};
    int Out[N];
#pragma acc parallel loop
    for (int I = 0; I < N; I++)
      Out[I] = V.Data[I] + at(V, I + 1);
    // COPY: error: {{.*}}'V.Data'
  }
  if (Count == 2) {
    unsigned Back = -One;
    CHECK(N, (unsigned I = 1; I < Few; I++), Out[I] = In[I + Back]);
    // WRAP: error: {{.*}}'In'
  }

  // clang-format off
  CHECK(N, (size_t I = 0; I < Size; I++), Out[I] = I - 1 < Size ? In[I - 1] : In[Size - 1]);
  CHECK(N, (unsigned I = 0; I < Few; I++), Out[I] = I - 1 < Few ? In[I - 1] : In[Few - 1]);
  CHECK(N, (int I = 0; I < N; I++), if (unsigned(I - 2) >= 10) Out[I] = In[I]);
  CHECK(N - 1, (unsigned I = 0; I < Few; I++), if (I > 0) Out[I] = In[I - 1]);
  CHECK(2 * N, (size_t I = 0; I < Size; I++), Out[I] = In[(Zero - 1) % 2 * Size + I]);
  CHECK(N + 3, (int I = 0; I < N; I++), Out[I] = In[((0 - One) >> 30) + I]);
  CHECK(N + 4, (int I = 0; I < N; I++), Out[I] = In[uint8_t(Few + 4) + I]);
  CHECK(N, (unsigned I = Few - 1; I != ~0u; I--), Out[I] = In[I]);
  CHECK(N, (unsigned I = 0; I < Few / 4; I++), for (unsigned J = 0; J < 4; J++) Out[I * 4 + J] = In[J * (Few / 4) + I]);
  CHECK(N, (int I = 0; I < N; I++), switch (Mode) { case 0: Out[I] = In[9 * I]; break; case 1: Out[I] = 0; default: Out[I] += In[I]; });
  CHECK(N / 2, (int I = 0; I < N; I++), if (I >= N / 2) continue; Out[I] = In[I]);
  CHECK(N, (int I = 0; I < N; I++), Out[I] = clamped(In, I + 5));
  CHECK(N, (int I = 0; I < N; I++), Out[I] = ({ int K = N - 1 - I; In[K]; }));
  CHECK(N + 1, (int I = 0; I < N; I++), auto Next = [&] { return In[I + 1]; }; Out[I] = Next());
  CHECK(N, (int I = 0; I < N; I++), auto Last = [=] { return Mode - 1; }; for (int J = 0; J < Mode; J++) Out[I] = In[I + J] + Last());
  Both Two;
  Two.Right::Size = 4;
  Two.Other::Size = N;
  CHECK(N, (int I = 0; I < Two.Right::Size; I++), Out[I] = In[I] + In[Two.Other::Size - 1]);
  // clang-format on
  std::puts("done");
  // CHECK-NOT: line
  // CHECK: done
}
