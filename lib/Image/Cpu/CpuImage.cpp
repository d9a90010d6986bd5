#include "CpuImage.h"
#include "CodeGen.h"
#include "CpuMath.h"
#include "DeviceCalls.h"
#include "Objects.h"
#include "Partitions.h"
#include "Processors.h"
#include "SerialTeams.h"
#include "Unit/Constructors.h"
#include "Unit/SelfContained.h"
#include "lld/Common/Driver.h"
#include "offloadcc/Check/Check.h"
#include "offloadcc/Image/Images.h"
#include "offloadcc/Support/Files.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"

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

/// Runs lld in this process: starting a linker for each level would cost more
/// than all the rest on a small program.
Expected<std::string> linkSharedObject(ArrayRef<CompiledPartition> Parts,
                                       const ImageOptions &Opts) {
  std::vector<ScratchFile> Inputs(Parts.size());
  for (auto [Input, Part] : zip(Inputs, Parts))
    if (Error Failure = Input.write(Part.Object))
      return Failure;
  ScratchFile Output;
  if (Error Failure = Output.write(""))
    return Failure;

  std::vector<const char *> Args = {
      "ld.lld",         "-shared",     "-Bsymbolic",
      "--eh-frame-hdr", "--as-needed", "--hash-style=gnu",
      "--threads=1",    "-o",          Output.path().c_str()};
  for (const std::string &File : Opts.StartFiles)
    Args.push_back(File.c_str());
  for (const ScratchFile &Input : Inputs)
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
  if (!Opts.Wrapped.empty() || replacesLibrary(Pruned)) {
    Type *Byte = Type::getInt8Ty(Pruned.getContext());
    Pruned.getOrInsertGlobal("offloadcc_image_replaces_library", Byte)
        ->setInitializer(ConstantInt::get(Byte, 1));
  }
  makeConstructorKernel(Pruned, "offloadcc_image_construct");
  defineDeviceCalls(Pruned);
  moveChecksToDevice(Pruned);
  bypassSerialTeams(Pruned);
  dropProfileCounters(Pruned);
  dropUnreadErrno(Pruned);
  std::vector<unsigned> Levels = chooseLevels(Pruned);
  Expected<std::vector<std::vector<CompiledPartition>>> Compiled =
      compilePartitions(Opts.KeepsListings ? std::vector{toBitcode(Pruned)}
                                           : splitIntoPartitions(Pruned),
                        Levels, Opts);
  if (!Compiled)
    return Compiled.takeError();

  std::vector<Image> Built;
  ArrayRef<CompiledPartition> Lower;
  for (auto [Level, Parts] : zip(Levels, *Compiled)) {
    // The runtime takes the highest level that the processor has.
    if (!Opts.KeepsListings &&
        std::ranges::equal(Parts, std::exchange(Lower, Parts), {},
                           &CompiledPartition::Object,
                           &CompiledPartition::Object))
      continue;
    Expected<std::string> Linked = linkSharedObject(Parts, Opts);
    if (!Linked)
      return Linked.takeError();
    Built.push_back({OFFLOADCC_IMAGE_CPU, Level, std::move(*Linked),
                     std::move(Parts.front().Listing)});
    for (const CompiledPartition &Part : Parts)
      append_range(Built.back().Remarks, Part.Remarks);
  }
  return Built;
}

} // namespace offloadcc::image
