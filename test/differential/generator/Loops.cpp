// Loops over [R.Low, R.High): their headers, directives and inner loops.
#include "Region.h"
#include <algorithm>
#include <utility>

namespace differential {
/// It is not in OpenMP's canonical form, or its counter wraps.
static constexpr unsigned Unusual = FirstOwnNeed << 0;
/// It may leave out some values of `i`.
static constexpr unsigned Partial = FirstOwnNeed << 1;
/// n fits in a byte.
static constexpr unsigned Short = FirstOwnNeed << 2;
/// A statement may stand before it, inside the construct.
static constexpr unsigned InBlock = FirstOwnNeed << 3;

/// $I is a type that holds 2n, and $J a signed one. Top declares `i` where the
/// counter has another name.
static const Form Headers[] = {
    {.Code = "for ($I i = $L; i < $H; ++i)"},
    {.Feature = "not-equal",
     .Needs = Irregular,
     .Code = "for ($I i = $L; i != ($I)$H; i++)"},
    {.Feature = "inclusive", .Code = "for ($I i = $L; $H - 1 >= i; i += 1)"},
    {.Feature = "countdown", .Code = "for ($J i = $H - 1; i >= ($J)$L; --i)"},
    {.Feature = "stride",
     .Needs = Partial,
     .Code = "for ($I i = $L + 1; i < $H; i += 2)"},
    {.Feature = "stride",
     .Needs = Partial | Irregular,
     .Code = "for ($J i = $H - 1; i > ($J)$L; i -= m)"},
    {.Feature = "unsigned-countdown",
     .Needs = Irregular,
     .Top = "const $I i = $x - 1;",
     .Code = "for (u64 $x = $H; $x > (u64)$L; --$x)"},
    {.Feature = "wrapping-countdown",
     .Needs = Unusual | Irregular,
     .Code = "for (u32 i = $H - 1; i != (u32)$L - 1; i--)"},
    {.Feature = "wrapping-step",
     .Needs = Unusual | Irregular | Partial,
     .Before = "const u32 $x = (u32)zero - 1;",
     .Code = "for (u32 i = $H - 1; i > (u32)$L; i += $x)"},
    {.Feature = "wrapping-counter",
     .Needs = Unusual | Irregular,
     .Top = "const $I i = $x + 3;",
     .Code = "for (u32 $x = (u32)$L - 3; $x != (u32)$H - 3; ++$x)"},
    {.Feature = "wrapping-narrow-counter",
     .Needs = Unusual | Irregular | Short,
     .Top = "const $I i = (unsigned char)($x - 250);",
     .Code = "for (unsigned char $x = $L + 250; $x != (unsigned char)($H + "
             "250); ++$x)"},
    {.Feature = "counter-past-2^63",
     .Needs = Irregular,
     .Before = "const u64 $y = (1ul << 63) - 3 + zero;",
     .Top = "const $I i = $x - $y;",
     .Code = "for (u64 $x = $y + $L; $x < $y + $H; ++$x)"},
    {.Feature = "range-past-2^63",
     .Needs = Unusual | Irregular | Partial,
     .Top = "const long i = ($x >> 60) + 7 + (long)$L;\n"
            "if (i >= (long)$H)\ncontinue;",
     .Code = "for (long $x = -(7L << 60); $x < (6L << 60) + (long)zero; $x += "
             "1L << 60)"},
    // The directive makes the counter private; the twin has to restore it.
    {.Feature = "private-counter",
     .Needs = InAcc | WithDirective | Irregular,
     .Before = "$I $x = 1;",
     .Top = "const $I i = $x;",
     .Code = "for ($x = $L; $x < $H; ++$x)",
     .After = "#ifndef _OPENACC\n$x = 1;\n#endif\nh = hashNumber(h, $x);"},
    {.Feature = "uncounted",
     .Needs = Unusual | Irregular | Partial | WithoutDirective,
     .Code = "for (long i = $L; i < (long)$H; i += 1 + i % 3)"},
    {.Feature = "bound-set-on-device",
     .Needs = Irregular | InBlock,
     .Before = "long $x = $L + 1;",
     .Code = "$x = $H;\nfor ($I i = $L; i < $x; ++i)"},
};

static Text drawCounterType(Region &R, bool IsSigned) {
  std::vector<Text> Types = {"int", "int", "long"};
  if (R.IsRegular)
    return R.pick(Types);
  if (R.Count < 10000)
    Types.push_back("short");
  if (!IsSigned) {
    Types.insert(Types.end(), {"u32", "u64"});
    if (R.Count < 120)
      Types.push_back("unsigned char");
  }
  return R.pick(Types);
}

static Text drawHeader(Region &R) {
  unsigned Met = 0;
  if (!R.IsLeo || !R.Here.HasDirective)
    Met |= Unusual;
  if (!R.Current.Overwritten)
    Met |= Partial;
  if (R.Count < 250)
    Met |= Short;
  if (R.Current.Kind != Compute::Parallel && !R.Here.HasDirective)
    Met |= InBlock;
  const Form &Row =
      R.IsStreamed || R.oneIn(2) ? Headers[0] : pickForm(R, Headers, Met);
  return instantiate(
      R, Row,
      {{'I', drawCounterType(R, false)}, {'J', drawCounterType(R, true)}});
}

static void drawTargets(Region &R) {
  for (const Array &A : R.Arrays)
    if (A.IsWritable && (R.Here.Targets.empty() || R.oneIn(2)))
      R.Here.Targets.push_back(&A);
  if (R.Here.Targets.size() > 1 && R.oneIn(3))
    R.Here.Targets.erase(R.Here.Targets.begin());
}

static Text declareRunning(Region &R, const Text &Name) {
  Text Code = fmt::format("V {} = {};\n", Name, drawValue(R));
  R.Here.Values.push_back(R.Here.Running = Name);
  return Code;
}

/// Statements that end with every effect, and a store.
static Text drawTail(Region &R) {
  Text Code = drawStatements(R, R.below(3));
  for (Instance Effect : std::vector(R.Here.Effects))
    Code += expand(R, Effect.Row->Code, Effect.Names) + "\n";
  return Code + drawStore(R) + ";\n";
}

static void enterRow(Region &R) {
  R.Here.IsInRow = true;
  R.Here.Values.push_back("(V)j");
}

static const char *const RowHeader = "for (int j = 0; j < m; ++j)";

/// A loop over row `i`, which adds its own running locals to the outer one.
static Text drawRowLoop(Region &R) {
  Scope Outer = R.Here;
  Text Sum = R.local("sum"), Directive;
  if (!R.IsLeo && Outer.HasDirective && !R.oneIn(4)) {
    R.note("inner-reduction");
    Directive = fmt::format("#pragma acc loop{} reduction(+:{})\n",
                            R.pick({"", " vector", " worker", " seq"}), Sum);
    R.Here.IsOrdered = false;
  }
  R.Here.Effects.clear();
  enterRow(R);
  Text Body = declareRunning(R, R.local("t"));
  Body += drawTail(R);
  Text Code = fmt::format("V {0} = 1;\n{1}{2} {{\n{3}{0} += {4};\n}}\n"
                          "{5} += {0};\n",
                          Sum, Directive, RowHeader, Body, R.Here.Running,
                          Outer.Running);
  R.Here = Outer;
  return Code;
}

/// The levels of an OpenACC loop, or the schedule of an OpenMP one.
static Text drawSchedule(Region &R, bool HasInnerLoop) {
  if (R.IsLeo)
    return R.pick({"", "", " num_threads(3)", " schedule(dynamic, 5)",
                   " schedule(static, 2)"});
  if (R.Current.Kind == Compute::Kernels)
    return R.pick({" independent", " independent gang", "", " auto", " seq"});
  if (R.Current.Kind == Compute::Serial || R.Current.IsBlock)
    return "";
  if (!R.IsStreamed && R.oneIn(3)) {
    R.note("num-gangs");
    R.Current.Clauses +=
        R.pick({" num_gangs(3)", " num_gangs(7) num_workers(2)",
                " num_gangs(2) vector_length(32)"});
    return HasInnerLoop ? " gang" : R.pick({" gang", " gang vector"});
  }
  return HasInnerLoop ? R.pick({"", " gang"})
                      : R.pick({"", "", " gang", " gang worker vector"});
}

/// Chooses an array that the loop will set whole, so that it need not be sent.
static void drawOverwritten(Region &R) {
  const Array *First = R.Here.Targets.front();
  if (R.Here.HasDirective && !R.Current.IsBlock && First->Field.empty() &&
      First->Touched == Footprint::Own && First->Mapped == Mapping::Construct &&
      R.oneIn(2))
    R.Here.Hidden = R.Current.Overwritten = First;
}

Loop drawLoop(Region &R) {
  Scope Outer = R.Here;
  R.Here.Values.push_back("(V)i");
  R.Here.HasDirective = R.Current.Kind == Compute::Parallel ||
                        (R.IsLeo ? R.IsStreamed || (!R.IsOrdered && !R.oneIn(4))
                                 : !R.IsOrdered && R.oneIn(3));
  R.Here.IsOrdered = !R.Here.HasDirective;
  drawTargets(R);
  bool HasRows =
      std::ranges::count(R.Here.Targets, Footprint::Row, &Array::Touched) != 0;
  bool IsCollapsed = HasRows && R.Here.HasDirective && R.oneIn(3);
  if (!IsCollapsed)
    drawOverwritten(R);
  Text Header = drawHeader(R), Running = R.local("t"), Directive;
  R.Here.Running = Running;
  if (R.IsLeo && R.Here.HasDirective && !IsCollapsed && !R.IsStreamed &&
      R.oneIn(6)) {
    R.note("icc-vector-hint");
    Directive = R.pick({"ivdep", "simd"});
  } else if (R.Here.HasDirective) {
    Directive = R.IsLeo ? "omp parallel for" : "loop";
    Directive += drawSchedule(R, HasRows && !IsCollapsed);
    Directive += drawEffects(R);
  } else {
    drawEffects(R);
  }
  if (IsCollapsed) {
    R.note("collapse");
    Directive += R.IsLeo || !R.oneIn(4) ? " collapse(2)" : " tile(4, 2)";
    Header += fmt::format("\n{}", RowHeader);
    enterRow(R);
  }
  Text Body = declareRunning(R, Running);
  Body += drawMistake(R, Directive, IsCollapsed);
  if (R.Here.Hidden) {
    Body += drawStoreTo(R, *R.Here.Hidden) + ";\n";
    R.Here.Hidden = nullptr;
  }
  Body += drawStatements(R, R.below(2));
  if (HasRows && !IsCollapsed)
    Body += drawRowLoop(R);
  Body += drawTail(R);
  R.Here = Outer;
  return {Directive, fmt::format("{} {{\n{}{}}}\n", Header,
                                 std::exchange(R.Top, ""), Body)};
}

} // namespace differential
