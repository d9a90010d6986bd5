// The steps of buildCudaImage(), in order.
#ifndef OFFLOADCC_IMAGE_GPU_STEPS_H
#define OFFLOADCC_IMAGE_GPU_STEPS_H

#include "Unit/SymbolLists.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include <map>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace offloadcc::image::gpu {

/// What the names in runtime/cuda/library start with.
inline constexpr llvm::StringLiteral LibraryPrefix = "offloadcc.gpu.";
/// Keeps the driver's functions apart from the C library's until the end.
inline constexpr llvm::StringLiteral SystemPrefix = "offloadcc.system.";

// The attributes of a kernel, which its entry point gets too.

/// It is one OpenMP loop, which all its threads run.
inline constexpr llvm::StringLiteral OneLoopAttribute = "offloadcc-one-loop";
/// It is the build for a launch that fits. The value is its lanes, or 0.
inline constexpr llvm::StringLiteral FittedAttribute = "offloadcc-fitted";

// Calls.cpp

/// Calls the function that runtime/cuda/library provides as \p Name.
llvm::CallInst *callLibrary(llvm::IRBuilder<> &Builder, llvm::StringRef Name,
                            llvm::Type *Result,
                            llvm::ArrayRef<llvm::Value *> Args);

/// The direct calls of the functions whose names start with \p Prefix.
std::vector<llvm::CallInst *> callsStartingWith(llvm::Module &M,
                                                llvm::StringRef Prefix);

/// The call of the primitive \p Name in \p Kernel itself, or null.
llvm::CallInst *findPrimitive(llvm::Function &Kernel, llvm::StringRef Name);

/// Keeps in registers the locals of \p F whose addresses are not taken.
void promoteLocals(llvm::Function &F);

/// The slot of its kernel's argument block that \p Read is the whole of, if it
/// is an address.
std::optional<uint64_t> slotOf(const llvm::Value &Read);

/// Whether \p F is the body of an OpenMP construct, or a wrapper of one.
bool isOutlined(const llvm::Function &F);

/// Empty unless \p Step is a direct call.
llvm::StringRef calleeName(const llvm::Instruction &Step);

bool callsIndirectly(const llvm::Function &F);
/// The functions that recurse or call through a pointer.
llvm::DenseSet<const llvm::Function *> findUnboundedStacks(llvm::Module &M);

/// What running one function may run, itself included.
class Reachability {
public:
  explicit Reachability(llvm::Function &Root);

  /// In order of distance from the root.
  auto functions() const { return llvm::make_first_range(Callers); }
  bool has(llvm::StringRef Name) const;
  bool hasAnyStartingWith(llvm::StringRef Prefix) const;
  /// Whether the root may be called again before it returns.
  bool isRecursive() const { return IsRecursive; }
  /// The next function toward the root; null for the root.
  llvm::Function *callerOf(llvm::Function *F) const {
    return Callers.lookup(F);
  }

private:
  llvm::MapVector<llvm::Function *, llvm::Function *> Callers;
  bool IsRecursive = false;
};

// Retarget.cpp

/// Drops what only means something on the host, and binds the primitives.
void stripHostDetails(llvm::Module &M);
void setGpuTarget(llvm::Module &M, const llvm::DataLayout &Layout);
/// Defines what it can of the module's declarations from our own library.
llvm::Error linkLibrary(llvm::Module &M);
/// Gives what the driver will see its PTX name, and atomics the GPU's scope.
void prepareForPtx(llvm::Module &M);

// OpenMp.cpp, WideTeams.cpp and OneLoop.cpp

/// The bodies of the parallel constructs. A task's number is its place from 1.
using Tasks = std::vector<llvm::Function *>;

Tasks lowerOpenMp(llvm::Module &M);
/// Whether the number of threads that run \p Body cannot change what it does.
bool isIndependentOfTeamSize(llvm::Function &Body);
/// The private variables in the list of a __kmpc_reduce call. One that is not a
/// plain local is null.
std::vector<llvm::AllocaInst *> reducedVariables(const llvm::CallInst &Reduce);
/// If \p Fork, whose team may be wide, is all that its kernel does, makes every
/// thread of the kernel run the body instead, and returns true.
bool runWithoutTeam(llvm::CallInst &Fork);

// Specialise.cpp

/// Moves to shared memory the arrays that a gang's threads have in common.
void shareGangArrays(llvm::Module &M);
/// Adds each kernel's build for a launch that fits.
void addFittedKernels(llvm::Module &M);
/// Answers the library's questions about its kernel, which it is inlined into.
void answerLibrary(llvm::Module &M);
/// Makes the size of a block a constant where the kernel is built for one.
void fixBlockSizes(llvm::Module &M);

// Restrict.cpp

/// Moves a kernel's code to a function that is not inlined, and whose
/// `restrict` parameters are the slots that the kernel says may be.
void holdRestrictedSlots(llvm::Module &M);
/// Marks the loads that may go through the read-only cache, and lets those
/// functions be inlined.
void releaseRestrictedSlots(llvm::Module &M);

// Loops.cpp

/// Gives subscripts 64-bit counters, which the back end turns into pointers.
/// LLVM leaves them alone for a GPU, where each takes two registers.
void widenCounters(llvm::Module &M, llvm::TargetMachine &Machine);
/// Has short loops that sum unrolled, even if their trips take a division.
void unrollSums(llvm::Module &M);
/// Comes after the optimiser, which must not see through those loops' pointers.
void lowerPointerSteps(llvm::Module &M);

// Frames.cpp

/// Whether \p Local is too large for a GPU thread's stack.
bool isLarge(const llvm::AllocaInst &Local);

/// Moves to the heap the locals that a GPU thread's stack cannot hold, and
/// those that an OpenMP team must see.
void moveLocalsToHeap(llvm::Module &M);
/// The most that one launch can take from the heap, or nothing if that is not
/// known. \p Reached is from \p Kernel, which may have a team.
std::optional<uint64_t> heapNeeded(const llvm::Function &Kernel,
                                   const Reachability &Reached, bool HasTeam);
/// Keeps the calls that allocate private arrays in sight while the optimiser
/// works out their sizes, and then puts the small arrays on the stack.
void holdPrivateArrays(llvm::Module &M);
void movePrivateArraysToStack(llvm::Module &M);
/// An atomic instruction faults on a thread's own stack. The back end drops the
/// test where it can tell the kind of memory.
void guardAtomicsOnStack(llvm::Module &M);

// Entries.cpp

/// Puts the address of each function that the host may point at in a global.
void exportFunctionAddresses(llvm::Module &M);
/// Gives each kernel, and the globals' constructors, an entry point.
void addEntryPoints(llvm::Module &M, const Tasks &Parallel);
/// Cuts each entry point's argument block down to the part that it reads.
void trimArgumentBlocks(llvm::Module &M);
/// The lines that open the PTX; see runtime/cuda/ImageFormat.h.
std::string writeNotes(llvm::Module &M);

// FunctionTable.cpp

/// The driver numbers each module's functions alike, so a pointer from another
/// module would call the wrong one. Makes a pointer the address of a slot in
/// the module's table, and stops a call through any other.
void pointAtFunctionTable(llvm::Module &M);

// Printf.cpp

/// Leaves the calls whose formats a GPU's printf does not take.
void lowerPrintf(llvm::Module &M);

// Math.cpp

/// Lets the optimiser see through libm's calls.
void raiseMathCalls(llvm::Module &M);
llvm::Error linkMath(llvm::Module &M, llvm::StringRef CudaPath);

// Obstacles.cpp

/// For each thing that a GPU cannot do, a message that traces it from a region.
using Obstacles = std::map<std::string, std::string>;

Obstacles findObstacles(llvm::Module &M);

} // namespace offloadcc::image::gpu

#endif
