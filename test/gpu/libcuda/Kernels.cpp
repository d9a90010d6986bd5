// Modules and launches.
#include "libcuda/StandIn.h"
#include "simt/Thread.h"
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace offloadcc::rt::cuda {

static void writeLog(std::string_view Text, std::span<JitOption> Options,
                     void **Values) {
  char *Log = nullptr;
  std::size_t Size = 0;
  for (std::size_t I = 0; I < Options.size(); ++I) {
    if (Options[I] == JitOption::ErrorLog)
      Log = static_cast<char *>(Values[I]);
    if (Options[I] == JitOption::ErrorLogSize)
      Size = reinterpret_cast<std::size_t>(Values[I]);
  }
  if (Log)
    std::snprintf(Log, Size, "%s", std::string(Text).c_str());
}

Result cuModuleLoadDataEx(ModuleHandle **Module, const void *Image,
                          unsigned Count, JitOption *Options, void **Values) {
  writeLog("the stand-in's JIT log", {Options, Count}, Values);
  return serve(__func__, Needs::Context, [&] {
    auto Loaded = std::make_unique<ModuleHandle>();
    Loaded->Owner = currentContext();
    try {
      simt::parse(static_cast<const char *>(Image), state().Gpu.Global,
                  Loaded->Code);
      for (const simt::Function &F : Loaded->Code.Functions)
        if (!F.IsDefined && !simt::isSystemCall(F.Name))
          throw simt::Fault("unresolved function " + F.Name);
    } catch (const simt::Fault &Error) {
      writeLog(Error.what(), {Options, Count}, Values);
      throw Refusal{Result::InvalidPtx};
    }
    *Module = publish(Loaded.release());
  });
}

// Its code stays, for the launches that are still to run.
Result cuModuleUnload(ModuleHandle *Module) {
  return serve(__func__, Needs::Context,
               [&] { state().Handles.erase(&owned(Module)); });
}

Result cuModuleGetFunction(FunctionHandle **Function, ModuleHandle *Module,
                           const char *Name) {
  return serve(__func__, Needs::Context, [&] {
    const simt::Function *Found = owned(Module).Code.find(Name);
    if (!Found || !Found->IsKernel)
      throw Refusal{Result::NotFound};
    *Function = publish(new FunctionHandle{Module, Found});
  });
}

Result cuModuleGetGlobal_v2(DevicePointer *At, std::size_t *Bytes,
                            ModuleHandle *Module, const char *Name) {
  return serve(__func__, Needs::Context, [&] {
    auto Found = owned(Module).Code.Globals.find(Name);
    if (Found == Module->Code.Globals.end())
      throw Refusal{Result::NotFound};
    *At = Found->second.Address;
    *Bytes = Found->second.Size;
  });
}

static void requireFunction(FunctionHandle *Function) {
  require(state().Handles.contains(Function), "no such function",
          Result::InvalidHandle);
  owned(Function->Module);
}

Result cuFuncGetAttribute(int *Value, FunctionAttribute,
                          FunctionHandle *Function) {
  return serve(__func__, Needs::Context, [&] {
    requireFunction(Function);
    *Value = state().Shape.BlockSize;
  });
}

Result cuOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks,
                                                   FunctionHandle *Function,
                                                   int Threads, std::size_t) {
  return serve(__func__, Needs::Context, [&] {
    requireFunction(Function);
    require(Threads > 0, "a block has no threads");
    *Blocks = std::min(state().Shape.Threads / Threads, state().Shape.Blocks);
  });
}

static void launch(FunctionHandle *Kernel, simt::Extent Grid,
                   simt::Extent Block, StreamHandle *Queue, void **Parameters,
                   bool IsCooperative) {
  requireFunction(Kernel);
  require(simt::volume(Grid) && Grid[0] <= 0x7fffffff && Grid[1] <= 65535 &&
              Grid[2] <= 65535,
          "the grid is out of range");
  require(simt::volume(Block) && simt::volume(Block) <= 1024 && Block[2] <= 64,
          "the block is out of range");
  const GpuShape &Shape = state().Shape;
  require(simt::volume(Block) <= simt::Word(Shape.BlockSize),
          "the block needs too many registers", Result::OutOfResources);
  require(!IsCooperative || simt::volume(Grid) <= Shape.Threads /
                                                      simt::volume(Block) *
                                                      Shape.Multiprocessors,
          "the blocks cannot all be resident",
          Result::CooperativeLaunchTooLarge);
  require(Kernel->Code->FrameSize <= 512 << 10, "too much local memory");

  simt::Launch Job = {&Kernel->Module->Code, Kernel->Code, Grid, Block, {},
                      IsCooperative};
  for (simt::Slot Parameter : Kernel->Code->Parameters)
    Job.Arguments.emplace_back(static_cast<char *>(*Parameters++),
                               Parameter.Size);
  currentContext()->HasLaunched = true;
  enqueue(Queue, [Job] {
    unsigned Scattered = simt::run(Job, state().Gpu);
    log(fmt::format("launch grid {} block {} scattered {}",
                    fmt::join(Job.Grid, "x"), fmt::join(Job.Block, "x"),
                    Scattered));
  });
}

Result cuLaunchKernel(FunctionHandle *Kernel, unsigned GridX, unsigned GridY,
                      unsigned GridZ, unsigned BlockX, unsigned BlockY,
                      unsigned BlockZ, unsigned SharedBytes,
                      StreamHandle *Queue, void **Parameters, void **Extra) {
  return serve(__func__, Needs::Context, [&] {
    require(!SharedBytes && !Extra, "not simulated");
    launch(Kernel, {GridX, GridY, GridZ}, {BlockX, BlockY, BlockZ}, Queue,
           Parameters, /*IsCooperative=*/false);
  });
}

Result cuLaunchCooperativeKernel(FunctionHandle *Kernel, unsigned GridX,
                                 unsigned GridY, unsigned GridZ,
                                 unsigned BlockX, unsigned BlockY,
                                 unsigned BlockZ, unsigned SharedBytes,
                                 StreamHandle *Queue, void **Parameters) {
  return serve(__func__, Needs::Context, [&] {
    require(!SharedBytes, "not simulated");
    launch(Kernel, {GridX, GridY, GridZ}, {BlockX, BlockY, BlockZ}, Queue,
           Parameters, /*IsCooperative=*/true);
  });
}

} // namespace offloadcc::rt::cuda
