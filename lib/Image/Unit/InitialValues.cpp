#include "InitialValues.h"
#include "SymbolLists.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

/// Attached to a constructor: pairs of a global and its exported name.
constexpr StringLiteral RecordedList = "offloadcc.recorded";

bool holdsOnlyNumbers(Type *Stored, const DataLayout &Layout) {
  if (!Stored->isSized() || Stored->isPointerTy())
    return false;
  // A union's type shows only one of its members.
  if (const auto *Record = dyn_cast<StructType>(Stored);
      Record && Record->hasName() && Record->getName().starts_with("union."))
    return Layout.getTypeAllocSize(Stored) < Layout.getPointerSize();
  return all_of(Stored->subtypes(),
                [&](Type *Part) { return holdsOnlyNumbers(Part, Layout); });
}

void recordAtEnd(Function &Code, GlobalVariable &Global,
                 const InitialValue &Value) {
  Module &M = *Code.getParent();
  IRBuilder<> Builder(M.getContext());
  GlobalVariable *Entry =
      M.getOrInsertGlobal(Value.entrySymbol(), Builder.getInt8Ty());
  Entry->setLinkage(GlobalValue::ExternalWeakLinkage);
  Entry->setVisibility(GlobalValue::HiddenVisibility);
  for (BasicBlock &Block : Code) {
    if (!isa<ReturnInst>(Block.getTerminator()))
      continue;
    Builder.SetInsertPoint(Block.getTerminator());
    Builder.CreateCall(
        M.getOrInsertFunction("offloadcc_record_initial_value",
                              Builder.getVoidTy(), Builder.getPtrTy(),
                              Builder.getPtrTy(), Builder.getInt64Ty()),
        {Entry, &Global, Builder.getInt64(Value.Size)});
  }
}

} // namespace

bool holdsOnlyNumbers(const GlobalVariable &Global) {
  return !Global.isThreadLocal() &&
         holdsOnlyNumbers(Global.getValueType(), Global.getDataLayout());
}

InitialiserEffects initialiserEffectsOf(const Constructor &Initialiser) {
  InitialiserEffects Found = initialiserEffectsOf(*Initialiser.Code);
  // A `declare` directive only tells the runtime of its variables.
  if (Function *Declare =
          Initialiser.Code->getParent()->getFunction("offloadcc_acc_declare");
      Found.Callees.contains(Declare))
    return {};
  if (auto *Subject = dyn_cast<GlobalVariable>(Initialiser.Subject))
    for (auto *Set : {&Found.Used, &Found.MayChange, &Found.Stored})
      Set->insert(Subject);
  return Found;
}

bool isSelfContained(const InitialiserEffects &Effects,
                     const GlobalValue &Subject) {
  return Effects.Worst == Effect::None &&
         all_of(Effects.Used,
                [&](const GlobalVariable *Each) { return Each == &Subject; });
}

void offerInitialValues(Module &Host, Module &Device, StringRef Suffix) {
  StringMap<Function *> OnDeviceByName;
  for (const Constructor &Each : listConstructors(Device, "llvm.global_ctors"))
    OnDeviceByName[Each.Subject->getName()] = Each.Code;

  for (const Constructor &Each : listConstructors(Host, "llvm.global_ctors")) {
    Function *DeviceCode = OnDeviceByName.lookup(Each.Subject->getName());
    InitialiserEffects Effects = initialiserEffectsOf(Each);
    if (!DeviceCode || DeviceCode->isDeclaration() ||
        isSelfContained(Effects, *Each.Subject))
      continue;
    SmallVector<Metadata *> Pairs;
    for (GlobalVariable *Global : Effects.MayChange) {
      GlobalVariable *OnDevice = Device.getNamedGlobal(Global->getName());
      if (!OnDevice || !holdsOnlyNumbers(*Global))
        continue;
      InitialValue Value{
          exportedName(*Global, Suffix),
          Host.getDataLayout().getTypeAllocSize(Global->getValueType()),
          !Global->hasLocalLinkage(), true};
      recordAtEnd(*Each.Code, *Global, Value);
      append_values(Pairs, ValueAsMetadata::get(OnDevice),
                    MDString::get(Device.getContext(), Value.Name));
    }
    DeviceCode->setMetadata(RecordedList,
                            MDNode::get(Device.getContext(), Pairs));
  }
}

StringRef recordedName(const Function &Code, const GlobalVariable &Global) {
  const MDNode *Pairs = Code.getMetadata(RecordedList);
  for (unsigned I = 0; Pairs && I < Pairs->getNumOperands(); I += 2)
    if (mdconst::dyn_extract_or_null<GlobalVariable>(Pairs->getOperand(I)) ==
        &Global)
      return cast<MDString>(Pairs->getOperand(I + 1))->getString();
  return "";
}

GlobalVariable &exportInitialValue(GlobalVariable &Global,
                                   const InitialValue &Entry,
                                   bool IsNeededFirst) {
  Global.setConstant(false);
  Constant *Fields = ConstantStruct::getAnon(
      {&Global,
       ConstantInt::get(Type::getInt64Ty(Global.getContext()), IsNeededFirst)});
  return *new GlobalVariable(*Global.getParent(), Fields->getType(),
                             /*isConstant=*/false, GlobalValue::ExternalLinkage,
                             Fields, Entry.imageSymbol());
}

} // namespace offloadcc::image
