// What `-Minfo` says of a kernel's run on a GPU.
#include "LaneEffects.h"
#include "Planning.h"
#include "clang/AST/StmtOpenMP.h"
#include <fmt/format.h>
#include <fmt/ranges.h>

using namespace clang;

namespace offloadcc {
namespace {

class Describer {
public:
  Describer(const Program &P, const Kernel &K) : P(P), K(K) {}

  void run() const {
    if (K.Region->isLEO())
      return describeOpenMP();
    for (const LoopPlan &Loop : K.Loops) {
      if (!Loop.Levels || Loop.Nest.empty())
        continue;
      say(Loop.Loop->getBeginLoc(), threadsOf(Loop));
      if (Loop.Levels & Vector)
        describeAccesses(Loop.Nest.back());
    }
    describeMemory();
  }

private:
  void say(SourceLocation Where, const std::string &Text) const {
    P.Diags.inform(K.Region->Function->getNameAsString(), Where,
                   "On a GPU: " + Text);
  }

  /// Such as "blocks of 256 threads (blockIdx.x, threadIdx.x)".
  std::string threadsOf(const LoopPlan &Loop) const {
    std::vector<std::string> Places, Tile;
    for (auto [Number, Each] : llvm::enumerate(K.Gpu.Axes)) {
      if (Each.Plan != &Loop)
        continue;
      Places.push_back(fmt::format("blockIdx.{}", "xyz"[Number]));
      if (Loop.Levels != Gang)
        Places.push_back(fmt::format("threadIdx.{}", "xyz"[Number]));
      if (Each.Tile)
        Tile.push_back(P.text(Each.Tile));
    }
    bool IsAxis = !Places.empty();
    for (auto [Level, Place] : {std::pair{Gang, "blockIdx.x"},
                                {Gang2, "blockIdx.y"},
                                {Strip, "blockIdx.y"},
                                {Gang3, "blockIdx.z"},
                                {Worker, "threadIdx.y"},
                                {Vector, "threadIdx.x"}})
      if (!IsAxis && Loop.Levels & Level)
        Places.emplace_back(Place);

    std::string Size = !Tile.empty() && Loop.Levels != Gang
                           ? llvm::join(Tile, " x ") + " threads"
                           : blockSize();
    std::string Text =
        !(Loop.Levels & AnyGang) ? "shared within blocks of " + Size
        : IsAxis
            ? fmt::format("a {} for each iteration, in blocks of {}",
                          Loop.Levels == Gang ? "block" : "thread", Size)
            : fmt::format(
                  "shared among {}blocks of {}",
                  K.Shape.Gangs[0] ? P.text(K.Shape.Gangs[0]) + ' ' : "", Size);
    return fmt::format("{} ({})", Text, fmt::join(Places, ", "));
  }

  std::string blockSize() const {
    if (!(K.Levels & Vector))
      return "1 thread";
    if (K.Levels & Worker && (K.Shape.Lanes || K.Shape.Workers))
      return fmt::format("{} x {} threads",
                         K.Shape.Lanes ? P.text(K.Shape.Lanes) : "64",
                         K.Shape.Workers ? P.text(K.Shape.Workers) : "several");
    if (K.Shape.Lanes)
      return P.text(K.Shape.Lanes) + " threads";
    return K.Levels & ReducingLanes && K.Levels & Gang
               ? fmt::format("32 threads, or {} for few rows", UsualBlockSize)
               : fmt::format("{} threads", UsualBlockSize);
  }

  void describeOpenMP() const {
    const OMPLoopDirective *Only = onlyOpenMPLoop(P, K);
    std::vector<CountedLoop> Nest =
        Only ? nestOf(P, *Only) : std::vector<CountedLoop>();
    if (Nest.empty() || K.Used.hasOpaqueCall())
      return;
    say(Nest.front().For->getBeginLoc(),
        fmt::format(
            "shared among blocks of {} threads (blockIdx.x, threadIdx.x)",
            UsualBlockSize));
    describeAccesses(Nest.back());
    describeMemory();
  }

  void describeAccesses(const CountedLoop &Loop) const {
    for (const Expr *Access : scatteredAccesses(P, Loop)) {
      const Expr *Root = rootOf(Access);
      const VarDecl *Variable = variableOf(Root);
      if (!Variable || !isPrivateArray({Root, Variable, Effect::Read}))
        say(Access->getExprLoc(),
            fmt::format("'{}' is not coalesced, as neighbouring values of '{}' "
                        "do not give neighbouring addresses",
                        P.text(Access), Loop.Index->getNameAsString()));
    }
  }

  bool isPrivateArray(const Use &U) const {
    const Private *Copy = K.privateFor(P, U);
    return Copy ? Copy->isArray()
                : K.Used.Locals.contains(U.Variable) &&
                      U.Variable->getType()->isArrayType();
  }

  void describeMemory() const {
    VariableSet Seen;
    for (const Use &U : K.Used.Variables) {
      if (!isPrivateArray(U) || !Seen.insert(U.Variable))
        continue;
      QualType Type = objectType(U.Variable);
      std::string Name = U.Variable->getNameAsString(), Bytes = "a section";
      if (Type->isConstantArrayType() && Type->isConstantSizeType())
        Bytes = fmt::format("{} bytes",
                            P.Context.getTypeSizeInChars(Type).getQuantity());
      else if (Type->isArrayType())
        Bytes = "a variable length";
      const Private *Copy = K.privateFor(P, U);
      say(Copy && Copy->Ref ? Copy->Ref->Range.getBegin()
                            : U.Variable->getLocation(),
          K.Gpu.GangArrays.contains(U.Variable)
              ? fmt::format("shared memory for '{}', {} in each block", Name,
                            Bytes)
              : fmt::format("local memory for '{}', {} in each thread", Name,
                            Bytes));
    }
  }

  const Program &P;
  const Kernel &K;
};

} // namespace

void describeGpuLaunch(const Program &P, const Kernel &K) {
  Describer(P, K).run();
}

} // namespace offloadcc
