// The steps by which a region's plan is made.
#ifndef OFFLOADCC_PLAN_PLANNING_H
#define OFFLOADCC_PLAN_PLANNING_H

#include "offloadcc/Plan/Plan.h"

namespace clang {
class OMPLoopDirective;
} // namespace clang

namespace offloadcc {

class ReachedCode;

/// \p Region is `parallel`, `serial` or `kernels`.
RegionPlan planOpenACC(const Program &P, const Construct &Region,
                       PlanOptions Allowed);

/// \p Region is an `offload`. What \p Device uses and moves counts too.
RegionPlan planOffload(const Program &P, const Construct &Region,
                       const KernelInterface &Device);

/// The plan for a `loop` outside every region, with those inside it.
Kernel planOrphanedLoop(const Program &P, const Construct &Loop,
                        PlanOptions Allowed);

/// Nothing unless \p K is one parallel loop, all of whose accesses are known,
/// and which touches some array that the region copies only near its index.
/// Says so under `-Minfo`.
std::optional<Tiling> planTiling(const Program &P, const Kernel &K);

/// Fills in what `--check` needs to find races. \p K has its captures.
void planRaceWatch(const Program &P, Kernel &K, PlanOptions Allowed);

/// Fills in ProgramPlan::BoundCalls.
void findBoundCalls(const Program &P, ProgramPlan &Plan);

/// See Kernel::NumbersLanes.
bool mayAskForLane(const Program &P, const Kernel &K);

LaunchShape planLaunchShape(const Program &P, const Kernel &K);

/// Nothing unless \p K is one nest whose trips the host can count.
std::optional<WorkEstimate> estimateWork(const Program &P, const Kernel &K);

/// The `omp parallel for` that is all of the LEO region \p K, or null.
const clang::OMPLoopDirective *onlyOpenMPLoop(const Program &P,
                                              const Kernel &K);
/// The loops that it collapses; empty unless all are counted.
std::vector<CountedLoop> nestOf(const Program &P,
                                const clang::OMPLoopDirective &Loop);

/// Whether the LEO region \p K gives the device the host's value of the number
/// \p Variable.
bool sendsValue(const Kernel &K, const clang::VarDecl *Variable);

/// Fills in the axes and the lanes of Kernel::Gpu. \p K has its shape.
void planGrid(const Program &P, Kernel &K);
/// Sets Capture::IsRestricted.
void findRestrictedCaptures(const Program &P, Kernel &K);
/// Fills in GpuPlan::Caches. Comes after those two.
void planCaches(const Program &P, Kernel &K);
/// Says under `-Minfo` how a GPU runs \p K.
void describeGpuLaunch(const Program &P, const Kernel &K);

/// The threads of a block, as a GPU's runtime chooses them.
constexpr unsigned UsualBlockSize = 256;

/// The value of \p E if it is an integer constant. It may be null.
std::optional<int64_t> constantOf(const Program &P, const clang::Expr *E);

/// Whether the host can evaluate \p E, which may be null, before it launches
/// \p K, and do no harm. The device may still get another value.
bool hostCanEvaluate(const Program &P, const Kernel &K, const clang::Expr *E);

/// See RegionPlan::HostIndices. \p Plan has its kernels.
void findHostIndices(const Program &P, const Construct &Region,
                     RegionPlan &Plan);

/// Whether the kernel cannot tell what the sum \p Data starts from.
bool isOnlyAddedTo(const Program &P, const Kernel &K, const Reduction &Data);

/// \p S without the braces around a lone statement.
const clang::Stmt *withoutBraces(const clang::Stmt *S);
/// The same, and without directives.
const clang::Stmt *onlyStatement(const Program &P, const clang::Stmt *S);

/// A kernel with its statements and uses, and nothing decided.
Kernel startKernel(const Program &P, const Construct &Region,
                   std::vector<const clang::Stmt *> Statements);

/// Fills in the loops, the private data and the reductions.
void scheduleLoops(const Program &P, Kernel &K, PlanOptions Allowed);

/// Whether \p Loop, which may have a directive on it, can be shared out.
bool canRunInParallel(const Program &P, const clang::Stmt *Loop,
                      const Construct &Region, PlanOptions Allowed);

/// Why \p Loop, which \p Written declares parallel, certainly is not. Empty
/// when there is any doubt.
std::string findCertainRace(const Program &P, const CountedLoop &Loop,
                            const Construct &Written, const Construct &Region);

/// Chooses the loops that a gang's workers and vector lanes share. \p K has its
/// captures.
void assignLanes(const Program &P, Kernel &K, PlanOptions Allowed);

/// The statements of each kernel of a compute region.
std::vector<std::vector<const clang::Stmt *>>
splitKernels(const Program &P, const Construct &Region, PlanOptions Allowed);

/// Whether \p Variable is a local constant that C++ lets a kernel declare
/// again.
bool isLocalConstant(const Program &P, const clang::VarDecl *Variable);

/// Adds a use, which may write, of each variable in \p Names that is in scope.
void addUsesByName(const Program &P, Kernel &K,
                   llvm::ArrayRef<std::string> Names);

/// The member pointers that \p Used names, whose address the host can take.
std::vector<const clang::Expr *> followedMembers(const Uses &Used);

/// Those of \p K, which has its captures, that hold the host's addresses.
std::vector<const clang::Expr *> plannedMembers(const Program &P,
                                                const Kernel &K);

/// Whether \p Used uses the variable \p Pointer only as in `p->member`.
bool isOneObject(const Uses &Used, const clang::Expr *Pointer);

/// The user's expressions in the bounds of \p Section.
std::vector<const clang::Expr *> operandsOf(const InferredSection &Section);
/// The integers in them that the kernels of \p Plan may take from the device.
std::vector<HostRead> sharedReadsOf(const RegionPlan &Plan,
                                    const InferredSection &Section);

/// Fills in the reaches of \p K. \p Plan has all its captures and items.
void findReaches(const Program &P, const RegionPlan &Plan, Kernel &K,
                 const ReachedCode &Code, PlanOptions Allowed);

/// Whether \p Used may write a member of `*this`.
bool mayWriteThis(const Uses &Used);

} // namespace offloadcc

#endif
