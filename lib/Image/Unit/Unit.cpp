// An entry pairs a host symbol with its counterpart in the images by name, so
// symbols that are private to a file get a name that no other file has.
#include "offloadcc/Image/Unit.h"
#include "CodeGen.h"
#include "InitialValues.h"
#include "SelfContained.h"
#include "SymbolLists.h"
#include "offloadcc/image.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace offloadcc::image;

namespace offloadcc {
namespace {

struct Symbols {
  SetVector<GlobalValue *> Kernels, Shared;
};

Symbols findSymbols(Module &M, const UnitOptions &Opts) {
  Symbols Found;
  for (const KernelSymbol &Kernel : Opts.Kernels)
    if (Function *Symbol = M.getFunction(Kernel.Name))
      Found.Kernels.insert(Symbol);

  for (const std::string &Name :
       concat<const std::string>(Opts.Globals, Opts.Functions))
    if (GlobalValue *Symbol = M.getNamedValue(Name))
      Found.Shared.insert(Symbol);
  // A thread-local has no one address to pair.
  Found.Shared.remove_if([&](GlobalValue *Symbol) {
    return Symbol->isThreadLocal() || Found.Kernels.contains(Symbol);
  });
  return Found;
}

/// The same source and flags give the same suffix, wherever they are built.
std::string uniqueSuffix(Module &M) {
  M.setSourceFileName("");
  uint64_t Hash = xxh3_64bits(toBitcode(M));
  return "." + utohexstr(Hash, /*LowerCase=*/true);
}

void prepareDevice(Module &Device, StringRef Suffix, const UnitOptions &Opts) {
  for (const std::string &Name : Opts.Marked)
    if (auto *Object =
            dyn_cast_or_null<GlobalObject>(Device.getNamedValue(Name));
        Object && !Object->isDeclaration())
      Object->setMetadata(MarkKind, MDNode::get(Device.getContext(), {}));

  setPlaces(Device, Opts.Kernels);
  Symbols Found = findSymbols(Device, Opts);
  for (GlobalValue *Symbol :
       concat<GlobalValue *const>(Found.Kernels, Found.Shared))
    if (Symbol->hasLocalLinkage()) {
      Symbol->setName(exportedName(*Symbol, Suffix));
      Symbol->setLinkage(GlobalValue::ExternalLinkage);
    }
  for (GlobalValue *Symbol : Found.Kernels)
    addToList(KernelList, *Symbol);
  for (GlobalValue *Symbol : Found.Shared)
    addToList(SharedList, *Symbol);

  for (Function &F : Device)
    if (!F.isDeclaration())
      F.addFnAttr(ParseAttribute, Opts.HasDeviceParse ? "device" : "host");

  Device.addModuleFlag(Module::Max, OptLevelFlag, Opts.OptLevel);
  if (Opts.OverridesOptNone)
    for (Function &F : Device) {
      F.removeFnAttr(Attribute::OptimizeNone);
      F.removeFnAttr(Attribute::NoInline);
    }
}

void addPortableUnit(const Module &Host, Module &Device, StringRef Suffix,
                     UnitOptions Opts) {
  std::unique_ptr<Module> Portable = CloneModule(Host);
  offerInitialValues(*CloneModule(Host), *Portable, Suffix);
  Opts.HasDeviceParse = false;
  prepareDevice(*Portable, Suffix, Opts);
  LLVMContext &Context = Device.getContext();
  Device.getOrInsertNamedMetadata(PortableUnit)
      ->addOperand(
          MDNode::get(Context, MDString::get(Context, toBitcode(*Portable))));
}

/// An entry keeps its symbol in the program, so a function has one only where
/// some code may hold a pointer to it. A variable that is only declared has
/// one, since the file that defines it need not mark it.
bool needsEntry(const GlobalValue &Symbol) {
  const auto *F = dyn_cast<Function>(&Symbol);
  if (!F)
    return true;
  return !F->isDeclarationForLinker() &&
         (!F->isDiscardableIfUnused() || F->hasAddressTaken());
}

void addEntries(Module &Host, StringRef Suffix, const UnitOptions &Opts) {
  IRBuilder<> Builder(Host.getContext());
  std::vector<Constant *> Entries;
  auto Add = [&](GlobalValue &Symbol, offloadcc_entry_kind Kind) {
    Type *Stored = Symbol.getValueType();
    uint64_t Size =
        Stored->isSized() ? Host.getDataLayout().getTypeAllocSize(Stored) : 0;
    Entries.push_back(ConstantStruct::getAnon(
        {Builder.CreateGlobalString(exportedName(Symbol, Suffix), "", 0, &Host),
         &Symbol, Builder.getInt64(Size), Builder.getInt64(Kind)}));
  };
  Symbols Found = findSymbols(Host, Opts);
  SmallVector<Function *> Borrowed;
  for (GlobalValue *Kernel : Found.Kernels) {
    if (Kernel->isDeclarationForLinker())
      continue;
    Add(*Kernel, OFFLOADCC_ENTRY_KERNEL);
    if (Opts.OptLevel && Opts.MayHaveCpuImage && !Opts.HasDeviceParse &&
        isSelfContained(cast<Function>(*Kernel))) {
      Add(*Kernel, OFFLOADCC_ENTRY_SELF_CONTAINED);
      Borrowed.push_back(cast<Function>(Kernel));
    }
  }
  for (GlobalValue *Symbol : Found.Shared)
    if (needsEntry(*Symbol))
      Add(*Symbol, Symbol->getValueType()->isFunctionTy()
                       ? OFFLOADCC_ENTRY_FUNCTION
                       : OFFLOADCC_ENTRY_GLOBAL);
  if (Entries.empty())
    return;

  GlobalVariable *Table =
      addPrivateConstant(Host, makeArray(Entries), "offloadcc.entries");
  // Writable whatever the relocation model, so that all objects' flags agree.
  Table->setConstant(false);
  Table->setSection(EntrySection);
  Table->setAlignment(Align(alignof(offloadcc_entry)));
  appendToUsed(Host, Table);
  skipOptimising(Borrowed);
}

void referToLinkMarker(Module &Host) {
  auto *Marker = cast<GlobalVariable>(
      Host.getOrInsertGlobal(LinkMarker, Type::getInt8Ty(Host.getContext())));
  Marker->setVisibility(GlobalValue::HiddenVisibility);
  appendToUsed(Host, addPrivateConstant(Host, Marker, "offloadcc.marker"));
}

/// Only assembly can ask for a section that is linked but never loaded.
void addUnitSection(Module &Host, StringRef Record) {
  std::string Text;
  raw_string_ostream Out(Text);
  Out << ".pushsection " << UnitSection << ",\"\",@progbits\n";
  constexpr size_t BytesPerLine = 4096;
  for (; !Record.empty(); Record = Record.substr(BytesPerLine)) {
    Out << ".ascii \"";
    Out.write_escaped(Record.take_front(BytesPerLine)) << "\"\n";
  }
  Out << ".popsection\n";
  Host.appendModuleInlineAsm(Text);
}

/// Under -ffast-math, glibc before 2.31 calls `exp` by the name `__exp_finite`,
/// which neither the vectoriser nor a GPU knows.
void usePlainMathNames(Module &Device) {
  TargetLibraryInfoImpl Library(Device.getTargetTriple());
  for (Function &F : make_early_inc_range(Device)) {
    StringRef Name = F.getName();
    LibFunc Plain;
    if (!F.isDeclaration() || !F.getReturnType()->isFloatingPointTy() ||
        !Name.consume_front("__") || !Name.consume_back("_finite") ||
        !Library.getLibFunc(Name, Plain))
      continue;
    F.replaceAllUsesWith(
        Device.getOrInsertFunction(Name, F.getFunctionType(), F.getAttributes())
            .getCallee());
    F.eraseFromParent();
  }
}

} // namespace

void embedUnit(Module &Host, Module &Device, const UnitOptions &Opts) {
  assert(&Host != &Device && "the device needs a module of its own");
  assert(Opts.OptLevel <= 3);
  usePlainMathNames(Device);
  std::string Suffix = uniqueSuffix(Device);
  if (Opts.HasPortableBranches)
    addPortableUnit(Host, Device, Suffix, Opts);
  offerInitialValues(Host, Device, Suffix);
  prepareDevice(Device, Suffix, Opts);
  addEntries(Host, Suffix, Opts);
  referToLinkMarker(Host);
  addUnitSection(Host, makeUnitRecord(toBitcode(Device)));
}

} // namespace offloadcc
