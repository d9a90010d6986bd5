// A global's constructor runs on the device only if the device has the global.
// RUN: %offloadcxx %s -o %t && %t | sort | FileCheck %s --match-full-lines
// RUN: %offloadcxx -O2 -static-libstdc++ %s -o %t && %t | sort | FileCheck %s --match-full-lines
#include <offload.h>
#include <stdio.h>

#pragma offload_attribute(push, target(mic))
struct Loud {
  Loud(const char *Name, int Value) : Value(Value) {
    printf("%s %s\n", _Offload_get_device_number() < 0 ? "host" : "device",
           Name);
  }
  Loud(const char *Name, const Loud &Other) : Loud(Name, Other.Value) {}
  int Value;
};
Loud Marked("marked", 1);
#pragma offload_attribute(pop)

Loud HostOnly("host-only", Marked);
__attribute__((target(mic))) Loud Pair[2] = {{"pair", 2}, {"pair", 4}};
__attribute__((target(mic))) int Sum = Pair[0].Value + Pair[1].Value;
__attribute__((constructor)) static void early() { puts("once"); }

__attribute__((target(mic))) static int total() { return Marked.Value + Sum; }

int main() {
  int Total;
#pragma offload target(mic) out(Total)
  Total = total();
  printf("total %d\n", Total);
}
// CHECK:      device marked
// CHECK-NEXT: device pair
// CHECK-NEXT: device pair
// CHECK-NEXT: host host-only
// CHECK-NEXT: host marked
// CHECK-NEXT: host pair
// CHECK-NEXT: host pair
// CHECK-NEXT: once
// CHECK-NEXT: total 7
