// The program's own OpenMP, where it meets the teams that a migration makes.
#ifndef OFFLOADCC_MIGRATE_TEAMS_H
#define OFFLOADCC_MIGRATE_TEAMS_H

#include "Rewrite.h"

namespace offloadcc::migrate {

/// Learns which functions have OpenMP directives outside any team of their own.
void learnOfOrphans(Unit &U);

/// Declines if the OpenMP in \p Region would find another team around it.
void checkTeams(Rewrite &Out, const Construct &Region);

} // namespace offloadcc::migrate

#endif
