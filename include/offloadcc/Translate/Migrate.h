// The stages of `--migrate` for one file: read, prepare, bind, validate, plan
// and propose edits.
#ifndef OFFLOADCC_TRANSLATE_MIGRATE_H
#define OFFLOADCC_TRANSLATE_MIGRATE_H

#include "offloadcc/Migrate/Migration.h"
#include "offloadcc/Translate/Translate.h"

namespace offloadcc {

/// Parses the invocation's one input once, writing no file. Returns nothing
/// after an error, which goes to \p Diagnostics.
std::optional<Migration>
proposeMigration(const clang::CompilerInvocation &Parse, const Options &Opts,
                 const MigrationInput &Input,
                 clang::DiagnosticConsumer &Diagnostics);

} // namespace offloadcc

#endif
