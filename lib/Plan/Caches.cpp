// Acts on `cache`. Programs often give it a section that is too small, or that
// runs past the array, so only its names count. What a block loads is worked
// out from the accesses.
#include "Planning.h"
#include "offloadcc/Analysis/Symbolic/Accesses.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

/// For all of a kernel's caches.
constexpr int64_t MostBytes = 16 << 10;

class CachePlanner {
public:
  CachePlanner(const Program &P, Kernel &K) : P(P), K(K) {}

  void run() {
    for (const Directive *Cache : P.Caches)
      if (K.Tokens.contains(Cache->Token))
        for (const DataRef &Ref : Cache->IgnoredClauses.front().Refs) {
          StringRef Name = StringRef(Ref.Text).split('[').first.trim();
          std::string Obstacle = add(Name);
          P.Diags.inform(
              K.Region->Function->getNameAsString(), Cache->Location,
              Obstacle.empty()
                  ? fmt::format("On a GPU: '{}' is cached in shared memory",
                                Name.str())
                  : fmt::format("On a GPU: '{}' is left to the L1 cache, as {}",
                                Name.str(), Obstacle));
        }
  }

private:
  /// Returns what stands in the way, if anything does.
  std::string add(StringRef Name) {
    auto Named = llvm::find_if(K.Captures, [&](const Capture &C) {
      return C.Variable->getName() == Name;
    });
    if (Named == K.Captures.end() || !holdsNumbers(*Named))
      return "it is not a shared array of numbers with one subscript";
    if (llvm::any_of(K.Gpu.Caches, [&](const CachedArray &Known) {
          return Known.Variable == Named->Variable;
        }))
      return "";
    unsigned Lanes = blockSize();
    if (!Lanes)
      return "the grid is not that of one plain loop";
    CachedArray Result{Named->Variable, readsOf(Named->Variable), 0, 0, 0};
    if (Result.Reads.empty() ||
        !(Named->IsRestricted || readsComeFirst(Result.Reads)))
      return "the loop may write it";
    int64_t Trips = K.Levels & InnerLanes ? 1 : Lanes;
    if (!measure(Result, Trips))
      return "its subscripts have no constant range";
    int64_t Bytes =
        Result.Length *
        P.Context.getTypeSizeInChars(Result.Reads.front()->getType())
            .getQuantity();
    if (Total + Bytes > MostBytes)
      return fmt::format("a block would need over {} bytes", MostBytes);
    Total += Bytes;
    K.Gpu.Lanes = Lanes;
    K.Gpu.Caches.push_back(Result);
    return "";
  }

  static bool holdsNumbers(const Capture &C) {
    QualType Type = objectType(C.Variable);
    bool IsMapped = Type->isArrayType() ? C.Form == Capture::InPlace
                                        : C.Kind == CaptureKind::Pointer;
    if (!IsMapped)
      return false;
    QualType Element = Type->isArrayType()
                           ? Type->getAsArrayTypeUnsafe()->getElementType()
                           : Type->getPointeeType();
    return Element->isArithmeticType() && !Element.isVolatileQualified() &&
           !Type.isVolatileQualified();
  }

  /// 0 unless the grid is one loop that counts up by 1, in blocks of one size.
  unsigned blockSize() const {
    if (K.Gpu.Axes.size() != 1 || K.Gpu.Axes[0].Tile || K.Levels & Worker ||
        loop().Step || loop().Subtracts)
      return 0;
    if (K.Levels & InnerLanes)
      return K.Gpu.Lanes;
    int64_t Lanes = K.Shape.Lanes ? constantOf(P, K.Shape.Lanes).value_or(0)
                                  : UsualBlockSize;
    return Lanes > 0 && Lanes <= MostBytes ? Lanes : 0;
  }

  const CountedLoop &loop() const { return K.Gpu.Axes[0].Nest[0]; }

  /// Empty unless the body's only uses of \p Array read one element each.
  std::vector<const ArraySubscriptExpr *> readsOf(const VarDecl *Array) const {
    std::vector<const ArraySubscriptExpr *> Reads;
    forEachStatement(P, loop().For->getBody(), [&](const Stmt *S) {
      const auto *Load = dyn_cast<ImplicitCastExpr>(S);
      const auto *Element =
          Load && Load->getCastKind() == CK_LValueToRValue
              ? dyn_cast<ArraySubscriptExpr>(Load->getSubExpr()->IgnoreParens())
              : nullptr;
      if (Element && variableOf(Element->getLHS()) == Array &&
          !llvm::is_contained(Reads, Element))
        Reads.push_back(Element);
    });
    if (Reads.size() != llvm::range_size(K.Used.of(Array)) ||
        !K.Used.Lambdas.empty() ||
        llvm::any_of(K.Used.of(Array),
                     [&](const Use &U) { return K.privateFor(P, U); }))
      return {};
    return Reads;
  }

  /// Whether each iteration has made \p Reads before it writes to memory.
  /// Another that wrote what this one reads, by any name, would race with it.
  bool readsComeFirst(ArrayRef<const ArraySubscriptExpr *> Reads) const {
    if (K.Used.hasOpaqueCall() || mayHoldJump(P, K.Region->Body))
      return false;
    for (const Stmt *S : statementsIn(P, loop().For->getBody())) {
      const Expr *Target = assignedBy(S);
      if (!Target || isOwn(Target))
        continue;
      unsigned End = P.Tokens.indexOf(S->getEndLoc());
      if (llvm::any_of(Reads, [&](const Expr *Read) {
            return P.Tokens.indexOf(Read->getEndLoc()) > End;
          }))
        return false;
      for (const Stmt *Outer = S; Outer != loop().For;
           Outer = P.parent(Outer, K.Region->Function))
        if (!Outer ||
            (isLoop(Outer) && llvm::none_of(K.Loops, [&](const LoopPlan &Loop) {
               return Loop.Loop == Outer && Loop.Levels &&
                      Loop.Condition.empty();
             })))
          return false;
    }
    return true;
  }

  /// Whether \p Target lies in a variable that no mapping holds.
  bool isOwn(const Expr *Target) const {
    const Expr *Root = rootOf(Target);
    const VarDecl *Variable = variableOf(Root);
    if (!Variable || Variable->getType()->isReferenceType() ||
        (Root != Target->IgnoreParens() && mayHoldAddress(Variable->getType())))
      return false;
    return K.declares(Variable) ||
           K.privateFor(P, {Root, Variable, Effect::Write}) ||
           llvm::any_of(K.Captures, [&](const Capture &C) {
             return C.Variable == Variable && C.Form == Capture::Value;
           });
  }

  /// Fills in what \p Trips neighbouring iterations read.
  bool measure(CachedArray &Array, int64_t Trips) {
    if (!Found)
      Found = findAccesses(P, loop(), nullptr, Goal::ProvedExtent);
    if (!Found->Index || !Found->Opaque.empty() || !Found->Assumed.isTrue())
      return false;
    std::optional<int64_t> Step;
    Interval Span{INT64_MAX, INT64_MIN};
    llvm::DenseSet<const Expr *> Seen;
    for (const Access &One : Found->All) {
      if (!One.Lvalue ||
          !llvm::is_contained(Array.Reads, One.Lvalue->IgnoreParens()))
        continue;
      if (!One.Where.From || One.Where.Flattened ||
          One.Where.Selectors.size() != 1)
        return false;
      Seen.insert(One.Lvalue->IgnoreParens());
      for (auto Which : {Symbols::End::Least, Symbols::End::Greatest}) {
        Test Assumed = One.Assumed;
        std::optional<Polynomial> Bound =
            Found->Table.bound(Which, One.Where.Selectors.front().Index,
                               One.facts(), Assumed, *Found->Index);
        if (!Bound || !Assumed.isTrue())
          return false;
        auto [Scale, Rest] = Bound->divide(Polynomial::of(*Found->Index));
        std::optional<int64_t> Offset = Rest.constant();
        if (!Scale.constant() || !Offset || *Scale.constant() < 0 ||
            *Scale.constant() > MostBytes || *Offset < INT32_MIN ||
            *Offset > INT32_MAX || (Step && Step != Scale.constant()))
          return false;
        Step = Scale.constant();
        Span = {std::min(Span.Least, *Offset),
                std::max(Span.Greatest, *Offset)};
      }
    }
    if (Seen.size() != Array.Reads.size())
      return false;
    Array.First = Span.Least;
    Array.Step = *Step;
    Array.Length = (Trips - 1) * *Step + Span.Greatest - Span.Least + 1;
    return true;
  }

  const Program &P;
  Kernel &K;
  std::unique_ptr<AccessList> Found;
  int64_t Total = 0;
};

} // namespace

void planCaches(const Program &P, Kernel &K) {
  if (!K.Region->isLEO())
    CachePlanner(P, K).run();
}

} // namespace offloadcc
