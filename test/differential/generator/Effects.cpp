// Variables that a loop changes but does not declare: reductions, private data,
// atomic counters, and scalars that carry a value out.
//
// A form's Code may stand several times in the loop, and under conditions.
#include "Region.h"

namespace differential {
namespace {

struct Operator {
  const char *Spelling;
  std::vector<Text> Types, Initials;
  /// $r is the variable, and $v an operand of its type.
  std::vector<Text> Updates;
  const char *Operand;
};

} // namespace

static const std::vector<Text> Unsigned = {"unsigned char", "unsigned short",
                                           "u32", "u64"};
static const std::vector<Text> Numbers = {
    "signed char", "unsigned short", "int", "u32", "long", "float", "double"};

/// Signed and floating-point sums stay small enough to be exact.
static const Operator Operators[] = {
    {"+", Unsigned, {"3"}, {"$r += $v;", "$r = $v + $r;", "$r -= $v;"}, "$t"},
    {"+",
     {"int", "long", "float", "double"},
     {"-5"},
     {"$r += $v;"},
     "($t & 3)"},
    {"*", {"unsigned char", "u32", "u64"}, {"5"}, {"$r *= $v;"}, "($t | 1)"},
    {"max",
     Numbers,
     {"-9", "7"},
     {"if ($v > $r) $r = $v;", "$r = $r < $v ? $v : $r;"},
     "((int)($t % 9973) - 9000)"},
    {"min",
     Numbers,
     {"100", "-3"},
     {"if ($r >= $v) $r = $v;", "$r = $v < $r ? $v : $r;"},
     "((int)($t % 9973) - 900)"},
    {"&", Unsigned, {"-1"}, {"$r &= $v;"}, "($t % 61 ? ~0ul : $t)"},
    {"|", Unsigned, {"0"}, {"$r |= $v;"}, "($t % 61 ? 0 : $t)"},
    {"^", Unsigned, {"1"}, {"$r ^= $v;", "$r = $r ^ $v;"}, "$t"},
    {"&&", {"int", "char"}, {"1"}, {"$r = $r && $v;"}, "($t % 97)"},
    {"||", {"int", "char"}, {"0"}, {"$r = $r || $v;"}, "($t % 97 == 0)"},
};

/// $R is the operator, $N the type, $I the initial value, $o the operand, $u the
/// update, and $h the function that hashes the result.
static const Form ScalarReduction = {.Before = "$N $x = $I;",
                                     .LoopClauses = " reduction($R:$x)",
                                     .Code = "{\n$N $v = ($N)$o;\n$u\n}",
                                     .After = "h = $h(h, $x);"};

/// $N is an unsigned type.
static const Form AggregateReductions[] = {
    {.Feature = "array-reduction",
     .Before = "$N $x[3] = {1, 2, 3};",
     .LoopClauses = " reduction(+:$x)",
     .Code = "$x[$G % 3] += $t;",
     .After = "h = hashBytes(h, $x, sizeof $x);"},
    {.Feature = "section-reduction",
     .Before = "$N $x[5] = {1, 2, 3, 4, 5};",
     .LoopClauses = " reduction(^:$x[1:3])",
     .Code = "$x[1 + $G % 3] ^= $t;",
     .After = "h = hashBytes(h, $x, sizeof $x);"},
    {.Feature = "struct-reduction",
     .Needs = InAcc,
     .File = "struct $f { $N x; u64 y[2]; };",
     .Before = "struct $f $x = {1, {2, 3}};",
     .LoopClauses = " reduction(+:$x)",
     .Code = "$x.x += $t, $x.y[$t & 1] += $G;",
     .After = "h = hashBytes(hashNumber(h, $x.x), $x.y, sizeof $x.y);"},
    {.Feature = "base-class-reduction",
     .Needs = InAcc | InCxx,
     .File = "struct $g { $N x; };\nstruct $f : $g { u64 y; };",
     .Before = "$f $x = {{1}, 2};",
     .LoopClauses = " reduction(+:$x)",
     .Code = "$x.x += $t, $x.y += $G;",
     .After = "h = hashNumber(hashNumber(h, $x.x), $x.y);"},
    {.Feature = "atomic",
     .Before = "V $x[4] = {0};",
     .Code = "{\nV $y = $G & 3;\n#pragma $D atomic update\n$x[$y] += $t;\n}",
     .After = "h = hashBytes(h, $x, sizeof $x);"},
};

/// These look like reductions, or like private scalars, but order matters.
static const Form OrderedScalars[] = {
    {.Feature = "recurrence",
     .Before = "V $x = 1;",
     .Code = "$x = $x * 3 + $t;",
     .After = "h = hashNumber(h, $x);"},
    {.Feature = "prefix-sum",
     .Before = "V $x = 1;",
     .Code = "$x += $G, $t += $x;",
     .After = "h = hashNumber(h, $x);"},
    {.Feature = "and-with-side-effect",
     .Before = "int $x = 1;",
     .Code = "$x = $x && ($S, $t % 16 != 3);",
     .After = "h = hashNumber(h, $x);"},
    {.Feature = "and-with-call",
     .File = "static int $f(u64 *to, u64 v) { *to = v; return v % 16 != 3; }",
     .Before = "int $x = 1;",
     .Code = "{\nu64 $y = 0;\n$x = $x && $f(&$y, $t);\n$t += (V)$y;\n}",
     .After = "h = hashNumber(h, $x);"},
    {.Feature = "negative-zero-sum",
     .Before = "double $x = -0.0;",
     .Code = "$x += -(double)($t & zero);",
     .After = "h = hashReal(h, $x);"},
    {.Feature = "signed-zero-max",
     .Before = "float $x = -1;",
     .Code = "{\nfloat $y = $t & 4 ? 0.0f : -0.0f;\nif ($y >= $x)\n$x = $y;\n}",
     .After = "h = hashReal(h, $x);"},
    {.Feature = "nan-max",
     .Before = "double $x = 0;",
     .Code = "{\ndouble $y = $t % 8 ? (double)($t % 999) : __builtin_nan(\"\");"
             "\n$x = $x > $y ? $x : $y;\n}",
     .After = "h = hashReal(h, $x);"},
    {.Feature = "index-of-max",
     .Before = "V $y = 0;\nlong $x = -1;",
     .Code = "if ($t % 50 > $y)\n$y = $t % 50, $x = i;",
     .After = "h = hashNumber(h, $x);"},
    {.Feature = "last-value",
     .Before = "V $x = 1;",
     .Code = "$x = $t;",
     .After = "h = hashNumber(h, $x);"},
    {.Feature = "result-read-in-type",
     .Before = "int $x = 1;",
     .Code = "$x = 2 + $t % 9;",
     .After = "{\nchar(*$y)[$x] = 0;\n$y = (__typeof__($y))allocate(16);\n"
              "h = hashNumber(h, sizeof *$y);\n}"},
    {.Feature = "result-read-through-pointer",
     .Before = "V $x = 1;\nconst V *$y = &$x;",
     .Code = "$x = $t;",
     .After = "h = hashNumber(h, *$y);"},
    {.Feature = "result-read-through-reference",
     .Needs = InCxx,
     .Before = "V $x = 1;\nstruct { const V &to; } $y = {$x};",
     .Code = "$x = $t;",
     .After = "h = hashNumber(h, $y.to);"},
    {.Feature = "result-read-in-lambda",
     .Needs = InCxx,
     .Before = "V $x = 1;\nauto $y = [&] { return $x; };",
     .Code = "$x = $t;",
     .After = "h = hashNumber(h, $y());"},
    {.Feature = "result-read-in-handler",
     .Needs = InCxx,
     .File = "static void $f() { throw 1; }",
     .Before = "V $x = 1;",
     .Code = "$x = $t;",
     .After =
         "try {\n$f();\n$x = 0;\n} catch (int) {\nh = hashNumber(h, $x);\n}"},
    {.Feature = "result-read-in-openmp",
     .Before = "V $x = 1;",
     .Code = "$x = $t;",
     .After = "#pragma omp parallel num_threads(1) firstprivate($x)\n"
              "h = hashNumber(h, $x);"},
};

static const Form Privates[] = {
    {.Feature = "private-scalar",
     .Before = "$T $x;",
     .LoopClauses = " private($x)",
     .Code = "$x = ($T)$G, $t += (V)$x * 3;"},
    {.Feature = "private-array",
     .Before = "V $x[3];",
     .LoopClauses = " private($x)",
     .Code = "$x[0] = $G, $x[1] = $t, $x[2] = $K, $t += $x[$G % 3];"},
    {.Feature = "private-struct",
     .Before = "struct { V x[2]; $T y; } $x;",
     .LoopClauses = " private($x)",
     .Code =
         "$x.x[0] = $G, $x.x[1] = $t, $x.y = 1, $t += $x.x[$G & 1] + $x.y;"},
    {.Feature = "private-section",
     .Needs = InAcc | WithDirective,
     .Before = "V *$x = (V *)allocate(m * sizeof(V));",
     .LoopClauses = " private($x[0:m])",
     .Code = "$x[0] = $G, $x[m - 1] = $t, $t += $x[$t & 1 ? 0 : m - 1];"},
    {.Feature = "private-section-with-host-bound",
     .Needs = InAcc | WithDirective | InParallel | Refusable,
     .Before = "int *$y = (int *)allocate(sizeof(int));\n*$y = 2;\n"
               "V *$x = (V *)allocate(2 * sizeof(V));",
     .LoopClauses = " private($x[0:*$y])",
     .Code = "$x[0] = $G, $x[1] = $t, $t += $x[$t & 1];"},
    {.Feature = "private-constructed",
     .Needs = InCxx,
     .File = "struct $f { u32 v = $K; };",
     .Before = "$f $x[$Z];",
     .LoopClauses = " private($x)",
     .Code = "$t += $x[$G % $Z].v;"},
};

/// Lets the form's clauses through only if \p IsListed.
static Text addEffect(Region &R, const Form &Row, Bindings Names,
                      bool IsListed) {
  Instance Effect = declare(R, Row, std::move(Names));
  Text Clauses = IsListed ? expand(R, Row.LoopClauses, Effect.Names) : "";
  R.Here.Effects.push_back(std::move(Effect));
  return Clauses;
}

static Text drawScalarReduction(Region &R) {
  const Operator &Op = Operators[R.below(std::size(Operators))];
  Text Variable = R.local("r"), Operand = R.local("v");
  Text Type = R.pick(Op.Types);
  bool IsReal = Type == "float" || Type == "double";
  Bindings Names = {{'x', Variable},
                    {'r', Variable},
                    {'v', Operand},
                    {'R', Op.Spelling},
                    {'N', Type},
                    {'I', R.pick(Op.Initials)},
                    {'h', IsReal ? "hashReal" : "hashNumber"},
                    {'o', expand(R, Op.Operand)}};
  Text Update = expand(R, R.pick(Op.Updates), Names);
  Names['u'] = Update;
  // A parallel loop's reductions are detected too, if it is the whole construct.
  bool IsListed = R.Here.HasDirective &&
                  (R.Current.Kind != Compute::Parallel || !R.oneIn(4));
  R.note(IsListed ? "reduction" : "unlisted-reduction");
  if (R.Current.Kind != Compute::Parallel)
    R.Current.Results.push_back(Variable);
  return addEffect(R, ScalarReduction, Names, IsListed);
}

static Text drawOrderedScalar(Region &R) {
  Bindings Names = {{'x', R.local("r")}};
  R.Current.Results.push_back(Names['x']);
  const Form &Row = pickForm(R, OrderedScalars);
  if (Text(Row.Feature) == "index-of-max")
    R.Current.Results.push_back(Names['y'] = R.local("r"));
  return addEffect(R, Row, Names, false);
}

Text drawEffects(Region &R) {
  Text Clauses;
  if (R.oneIn(5)) {
    // Each lane of a GPU has a copy of the large array.
    Text Length = R.Count > 500 && R.oneIn(2) ? "17000" : "5";
    Clauses += addEffect(R, pickForm(R, Privates), {{'Z', Length}},
                         R.Here.HasDirective);
  }
  // OpenACC does not say when the loops of one `parallel` see these results.
  if (R.IsStreamed ||
      (R.Current.Kind == Compute::Parallel && R.Current.IsBlock))
    return Clauses;
  if (R.oneIn(3))
    Clauses += drawScalarReduction(R);
  if (R.oneIn(7)) {
    const Form &Row = pickForm(R, AggregateReductions);
    Clauses +=
        addEffect(R, Row, {{'N', R.pick(Unsigned)}}, R.Here.HasDirective);
  }
  if (R.Here.IsOrdered && R.oneIn(2))
    Clauses += drawOrderedScalar(R);
  return Clauses;
}

} // namespace differential
