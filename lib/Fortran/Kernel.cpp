#include "Kernel.h"
#include "Captures.h"
#include "CheckMarkers.h"
#include "Items.h"
#include "Sharing.h"
#include "offloadcc/kernel.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

/// The size of LastValue, in runtime/fortran/kernel/Helpers.cpp.
constexpr int64_t LastValueSize = 40;

/// How the helpers of a reduction name its type.
std::string suffixOf(Builder &B, Type Element) {
  if (auto Pair = dyn_cast<ComplexType>(Element))
    return "c" + suffixOf(B, Pair.getElementType());
  if (fir::isa_real(Element))
    return fmt::format("f{}", Element.getIntOrFloatBitWidth());
  return fmt::format("i{}", 8 * *B.sizeOf(Element));
}

class Outliner {
public:
  Outliner(Builder &B, ComputeRegion &R, const Launch &Planned)
      : B(B), R(R), Planned(Planned) {}

  void run(const Sizes &Asked);

private:
  /// What the last gang is to finish, in the body's values.
  struct Result {
    std::string Helper;
    SmallVector<Value, 4> Args;
    std::string Name;
    Value Address, Size;
  };

  void addScalarItems();
  void makeFunctions();
  void shareLoops();
  unsigned passAddress(Value Scalar);
  unsigned passTotals(Value Size);
  void addReduction(const Reduction &Each);
  void addLastValue(Value Variable, Value When);
  void finishResults();

  Builder &B;
  ComputeRegion &R;
  const Launch &Planned;
  func::FuncOp Entry, Body;
  /// Stand-ins, before which code is added.
  Operation *OnHost = nullptr, *InBody = nullptr;
  std::optional<Captures> Passed;
  /// For each of Launch::LastValues, the piece that last set it, from 1.
  SmallVector<Value> Whens;
  SmallVector<Result> Results;
};

void Outliner::addScalarItems() {
  VariableSet Returned = Planned.LastValues;
  for (const Reduction &Each : Planned.Reductions)
    Returned.insert(Each.Variable);
  for (Value Each : Planned.InPlace)
    if (Planned.Scalars.Written.contains(Each) ||
        R.SharedScalars.contains(Each))
      Returned.insert(Each);
  for (Value Each : Returned) {
    if (!isScalar(Each) ||
        llvm::any_of(R.listingsOf(Each, nameOf(Each)), [&](const Listing &One) {
          return One.Owner == &R.Source ||
                 One.Listed->Kind == ClauseKind::DevicePtr;
        }))
      continue;
    bool IsSure = llvm::any_of(accessesIn(Planned.First, Planned.Last),
                               [&](const Access &Made) {
                                 return Made.Ref.Root == Each && Made.Writes &&
                                        (Made.IsExact || Made.IsAtomic);
                               });
    // An argument that is only passed on may be a constant.
    addItem(B,
            OFFLOADCC_IMPLICIT | OFFLOADCC_EXACT | OFFLOADCC_IN |
                OFFLOADCC_OUT | (IsSure ? 0 : OFFLOADCC_CONSTANT),
            nameOf(Each), Each);
  }
}

void Outliner::makeFunctions() {
  const Place &At = R.Source.Written.At;
  std::string Name = fmt::format("offloadcc_{}_{}k{}", procedureOf(OnHost),
                                 At.Line, B.Job.Result.Kernels.size());
  Type Slots = B.getRefType(
      fir::SequenceType::get({fir::SequenceType::getUnknownExtent()}, B.Word));
  Entry = B.addFunction(Name, Slots);
  Body = B.addFunction(Name + "body", Slots);
  B.Job.Result.Kernels.push_back({Name, Name + "body", At});
  B.setInsertionPointToStart(Entry.addEntryBlock());
  B.make<func::ReturnOp>();
  Block *Statements = Body.addEntryBlock();
  B.setInsertionPointToStart(Statements);
  InBody = B.make<fir::UndefOp>(B.Word);
  Statements->getOperations().splice(
      Statements->end(), Planned.First->getBlock()->getOperations(),
      Planned.First->getIterator(), std::next(Planned.Last->getIterator()));
  B.setInsertionPointToEnd(Statements);
  B.make<func::ReturnOp>();
}

void Outliner::shareLoops() {
  for (Operation *Each : Planned.InOrder)
    leaveToOneGang(B, Each);
  for (const Nest &Each : Planned.Nests) {
    Value Piece = shareOut(B, Each);
    for (Value Variable : Planned.LastValues) {
      B.setInsertionPoint(InBody);
      Whens.push_back(B.local(B.Word));
      B.storeUnchecked(B.number(0), Whens.back());
      for (const Access &Made : accessesIn(Each.Loops.front()))
        if (Made.Ref.Root == Variable && Made.Writes) {
          B.after(Made.Op);
          B.storeUnchecked(B.make<arith::AddIOp>(Piece, B.number(1)),
                           Whens.back());
        }
    }
  }
}

unsigned Outliner::passAddress(Value Scalar) {
  return Passed->addSlot([&] {
    B.call("offloadcc_fortran_capture",
           {B.number(OFFLOADCC_BY_OBJECT), B.text(nameOf(Scalar)), Scalar,
            B.number(*B.sizeOf(fir::unwrapRefType(Scalar.getType())))});
  });
}

unsigned Outliner::passTotals(Value Size) {
  return Passed->addSlot([&] {
    B.call("offloadcc_fortran_capture",
           {B.number(OFFLOADCC_BY_SCRATCH), B.text("the gangs' totals"),
            B.null(), Size});
  });
}

void Outliner::addReduction(const Reduction &Each) {
  Type Element = hlfir::getFortranElementType(Each.Variable.getType());
  std::string Suffix = suffixOf(B, Element), Name = nameOf(Each.Variable);
  if (!llvm::is_contained({"i8", "i16", "i32", "i64", "f32", "f64", "f80"},
                          StringRef(Suffix).ltrim('c')))
    return B.Job.Diags.error(R.Source.Written.At,
                             "a reduction cannot have the kind of '" + Name +
                                 "'");
  Value Own = Passed->import(Each.Variable), Count, Offset;
  unsigned Target;
  B.setInsertionPoint(OnHost);
  if (isScalar(Each.Variable)) {
    Target = passAddress(Each.Variable);
    Count = B.number(1);
  } else {
    Value Whole = B.describe(Each.Variable), Part = Whole;
    if (Each.Section) {
      IRMapping Copies;
      Part = B.describe(
          B.recompute(Each.Section->Entity, Copies, [&](Operation *Op) {
            return Op->getBlock() == &Each.Section->Steps;
          }));
    }
    Count = B.call("offloadcc_fortran_reduced", {B.text(Name), Part}, B.Word);
    Offset = B.call("offloadcc_fortran_offset", {Whole, Part}, B.Word);
    Target = Passed->addSlot([&] {
      B.call("offloadcc_fortran_object", {B.text(Name), Part, B.number(1)});
    });
  }
  unsigned Totals =
      passTotals(B.make<arith::MulIOp>(Count, B.number(*B.sizeOf(Element))));
  Count = Passed->import(Count);
  Offset = Offset ? Passed->import(Offset) : Offset;

  B.setInsertionPoint(InBody);
  if (Offset) {
    Value First = B.as(B.Word, B.make<fir::BoxAddrOp>(B.describe(Own)));
    Own = B.as(B.Pointer, B.make<arith::SubIOp>(First, Offset));
  }
  Value Kind = B.number(static_cast<int>(Each.Kind));
  Value Buffer = Passed->slot(Totals, B.Pointer);
  // An absent argument has no total.
  if (Value IsPresent = Offset ? Value() : B.presenceOf(Own))
    Count = B.make<arith::SelectOp>(IsPresent, Count, B.number(0));
  B.call("offloadcc_fortran_start_" + Suffix, {Kind, Own, Count});
  Value Address = Passed->slot(Target, B.Pointer);
  Results.push_back(
      {"offloadcc_fortran_finish_" + Suffix,
       {Kind, Address, Count, Buffer},
       Name,
       Address,
       B.make<arith::MulIOp>(Count, B.number(*B.sizeOf(Element)))});
  B.setInsertionPoint(Body.front().getTerminator());
  B.call("offloadcc_fortran_gather_" + Suffix, {Kind, Own, Count, Buffer});
}

void Outliner::addLastValue(Value Variable, Value When) {
  Value Own = Passed->import(Variable);
  B.setInsertionPoint(OnHost);
  unsigned Target = passAddress(Variable);
  unsigned Totals = passTotals(B.number(LastValueSize));
  B.setInsertionPoint(Body.front().getTerminator());
  Value Size = B.number(*B.sizeOf(fir::unwrapRefType(Variable.getType())));
  if (Value IsPresent = B.presenceOf(Own))
    Size = B.make<arith::SelectOp>(IsPresent, Size, B.number(0));
  Value Buffer = Passed->slot(Totals, B.Pointer);
  B.call("offloadcc_fortran_gather_last",
         {Own, Size, B.loadUnchecked(When), Buffer});
  Value Address = Passed->slot(Target, B.Pointer);
  Results.push_back({"offloadcc_fortran_finish_last",
                     {Address, Size, Buffer},
                     nameOf(Variable),
                     Address,
                     Size});
}

void Outliner::finishResults() {
  if (Results.empty())
    return;
  B.setInsertionPoint(Body.front().getTerminator());
  B.enterIf(B.compare(arith::CmpIPredicate::ne,
                      B.call("offloadcc_fortran_gang_is_last", {}, B.Word),
                      B.number(0)));
  for (const Result &Each : Results) {
    // The helper's own accesses are not announced.
    if (B.Job.Opts.Checks && Each.Helper != "offloadcc_fortran_finish_last")
      markBytes(B, Each.Name, Each.Address, Each.Size, /*Writes=*/false);
    if (B.Job.Opts.Checks)
      markBytes(B, Each.Name, Each.Address, Each.Size, /*Writes=*/true);
    B.call(Each.Helper, Each.Args);
  }
}

void Outliner::run(const Sizes &Asked) {
  Location Directive = B.Loc;
  addScalarItems();
  Work Estimate = estimateWork(B, Planned);
  OnHost = B.make<fir::UndefOp>(B.Word);
  makeFunctions();
  shareLoops();
  B.Loc = Directive;
  Passed.emplace(B, R, Planned, OnHost, Entry.front().getTerminator(), InBody);
  Passed->importAll();
  for (const Reduction &Each : Planned.Reductions)
    addReduction(Each);
  for (auto [Variable, When] : llvm::zip(Planned.LastValues, Whens))
    addLastValue(Variable, When);
  finishResults();
  Passed->finishEntry();
  watchForRaces(B, R, Planned.Watched, Passed->scratchVariables());
  B.Loc = Directive;
  InBody->erase();

  unsigned Levels = Planned.HasGangs        ? unsigned{OFFLOADCC_GANG}
                    : Planned.Nests.empty() ? 0
                                            : Planned.Nests.front().Levels;
  if (Passed->usesScratch())
    Levels &= OFFLOADCC_GANG;
  B.setInsertionPointAfter(OnHost);
  OnHost->erase();
  // Each gang that is asked for would need its own private arrays.
  bool TakesGangs = Planned.HasGangs || (Levels && !Passed->usesScratch());
  Value None = B.number(0);
  if (Levels)
    B.call("offloadcc_fortran_sizes",
           {TakesGangs ? Asked.Gangs[0] : None,
            TakesGangs ? Asked.Gangs[1] : None,
            TakesGangs ? Asked.Gangs[2] : None, Asked.Workers, Asked.Lanes});
  Value Kernel =
      B.make<fir::AddrOfOp>(Entry.getFunctionType(), SymbolRefAttr::get(Entry));
  B.call("offloadcc_fortran_launch",
         {Kernel, B.number(Levels), Estimate.Iterations, Estimate.Cost});
}

} // namespace

void outline(Builder &B, ComputeRegion &R, const Launch &Planned,
             const Sizes &Asked) {
  Outliner(B, R, Planned).run(Asked);
}

} // namespace offloadcc::fortran
