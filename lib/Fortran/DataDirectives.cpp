#include "DataDirectives.h"
#include "Items.h"
#include "Privates.h"
#include "offloadcc/abi.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

/// Declares \p Variable again, with its first element at \p Base.
Value moveTo(Builder &B, hlfir::DeclareOp Variable, Value Base) {
  Value Memory = Variable.getMemref();
  Type Given = Memory.getType();
  if (isa<fir::BaseBoxType>(fir::unwrapRefType(Given))) {
    Value Storage = B.local(fir::unwrapRefType(Given));
    Value IsPresent = B.presenceOf(Variable.getBase());
    B.when(IsPresent, [&] {
      B.storeUnchecked(B.describe(Memory), Storage);
      B.call("offloadcc_fortran_set_base", {Storage, Base});
    });
    Value Moved = fir::isBoxAddress(Given) ? Storage : B.loadUnchecked(Storage);
    Memory =
        IsPresent ? B.make<arith::SelectOp>(IsPresent, Moved, Memory) : Moved;
  } else {
    Memory = B.createConvertWithVolatileCast(B.Loc, Given, Base);
  }
  auto Copy = cast<hlfir::DeclareOp>(B.clone(*Variable));
  Copy.getMemrefMutable().set(Memory);
  Copy.getDummyScopeMutable().clear();
  Copy.getStorageMutable().clear();
  Copy.removeDummyArgNoAttr();
  Copy->setAttr(DeclaredAttribute, B.getBoolAttr(true));
  return Copy.getBase();
}

void lowerData(Builder &B, const Construct &Data) {
  std::optional<SmallVector<Operation *>> Exits =
      splitExits(B, Data.Anchor, Data.End);
  if (!Exits)
    return B.Job.Diags.error(
        Data.Written.At,
        "this 'data' does not enclose whole statements, or "
        "a branch crosses its ends",
        "put its end in the same DO or IF as its start");
  B.before(Data.Anchor);
  Requests Made(B, Data);
  Made.beginAfterWaits();
  Made.addItems();
  Value Handle = B.call("offloadcc_fortran_begin_data", {}, B.Pointer);
  if (Data.End)
    Exits->push_back(Data.End);
  for (Operation *Each : *Exits) {
    B.before(Each);
    B.call("offloadcc_fortran_end_data", Handle);
  }
}

void lowerDeviceDirective(Builder &B, const Construct &Given) {
  Type Int = B.getI32Type();
  Value Site = B.site(Given.Written.At);
  if (Value Queue = Given.load(B, ClauseKind::DefaultAsync))
    B.call("offloadcc_acc_set_default_async", {Site, Queue});
  Value Number = B.null();
  if (Value Named = Given.load(B, ClauseKind::DeviceNum))
    B.storeUnchecked(Named, Number = B.local(Int));
  SmallVector<int> Types;
  for (const Clause &Each : Given.Written.Clauses)
    if (Each.Kind == ClauseKind::DeviceType)
      Types.push_back(Each.Number);
  DirectiveKind Kind = Given.Written.Kind;
  if (Types.empty() &&
      (Kind != DirectiveKind::Set || Given.Written.find(ClauseKind::DeviceNum)))
    Types.push_back(-1);
  for (int Each : Types)
    B.call(Kind == DirectiveKind::Init       ? "offloadcc_acc_init"
           : Kind == DirectiveKind::Shutdown ? "offloadcc_acc_shutdown"
                                             : "offloadcc_acc_set_device",
           {Site, B.number(Each), Number});
}

} // namespace

void lowerHostData(Builder &B, const Construct &HostData,
                   std::list<Construct> &All) {
  ComputeRegion R{HostData, HostData.Body};
  B.before(HostData.Anchor);
  Requests Made(B, HostData);
  for (const Clause &Listed : HostData.Written.Clauses) {
    if (Listed.Kind != ClauseKind::UseDevice)
      continue;
    for (const Operand &Each : Listed.Operands) {
      const OperandCode &Code = HostData.codeOf(Each);
      Value Variable = variableOf(B, R, Code, R.Body, /*NamesElements=*/false);
      if (!Variable) {
        B.Job.Diags.error(Each.At,
                          "'" + Each.Text + "' cannot be in 'use_device'",
                          "give it a name with ASSOCIATE, and list that");
        continue;
      }
      B.before(R.Body);
      Value Base = B.local(B.Word);
      B.storeUnchecked(B.number(0), Base);
      Code.evaluate(B, [&](Value Entity) {
        Made.begin();
        addItem(B, OFFLOADCC_IMPLICIT, Each.Text, Entity);
        B.storeUnchecked(B.call("offloadcc_fortran_use_device", {}, B.Pointer),
                         Base);
      });
      Value Moved = moveTo(B, Variable.getDefiningOp<hlfir::DeclareOp>(),
                           B.as(B.Pointer, B.loadUnchecked(Base)));
      R.replace(Variable, Moved, R.Body);
      for (Construct &Inner : All) {
        if (!R.Body->isAncestor(Inner.Anchor))
          continue;
        for (auto &[Written, Steps] : Inner.Operands) {
          Steps.Entity = Steps.Entity == Variable ? Moved : Steps.Entity;
          for (Operation &Op : Steps.Steps)
            Op.replaceUsesOfWith(Variable, Moved);
        }
      }
    }
  }
}

void lowerDataDirective(Builder &B, const Construct &Given) {
  using enum DirectiveKind;
  DirectiveKind Kind = Given.Written.Kind;
  if (Kind == Data)
    return lowerData(B, Given);
  B.before(Given.Anchor);
  Requests Made(B, Given);
  Made.onDevice([&] {
    if (Kind == Init || Kind == Shutdown || Kind == Set)
      return lowerDeviceDirective(B, Given);
    Made.beginAfterWaits();
    Made.addItems();
    B.call(Kind == EnterData  ? "offloadcc_fortran_enter_data"
           : Kind == ExitData ? "offloadcc_fortran_exit_data"
           : Kind == Update   ? "offloadcc_fortran_update"
                              : "offloadcc_fortran_wait",
           {});
  });
}

} // namespace offloadcc::fortran
