// Compute constructs, with their queues or signals.
#include "Data.h"
#include <utility>

namespace differential {

static Compute drawKind(Region &R) {
  if (R.IsLeo)
    return Compute::Offload;
  if (R.IsStreamed)
    return Compute::Parallel;
  if (R.oneIn(10))
    return Compute::Serial;
  return R.IsOrdered || R.below(5) < 2 ? Compute::Kernels : Compute::Parallel;
}

static const char *nameOf(Compute Kind) {
  switch (Kind) {
  case Compute::Parallel:
    return "parallel";
  case Compute::Kernels:
    return "kernels";
  case Compute::Serial:
    return "serial";
  case Compute::Offload:
    break;
  }
  return "offload";
}

static Text withDirective(const Region &R, const Loop &L) {
  if (L.Directive.empty())
    return L.Code;
  return fmt::format("#pragma {}{}\n{}", R.IsLeo ? "" : "acc ", L.Directive,
                     L.Code);
}

/// A sum that the construct declares, and that its later loops use.
static Text drawInnerTotal(Region &R) {
  R.note("total-used-by-next-loop");
  Text Total = R.local("total"), Directive;
  if (R.Current.Kind == Compute::Parallel || R.oneIn(2))
    Directive = fmt::format("#pragma {} reduction(+:{})\n",
                            R.IsLeo ? "omp parallel for" : "acc loop", Total);
  R.Here.Values.push_back("(V)i");
  Text Operand = drawLoad(R);
  R.Here.Values.back() = Total;
  return fmt::format("V {0} = 0;\n{1}for (long i = {2}; i < (long){3}; ++i) "
                     "{{\n{4}{0} += {5};\n}}\n",
                     Total, Directive, R.Low, R.High, std::exchange(R.Top, ""),
                     Operand);
}

static Text drawBlock(Region &R) {
  R.note("several-loops");
  Scope Outer = R.Here;
  Text Code = R.oneIn(2) ? drawInnerTotal(R) : withDirective(R, drawLoop(R));
  Code += withDirective(R, drawLoop(R));
  R.Here = Outer;
  if (R.Current.Kind != Compute::Parallel && R.oneIn(4)) {
    R.note("time-loop");
    return fmt::format("for (int pass = 0; pass < 2; ++pass) {{\n{}}}\n", Code);
  }
  return "{\n" + Code + "}\n";
}

/// Makes the construct asynchronous, and orders it after the last one.
static Text drawQueue(Region &R) {
  Text Last = R.Pending;
  if (R.IsLeo)
    R.Pending = Last == "&tags[0]" ? "&tags[1]" : "&tags[0]";
  else
    R.Pending = R.pick({"1", "1", "2", "40"});
  Text Clauses =
      fmt::format(" {}({})", R.IsLeo ? "signal" : "async", R.Pending);
  if (!Last.empty() && Last != R.Pending)
    Clauses += fmt::format(" wait({})", Last);
  return Clauses;
}

Text finishPending(Region &R) {
  if (R.Pending.empty())
    return "";
  return fmt::format("#pragma {}({})\n",
                     R.IsLeo ? "offload_wait target(mic:0) wait" : "acc wait",
                     std::exchange(R.Pending, ""));
}

/// Has another construct set the end of the range, on the device alone.
static Text setBoundOnDevice(Region &R, Text &Before) {
  R.note("bound-set-on-device");
  Text Bound = R.local("stop");
  Before = fmt::format("{0} {1} = {2} + 1;\n#pragma acc data copy({1})\n{{\n"
                       "#pragma acc serial\n{1} = {3};\n",
                       R.CountType, Bound, R.Low, R.High);
  return Bound;
}

Text drawConstruct(Region &R) {
  Construct &C = R.Current = {};
  C.Kind = drawKind(R);
  C.IsBlock = !R.IsStreamed && R.oneIn(5);
  // We run the loops of one `parallel` in turn, but --check reports their races.
  if (R.Planting != Variant::Plain && !R.IsLeo && C.Kind == Compute::Parallel)
    C.IsBlock = false;
  R.note(nameOf(C.Kind));

  Text Opening, High = R.High;
  if (!R.IsLeo && !R.IsAsync && !R.IsRegular && !R.IsStreamed &&
      R.oneIn(R.MayBeRefused ? 6 : 30))
    R.High = setBoundOnDevice(R, Opening);
  Text Directive =
      R.IsLeo ? "offload target(mic:0)" : "acc " + Text(nameOf(C.Kind));
  Text Body;
  if (C.IsBlock) {
    Body = drawBlock(R);
  } else if (Loop Only = drawLoop(R); !R.IsLeo && !Only.Directive.empty()) {
    Directive += " " + Only.Directive;
    Body = Only.Code;
  } else if (Only.Directive.starts_with("omp")) {
    Body = withDirective(R, Only);
  } else {
    Body = "{\n" + withDirective(R, Only) + "}\n";
  }
  R.High = High;

  Directive += drawDataClauses(R);
  Directive += C.Clauses;
  if (R.IsAsync)
    Directive += drawQueue(R);
  Text Code =
      fmt::format("{}{}#pragma {}\n{}", Opening, C.Before, Directive, Body);
  if (!C.After.empty())
    Code += finishPending(R) + C.After;
  return Opening.empty() ? Code : Code + "}\n";
}

} // namespace differential
