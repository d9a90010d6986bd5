// Rewrites a parallel loop so that each thread runs its share of it.
#include "RaceMarkers.h"
#include "Scope.h"

using namespace clang;

namespace offloadcc {
namespace {

/// A loop that needs a test for overlap gets its mark only from share(), which
/// keeps the iterations apart when the test fails.
bool isMarkedForLanes(const LoopPlan &Loop) {
  return Loop.MayRunAsLanes && (Loop.Levels || Loop.Condition.empty());
}

std::string hintText(const LoopPlan &Loop) {
  return fmt::format(
      "{}{}", isMarkedForLanes(Loop) ? "OFFLOADCC_OUTER_INDEPENDENT " : "",
      Loop.Hint == LoopPlan::AssumeIndependent ? "OFFLOADCC_INDEPENDENT "
      : Loop.Hint == LoopPlan::Vectorize       ? "OFFLOADCC_VECTORIZE "
                                               : "");
}

class LoopWriter {
public:
  LoopWriter(Scope &S, const LoopPlan &Loop)
      : S(S), Tokens(S.P.Tokens), Loop(Loop), Changes(S.L.Out.Changes),
        Open(S.P, &Changes), Close(S.P, &Changes),
        Range(Tokens.statement(Loop.Loop)) {}

  void run() {
    Open.line("{{");
    std::string BodyStart = declareBodyPrivates();
    if (Loop.Levels && !Loop.Nest.empty())
      return share(BodyStart);
    if (!BodyStart.empty()) {
      unsigned End = Tokens.indexOf(Loop.Nest.back().For->getRParenLoc());
      Changes.surround({End, End}, "", BodyStart);
    }
    if (std::string Hint = hintText(Loop); !Hint.empty()) {
      unsigned For = Tokens.indexOf(Loop.Nest.back().For->getBeginLoc());
      Changes.surround({For, For}, Hint, "");
    }
    watchLoop(S, Loop, Open, Close);
    if (Loop.Watch) {
      unsigned End =
          Tokens.indexOf(Loop.Watch->Nest.back().For->getRParenLoc());
      Changes.surround({End, End}, "", iterationMarker(S, Loop));
    }
    if (!declarePrivates() && BodyStart.empty() && !Loop.Levels && !Loop.Watch)
      return;
    if (Loop.Levels)
      Open.line("if (offloadcc_rank({}) == 0)", levelsText(Loop.Levels));
    Close.line("}}");
    Changes.surround(Range, Open.str() + ' ', Close.str());
  }

private:
  bool isIndex(const Private &Data) const {
    return Loop.Levels &&
           llvm::any_of(Loop.Nest, [&](const CountedLoop &Counted) {
             return Counted.Index == Data.Variable;
           });
  }

  /// Vector lanes can each have a copy of what the body itself declares.
  bool isDeclaredInBody(const Private &Data) const {
    QualType Type = Data.type();
    return isMarkedForLanes(Loop) && !Type->isScalarType() &&
           Type.isTrivialType(S.P.Context) && fitsOnStack(S.P.Context, Type) &&
           !S.K.Gpu.GangArrays.contains(Data.Variable);
  }

  /// Returns what comes before the body, and starts Close with what ends it.
  std::string declareBodyPrivates() {
    Code Before(S.P, &Changes);
    for (const Private &Data : Loop.Privates)
      if (isDeclaredInBody(Data))
        declarePrivate(S, Data, Before, Close);
    if (Before.empty())
      return "";
    Close.line("}}");
    return " {" + Before.str() + ' ';
  }

  bool declarePrivates() {
    bool Any = false;
    for (const Private &Data : Loop.Privates)
      if (!isIndex(Data) && !isDeclaredInBody(Data)) {
        declarePrivate(S, Data, Open, Close);
        Any = true;
      }
    for (const Private &Data : Loop.Reductions)
      for (const Private &Combined : S.K.Reductions)
        if (Loop.ReducesAcrossGangs && Combined.isSameAs(Data)) {
          useReduction(S, Combined, Open, Close);
          Any = true;
        }
    return Any;
  }

  void meetLanes() {
    for (const Reduction &Data : Loop.LaneReductions)
      reduceAcrossLanes(S, Data, Open, Close);
    if (!Loop.WaitsForLanes)
      return;
    Open.line("offloadcc_barrier();");
    Close.line("offloadcc_barrier();");
  }

  LoopNames names(size_t Depth) const {
    const VarDecl *Index = Loop.Nest[Depth].Index;
    bool Repeats = llvm::any_of(
        ArrayRef(Loop.Nest).take_front(Depth), [&](const CountedLoop &Outer) {
          return Outer.Index->getName() == Index->getName();
        });
    return {Index->getNameAsString(), Repeats ? std::to_string(Depth) : ""};
  }

  /// Declares `offloadcc_i_index`, the type of the index `i`.
  void declareIndexType(size_t Depth) {
    const CountedLoop &Counted = Loop.Nest[Depth];
    std::string Name = names(Depth).of("index");
    if (!isa<DeclStmt>(Counted.For->getInit())) {
      Open.line("typedef {} {};", S.typeOf({Counted.Index}), Name);
      return;
    }
    // The user's own declaration says it best, `auto` and all.
    TokenRange Declaration =
        Tokens.rangeOf(Counted.For->getInit()->getSourceRange());
    unsigned Variable = Tokens.indexOf(Counted.Index->getLocation());
    std::string Type = Open.spell(TokenRange{Declaration.First, Variable - 1});
    if (Counted.Index->getType()->getContainedAutoType()) {
      std::string Sample = names(Depth).of("sample");
      Open.line("{} {} = {};", Type, Sample, Open.spell(Counted.First));
      Type = fmt::format("__typeof__({})", Sample);
    }
    Open.line("typedef {} {};", Type, Name);
  }

  /// The index of a loop of the nest, in trip number \p Iteration.
  std::string indexAt(size_t Depth, const std::string &Iteration) const {
    const CountedLoop &Counted = Loop.Nest[Depth];
    LoopNames Names = names(Depth);
    if (Counted.Step && objectType(Counted.Index)->isIntegerType())
      return fmt::format("OFFLOADCC_INDEX({}, {}, {}, {})", Names.of("index"),
                         Names.of("first"), Iteration, Names.of("step"));
    return fmt::format("({})({} + {})", Names.of("index"), Names.of("first"),
                       timesStep(Depth, Iteration));
  }

  std::string timesStep(size_t Depth, const std::string &Trips) const {
    std::string Step = stepName(Loop.Nest[Depth], names(Depth));
    return Step == "1" ? Trips : fmt::format("({} * {})", Trips, Step);
  }

  void declareIndex(size_t Depth, const std::string &Iteration) {
    Open.line("{} {} = {};", names(Depth).of("index"),
              S.nameOf({Loop.Nest[Depth].Index}), indexAt(Depth, Iteration));
  }

  /// Takes the innermost index to the next iteration of the share \p Mine.
  std::string advanceIndex(const std::string &Mine) const {
    size_t Last = Loop.Nest.size() - 1;
    const CountedLoop &Counted = Loop.Nest[Last];
    std::string Name = S.nameOf({Counted.Index}),
                Step = timesStep(Last, Mine + ".stride");
    if (!objectType(Counted.Index)->isIntegerType())
      return Name + " += " + Step;
    // Adding in the index's own type tells the optimiser that it does not wrap.
    // Many long steps at once may not fit that type.
    std::string Type = '(' + names(Last).of("index") + ')';
    if (!Counted.Step)
      return Name + " += " + Type + Step;
    if (indexMayWrap(S.P.Context, Counted))
      return Name + " = " + indexAt(Last, Mine + ".next");
    return fmt::format("{0} = offloadcc_interleaves() ? {1} : {0} + {2}{3}",
                       Name, indexAt(Last, Mine + ".next"), Type, Step);
  }

  /// When the iterations can be shared out. Empty if they always can.
  std::string condition(bool IsTiled) {
    std::vector<std::string> Parts;
    if (std::string Unwatched = sharingCondition(Loop); !Unwatched.empty())
      Parts.push_back(Unwatched);
    if (Loop.NeedsOrder)
      Parts.emplace_back("!offloadcc_interleaves()");
    if (!Loop.Condition.empty()) {
      // One thread needs the test only for vector lanes, and the host has made
      // it for tiles, whose arrays seem to overlap.
      if (!(Loop.Levels & AnyGang) && !isMarkedForLanes(Loop))
        Parts.emplace_back("offloadcc_interleaves()");
      Parts.push_back(fmt::format(
          "({}{})", IsTiled ? "offloadcc_tile_end != OFFLOADCC_NO_END || " : "",
          Open.spell(Loop.Condition)));
    }
    return fmt::format("{}", fmt::join(Parts, " && "));
  }

  static std::string tripAt(size_t Depth) {
    return fmt::format("offloadcc_loops[{}].trip", Depth);
  }

  /// Opens the loop over the rows of a collapsed nest.
  void takeRows(const std::string &Row) {
    size_t Last = Loop.Nest.size() - 1;
    bool HasBlocks = !Loop.BlockSizes.empty();
    const char *Kind = HasBlocks ? "block_row" : "row";
    Open.line("for (; offloadcc_nest.next < offloadcc_nest.end; "
              "offloadcc_next_{}(&offloadcc_nest, offloadcc_loops, {}{})) {{",
              Kind, HasBlocks ? "offloadcc_blocks, " : "", Last + 1);
    Open.line("offloadcc_share {} = offloadcc_{}(&offloadcc_nest, "
              "&offloadcc_loops[{}]{});",
              Row, Kind, Last,
              HasBlocks ? fmt::format(", &offloadcc_blocks[{}]", Last) : "");
    for (size_t Depth = 0; Depth < Last; ++Depth)
      declareIndex(Depth, tripAt(Depth));
  }

  /// The caller's share of the loop or nest, which has \p Trips.
  std::string shareOf(const std::string &Trips,
                      const std::string &Condition) const {
    std::string Levels = levelsText(Loop.Levels);
    bool IsNest = Loop.Nest.size() > 1;
    std::string Nest =
        IsNest ? fmt::format("offloadcc_loops, {}, ", Loop.Nest.size()) : "";
    assert((Loop.BlockSizes.empty() || Condition.empty()) &&
           "blocks change the order");
    std::string Usual =
        !Loop.BlockSizes.empty()
            ? fmt::format("offloadcc_share_blocks(offloadcc_loops, "
                          "offloadcc_blocks, {}, {})",
                          Loop.Nest.size(), Levels)
        : IsNest ? fmt::format("offloadcc_share_nest({}{}, {})", Nest,
                               Condition.empty() ? "1" : Condition, Levels)
        : Condition.empty()
            ? fmt::format("offloadcc_share_of({}, {})", Trips, Levels)
            : fmt::format("offloadcc_share_if({}, {}, {})", Condition, Trips,
                          Levels);
    for (auto [Number, Each] : llvm::enumerate(S.K.Gpu.Axes))
      if (Each.Plan == &Loop)
        return fmt::format("offloadcc_fitted ? offloadcc_share_{}({}{}, "
                           "&offloadcc_args[{}], {}) : {}",
                           IsNest ? "axes" : "axis", Nest, Number,
                           S.FirstAxisSlot + Number, Levels, Usual);
    return Usual;
  }

  /// What comes before the body to give the thread the iteration's lane.
  std::string laneMarker(ArrayRef<std::string> Trips) const {
    if (!S.K.NumbersLanes || !(Loop.Levels & AnyLane))
      return "";
    std::string Trip = "0";
    for (size_t Depth = 0; Depth < Trips.size(); ++Depth)
      Trip = fmt::format("({} * {} + {})", Trip, Trips[Depth],
                         Depth + 1 < Trips.size()
                             ? tripAt(Depth)
                             : names(Depth).of("share") + ".next");
    return fmt::format(" if (offloadcc_enter_lane({}, {}), 0) {{}} else", Trip,
                       levelsText(Loop.Levels & AnyLane));
  }

  void share(const std::string &BodyStart) {
    bool IsTiled = !S.Pipeline.empty() && &Loop == &S.K.Loops.front();
    SmallVector<std::string> Trips;
    for (size_t Depth = 0; Depth < Loop.Nest.size(); ++Depth) {
      declareIndexType(Depth);
      declareTrips(Open, Loop.Nest[Depth], names(Depth), IsTiled && Depth == 0);
      Trips.push_back(names(Depth).of("trips"));
    }
    std::string Total = Trips.back();
    size_t Last = Loop.Nest.size() - 1;
    std::string Mine = names(Last).of("share");
    std::string All = Last ? "offloadcc_nest" : Mine;
    const CountedLoop &Innermost = Loop.Nest[Last];
    std::string Condition = condition(IsTiled);
    bool Repeats = Loop.BoundMayChange ||
                   (isMarkedForLanes(Loop) && !Loop.Condition.empty());
    if (Repeats) {
      // If the test fails, the one thread starts the loop anew for each trip.
      std::string Flag = names(Last).of("shared");
      Open.line("const int {} = {};", Flag, std::exchange(Condition, Flag));
      assert(!Last && "a loop with a condition is not collapsed");
      std::string GoesOn =
          Loop.BoundMayChange
              ? fmt::format(
                    "{} {} {}", S.nameOf({Innermost.Index}),
                    BinaryOperator::getOpcodeStr(Innermost.Comparison).str(),
                    Close.spell(Innermost.Bound))
              : fmt::format("{}.end < {}", Mine, Total);
      Total = fmt::format("{0} ? {1} : {1} > 0", Flag, Total);
      Close.line("while (!{0} && {1}.end && {2} && ++{1}.end);", Flag, Mine,
                 GoesOn);
    }
    if (Last)
      Close.line("}}");
    watchLoop(S, Loop, Open, Close);
    if (Last)
      Open.line("offloadcc_digit offloadcc_loops[] = {{{{{}, 0, 0}}}};",
                fmt::join(Trips, ", 0, 0}, {"));
    if (!Loop.BlockSizes.empty())
      Open.line("offloadcc_block offloadcc_blocks[] = {{{{{}, 0, 0}}}};",
                fmt::join(Loop.BlockSizes, ", 0, 0}, {"));
    Open.line("offloadcc_share {} = {};", All, shareOf(Total, Condition));
    declarePrivates();
    meetLanes();
    if (Last)
      takeRows(Mine);
    declareIndex(Last, Mine + ".next");
    if (&Loop == &S.K.Loops.front())
      fillCaches(S,
                 fmt::format("({} + {}.next)", names(Last).of("first"), Mine),
                 Open);
    Open.line("{0}{1}for (; {2}.next < {2}.end; {2}.next += {2}.stride, {3})",
              Repeats ? "do " : "", hintText(Loop), Mine, advanceIndex(Mine));
    if (!laneMarker(Trips).empty())
      Close.line("offloadcc_enter_lane(0, {});",
                 levelsText(Loop.Levels & AnyLane));
    Close.line("}}");

    unsigned BodyEnd = Tokens.statement(Innermost.For).Last;
    Changes.replace(
        {Range.First, Tokens.indexOf(Innermost.For->getRParenLoc())},
        Open.str() + laneMarker(Trips) + iterationMarker(S, Loop) + BodyStart);
    if (BodyEnd != Range.Last)
      Changes.replace({Tokens.nextCode(BodyEnd), Range.Last}, "");
    Changes.surround(Range, "", Close.str());
  }

  Scope &S;
  const TokenLog &Tokens;
  const LoopPlan &Loop;
  Edits &Changes;
  Code Open, Close;
  TokenRange Range;
};

} // namespace

std::string levelsText(unsigned Levels) {
  std::vector<std::string> Names;
  for (auto [Bit, Name] : {std::pair{Gang3, "GANG_3"},
                           {Gang2, "GANG_2"},
                           {Gang, "GANG"},
                           {Strip, "STRIP"},
                           {Worker, "WORKER"},
                           {Vector, "VECTOR"},
                           {InnerLanes, "INNER_LANES"},
                           {ReducingLanes, "REDUCING_LANES"}})
    if (Levels & Bit)
      Names.push_back(fmt::format("OFFLOADCC_{}", Name));
  return joinFlags(Names);
}

void hideHostIndices(const Lowering &L) {
  for (auto [Loop, Index] : L.Region.HostIndices) {
    Code Open(L.P), Close(L.P);
    Open.line("{{");
    Open.line("__typeof__({0}) {0};", Index->getNameAsString());
    Close.line("}}");
    L.Out.Changes.surround(L.P.Tokens.statement(Loop->Body), Open.str() + ' ',
                           Close.str());
  }
}

void lowerLoops(Scope &S) {
  for (const Construct *Inner : S.K.Used.Constructs)
    if (Inner->Kind == DirectiveKind::Atomic)
      lowerAtomic(S.P, *Inner, S.L.Out.Changes, S.L.Allowed,
                  S.K.Region->isCompute());
  for (const LoopPlan &Loop : llvm::reverse(S.K.Loops))
    LoopWriter(S, Loop).run();
  for (const Stmt *Alone : S.K.Delegated) {
    Code Open(S.P), Close(S.P);
    Open.line("{{");
    Open.line("if (offloadcc_acts_for_gang()) {{");
    Close.line("}}");
    Close.line("offloadcc_barrier();");
    Close.line("}}");
    S.L.Out.Changes.surround(S.P.Tokens.statement(Alone), Open.str() + ' ',
                             Close.str());
  }
  watchRegion(S);
}

} // namespace offloadcc
