#include "NvcFlags.h"
#include "VendorFlags.h"
#include "offloadcc/Support/CudaToolkit.h"
#include "offloadcc/Support/Installation.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace offloadcc::driver {

void readAccelerator(StringRef Value, CommandLine &Line) {
  Options &Opts = Line.Translation;
  Opts.OpenACC = true;
  SmallVector<StringRef> Words = splitWords(Value, ",:");
  auto Names = [&](ArrayRef<StringRef> Devices) {
    return any_of(Words,
                  [&](StringRef Word) { return is_contained(Devices, Word); });
  };
  if (Names({"gpu", "tesla", "nvidia"})) {
    Line.Nvc.Gpu = true;
  } else if (Names({"multicore", "host"})) {
    Line.Nvc.Gpu = false;
    // Code for the host alone may count on sharing its memory.
    Opts.Managed = true;
  }
  for (StringRef Word : Words)
    if (Word == "managed" || Word == "unified")
      Opts.Managed = true;
    else if (is_contained({"nomanaged", "nounified", "separate"}, Word))
      Opts.Managed = false;
    else if (Word == "autopar" || Word == "noautopar")
      Opts.AutoParallel = Word == "autopar";
    else if (Word == "sync" || Word == "async")
      Opts.Async = Word == "async";
    else if (Word == "zeroinit" || Word == "nozeroinit")
      Opts.ZeroInit = Word == "zeroinit";
    else if (Word == "flushz")
      addQuietArguments(Line, {"-mdaz-ftz"});
    else if (Word == "nofma")
      addArguments(Line, "-ffp-contract=off");
    else if (Word == "redundant" || Word == "autocompare")
      Line.Errors.push_back("'" + Word.str() +
                            "' would run each region on the host too, and is "
                            "not supported; use --check to find stale data");
    else if (Word == "radeon")
      Line.Warnings.emplace_back(
          "AMD's GPUs are not supported; regions will run on the CPU device");
}

void readAcc(StringRef Value, CommandLine &Line) {
  // nvc's own default is the GPU.
  if (Line.StandsFor == Vendor::Nvidia && !Line.Nvc.Gpu)
    Line.Nvc.Gpu = true;
  readAccelerator(Value, Line);
}

void readGpu(StringRef Value, CommandLine &Line) {
  // It tunes the GPU's code, which `-acc=multicore` may have turned off.
  if (!Line.Nvc.Gpu && any_of(splitWords(Value, ","), [](StringRef Word) {
        return Word.starts_with("cc") || Word.starts_with("sm_");
      }))
    Line.Nvc.Gpu = true;
  readAccelerator(Value, Line);
}

void readOpenMpTarget(StringRef Value, CommandLine &Line) {
  if (is_contained(splitWords(Value, ","), "gpu"))
    Line.Warnings.emplace_back(
        "-mp=gpu is read as -mp; 'omp target' regions run on the host");
}

void readStdpar(StringRef, CommandLine &Line) {
  Line.Translation.Managed = true;
  Line.Warnings.emplace_back("-stdpar is read as -gpu=managed; the standard "
                             "library's algorithms run on the host");
}

void useCudaRuntime(StringRef, CommandLine &Line) {
  Line.Nvc.CudaLibraries.emplace_back("cudart");
}

void useCudaLibraries(StringRef Value, CommandLine &Line) {
  for (StringRef Name : splitWords(
           Value.empty() ? "cublas,cufft,curand,cusolver,cusparse" : Value,
           ","))
    // NVTX 3 is only a header.
    if (Name != "nvtx3")
      Line.Nvc.CudaLibraries.push_back(Name.split(':').first.str());
  useCudaRuntime("", Line);
}

void enableTraps(StringRef Value, CommandLine &Line) {
  for (StringRef Word : splitWords(Value, ",")) {
    StringRef Kinds = Word == "fp" ? "inv divz ovf" : Word;
    if (Word == "none" || Word == "align")
      continue;
    if (!is_contained({"fp", "inv", "divz", "ovf", "unf", "inexact"}, Word)) {
      Line.Errors.push_back("-Ktrap takes fp, inv, divz, ovf, unf, inexact or "
                            "none, not '" +
                            Word.str() + "'");
      continue;
    }
    // The optimiser must not make an operation that the program skips.
    addQuietArguments(Line, {"-ffp-exception-behavior=maytrap"});
    for (StringRef Kind : splitWords(Kinds, " "))
      addQuietArguments(Line, {"-Wl,-u,offloadcc_trap_" + Kind.str()});
    addQuietArguments(Line, {"-Xlinker", privateFile("traps.a")});
  }
}

unsigned readNvcOnlyFlag(ArrayRef<const char *> Args, CommandLine &Line) {
  StringRef Word = Args.front();
  if (Line.StandsFor != Vendor::Nvidia)
    return 0;
  if (Word == "-Werror" && Args.size() > 1 &&
      StringRef(Args[1]) == "all-warnings") {
    addArguments(Line, Word);
    return 2;
  }
  if (Word == "-acc" && Args.size() > 1 &&
      StringRef(Args[1]).ends_with("strict")) {
    readAcc("", Line);
    return 2;
  }
  // CMake gives these for a standard without extensions.
  return Word == "-A" || Word == "-a";
}

static void addCudaToolkit(CommandLine &Line) {
  std::vector<std::string> Roots = cudaToolkitFolders(Line.Link.CudaPath);
  auto Root = find_if(Roots, [](const std::string &Folder) {
    return sys::fs::exists(Folder + "/include/cuda_runtime.h");
  });
  const std::vector<std::string> &Libraries = Line.Nvc.CudaLibraries;
  if (Root == Roots.end()) {
    if (!Libraries.empty())
      Line.Warnings.emplace_back("-cuda: the CUDA toolkit is not installed, so "
                                 "it is left out; name it with --cuda-path");
    return;
  }
  if (!Line.IsFortran)
    addQuietArguments(Line, {"-idirafter", *Root + "/include"});
  if (Libraries.empty())
    return;
  // NVIDIA's installer uses the first name, and conda the second.
  std::string Folder =
      *Root + (sys::fs::exists(*Root + "/lib64") ? "/lib64" : "/lib");
  std::vector<std::string> Words = {"-L" + Folder, "-rpath", Folder,
                                    "-Wl,--push-state,--as-needed"};
  for (const std::string &Name : Libraries)
    Words.push_back("-l" + Name);
  Words.emplace_back("-Wl,--pop-state");
  addQuietArguments(Line, Words);
}

void applyNvcRequests(CommandLine &Line) {
  // --check runs on the CPU device.
  if (Line.Nvc.Gpu.value_or(false) && !Line.NamesDevices && !Line.Checks)
    Line.Link.Cuda = Line.Link.CudaIsImplied = true;
  if (Line.StandsFor == Vendor::Nvidia || !Line.Nvc.CudaLibraries.empty())
    addCudaToolkit(Line);
}

std::vector<std::string> nvcDefaults() {
  // Code for nvc ends functions with `if (device) return a; if (!device) return
  // b;`. The release is the one that VendorVersions.cpp prints.
  return {"-Wno-return-type", "-D__NVCOMPILER=1", "-D__NVCOMPILER_LLVM__=1",
          "-D__NVCOMPILER_MAJOR__=24", "-D__NVCOMPILER_MINOR__=5",
          "-D__NVCOMPILER_PATCHLEVEL__=0", "-D__PGI=1", "-D__PGIC__=24",
          "-D__PGIC_MINOR__=5", "-D__PGIC_PATCHLEVEL__=0",
          "-Drestrict=__restrict",
          // It needs no header, and 3 is acc_device_not_host.
          ("-D__builtin_is_device_code()=(__extension__({ extern int "
           "__nvc_on_device(int) __asm__(\"acc_on_device\"); "
           "__nvc_on_device(3) != 0; }))")};
}

} // namespace offloadcc::driver
