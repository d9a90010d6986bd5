// A partition is simplified once, and then optimised for the highest level.
// Only if that finds a use for the level's instructions are the others built.
// Of those, SSE2 serves few processors now, and so gets a quick build.
#include "Objects.h"
#include "CodeGen.h"
#include "CpuMath.h"
#include "FunctionPointers.h"
#include "Imports.h"
#include "MinMaxReductions.h"
#include "ObjectCache.h"
#include "Optimiser.h"
#include "Processors.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Target/TargetMachine.h"
#include <fmt/ranges.h>

using namespace llvm;

namespace offloadcc::image {
namespace {

/// Allocating registers for a longer function takes seconds. It is built for
/// AVX2 alone, which AVX-512 would seldom beat by much, and for SSE2 as at -O0.
constexpr unsigned LongestUsualFunction = 4000;

bool hasLongFunction(const Module &M) {
  return any_of(M, [](const Function &F) {
    return F.getInstructionCount() > LongestUsualFunction;
  });
}

/// A module in a context of its own, which one thread can work on.
struct Workspace {
  explicit Workspace(StringRef Bitcode) {
    Context.setDiscardValueNames(true);
    M = cantFail(parseBitcodeFile(MemoryBufferRef(Bitcode, "image"), Context));
    Machine = createHostMachine(*M, optLevel(*M));
  }

  LLVMContext Context;
  std::unique_ptr<Module> M;
  std::unique_ptr<TargetMachine> Machine;
};

class PartitionCompiler {
public:
  PartitionCompiler(ArrayRef<std::string> Partitions, ArrayRef<unsigned> Levels,
                    const ImageOptions &Opts)
      : Partitions(Partitions), Levels(Levels), Opts(Opts),
        Cache(fmt::to_string(fmt::join(Levels, " "))),
        Results(Levels.size(),
                std::vector<CompiledPartition>(Partitions.size())),
        Failures(Partitions.size()) {}

  Expected<std::vector<std::vector<CompiledPartition>>> run();

private:
  bool takeFromCache(size_t Part);
  Error compileAllLevels(size_t Part);
  Error optimiseFor(Workspace &Code, size_t Part, size_t Level);
  Error emit(Workspace &Code, size_t Part, size_t Level);
  void noteFailure(size_t Part, Error Failure);

  ArrayRef<std::string> Partitions;
  ArrayRef<unsigned> Levels;
  const ImageOptions &Opts;
  const ObjectCache Cache;
  /// A `Level` here is an index into Levels.
  std::vector<std::vector<CompiledPartition>> Results;
  std::mutex FailureLock;
  std::vector<std::string> Failures;
  DefaultThreadPool Threads;
};

bool PartitionCompiler::takeFromCache(size_t Part) {
  if (Opts.KeepsListings || Opts.ExplainsLoops)
    return false;
  for (auto [Level, Built] : zip(Levels, Results)) {
    std::optional<std::string> Found = Cache.find(Partitions[Part], Level);
    if (!Found)
      return false;
    Built[Part].Object = std::move(*Found);
  }
  return true;
}

Error PartitionCompiler::optimiseFor(Workspace &Code, size_t Part,
                                     size_t Level) {
  ErrorLog Errors(Code.Context);
  retarget(*Code.M, Levels[Level]);
  offerVectorFunctions(*Code.M, *Code.Machine);
  optimise(*Code.M, *Code.Machine,
           Level == 0 && Levels.size() > 1 ? Effort::Quick : Effort::Full,
           Opts.ExplainsLoops ? &Results[Level][Part].Remarks : nullptr);
  routeImportsThroughTable(*Code.M);
  return Errors.take();
}

Error PartitionCompiler::emit(Workspace &Code, size_t Part, size_t Level) {
  CompiledPartition &Built = Results[Level][Part];
  if (Opts.KeepsListings)
    raw_string_ostream(Built.Listing) << *Code.M;
  if (Error Failure = emitObject(*Code.M, *Code.Machine).moveInto(Built.Object))
    return Failure;
  Cache.store(Partitions[Part], Levels[Level], Built.Object);
  return Error::success();
}

Error PartitionCompiler::compileAllLevels(size_t Part) {
  Workspace Code(Partitions[Part]);
  Module &M = *Code.M;
  {
    ErrorLog Errors(Code.Context);
    simplify(M, *Code.Machine);
    if (Error Failure = Errors.take())
      return Failure;
  }
  translateFunctionPointers(M);
  redirectHostCalls(M);
  prepareMinMaxReductions(M);
  tuneVectors(M);
  bool IsLong = Levels.size() > 1 && hasLongFunction(M);
  size_t Highest = Levels.size() - 1 - IsLong;
  auto Simplified = std::make_shared<std::string>(Highest ? toBitcode(M) : "");
  if (Error Failure = optimiseFor(Code, Part, Highest))
    return Failure;

  size_t LowestServed = Highest && takeBackLevel(M) ? 0 : Highest;
  for (size_t Level = 0; Level < LowestServed; ++Level)
    Threads.async([=, this] {
      Workspace Lower(*Simplified);
      if (IsLong)
        Lower.Machine->setOptLevel(CodeGenOptLevel::None);
      Error Failure = optimiseFor(Lower, Part, Level);
      noteFailure(Part,
                  Failure ? std::move(Failure) : emit(Lower, Part, Level));
    });
  if (Error Failure = emit(Code, Part, Highest))
    return Failure;
  for (size_t Level = LowestServed; Level < Levels.size(); ++Level)
    if (Level != Highest) {
      Results[Level][Part] = Results[Highest][Part];
      Cache.store(Partitions[Part], Levels[Level], Results[Level][Part].Object);
    }
  return Error::success();
}

/// The levels fail in the same words.
void PartitionCompiler::noteFailure(size_t Part, Error Failure) {
  std::scoped_lock Lock(FailureLock);
  if (Failure)
    Failures[Part] = toString(std::move(Failure));
}

Expected<std::vector<std::vector<CompiledPartition>>> PartitionCompiler::run() {
  // The largest start first, so that the threads end together.
  SmallVector<size_t> Order = to_vector(seq(Partitions.size()));
  sort(Order, [&](size_t A, size_t B) {
    return Partitions[A].size() > Partitions[B].size();
  });
  for (size_t Part : Order)
    if (!takeFromCache(Part))
      Threads.async(
          [Part, this] { noteFailure(Part, compileAllLevels(Part)); });
  Threads.wait();
  for (const std::string &Failure : Failures)
    if (!Failure.empty())
      return createStringError(Failure);
  return std::move(Results);
}

} // namespace

Expected<std::vector<std::vector<CompiledPartition>>>
compilePartitions(ArrayRef<std::string> Partitions, ArrayRef<unsigned> Levels,
                  const ImageOptions &Opts) {
  return PartitionCompiler(Partitions, Levels, Opts).run();
}

} // namespace offloadcc::image
