// Writes what only a GPU has a use for. See GpuPlan, and offloadcc_is_fitted()
// and its kin in kernel.h.
#include "Items.h"
#include "Scope.h"

using namespace clang;

namespace offloadcc {

void lowerGrid(Scope &S) {
  const GpuPlan &Gpu = S.K.Gpu;
  if (Gpu.IsOneLoop)
    S.Types.line("offloadcc_is_one_loop();");
  if (Gpu.hasFittedBuild())
    S.Types.line("const int offloadcc_fitted __attribute__((unused)) = "
                 "offloadcc_is_fitted({});",
                 Gpu.Lanes);
  S.FirstAxisSlot = S.argumentCount();
  for (const Axis &Each : Gpu.Axes) {
    std::vector<std::string> Factors;
    Factors.reserve(Each.Nest.size());
    for (const CountedLoop &Loop : Each.Nest)
      Factors.push_back(S.Trips[Loop.For] = countTrips(S.Host, Loop));
    std::string Trips = Factors.front();
    if (Factors.size() > 1)
      S.Host.line("const offloadcc_index {} = {};",
                  Trips = S.Host.fresh("iterations"),
                  fmt::join(Factors, " * "));
    S.argument(fmt::format("OFFLOADCC_CAPTURE_AXIS({}, {})", Trips,
                           Each.Tile ? S.Host.spell(Each.Tile) : "0"));
  }
}

void markRestrictedSlots(Scope &S) {
  uint64_t Slots = 0;
  for (const Capture &C : S.K.Captures)
    if (C.IsRestricted)
      if (size_t Slot = S.slotOf(S.nameOf({C.Variable})); Slot < 64)
        Slots |= uint64_t{1} << Slot;
  if (Slots)
    S.Types.line("offloadcc_restricts({:#x}UL);", Slots);
}

void lowerSharedMemory(Scope &S) {
  const TokenLog &Tokens = S.P.Tokens;
  Edits &Changes = S.L.Out.Changes;
  for (const CachedArray &Array : S.K.Gpu.Caches)
    for (const ArraySubscriptExpr *Read : Array.Reads)
      Changes.surround(Tokens.rangeOf(Read->getRHS()->getSourceRange()), "(",
                       ") - " +
                           derivedName(S.nameOf({Array.Variable}), "start"));
  if (S.K.Gpu.GangArrays.empty())
    return;
  forEachStatement(S.P, S.K.Region->Body, [&](const Stmt *Step) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(Step))
      for (const Decl *D : Declarations->decls())
        if (const auto *Array = dyn_cast<VarDecl>(D);
            Array && S.K.Gpu.GangArrays.contains(Array))
          Changes.surround(Tokens.statement(Step), "",
                           fmt::format(" offloadcc_share_in_gang((void *){});",
                                       Array->getNameAsString()));
  });
}

void fillCaches(Scope &S, const std::string &Index, Code &Open) {
  for (const CachedArray &Array : S.K.Gpu.Caches) {
    std::string Name = S.nameOf({Array.Variable});
    std::string Cache = derivedName(Name, "cache"),
                Start = derivedName(Name, "start"),
                Source = derivedName(Name, "source");
    std::string OnHost =
        hostName(S.Host, Array.Variable,
                 Array.Reads.front()->getLHS()->IgnoreParenImpCasts());
    auto Limit = [&](const char *Kind) {
      return S.argument(Name + Kind, Kind, OnHost, OnHost, "0") + ".address";
    };
    std::string Begin = Limit("BY_BEGIN"), End = Limit("BY_END");
    Open.line("__typeof__(OFFLOADCC_RVALUE({}[0])) {}[{}];", Name, Cache,
              Array.Length);
    Open.line("offloadcc_share_in_gang({});", Cache);
    Open.line("const offloadcc_index {} = offloadcc_fitted ? "
              "((offloadcc_index){}{}) * {} + {} : 0;",
              Start, Index,
              S.K.Levels & InnerLanes ? ""
                                      : " - offloadcc_rank(OFFLOADCC_VECTOR)",
              Array.Step, Array.First);
    Open.line("if (offloadcc_fitted) OFFLOADCC_FILL_CACHE({}, {}, {}, {}, {});",
              Cache, Name, Start, Begin, End);
    Open.line("__typeof__(&{0}[0]) {1} = offloadcc_fitted ? {2} : {0};", Name,
              Source, Cache);
    Open.line("__typeof__({0}) {1} = {0};", Source, Name);
  }
}

} // namespace offloadcc
