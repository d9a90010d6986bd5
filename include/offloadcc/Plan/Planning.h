// The steps by which a region's plan is made.
#ifndef OFFLOADCC_PLAN_PLANNING_H
#define OFFLOADCC_PLAN_PLANNING_H

#include "offloadcc/Plan/Kernel.h"

namespace offloadcc {

class ReachedCode;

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

/// Whether a data clause anywhere in the file lists \p Variable.
bool isEverMapped(const Program &P, const clang::VarDecl *Variable);

/// Whether a kernel can name \p Variable as it stands, with nothing sent: a
/// library's global, or a constant that every image has too.
bool needsNoCapture(const Program &P, const Use &U);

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
