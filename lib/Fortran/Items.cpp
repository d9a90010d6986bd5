#include "Items.h"
#include "offloadcc/abi.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

unsigned flagsOf(const Directive &Written, const Options &Opts) {
  return (Written.find(ClauseKind::Finalize) ? OFFLOADCC_FINALIZE : 0) |
         (Written.find(ClauseKind::IfPresent) ? OFFLOADCC_IF_PRESENT : 0) |
         (Opts.Managed ? OFFLOADCC_MANAGED : 0) |
         (Written.Kind == DirectiveKind::Kernels ? OFFLOADCC_KERNELS : 0) |
         (Written.Kind == DirectiveKind::Serial ? OFFLOADCC_SERIAL : 0);
}

Value isTrue(Builder &B, Value Given) {
  return isa<fir::LogicalType>(Given.getType())
             ? B.as(B.getI1Type(), Given)
             : B.compare(arith::CmpIPredicate::ne, B.as(B.Word, Given),
                         B.number(0));
}

Value bytesAt(Builder &B, Value Address, int64_t Size) {
  Type Bytes = fir::SequenceType::get({Size}, B.getI8Type());
  return B.make<fir::EmboxOp>(fir::BoxType::get(Bytes),
                              B.as(B.getRefType(Bytes), Address),
                              B.make<fir::ShapeOp>(B.index(Size)));
}

void addCommonBlock(Builder &B, unsigned Flags, const Operand &Each) {
  auto Global = B.lookup<fir::GlobalOp>(
      SymbolRefAttr::get(B.getContext(), commonBlockSymbol(Each)));
  if (Global)
    addGlobalItem(B, Flags, Global);
  else
    B.Job.Diags.error(Each.At, "there is no common block '" + Each.Text + "'");
}

} // namespace

Requests::Requests(Builder &B, const Construct &Source)
    : B(B), Source(Source), Site(B.site(Source.Written.At)),
      Flags(B.number(flagsOf(Source.Written, B.Job.Opts))),
      Queue(B.number(OFFLOADCC_NO_QUEUE)) {
  if (Value Condition = Source.load(B, ClauseKind::If))
    UsesDevice = isTrue(B, Condition);
  if (Source.Written.find(ClauseKind::Self)) {
    Value Condition = Source.load(B, ClauseKind::Self);
    Value Leaves = Condition ? B.genNot(B.Loc, isTrue(B, Condition))
                             : B.createBool(B.Loc, false);
    UsesDevice =
        UsesDevice ? B.make<arith::AndIOp>(UsesDevice, Leaves) : Leaves;
  }
  if (UsesDevice)
    Flags = B.make<arith::OrIOp>(
        Flags, B.make<arith::SelectOp>(UsesDevice, B.number(0),
                                       B.number(OFFLOADCC_ON_HOST)));
  if (Source.Written.find(ClauseKind::Async) && !B.Job.Opts.NoAsync) {
    Value Number = Source.load(B, ClauseKind::Async);
    Queue = Number ? Number : B.number(OFFLOADCC_DEFAULT_QUEUE);
  }
}

void Requests::begin() {
  B.call("offloadcc_fortran_begin", {Site, Flags, Queue});
}

void Requests::beginAfterWaits() {
  bool WaitsForAll = llvm::any_of(Source.Written.Clauses, [](auto &Each) {
    return Each.Kind == ClauseKind::Wait && Each.Operands.empty();
  });
  B.call("offloadcc_fortran_begin",
         {Site,
          B.make<arith::OrIOp>(Flags,
                               B.number(WaitsForAll ? OFFLOADCC_WAIT_ALL : 0)),
          Queue});
  for (const Clause &Listed : Source.Written.Clauses)
    if (Listed.Kind == ClauseKind::Wait ||
        Listed.Kind == ClauseKind::WaitDevice)
      for (const Operand &Each : Listed.Operands)
        B.call(Listed.Kind == ClauseKind::Wait ? "offloadcc_fortran_wait_for"
                                               : "offloadcc_fortran_wait_on",
               Source.codeOf(Each).load(B));
}

void Requests::addItems() {
  constexpr unsigned NeedNoSize =
      OFFLOADCC_PRESENT | OFFLOADCC_NO_CREATE | OFFLOADCC_ATTACH;
  bool Allocates = Source.Written.Kind != DirectiveKind::ExitData &&
                   Source.Written.Kind != DirectiveKind::Update;
  onDevice([&] {
    for (const Clause &Listed : Source.Written.Clauses) {
      if (Listed.Kind != ClauseKind::Data)
        continue;
      unsigned How = Listed.Flags;
      if (B.Job.Opts.ZeroInit && Allocates &&
          !(How & (NeedNoSize | OFFLOADCC_IN)))
        How |= OFFLOADCC_ZERO;
      for (const Operand &Each : Listed.Operands) {
        if (Each.isCommonBlock()) {
          addCommonBlock(B, How, Each);
          continue;
        }
        const OperandCode &Code = Source.codeOf(Each);
        if (isAssumedSize(Code.Entity) && Allocates && !(How & NeedNoSize))
          B.Job.Diags.warn(Warning::UnknownLength, Each.At,
                           "cannot tell how much of the assumed-size array '" +
                               Each.Text + "' to copy",
                           "give a section, as in '" + Each.Text + "(1:n)'");
        if (!Code.isConstant())
          Code.evaluate(B, [&](Value Entity) {
            addItem(B, How, Each.Text, Entity);
            if (Source.Written.Kind == DirectiveKind::EnterData)
              std::prev(B.getInsertionPoint())
                  ->setAttr(EntersAttribute, B.getUnitAttr());
          });
      }
    }
  });
}

void Requests::waitForQueue() {
  if (!Source.Written.find(ClauseKind::Async))
    return;
  B.call("offloadcc_fortran_begin",
         {Site, Flags, B.number(OFFLOADCC_NO_QUEUE)});
  B.call("offloadcc_fortran_wait_for", Queue);
  B.call("offloadcc_fortran_wait", {});
}

void addItem(Builder &B, unsigned Flags, StringRef Text, Value Entity) {
  Value Whole = wholeOf(Entity), Pointer = B.null();
  if (fir::isBoxAddress(Whole.getType()))
    Pointer = Whole;
  else if (auto Load = Whole.getDefiningOp<fir::LoadOp>())
    Pointer = Load.getMemref();
  Value Data = B.describe(Whole);
  if (Whole != Entity) {
    auto Part = Entity.getDefiningOp<hlfir::DesignateOp>();
    auto Next = Part.getIndices().begin();
    for (bool IsRange : Part.getIsTriplet()) {
      B.call("offloadcc_fortran_subscript",
             {Next[0], Next[IsRange], IsRange ? Next[2] : B.number(1)});
      Next += IsRange ? 3 : 1;
    }
  }
  // An attach that ends with its region could undo another queue's.
  B.call("offloadcc_fortran_item",
         {B.number(Flags), B.text(Text), Data,
          Flags & OFFLOADCC_IMPLICIT ? B.null() : Pointer});
}

void addGlobalItem(Builder &B, unsigned Flags, fir::GlobalOp Global) {
  Value Address =
      B.make<fir::AddrOfOp>(Global.resultType(), Global.getSymbol());
  Value Data;
  if (auto Box = dyn_cast<fir::BaseBoxType>(Global.getType())) {
    constexpr int64_t HeaderSize = 24, DimensionSize = 24;
    Data =
        bytesAt(B, Address, HeaderSize + DimensionSize * fir::getBoxRank(Box));
  } else if (auto Members = dyn_cast<TupleType>(Global.getType())) {
    // A common block with initial values, which has members for its gaps.
    int64_t Size = 0;
    for (Type Each : Members)
      Size += B.sizeOf(Each).value_or(0);
    Data = bytesAt(B, Address, Size);
  } else {
    Data = B.describe(Address);
  }
  B.call("offloadcc_fortran_item",
         {B.number(Flags), B.text(nameOfGlobal(Global)), Data, B.null()});
}

std::string nameOfGlobal(fir::GlobalOp Global) {
  StringRef Symbol = Global.getSymName();
  return Symbol.starts_with("_Q")   ? sourceName(Symbol)
         : Symbol.consume_back("_") ? ("/" + Symbol + "/").str()
                                    : Symbol.str();
}

} // namespace offloadcc::fortran
