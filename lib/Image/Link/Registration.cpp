#include "Registration.h"
#include "CodeGen.h"
#include "Unit/SymbolLists.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

/// After the sanitizers' constructors, and before any of the user's.
constexpr int Priority = 50;

GlobalVariable *hiddenByte(Module &M, const Twine &Name) {
  auto *Symbol = cast<GlobalVariable>(
      M.getOrInsertGlobal(Name.str(), Type::getInt8Ty(M.getContext())));
  Symbol->setVisibility(GlobalValue::HiddenVisibility);
  return Symbol;
}

/// Builds an offloadcc_module.
Constant *describeModule(Module &M, ArrayRef<Image> Built) {
  IRBuilder<> Builder(M.getContext());
  std::vector<Constant *> Rows;
  for (const Image &Each : Built) {
    GlobalVariable *Bytes = addPrivateConstant(
        M, ConstantDataArray::getString(M.getContext(), Each.Bytes, false),
        "image");
    Bytes->setAlignment(Align(16));
    Rows.push_back(ConstantStruct::getAnon(
        {Builder.getInt32(Each.Kind), Builder.getInt32(Each.Level), Bytes,
         Builder.getInt64(Each.Bytes.size())}));
  }
  Constant *Table = ConstantPointerNull::get(Builder.getPtrTy());
  if (!Rows.empty())
    Table = addPrivateConstant(M, makeArray(Rows), "images");

  // The linker defines a section's bounds only if some object has the section.
  M.appendModuleInlineAsm(
      (".section " + EntrySection + ",\"awR\",@progbits\n.text").str());
  return addPrivateConstant(
      M,
      ConstantStruct::getAnon({Builder.getInt32(OFFLOADCC_IMAGE_VERSION),
                               Builder.getInt32(Rows.size()), Table,
                               hiddenByte(M, "__start_" + EntrySection),
                               hiddenByte(M, "__stop_" + EntrySection)}),
      "module");
}

GlobalVariable *addEntry(Module &M, StringRef Symbol, Constant *Host,
                         uint64_t Size, offloadcc_entry_kind Kind) {
  IRBuilder<> Builder(M.getContext());
  Constant *Fields = ConstantStruct::getAnon(
      {Builder.CreateGlobalString(Symbol, "", 0, &M), Host,
       Builder.getInt64(Size), Builder.getInt64(Kind)});
  auto *Entry =
      new GlobalVariable(M, Fields->getType(), /*isConstant=*/false,
                         GlobalValue::PrivateLinkage, Fields, "entry");
  Entry->setSection(EntrySection);
  Entry->setAlignment(Align(alignof(offloadcc_entry)));
  appendToUsed(M, Entry);
  return Entry;
}

void addInitialValue(Module &M, const InitialValue &Value) {
  IRBuilder<> Builder(M.getContext());
  Constant *Host = ConstantPointerNull::get(Builder.getPtrTy());
  if (Value.IsHostSymbol)
    Host = M.getOrInsertGlobal(Value.Name, Builder.getInt8Ty());
  GlobalVariable *Entry = addEntry(M, Value.imageSymbol(), Host, Value.Size,
                                   OFFLOADCC_ENTRY_INITIAL_VALUE);
  if (!Value.IsRecorded)
    return;
  Entry->setName(Value.entrySymbol());
  Entry->setLinkage(GlobalValue::ExternalLinkage);
  Entry->setVisibility(GlobalValue::HiddenVisibility);
}

void addDefinition(Module &M, StringRef Name) {
  Type *Byte = Type::getInt8Ty(M.getContext());
  // The host lacks what only __MIC__ defines, so the reference is weak.
  Constant *Host = M.getOrInsertGlobal(Name, Byte, [&] {
    return new GlobalVariable(M, Byte, /*isConstant=*/false,
                              GlobalValue::ExternalWeakLinkage, nullptr, Name);
  });
  addEntry(M, GlobalValue::dropLLVMManglingEscape(Name), Host, 0,
           OFFLOADCC_ENTRY_DEFINITION);
}

Function *makeCaller(Module &M, StringRef Callee, Constant *Argument) {
  IRBuilder<> Builder(M.getContext());
  Function *Caller =
      Function::Create(FunctionType::get(Builder.getVoidTy(), false),
                       GlobalValue::InternalLinkage, Callee + ".call", M);
  Builder.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Caller));
  Builder.CreateCall(
      M.getOrInsertFunction(Callee, Builder.getVoidTy(), Builder.getPtrTy()),
      Argument);
  Builder.CreateRetVoid();
  return Caller;
}

} // namespace

Expected<std::string> makeRegistration(ArrayRef<Image> Built,
                                       ArrayRef<Import> Imports,
                                       ArrayRef<InitialValue> Values,
                                       ArrayRef<std::string> Preemptible) {
  LLVMContext Context;
  Module M("device code", Context);
  std::unique_ptr<TargetMachine> Machine = createHostMachine(M, 0);
  M.setTargetTriple(Machine->getTargetTriple());
  M.setDataLayout(Machine->createDataLayout());
  M.setPICLevel(PICLevel::BigPIC);

  Constant *Description = describeModule(M, Built);
  appendToGlobalCtors(
      M, makeCaller(M, "offloadcc_register_module", Description), Priority);
  appendToGlobalDtors(
      M, makeCaller(M, "offloadcc_unregister_module", Description), Priority);

  for (const InitialValue &Each : Values)
    addInitialValue(M, Each);
  for (const std::string &Name : Preemptible)
    addDefinition(M, Name);

  Type *Byte = Type::getInt8Ty(Context);
  hiddenByte(M, LinkMarker)->setInitializer(ConstantInt::get(Byte, 0));

  std::vector<Constant *> Addresses;
  for (const Import &Each : Imports)
    Addresses.push_back(M.getOrInsertGlobal(Each.Symbol, Byte));
  if (!Addresses.empty()) {
    GlobalVariable *Table = addPrivateConstant(M, makeArray(Addresses),
                                               "offloadcc_used_by_device_code");
    Table->setLinkage(GlobalValue::InternalLinkage);
    appendToUsed(M, Table);
  }
  return emitObject(M, *Machine);
}

} // namespace offloadcc::image
