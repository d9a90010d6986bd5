#include "Structure.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

using Blocks = llvm::SmallSetVector<Block *, 16>;

/// What can be reached from \p Start without passing \p Stop.
Blocks reachedFrom(Block *Start, Block *Stop) {
  Blocks Found;
  if (Start != Stop)
    Found.insert(Start);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (Block *Each : Found[Next]->getSuccessors())
      if (Each != Stop)
        Found.insert(Each);
  return Found;
}

bool returns(Block *Last) {
  return !Last->getNumSuccessors() && !isa<fir::UnreachableOp>(Last->back());
}

/// Whether only \p Before leads into \p Inside, and nothing returns from it.
bool isClosed(const Blocks &Inside, Block *Before) {
  return !Inside.contains(Before) && llvm::none_of(Inside, [&](Block *Each) {
    return returns(Each) ||
           llvm::any_of(Each->getPredecessors(), [&](Block *From) {
             return From != Before && !Inside.contains(From);
           });
  });
}

/// Joins \p First with the blocks that only it branches to.
void mergeChain(Block *First) {
  while (auto Branch = dyn_cast<cf::BranchOp>(First->back())) {
    Block *Next = Branch.getDest();
    if (Next == First || !Next->getSinglePredecessor() ||
        Next->getNumArguments())
      return;
    Branch.erase();
    First->getOperations().splice(First->end(), Next->getOperations());
    Next->erase();
  }
}

/// Returns a block that starts at \p First, and that the old one branches to.
Block *splitBefore(Builder &B, Operation *First) {
  Block *Old = First->getBlock(), *New = Old->splitBlock(First);
  B.setInsertionPointToEnd(Old);
  cf::BranchOp::create(B, First->getLoc(), New);
  return New;
}

/// Moves the terminator of \p Before, and all that runs between it and \p Stop,
/// into one operation. Returns null if a branch enters or leaves that code.
scf::ExecuteRegionOp encloseUntil(Builder &B, Block *Before, Block *Stop) {
  Blocks Inside;
  for (Block *Each : Before->getSuccessors())
    Inside.insert_range(reachedFrom(Each, Stop));
  if (!isClosed(Inside, Before) || Stop->getNumArguments())
    return nullptr;
  Operation *Branch = Before->getTerminator();
  B.before(Branch);
  auto Holder = B.make<scf::ExecuteRegionOp>(TypeRange());
  B.make<cf::BranchOp>(Stop);
  Block *Entry = &Holder.getRegion().emplaceBlock();
  Block *Exit = &Holder.getRegion().emplaceBlock();
  Branch->moveBefore(Entry, Entry->end());
  for (Block &Each : llvm::make_early_inc_range(*Before->getParent()))
    if (Inside.contains(&Each))
      Each.moveBefore(Exit);
  for (BlockOperand &Edge : llvm::make_early_inc_range(Stop->getUses()))
    if (Holder->isProperAncestor(Edge.getOwner()))
      Edge.set(Exit);
  B.setInsertionPointToEnd(Exit);
  B.make<scf::YieldOp>();
  for (Block &Each : Holder.getRegion())
    mergeChain(&Each);
  return Holder;
}

/// flang's DO with branches keeps its trips in a temporary:
///
///   preheader: trips = (last - first + step) / step; index = first
///   header:    if (trips > 0) go to body, else to exit
///   latch:     trips = trips - 1; index = index + step; go to header
struct BranchLoop {
  Block *Preheader, *Header, *Latch;
  fir::StoreOp SetsTrips, SetsIndex;
  fir::LoadOp LatchStart;
  Value Last, Step;
};

std::optional<BranchLoop> matchLoop(Block *Header) {
  auto Test = dyn_cast<cf::CondBranchOp>(Header->back());
  auto Count = dyn_cast<fir::LoadOp>(Header->front());
  auto Trips =
      Count ? Count.getMemref().getDefiningOp<fir::AllocaOp>() : nullptr;
  if (!Test || !Trips || Trips.getBindcName() ||
      llvm::range_size(Header->getPredecessors()) != 2)
    return std::nullopt;
  BranchLoop Found{};
  Found.Header = Header;
  for (Operation *By : Trips->getUsers()) {
    auto Store = dyn_cast<fir::StoreOp>(By);
    if (Store && Store.getValue().getDefiningOp<arith::DivSIOp>())
      Found.SetsTrips = Store;
    else if (!Store && By != Count)
      Found.LatchStart = dyn_cast<fir::LoadOp>(By);
  }
  if (!Found.SetsTrips || !Found.LatchStart)
    return std::nullopt;
  Found.Preheader = Found.SetsTrips->getBlock();
  Found.Latch = Found.LatchStart->getBlock();
  Found.SetsIndex =
      dyn_cast_or_null<fir::StoreOp>(Found.Preheader->back().getPrevNode());
  auto Divide = Found.SetsTrips.getValue().getDefiningOp<arith::DivSIOp>();
  auto Add = Divide.getLhs().getDefiningOp<arith::AddIOp>();
  auto Subtract = Add ? Add.getLhs().getDefiningOp<arith::SubIOp>() : nullptr;
  for (Block *Each : {Found.Preheader, Found.Latch})
    if (Each->getNumSuccessors() != 1 || Each->getSuccessor(0) != Header)
      return std::nullopt;
  if (!Subtract || !Found.SetsIndex ||
      Found.SetsIndex.getValue() != Subtract.getRhs())
    return std::nullopt;
  Found.Last = Subtract.getLhs();
  Found.Step = Divide.getRhs();
  return Found;
}

/// Returns false, and changes nothing, if the loop has another way out.
bool raise(Builder &B, BranchLoop Old) {
  auto Test = cast<cf::CondBranchOp>(Old.Header->back());
  Block *Exit = Test.getFalseDest();
  Blocks Body = reachedFrom(Test.getTrueDest(), Old.Header);
  if (!isClosed(Body, Old.Header) || Body.contains(Exit) ||
      !Body.contains(Old.Latch))
    return false;
  Block *Latch = splitBefore(B, Old.LatchStart);
  Block *Start =
      splitBefore(B, &Test.getTrueDest()->front())->getSinglePredecessor();
  scf::ExecuteRegionOp Statements = encloseUntil(B, Start, Latch);

  B.before(Old.SetsIndex);
  Value Index = Old.SetsIndex.getMemref();
  auto Loop = makeLoop(B, Index, Old.SetsIndex.getValue(), Old.Last, Old.Step);
  Statements->moveBefore(&*B.getInsertionPoint());
  // The index of a DO CONCURRENT has no symbol.
  if (auto Variable = Index.getDefiningOp<hlfir::DeclareOp>())
    if (auto Storage = Variable.getMemref().getDefiningOp<fir::AllocaOp>();
        Storage && !Storage.getUniqName())
      Loop->setAttr(ConcurrentAttribute, B.getUnitAttr());
  Old.SetsIndex.getValueMutable().set(Loop.getResult(0));
  Old.Preheader->back().setSuccessor(Exit, 0);
  for (Block *Each : {Old.Header, Start, Latch})
    Each->dropAllReferences();
  for (Block *Each : {Old.Header, Start, Latch})
    Each->erase();
  // The count and the step are now only stored.
  for (auto Store :
       llvm::make_early_inc_range(Old.Preheader->getOps<fir::StoreOp>()))
    if (Store.getMemref().getDefiningOp<fir::AllocaOp>() &&
        Store.getMemref().hasOneUse())
      Store.erase();
  return true;
}

/// Leaves \p Body with one block, where its branches meet again.
void encloseBranches(Builder &B, Region &Body) {
  Block *Entry = &Body.front();
  for (bool Again = true; std::exchange(Again, false);) {
    mergeChain(Entry);
    for (Block &Stop : llvm::drop_begin(Body)) {
      Blocks Inside = reachedFrom(Entry, &Stop);
      if (llvm::all_of(Stop.getPredecessors(),
                       [&](Block *From) { return Inside.contains(From); }) &&
          (Again = encloseUntil(B, Entry, &Stop)))
        break;
    }
  }
}

} // namespace

scf::ExecuteRegionOp encloseBetween(Builder &B, Operation *Begin,
                                    Operation *End) {
  if (Begin->getParentRegion() != End->getParentRegion())
    return nullptr;
  Block *Stop = splitBefore(B, End);
  splitBefore(B, Begin->getNextNode());
  scf::ExecuteRegionOp Holder = encloseUntil(B, Begin->getBlock(), Stop);
  if (!Holder || !Stop->getSinglePredecessor())
    return nullptr;
  mergeChain(Begin->getBlock());
  return Holder;
}

scf::ExecuteRegionOp encloseLoopAfter(Builder &B, Operation *Marker,
                                      bool &IsMissing) {
  IsMissing = true;
  mergeChain(Marker->getBlock());
  Operation *Op = Marker->getNextNode();
  for (; !isa<fir::DoLoopOp, fir::DoConcurrentOp>(Op) && Op->getNextNode();
       Op = Op->getNextNode())
    if (isa<hlfir::AssignOp>(Op) && referenceOf(Op->getOperand(1)).variable())
      return nullptr;
  if (Op->getNextNode()) {
    // A DO is followed by the store of its index's last value.
    return enclose(B, Marker->getNextNode(),
                   Op->getNumResults() ? Op->getNextNode() : Op);
  }

  auto Branch = dyn_cast<cf::BranchOp>(Op);
  if (!Branch || Branch.getDest()->getSinglePredecessor())
    return nullptr;
  IsMissing = false;
  Block *Header = Branch.getDest();
  Block *Before = Marker->getBlock();
  splitBefore(B, Marker->getNextNode());
  // Blocks are in the order of the source, and the last branches back.
  Block *Exit = nullptr;
  for (Block *Each = Header; Each; Each = Each->getNextNode())
    if (llvm::is_contained(Each->getSuccessors(), Header))
      Exit = Each->getNextNode();
  scf::ExecuteRegionOp Holder = Exit ? encloseUntil(B, Before, Exit) : nullptr;
  if (Holder)
    mergeChain(Before);
  return Holder;
}

scf::ExecuteRegionOp enclose(Builder &B, Operation *First, Operation *Last) {
  B.before(First);
  auto Holder = B.make<scf::ExecuteRegionOp>(TypeRange());
  Block &Body = Holder.getRegion().emplaceBlock();
  Body.getOperations().splice(Body.end(), First->getBlock()->getOperations(),
                              First->getIterator(),
                              std::next(Last->getIterator()));
  B.setInsertionPointToEnd(&Body);
  B.make<scf::YieldOp>();
  return Holder;
}

bool dissolve(scf::ExecuteRegionOp Holder) {
  Block &Body = Holder.getRegion().front();
  if (!Holder.getRegion().hasOneBlock() || !isa<scf::YieldOp>(Body.back()))
    return false;
  Holder->getBlock()->getOperations().splice(Holder->getIterator(),
                                             Body.getOperations(), Body.begin(),
                                             std::prev(Body.end()));
  Holder.erase();
  return true;
}

void raiseLoops(Builder &B, scf::ExecuteRegionOp Root) {
  Region &Body = Root.getRegion();
  for (bool Again = true; std::exchange(Again, false);)
    for (Block &Header : Body)
      if (std::optional<BranchLoop> Found = matchLoop(&Header);
          Found && (Again = raise(B, *Found)))
        break;
  SmallVector<scf::ExecuteRegionOp> Inner;
  Body.walk<WalkOrder::PreOrder>([&](scf::ExecuteRegionOp Each) {
    Inner.push_back(Each);
    return WalkResult::skip();
  });
  for (scf::ExecuteRegionOp Each : Inner) {
    raiseLoops(B, Each);
    if (Each->getDiscardableAttrs().empty())
      dissolve(Each);
  }
  for (Block &Each : Body)
    mergeChain(&Each);
  encloseBranches(B, Body);
}

Value indexOf(fir::DoLoopOp Loop) {
  auto Store = dyn_cast<fir::StoreOp>(Loop.getBody()->front());
  return Store && Loop.getNumIterOperands() == 1 &&
                 Store.getValue() == Loop.getRegionIterArgs().front()
             ? referenceOf(Store.getMemref()).Root
             : Value();
}

fir::DoLoopOp makeLoop(Builder &B, Value Index, Value First, Value Last,
                       Value Step) {
  Type Counter = B.getIndexType(), Own = fir::unwrapRefType(Index.getType());
  auto Loop = B.make<fir::DoLoopOp>(
      B.as(Counter, First), B.as(Counter, Last), B.as(Counter, Step),
      /*unordered=*/false, /*finalCountValue=*/false, B.as(Own, First));
  B.setInsertionPointToStart(Loop.getBody());
  Value Current = Loop.getRegionIterArgs().front();
  auto Store = B.make<fir::StoreOp>(Current, Index);
  B.make<fir::ResultOp>(Value(B.make<arith::AddIOp>(
      Current, B.as(Own, Step), arith::IntegerOverflowFlags::nsw)));
  B.setInsertionPointAfter(Store);
  return Loop;
}

Value tripsOf(Builder &B, Value First, Value Last, Value Step) {
  return B.genExtentFromTriplet(B.Loc, First, Last, Step, B.getIndexType());
}

std::optional<SmallVector<Operation *>> splitExits(Builder &B, Operation *Begin,
                                                   Operation *End) {
  if (End && End->getParentRegion() != Begin->getParentRegion())
    return std::nullopt;
  if (End && End->getBlock() == Begin->getBlock())
    return SmallVector<Operation *>();
  // Inside is what leads to the end without starting the construct again.
  Block *Start = Begin->getBlock(), *Stop = End ? End->getBlock() : nullptr;
  Blocks Inside;
  if (Stop)
    Inside.insert(Stop);
  for (size_t Next = 0; Next < Inside.size(); ++Next) {
    if (Inside[Next]->isEntryBlock() && Inside[Next] != Start)
      return std::nullopt;
    if (Inside[Next] != Start)
      Inside.insert_range(Inside[Next]->getPredecessors());
  }
  Inside.insert(Start);
  SmallVector<Operation *> Exits;
  for (Block *From : Inside) {
    if (From != Stop && returns(From))
      Exits.push_back(From->getTerminator());
    for (BlockOperand &Edge : From->getTerminator()->getBlockOperands()) {
      Block *To = Edge.get();
      if (From == Stop || (Inside.contains(To) && To != Start))
        continue;
      // A branch that only goes on to stop the program is still inside.
      Blocks Later = reachedFrom(To, nullptr);
      if (llvm::none_of(Later, returns))
        continue;
      Edge.set(B.createBlock(To));
      Exits.push_back(cf::BranchOp::create(B, From->back().getLoc(), To));
    }
  }
  return Exits;
}

} // namespace offloadcc::fortran
