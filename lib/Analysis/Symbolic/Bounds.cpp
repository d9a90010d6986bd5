#include "offloadcc/Analysis/Symbolic/Bounds.h"
#include "Footprints.h"
#include "offloadcc/Analysis/Symbolic/Aliasing.h"
#include "offloadcc/Analysis/Symbolic/CertainAccesses.h"
#include "offloadcc/Analysis/Symbolic/Extent.h"
#include "offloadcc/Analysis/Symbolic/FormulaText.h"
#include "llvm/ADT/ScopeExit.h"

using namespace clang;

namespace offloadcc {
namespace {

/// A region's accesses, in which nothing counts as fixed that the region is
/// seen to change.
class RegionAccesses {
public:
  RegionAccesses(const Program &P, const Construct &Region, Goal Purpose);

  /// When the values that \p Formulas read stay as they are throughout the
  /// region. Lists in \p Reads those that the device may have a copy of.
  Test keepsValues(ArrayRef<Formula> Formulas, std::vector<HostRead> &Reads);

  std::unique_ptr<AccessList> Found;
  std::map<const Origin *, std::vector<const Access *>> ByOrigin;

private:
  void index();
  bool isInMemory(const Access &Read) const;
  bool mayBeHit(const Access &Read, const Access &Write) const;
  bool isUnstable(const Access &Read) const;

  const Program &P;
  const Construct &Region;
  const Aliasing &Alias;
  /// What code that is not seen may do to the data that it is handed.
  std::deque<Access> Unseen;
  /// One for each origin and type.
  std::vector<const Access *> Writes;
  /// The first read of each leaf.
  std::map<Formula, const Access *> Leaves;
  std::optional<Footprints> Ranges;
};

RegionAccesses::RegionAccesses(const Program &P, const Construct &Region,
                               Goal Purpose)
    : Found(findAccesses(P, Region.Body, Purpose)), P(P), Region(Region),
      Alias(aliasingIn(P, Region.Function)) {
  index();
  llvm::DenseSet<const Expr *> Unstable;
  for (const Access &Read : Found->All)
    if (!Read.Writes && (!Read.Leaf.empty() || Read.Where.scalarVariable()) &&
        isInMemory(Read) && Found->Table.spend(Writes.size() / 8) &&
        isUnstable(Read))
      Unstable.insert(Read.Lvalue);
  if (Unstable.empty() || Found->Table.isExhausted())
    return;
  Found = findAccesses(P, Region.Body, Purpose, std::move(Unstable));
  index();
}

void RegionAccesses::index() {
  Unseen.clear();
  ByOrigin.clear();
  Writes.clear();
  Leaves.clear();
  for (Origin &From : Found->Origins) {
    if (!From.isLost() || Found->Opaque.empty())
      continue;
    QualType Type = From.Written ? From.Written->getType() : P.Context.CharTy;
    if (Type->isPointerType() && !From.isSingleObject())
      Type = Type->getPointeeType();
    Unseen.push_back(
        {{&From, {{Selector::Element, Polynomial::of(Polynomial::Anything)}}},
         From.Written,
         P.Context.getBaseElementType(Type),
         always(),
         /*Writes=*/true,
         /*Atomic=*/false,
         /*Conditional=*/true,
         /*ByNameInCallee=*/true});
  }
  std::vector<const Access *> All;
  std::set<std::tuple<Group, const void *, const void *, bool>> Kinds;
  for (const Access &One : llvm::concat<const Access>(Found->All, Unseen)) {
    ByOrigin[One.Where.From].push_back(&One);
    if (One.Where.From)
      All.push_back(&One);
    if (!One.Leaf.empty())
      Leaves.try_emplace(One.Leaf, &One);
    const std::vector<Selector> &Parts = One.Where.Selectors;
    auto Member = llvm::find_if(
        llvm::reverse(Parts), [](const Selector &Part) { return Part.Field; });
    if (One.Writes &&
        Kinds
            .emplace(groupOf(One), One.Type.getAsOpaquePtr(),
                     Member == Parts.rend() ? nullptr : Member->Field,
                     One.ByNameInCallee)
            .second)
      Writes.push_back(&One);
  }
  Ranges.emplace(P, Found->Table, All);
}

/// False for a scalar that only its name leads to on the device.
bool RegionAccesses::isInMemory(const Access &Read) const {
  const VarDecl *Scalar = Read.Where.scalarVariable();
  return !Scalar || (Alias.mayWriteThroughPointer(Scalar) &&
                     (Region.Kind == DirectiveKind::Kernels ||
                      Read.ByNameInCallee || P.Mapped.contains(Scalar)));
}

/// The interpreter itself keeps track of assignments to a scalar's name.
bool RegionAccesses::mayBeHit(const Access &Read, const Access &Write) const {
  if (Read.Where.scalarVariable() && Write.Where.From == Read.Where.From)
    return Write.ByNameInCallee || Read.ByNameInCallee;
  return isInMemory(Write) && !Alias.areApart(Read, Write);
}

/// Whether no test at run time could show that \p Read keeps its value.
bool RegionAccesses::isUnstable(const Access &Read) const {
  const VarDecl *Scalar = Read.Where.scalarVariable();
  const VarDecl *Object = Read.Where.From->Object;
  if (!Found->Opaque.empty() && Object && Object->hasGlobalStorage() &&
      P.Mapped.contains(Object))
    return true;
  // A value that the region has stored in a local variable has no leaf.
  bool IsStored = Scalar && Read.Leaf.empty() && Scalar->hasLocalStorage();
  return llvm::any_of(Writes, [&](const Access *Write) {
    return (!Write->Where.From || groupOf(*Write) == groupOf(Read) ||
            IsStored) &&
           mayBeHit(Read, *Write);
  });
}

Test RegionAccesses::keepsValues(ArrayRef<Formula> Formulas,
                                 std::vector<HostRead> &Reads) {
  Symbols &Table = Found->Table;
  Test Result = true;
  // A value is only as fixed as the pointers that lead to it.
  llvm::SetVector<const Access *> Used;
  auto Add = [&](const Formula &Leaf) {
    if (auto Read = Leaves.find(Leaf); Read != Leaves.end())
      Used.insert(Read->second);
  };
  for (const Formula &Each : Formulas)
    llvm::for_each(Each.leaves(), Add);
  for (size_t At = 0; At < Used.size(); ++At) {
    const Access &Read = *Used[At];
    Add(Read.Where.From->Address);
    const VarDecl *Scalar = Read.Where.scalarVariable();
    if (isInMemory(Read))
      for (const Access *Write : Writes)
        if (mayBeHit(Read, *Write))
          Result = Result &
                   (Write->Where.From ? Ranges->missesScalar(*Write, Read) |
                                            Ranges->areDisjoint(*Write, Read)
                                      : Test(false));
    if (Read.Type->isPointerType() ||
        (Scalar && !Alias.mayWriteThroughPointer(Scalar) &&
         !P.Mapped.contains(Scalar)))
      continue;
    Formula Address = Ranges->addressOf(Read);
    if (Address.empty())
      return false;
    const Expr *Spelling = Read.Leaf.expression();
    Reads.push_back({Table.precondition(Address).select(Address),
                     static_cast<uint64_t>(
                         P.Context.getTypeSizeInChars(Read.Type).getQuantity()),
                     P.text(Spelling ? Spelling : Read.Site), Scalar});
  }
  return Result;
}

std::unique_ptr<RegionAccesses>
findRegionAccesses(const Program &P, const Construct *Region, Goal Purpose) {
  return std::make_unique<RegionAccesses>(P, *Region, Purpose);
}

/// `start:length`, for -Minfo.
std::string forPeople(const Program &P, const Symbols &Table,
                      const Extent &Whole) {
  auto Describe = [&](const Polynomial &Value) {
    return Table.varies(Value)
               ? "..."
               : describe(Table.formula(Value),
                          [&](const Expr *E) { return P.text(E); });
  };
  return P.Opts.Info
             ? Describe(Whole.UsualStart) + ":" + Describe(Whole.UsualLength)
             : "";
}

/// The columns of `Target[i][j]`, if every row is touched alike. Otherwise a
/// row may be shorter than the others.
std::optional<Extent> findColumns(Symbols &Table,
                                  ArrayRef<const Access *> Accesses) {
  std::vector<Subscript> All;
  for (const Access &One : llvm::make_pointee_range(Accesses)) {
    const std::vector<Selector> &Parts = One.Where.Selectors;
    if (Parts.size() == 1 && !One.Writes)
      continue;
    if (Parts.size() < 3 || !hasNoGuard(Table, One) ||
        !sweepsFixedRange(Table, Parts[2].Index) ||
        llvm::any_of(Parts[2].Index.symbols(), [&](SymbolId Id) {
          return Table.varies(Id) && Parts[0].Index.mentions(Id);
        }))
      return std::nullopt;
    All.push_back({Parts[2].Index, One.When});
  }
  return All.empty() ? std::nullopt : exactExtent(Table, All);
}

SectionInference infer(const Program &P, const Construct &Region,
                       const Expr *Pointer, RegionAccesses &Accesses) {
  AccessList &Found = *Accesses.Found;
  Symbols &Table = Found.Table;
  auto Unknown = [&] {
    return SectionInference{
        .IsPastLimit = Table.isExhausted() ||
                       collectUses(P, Region.Body).LoopDepth > DeepestNest};
  };
  auto Target = llvm::find_if(Found.Origins, [&](const Origin &Candidate) {
    return (!Candidate.Object || Pointer->getType()->isArrayType()) &&
           Candidate.Written && !Candidate.isSingleObject() &&
           isSameExpression(Candidate.Written, Pointer);
  });
  if (Table.isExhausted() || Target == Found.Origins.end() ||
      Target->isLost() ||
      collectUses(P, Region.Body).Changed.contains(variableOf(Pointer)))
    return Unknown();
  // `s[k].p` may be `s[0].p`, and so may `rows[k]` be `rows[0]`.
  auto HasRows = [&](const Origin *From) {
    return llvm::any_of(Accesses.ByOrigin[From], [](const Access *One) {
      return One->Where.followsPointer();
    });
  };
  for (const Origin *Holder = Target->Parent; Holder; Holder = Holder->Parent)
    if (HasRows(Holder))
      return {};

  ArrayRef<const Access *> Own = Accesses.ByOrigin[&*Target];
  std::vector<Subscript> All;
  bool Written = false;
  Test Assumed = Found.Assumed;
  for (const Access &One : llvm::make_pointee_range(Own)) {
    const Polynomial &Index = One.Where.Selectors.front().Index;
    All.push_back({Index, One.When});
    Written |= One.Writes;
    Assumed = Assumed & One.Assumed;
    if (One.Where.Flattened &&
        (!Table.varies(Index) || One.Where.Selectors[1].Field))
      return {};
  }
  // Each pointer has a budget of its own, so the order does not matter.
  Table.allow(20000 + 400 * Own.size());
  llvm::scope_exit Restore([&] { Table.allow(1); });
  std::optional<Extent> Whole = exactExtent(Table, All), Columns;
  if (!Whole)
    return Unknown();
  if (Pointer->getType()->getPointeeOrArrayElementType()->isPointerType()) {
    // A row that is reached at a fixed subscript has an origin of its own.
    Columns = findColumns(Table, Own);
    if (!Columns || llvm::any_of(Found.Origins, [&](const Origin &Row) {
          return Row.Parent == &*Target;
        }))
      return Unknown();
  }

  InferredSection Result{.Start = {},
                         .Length = {},
                         .Written = Written,
                         .Text = forPeople(P, Table, *Whole),
                         .MayOvershoot = !Whole->Certain};
  std::vector<Formula> Used = {Whole->Start, Whole->Length, Target->Address};
  if (Columns)
    Used.insert(Used.end(), {Columns->Start, Columns->Length});
  Used.push_back(Assumed.formula());
  Assumed = Assumed & Accesses.keepsValues(Used, Result.Reads);
  if (Assumed.isFalse() || !Assumed.canEvaluate())
    return Unknown();
  Assumed = Table.precondition(Assumed.formula()) & Assumed;
  Result.Start = Assumed.select(Whole->Start);
  Result.Length = Assumed.select(Whole->Length);
  if (Columns) {
    Result.RowStart = Assumed.select(Columns->Start);
    Result.RowLength = Assumed.select(Columns->Length);
    Result.Text += "][" + forPeople(P, Table, *Columns);
  }
  return {Result};
}

} // namespace

SectionInference inferSection(const Program &P, const Construct &Region,
                              const Expr *Pointer) {
  RegionAccesses &Accesses =
      *P.remember<findRegionAccesses>(&Region, Goal::Extent);
  // A loop that may wrap should cost only the pointers that depend on it.
  if (!Accesses.Found->Assumed.isTrue())
    if (SectionInference Proved =
            infer(P, Region, Pointer,
                  *P.remember<findRegionAccesses>(&Region, Goal::ProvedExtent));
        Proved.Section && !Proved.Section->MayOvershoot)
      return Proved;
  return infer(P, Region, Pointer, Accesses);
}

} // namespace offloadcc
