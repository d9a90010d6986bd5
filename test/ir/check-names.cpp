// The names in --check's sites, whatever debug information the user asks for.
// DEFINE: %{ir} = %offloadcxx --check -S -emit-llvm %s -o -
// RUN: %{ir} | FileCheck %s --implicit-check-not='c"_M_' --implicit-check-not='c"this'
// RUN: %{ir} -O1 -g | FileCheck %s
// CHECK-DAG: c"mesh->p1\00"
// CHECK-DAG: c"mesh->p12\00"
// CHECK-DAG: c"mesh->inner.rho\00"
// CHECK-DAG: c"mesh->second\00"
// CHECK-DAG: c"mesh->weights\00"
// CHECK-DAG: c"byReference.p1\00"
// CHECK-DAG: c"Global.p12\00"
// CHECK-DAG: c"Elsewhere\00"
// CHECK-DAG: c"own\00"
// CHECK-DAG: c"captured\00"

// The object gets no more debug information than that.
// RUN: %offloadcxx --check -c %s -o %t.o
// RUN: llvm-readelf -S %t.o | not grep debug_
// RUN: %offloadcxx --check -gline-tables-only -c %s -o %t.o
// RUN: llvm-dwarfdump --debug-info --debug-line %t.o > %t.txt
// RUN: grep check-names.cpp %t.txt && not grep DW_TAG_member %t.txt
// RUN: %offloadcxx --check -g -c %s -o %t.o
// RUN: llvm-dwarfdump %t.o | grep DW_TAG_member
#include <array>

struct First {
  double first;
};
struct Second {
  double second;
};
struct Mesh : First, Second {
  double *p1, *p12;
  struct {
    double u, rho[4];
  } inner;
  std::array<double, 4> weights;
  int own;
  int next();
};

int Mesh::next() { return ++own; }

Mesh Global;
extern double Elsewhere[];

double sum(Mesh *mesh, Mesh &byReference, double *captured, int i) {
  auto At = [=](int j) { return captured[j]; };
  return mesh->p1[i] + mesh->p12[i] + mesh->inner.rho[i] + mesh->second +
         mesh->weights[i] + byReference.p1[i] + Global.p12[i] + Elsewhere[i] +
         At(i);
}
