// The translations of OpenACC's directives.
#ifndef OFFLOADCC_MIGRATE_OPENACC_OPENACC_H
#define OFFLOADCC_MIGRATE_OPENACC_OPENACC_H

#include "Rewrite.h"
#include "offloadcc/Plan/Plan.h"

namespace offloadcc::migrate {

/// `parallel`, `kernels` and `serial`, with the directives inside them.
void translateCompute(Rewrite &Out, const ConstructPlan &Plan, Style How);
/// A `loop` outside every region, with the directives inside it.
void translateOrphanedLoop(Rewrite &Out, const ConstructPlan &Plan);
void translateAtomic(Rewrite &Out, const Construct &D);
/// Any other directive that is in a function.
void translateDataDirective(Rewrite &Out, const Construct &D);

/// Declines each exit and shutdown that would end other mappings in OpenMP.
void checkLifetimes(Unit &U);

/// Under `-gpu=managed`, starts the main file with a `requires` directive, if
/// it has any other change. Call last.
void requireSharedMemory(Unit &U);
/// Keeps only the side effects of the data clauses of \p D.
void dropManagedClauses(Rewrite &Out, const Construct &D);

/// The clauses of a `data` or compute construct. Rows behind pointers are
/// mapped by loops, which are added to \p Around.
Maps translateDataClauses(Rewrite &Out, const Construct &D,
                          Replacement &Around);

/// Adds to \p Around what maps the rows of \p Rows for the length of \p D.
struct Section;
void mapRowsAround(Rewrite &Out, const Construct &D, const Section &Rows,
                   Maps::Entry How, Replacement &Around);

/// When \p D acts on the device, from its `if` and `self`. Empty for always.
std::string conditionOf(const Rewrite &Out, const Directive &D);

} // namespace offloadcc::migrate

#endif
