// The module is simplified once. Then each level is vectorised and compiled on
// a thread of its own, and linked by lld in this process: starting a linker
// for each would cost more than all the rest on a small program.
#include "CpuImage.h"
#include "CodeGen.h"
#include "CpuMath.h"
#include "DeviceCalls.h"
#include "FunctionPointers.h"
#include "MinMaxReductions.h"
#include "Optimiser.h"
#include "Processors.h"
#include "SerialTeams.h"
#include "Unit/Constructors.h"
#include "Unit/SymbolLists.h"
#include "lld/Common/Driver.h"
#include "offloadcc/Check/Check.h"
#include "offloadcc/Image/Images.h"
#include "offloadcc/Support/Files.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Target/TargetMachine.h"

LLD_HAS_DRIVER(elf)

using namespace llvm;

namespace offloadcc::image {
namespace {

/// The host's code may be built for a program; an image is a shared object.
void makeSharedObject(Module &M) {
  M.setModuleFlag(Module::Min, "PIC Level", PICLevel::BigPIC);
  M.setModuleFlag(Module::Max, "PIE Level", PIELevel::Default);
  M.setModuleFlag(Module::Max, "direct-access-external-data", 0u);
  // The start files define it, for this object alone.
  if (GlobalValue *Handle = M.getNamedValue("__dso_handle"))
    Handle->setVisibility(GlobalValue::HiddenVisibility);
}

/// Clang's own profile counters belong to the host's copy of the code.
void dropProfileCounters(Module &M) {
  for (Function &F : M)
    if (F.getName().starts_with("llvm.instrprof."))
      while (!F.use_empty())
        cast<Instruction>(F.user_back())->eraseFromParent();
}

/// Marked symbols that another module defines are reached through a table, in
/// which the runtime puts the addresses of that module's device copies.
void routeImportsThroughTable(Module &M) {
  std::vector<Constant *> Imports;
  for (GlobalValue *Symbol : listedSymbols(M, SharedList))
    if (Symbol->isDeclaration() && !Symbol->hasExternalWeakLinkage())
      Imports.push_back(Symbol);
  if (Imports.empty())
    return;
  convertUsersOfConstantsToInstructions(Imports);

  auto *Pointer = PointerType::getUnqual(M.getContext());
  std::vector<Constant *> Slots = Imports;
  Slots.push_back(ConstantPointerNull::get(Pointer));
  Constant *Initial = makeArray(Slots);
  auto *Table = new GlobalVariable(M, Initial->getType(), /*isConstant=*/false,
                                   GlobalValue::ExternalLinkage, Initial,
                                   "offloadcc_image_imports");
  for (auto [Index, Symbol] : enumerate(Imports)) {
    DenseMap<Function *, Value *> Addresses;
    for (Use &U : make_early_inc_range(Symbol->uses())) {
      auto *Step = dyn_cast<Instruction>(U.getUser());
      if (!Step)
        continue;
      Value *&Address = Addresses[Step->getFunction()];
      if (!Address) {
        BasicBlock &Entry = Step->getFunction()->getEntryBlock();
        IRBuilder<> Builder(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
        Address = Builder.CreateLoad(
            Pointer, Builder.CreateConstGEP1_64(Pointer, Table, Index));
      }
      U.set(Address);
    }
  }
}

/// \p Listing, unless it is null, gets the optimised IR.
Expected<std::string> compileLevel(StringRef Bitcode, unsigned Level,
                                   std::string *Listing) {
  LLVMContext Context;
  Context.setDiscardValueNames(true);
  std::unique_ptr<Module> M =
      cantFail(parseBitcodeFile(MemoryBufferRef(Bitcode, "image"), Context));
  if (Level > 1)
    retarget(*M, Level);
  std::unique_ptr<TargetMachine> Machine = createHostMachine(*M, optLevel(*M));
  offerVectorFunctions(*M, *Machine);
  {
    ErrorLog Errors(Context);
    optimise(*M, *Machine);
    if (Error Failure = Errors.take())
      return Failure;
  }
  routeImportsThroughTable(*M);
  if (Listing)
    raw_string_ostream(*Listing) << *M;
  return emitObject(*M, *Machine);
}

Expected<std::string> linkSharedObject(StringRef Object,
                                       const ImageOptions &Opts) {
  ScratchFile Input, Output;
  if (Error Failure = joinErrors(Input.write(Object), Output.write("")))
    return Failure;

  std::vector<const char *> Args = {
      "ld.lld",         "-shared",     "-Bsymbolic",
      "--eh-frame-hdr", "--as-needed", "--hash-style=gnu",
      "--threads=1",    "-o",          Output.path().c_str()};
  for (const std::string &File : Opts.StartFiles)
    Args.push_back(File.c_str());
  Args.push_back(Input.path().c_str());
  for (const std::string &Library : Opts.Libraries)
    Args.push_back(Library.c_str());
  std::string Log;
  raw_string_ostream LogStream(Log);
  if (lld::lldMain(Args, LogStream, LogStream, {{lld::Gnu, &lld::elf::link}})
          .retCode != 0)
    return createStringError("cannot link the device code:\n" +
                             StringRef(Log).rtrim());

  auto Linked = MemoryBuffer::getFile(Output.path());
  if (!Linked)
    return createFileError(Output.path(), Linked.getError());
  return (*Linked)->getBuffer().str();
}

} // namespace

Expected<std::vector<Image>> buildCpuImages(Module &Pruned,
                                            const ImageOptions &Opts) {
  makeSharedObject(Pruned);
  makeConstructorKernel(Pruned, "offloadcc_image_construct");
  defineDeviceCalls(Pruned);
  moveChecksToDevice(Pruned);
  bypassSerialTeams(Pruned);
  dropProfileCounters(Pruned);
  dropUnreadErrno(Pruned);
  simplify(Pruned, *createHostMachine(Pruned, optLevel(Pruned)));
  translateFunctionPointers(Pruned);
  redirectHostCalls(Pruned);
  prepareMinMaxReductions(Pruned);
  tuneVectors(Pruned);
  std::vector<unsigned> Levels = chooseLevels(Pruned);
  std::string Bitcode = toBitcode(Pruned);
  std::vector<std::optional<Expected<std::string>>> Objects(Levels.size());
  std::vector<std::string> Listings(Levels.size());
  {
    DefaultThreadPool Threads(hardware_concurrency(Levels.size()));
    for (size_t I = 0; I < Levels.size(); ++I)
      Threads.async([&, I] {
        Objects[I].emplace(compileLevel(
            Bitcode, Levels[I], Opts.KeepsListings ? &Listings[I] : nullptr));
      });
  }

  std::vector<Image> Built;
  Error Failure = Error::success();
  for (auto [Level, Object, Listing] : zip(Levels, Objects, Listings)) {
    Expected<std::string> Linked =
        *Object ? linkSharedObject(**Object, Opts) : std::move(*Object);
    if (Linked)
      Built.push_back(
          {OFFLOADCC_IMAGE_CPU, Level, std::move(*Linked), std::move(Listing)});
    else if (Failure) // The other levels fail in the same words.
      consumeError(Linked.takeError());
    else
      Failure = Linked.takeError();
  }
  if (Failure)
    return Failure;
  return Built;
}

} // namespace offloadcc::image
