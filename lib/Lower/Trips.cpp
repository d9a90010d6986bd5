// Counts the iterations of a loop before it starts.
#include "Scope.h"

using namespace clang;

namespace offloadcc {
namespace {

bool rises(const CountedLoop &Loop) {
  return Loop.Comparison == BO_LT || Loop.Comparison == BO_LE;
}

bool isStrict(const CountedLoop &Loop) {
  return Loop.Comparison == BO_LT || Loop.Comparison == BO_GT;
}

std::string stepOf(Code &Into, const CountedLoop &Loop) {
  return (Loop.Subtracts ? "-" : "") + Into.index(Loop.Step, "1");
}

/// The trips of a loop whose bound is \p Distance past its first index, as a
/// signed number.
std::string tripsOver(const CountedLoop &Loop, const std::string &Distance,
                      const std::string &Step) {
  if (Step == "1" && Loop.Comparison == BO_LT)
    return Distance;
  std::string Short = Loop.Comparison == BO_NE ? " - " + Step
                      : !isStrict(Loop)        ? ""
                      : rises(Loop)            ? " - 1"
                                               : " + 1";
  return fmt::format("offloadcc_trips({}{}, {})", Distance, Short, Step);
}

} // namespace

std::string stepName(const CountedLoop &Loop, const LoopNames &Names) {
  return Loop.Step || Loop.Subtracts ? Names.of("step") : "1";
}

std::string estimateTrips(Code &Into, const CountedLoop &Loop) {
  std::string Name = Into.fresh(Loop.Index->getName(), "estimate");
  Into.line(
      "const offloadcc_inferred {} = offloadcc_greatest({}, 0);", Name,
      tripsOver(Loop,
                fmt::format("(offloadcc_index)OFFLOADCC_DISTANCE({}, {})",
                            Into.index(Loop.First), Into.index(Loop.Bound)),
                stepOf(Into, Loop)));
  return Name;
}

std::string countTrips(Code &Into, const CountedLoop &Loop) {
  std::string Name = Into.fresh(Loop.Index->getName(), "count");
  std::string First = Into.index(Loop.First), Bound = Into.index(Loop.Bound);
  Into.line("const offloadcc_index {} = {} {} {} ? {} : 0;", Name, First,
            BinaryOperator::getOpcodeStr(Loop.Comparison).str(), Bound,
            tripsOver(Loop,
                      fmt::format("(offloadcc_index)OFFLOADCC_DISTANCE({}, {})",
                                  First, Bound),
                      stepOf(Into, Loop)));
  return Name;
}

void declareTrips(Code &Into, const CountedLoop &Loop, const LoopNames &Names,
                  bool IsTiled) {
  auto Spell = [&](const Expr *E) {
    if (!IsTiled)
      return Into.spell(E);
    auto [Before, After] = tileClip(Loop, E);
    return Before + Into.spell(E) + After;
  };
  const ASTContext &Context = Into.P.Context;
  std::string IndexType = Names.of("index"), First = Names.of("first"),
              Bound = Names.of("bound"), Step = stepName(Loop, Names),
              Trips = Names.of("trips");
  QualType Type = objectType(Loop.Index), Compared = Loop.Bound->getType();
  bool MayWrap = indexMayWrap(Context, Loop);
  // An index that wraps sees only the low bits of a step or a distance.
  auto Narrowed = [&](const std::string &Text) {
    return MayWrap ? fmt::format("offloadcc_narrow({}, sizeof({}))", Text,
                                 IndexType)
                   : Text;
  };
  Into.line("const {} {} = {};", IndexType, First, Spell(Loop.First));
  Into.line("const __typeof__({0}{1}) {2} = {0};", Spell(Loop.Bound),
            Loop.Bound->IgnoreImpCasts()->getType()->isRecordType() &&
                    !Type->isScalarType()
                ? ""
                : " + 0",
            Bound);
  if (Step != "1")
    Into.line("const offloadcc_index {} = {};", Step,
              Narrowed(stepOf(Into, Loop)));

  auto Passes = [&](const std::string &Index) {
    return fmt::format("{} {} {}", Index,
                       BinaryOperator::getOpcodeStr(Loop.Comparison).str(),
                       Bound);
  };
  std::string Count;
  if (!Type->isIntegerType())
    Count = tripsOver(Loop, fmt::format("({} - {})", Bound, First), Step);
  else if (!Compared->isIntegerType())
    Count = fmt::format("offloadcc_trips((offloadcc_index){0} - "
                        "(offloadcc_index){1} {2} !({3}), {4})",
                        Bound, First, rises(Loop) ? '-' : '+',
                        Passes("(offloadcc_index)" + Bound), Step);
  else if (Context.getIntWidth(Type) < 32 && Compared->isUnsignedIntegerType())
    // It may leap from positive to huge, so it is counted trip by trip below.
    Count = "0";
  else if (Loop.Comparison == BO_NE)
    Count = tripsOver(
        Loop,
        Narrowed(fmt::format("(offloadcc_index)OFFLOADCC_DISTANCE({}, {})",
                             First, Bound)),
        Step);
  else if (Step == "1" && Loop.Comparison == BO_LT)
    Count = fmt::format("(offloadcc_index)OFFLOADCC_DISTANCE({}, {})", First,
                        Bound);
  else
    Count =
        fmt::format("offloadcc_steps(OFFLOADCC_DISTANCE({}, {}){}, {}{})",
                    rises(Loop) ? First : Bound, rises(Loop) ? Bound : First,
                    isStrict(Loop) ? " - 1" : "",
                    rises(Loop) ? "" : "-(offloadcc_size)", Step);
  Into.line("{}offloadcc_index {} = {} ? {} : 0;", MayWrap ? "" : "const ",
            Trips, Passes(First), Count);
  if (!MayWrap)
    return;

  // The count is right if the last trip passes the test, and the next fails.
  auto PassesAt = [&](const std::string &Trip) {
    return Passes(fmt::format("OFFLOADCC_INDEX({}, {}, {}, {})", IndexType,
                              First, Trip, Step));
  };
  Into.line("if ({0} < 0 || {1} || ({0} && !({2})))", Trips, PassesAt(Trips),
            PassesAt(Trips + " - 1"));
  Into.line("for ({0} = 0; {1};) ++{0};", Trips, PassesAt(Trips));
}

} // namespace offloadcc
