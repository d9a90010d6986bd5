// Mistakes that can be planted in a region. Each is a piece of right code, and
// the one change that makes it wrong.
#include "Region.h"
#include <utility>

namespace differential {
namespace {

/// Where the form has $M, the right program has Right, and the wrong one Wrong.
/// $c is the dialect's clause for a copy both ways.
struct Mistake {
  Form Code;
  const char *Right, *Wrong;
};

/// The loop's directive promises that its iterations are independent.
constexpr unsigned Independent = FirstOwnNeed << 0;
/// No two iterations have the same `i`.
constexpr unsigned Uncollapsed = FirstOwnNeed << 1;
/// The loop may hold a `vector` loop, or take a `reduction` clause.
constexpr unsigned Outer = FirstOwnNeed << 2, Reducing = FirstOwnNeed << 3;

} // namespace

static const Mistake Mistakes[] = {
    // Races. Each stores values that differ between iterations.
    {{.Feature = "scratch-array",
      .Needs = Independent,
      .Before = "V $x[3];",
      .LoopClauses = "$M",
      .Code =
          "$x[0] = (V)i, $x[1] = $E, $x[2] = $K, $t += $x[0] + $x[$t % 3];"},
     " private($x)",
     ""},
    {{.Feature = "scratch-under-guard",
      .Needs = Independent,
      .Before = "V $x[2];",
      .LoopClauses = "$M",
      .Code = "if (i % 7 != 3)\n$x[1] = (V)i, $t += $x[1 + zero];"},
     " private($x)",
     ""},
    {{.Feature = "scratch-struct-in-call",
      .Needs = Independent,
      .File = "struct $g { u64 x, y; };\nstatic void $f(struct $g *to, u64 v) "
              "{ to->x = v, to->y = v * 3; }",
      .Before = "struct $g $x;",
      .LoopClauses = "$M",
      .Code = "$f(&$x, i);\n$t += (V)$x.y;"},
     " private($x)",
     ""},
    {{.Feature = "state-in-functor",
      .Needs = Independent | InCxx,
      .File = "struct $f { u64 last; u64 operator()(u64 v) { last = v; return "
              "last * 3; } };",
      .Before = "$f $x;",
      .LoopClauses = "$M",
      .Code = "$t += (V)$x(i);"},
     " private($x)",
     ""},
    {{.Feature = "shared-inner-index",
      .Needs = Independent | InLeo,
      .Before = "int $x;",
      .LoopClauses = "$M",
      .Code = "for ($x = 0; $x < m; ++$x)\n$t += $x;"},
     " private($x)",
     ""},
    {{.Feature = "lanes-share-private",
      .Needs = Independent | InAcc | Outer,
      .Before = "V $x[2];",
      .LoopClauses = " private($x)",
      .Code = "{\nV $y = 0;\n#pragma acc loop independent vector "
              "reduction(+:$y)$M\nfor (int $z = 0; $z < m; ++$z)\n$x[$z & "
              "zero] = $z, $y += $x[0];\n$t += $y;\n}"},
     " private($x)",
     ""},
    {{.Feature = "scatter",
      .Needs = Independent,
      .Before = "V $x[4] = {0};",
      .Code = "{\nV $y = $E & 3;\n$M$x[$y] += $t | 1;\n}",
      .After = "h = hashBytes(h, $x, sizeof $x);"},
     "#pragma $D atomic update\n",
     ""},
    {{.Feature = "array-sum",
      .Needs = Independent | Reducing,
      .Before = "V $x[3] = {0};",
      .LoopClauses = "$M",
      .Code = "$x[i % 2] += $t | 1;",
      .After = "h = hashBytes(h, $x, sizeof $x);"},
     " reduction(+:$x)",
     ""},
    {{.Feature = "shared-element",
      .Needs = Independent | Uncollapsed,
      .Before = "V *$x = (V *)allocate(n * sizeof(V));",
      .Clauses = " $c($x[0:n])",
      .Code = "$x[$M] = (V)i;",
      .After = "h = hashBytes(h, $x, n * sizeof(V));"},
     "i",
     "i / 16"},
    {{.Feature = "position-of-minimum",
      .Needs = Independent | Reducing,
      .Before = "long $x = 1L << 40, $y = -1;",
      .Clauses = " $c($y)",
      .LoopClauses = " reduction(min:$x)",
      .Code = "if (-(long)i < $x) {\n$x = -(long)i;\n$M}",
      .After = "h = hashNumber(hashNumber(h, $x), $y);"},
     "",
     "$y = i;\n"},

    // Data that is not there, or not set.
    {{.Feature = "private-for-firstprivate",
      .Needs = Independent,
      .Before = "V $x = $K + zero;",
      .LoopClauses = "$M",
      .Code = "$t += $x;"},
     "",
     " private($x)"},
    {{.Feature = "accumulation-into-copyout",
      .Needs = InAcc,
      .Before = "V $x[2] = {5, 7};",
      .Clauses = " $M($x)",
      .Code = "if ($t % 64) {\n#pragma acc atomic update\n$x[$t & 1] += "
              "1;\n}\n#pragma acc atomic update\n$x[zero] += 1;",
      .After = "h = hashBytes(h, $x, sizeof $x);"},
     "copy",
     "copyout"},
    {{.Feature = "change-not-sent",
      .Needs = InAcc,
      .Before = "V $x[2] = {1, 2};\n#pragma acc enter data copyin($x)\n$x[1] = "
                "9;\n$M",
      .Clauses = " present($x)",
      .Code = "$t += $x[1];",
      .After = "#pragma acc exit data delete($x)"},
     "#pragma acc update device($x[1:1])",
     ""},
    {{.Feature = "marked-global-not-sent",
      .Needs = InLeo | Alone,
      .File = "#pragma offload_attribute(push, target(mic))\nu64 $g;\nstatic "
              "u64 $f(void) { return $g; }\n#pragma offload_attribute(pop)",
      .Before = "$g = $K;",
      .Clauses = "$M",
      .Code = "$t += (V)$f();"},
     " in($g)",
     ""},

    // Missing waits.
    {{.Feature = "region-after-queue",
      .Needs = InAcc,
      .Before =
          "V *$x = (V *)allocate(8 * sizeof(V));\n#pragma acc enter data "
          "copyin($x[0:8])\n#pragma acc parallel loop present($x[0:8]) "
          "async(7)\nfor (int $y = 0; $y < 8; ++$y)\n$x[$y] = $y + 1;\n$M",
      .Clauses = " present($x[0:8])",
      .Code = "$t += $x[i % 8];",
      .After = "#pragma acc wait(7)\n#pragma acc exit data delete($x[0:8])"},
     "#pragma acc wait(7)",
     ""},
    {{.Feature = "queue-after-queue",
      .Needs = InAcc,
      .Before = "V *$x = (V *)allocate(2 * sizeof(V));\n#pragma acc data "
                "copy($x[0:2])\n{\n#pragma acc serial async(7)\n$x[0] = "
                "3;\n#pragma acc serial async(8)$M\n$x[1] = $x[0] + "
                "1;\n#pragma acc wait(7, 8)\n}\nh = hashNumber(h, $x[1]);"},
     " wait(7)",
     ""},
    {{.Feature = "download-after-queue",
      .Needs = InAcc,
      .Before = "V *$x = (V *)allocate(sizeof(V));\n#pragma acc data "
                "copyin($x[0:1])\n{\n#pragma acc serial async(7)\n$x[0] = "
                "3;\n#pragma acc update self($x[0:1])$M\n#pragma acc "
                "wait(7)\n}\nh = hashNumber(h, $x[0]);"},
     " wait(7)",
     ""},
    {{.Feature = "read-before-signal",
      .Needs = InLeo,
      .Before =
          "V *$x = (V *)allocate(sizeof(V));\n#pragma offload target(mic:0) "
          "inout($x : length(1)) signal($x)\n$x[0] = 3;\n$M"},
     "#pragma offload_wait target(mic:0) wait($x)\nh = hashNumber(h, $x[0]);",
     "h = hashNumber(h, $x[0]);\n#pragma offload_wait target(mic:0) wait($x)"},

    // Lifetimes, and the wrong side.
    {{.Feature = "freed-while-mapped",
      .Needs = InAcc,
      .Before = "V *$x = (V *)__builtin_malloc(8 * sizeof(V));\n$x[0] = "
                "$K;\n#pragma acc enter data copyin($x[0:1])",
      .Clauses = " present($x[0:1])",
      .Code = "$t += $x[0];",
      .After =
          "$M\n__builtin_free($x);\n$x = (V *)__builtin_malloc(8 * "
          "sizeof(V));\n$x[0] = 0;\n#pragma acc serial copy($x[0:1])\n$x[0] += "
          "1;\nh = hashNumber(h, $x[0]);\n__builtin_free($x);"},
     "#pragma acc exit data delete($x[0:1])",
     ""},
    {{.Feature = "member-changed-while-attached",
      .Needs = InAcc,
      .Before =
          "V $y[1] = {1}, $z[1] = {2};\nstruct { V *p; } $x = {$y};\n#pragma "
          "acc enter data copyin($x, $y, $z) attach($x.p)\n$M",
      .Clauses = " present($x)",
      .Code = "$t += $x.p[0];",
      .After = "#pragma acc exit data detach($x.p) delete($x, $y, $z)"},
     "#pragma acc exit data detach($x.p)\n$x.p = $z;\n#pragma acc enter data "
     "attach($x.p)",
     "$x.p = $z;"},
    {{.Feature = "host-follows-device-address",
      .Needs = InAcc,
      .Before = "V *$x = (V *)allocate(sizeof(V)), *$y = $x;\n#pragma acc data "
                "copyin($x[0:1])\n{\n$M$y = $x;\nh = hashNumber(h, $y[0]);\n}"},
     "",
     "#pragma acc host_data use_device($x)\n"},
    {{.Feature = "virtual-call-on-host-object",
      .Needs = InCxx,
      .File = "struct $g { u64 v = 1; virtual u64 get() const { return v; } "
              "};\nstatic u64 $f(const $g &of) { return of.get(); }",
      .Before = "$g $x;",
      .Code = "{\n$g $y;\n$y.v = $x.v;\n$t += (V)$f($M);\n}"},
     "$y",
     "$x"},
};

bool plantHere(Region &R, const Text &Name) {
  if (R.Planting == Variant::Plain || R.HasMistake || !R.ChangesOwnDirective)
    return false;
  R.HasMistake = true;
  R.note("mistake-" + Name);
  return R.Planting == Variant::Wrong;
}

Text drawMistake(Region &R, Text &Directive, bool IsCollapsed) {
  if (R.Planting == Variant::Plain || R.HasMistake || R.ChangesOwnDirective)
    return "";
  R.HasMistake = true;
  auto Has = [&](const char *Word) {
    return Directive.find(Word) != Text::npos;
  };
  unsigned Met = IsCollapsed ? 0 : Uncollapsed;
  if (R.Current.Kind == Compute::Parallel || Has("independent") || Has("omp"))
    Met |= Independent;
  if (!Has("vector") && !Has("tile"))
    Met |= Outer;
  if (!R.Current.IsBlock)
    Met |= Reducing;
  std::vector<Form> Forms;
  for (const Mistake &Row : Mistakes)
    Forms.push_back(Row.Code);
  const Mistake &Chosen = Mistakes[&pickForm(R, Forms, Met) - Forms.data()];

  // Both variants must draw the same names and numbers.
  Bindings Names = {{'c', R.IsLeo ? "inout" : "copy"}};
  expand(R, "$x$y$z$f$g", Names);
  Names['M'] = expand(
      R, R.Planting == Variant::Wrong ? Chosen.Wrong : Chosen.Right, Names);
  Form Row = Chosen.Code;
  R.note("mistake-" + Text(std::exchange(Row.Feature, "")));
  Names = declare(R, Row, std::move(Names)).Names;
  Directive += expand(R, Row.LoopClauses, Names);
  return expand(R, Row.Code, Names) + "\n";
}

} // namespace differential
