// Expressions without side effects.
#include "Region.h"

namespace differential {

static const Form Operators[] = {
    {.Code = "($E + $E)"},
    {.Code = "($E - $E)"},
    {.Code = "($E ^ $E)"},
    {.Code = "($E * 3 + $E)"},
    {.Code = "($E * $K)"},
    {.Code = "($E >> 3)"},
    {.Code = "($E % $K)"},
    {.Code = "(V)($T)$E"},
    {.Code = "($C ? $G : $G)"},
    {.Code = "(V)(int)((float)($E & 255) * 0.5f)"},
    {.Code = "(V)__builtin_popcountl($E)"},
    {.Feature = "call",
     .File = "static u64 $f($T x, u64 y) { return (u64)x * 7 + (y >> 2); }",
     .Code = "(V)$f(($T)$E, $E)"},
};

/// Values that come from declarations outside the construct.
static const Form Captures[] = {
    {.Feature = "captured-struct",
     .File = "struct $f { $T x; $U y; };",
     .Before = "const struct $f $x = {($T)($K + $L), ($U)$k};",
     .Code = "((V)$x.x + (V)$x.y)"},
    {.Feature = "captured-array",
     .Before = "const $T $x[3] = {($T)$K, ($T)$k, ($T)n};",
     .Code = "((V)$x[$E % 3] + (V)sizeof $x)"},
    {.Feature = "local-enum",
     .Before = "enum __attribute__((packed)) $y { $z = 200 };\n"
               "const enum $y $x[3] = {(enum $y)$K, $z, (enum $y)$K};",
     .Code = "((V)$x[$E % 3] + (V)sizeof(enum $y) + (V)$z)"},
    {.Feature = "local-packed-struct",
     .Before = "struct __attribute__((packed)) $y { char c; $T x; int b : 5; };"
               "\nconst struct $y $x[2] = {{1, ($T)$k, 3}, {2, ($T)$K, -4}};",
     .Code = "((V)$x[$E % 2].x + (V)$x[1].b + (V)sizeof(struct $y))"},
    {.Feature = "local-pragma-pack",
     .Before = "#pragma pack(push, 2)\nstruct $y { char c; long x; };\n"
               "#pragma pack(pop)\n"
               "const struct $y $x[2] = {{1, (long)$k}, {2, $K}};",
     .Code = "(V)$x[$E % 2].x"},
    {.Feature = "local-aligned-struct",
     .Before = "struct $y { char c; $T x __attribute__((aligned(16))); };\n"
               "const struct $y $x[2] = {{1, ($T)$k}, {2, ($T)$K}};",
     .Code = "(V)$x[$E % 2].x"},
    {.Feature = "local-type-hides-global",
     .File = "typedef $T $f;",
     .Before = "typedef $U $f;",
     .Code = "((V)($f)$E + (V)sizeof($f))"},
    {.Feature = "firstprivate-array",
     .Needs = InParallel,
     .Before = "$T $x[3] = {($T)$K, ($T)$k, ($T)$K};",
     .Clauses = " firstprivate($x)",
     .Code = "(V)$x[$E % 3]"},
    {.Feature = "firstprivate-section",
     .Needs = InParallel,
     .Before = "int *$y = (int *)allocate(sizeof(int));\n*$y = 4;\n"
               "$T *$x = ($T *)allocate(4 * sizeof($T));\n$x[2] = ($T)$k;",
     .Clauses = " firstprivate($x[0:*$y])",
     .Code = "(V)$x[$E % 4]"},
    {.Feature = "global",
     .Needs = InAcc | Alone,
     .File = "static u64 $g = 1;\n#pragma acc declare create($g)\n"
             "#pragma acc routine seq\n"
             "static u64 $f(u64 x) { return x + $g; }",
     .Before = "$g = $K + $L;\n#pragma acc update device($g)",
     .Code = "(V)$f($E)"},
    {.Feature = "global",
     .Needs = InLeo | Alone,
     .File = "#pragma offload_attribute(push, target(mic))\n"
             "static u64 $g = 1;\nstatic u64 $f(u64 x) { return x + $g; }\n"
             "#pragma offload_attribute(pop)",
     .Before = "$g = $K + $L;",
     .Clauses = " in($g)",
     .Code = "(V)$f($E)"},
    {.Feature = "function-pointer",
     .Needs = InLeo,
     .File = "#pragma offload_attribute(push, target(mic))\n"
             "static u64 $f(u64 x) { return x * $K; }\n"
             "#pragma offload_attribute(pop)",
     .Before = "u64 (*$x)(u64) = zero ? 0 : $f;",
     .Code = "((V)$x($E) + ($x == $f))"},
    {.Feature = "function-pointer",
     .Needs = InAcc | Refusable,
     .File = "#pragma acc routine seq\nstatic u64 $f(u64 x) { return x * $K; }",
     .Before = "u64 (*$x)(u64) = zero ? 0 : $f;",
     .Code = "((V)$x($E) + ($x == $f))"},
    {.Feature = "captured-lambda",
     .Needs = InCxx,
     .Before = "const long $y = (long)opaque($K);\n"
               "const auto $x = [$y](V x) { return x * 5 + (V)$y; };",
     .Code = "$x($E)"},
    {.Feature = "captured-reference",
     .Needs = InCxx,
     .Before = "const $T $y = ($T)opaque($K), &$x = $y;",
     .Code = "(V)$x"},
    {.Feature = "base-class",
     .Needs = InCxx,
     .File = "struct $g { $T x; };\n"
             "struct $f : $g { $U y; u64 get(u64 v) const { return v * x + y; "
             "} };",
     .Before = "const $f $x = {{($T)$k}, ($U)$K};",
     .Code = "(V)$x.get($E)"},
    {.Feature = "reference-to-base",
     .Needs = InCxx | Refusable,
     .File = "struct $g { $T x; };\nstruct $f : $g { long y[4]; };",
     .Before = "const $f $y = {{($T)$k}, {1, 2, 3, (long)opaque($K)}};\n"
               "const $g &$x = $y;",
     .Code = "(V)static_cast<const $f &>($x).y[3]"},
};

static const Form Conditions[] = {
    {.Code = "($E & 1)"},
    {.Code = "($E % 3 == 0)"},
    {.Code = "($E < $E)"},
    {.Code = "(i > 2)"},
    {.Code = "((long)i + 1 < (long)n)"},
    {.Code = "(zero == 0)"},
    {.Code = "($E % 5 && $G % 3)"},
    {.Feature = "wrapping-guard", .Code = "((u32)i - 3 < (u32)n)"},
    {.Feature = "wrapping-guard", .Code = "((signed char)(i + 120) < 0)"},
};

Text drawIntegerType(Region &R) {
  return R.pick({"signed char", "unsigned char", "short", "unsigned short",
                 "int", "int", "u32", "long", "u64"});
}

static Text drawLeaf(Region &R) {
  switch (R.below(8)) {
  case 0:
    return expand(R, "(V)$K");
  case 1:
  case 2:
  case 3:
    return R.pick(R.Here.Values);
  default:
    return drawLoad(R);
  }
}

Text drawValue(Region &R) {
  if (R.Here.ValueDepth >= 2 || !R.oneIn(3))
    return drawLeaf(R);
  ++R.Here.ValueDepth;
  Text Code = instantiate(R, R.oneIn(4) ? pickForm(R, Captures)
                                        : pickForm(R, Operators));
  --R.Here.ValueDepth;
  return Code;
}

Text drawCondition(Region &R) {
  ++R.Here.ValueDepth;
  Text Code = instantiate(R, pickForm(R, Conditions));
  --R.Here.ValueDepth;
  return Code;
}

} // namespace differential
