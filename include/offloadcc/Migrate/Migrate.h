// Turns a parsed file's directives, API calls and icc-only constructs into
// edits that leave standard OpenMP. docs/migrating.md has the translations.
#ifndef OFFLOADCC_MIGRATE_MIGRATE_H
#define OFFLOADCC_MIGRATE_MIGRATE_H

#include "offloadcc/Frontend/Reader.h"
#include "offloadcc/Migrate/Migration.h"
#include "offloadcc/Plan/Plan.h"
#include "offloadcc/Source/Edits.h"

namespace offloadcc {

/// Makes \p Result's Preparations of repairs or of lowered array notation.
/// \p Preamble is for the top of the main file. If any cannot be written into
/// the user's text, there are obstacles instead.
void prepareEdits(const TokenLog &Tokens, const Edits &Changes,
                  llvm::ArrayRef<std::string> Preamble, Migration &Result);

/// Makes \p Result's Preparations of the tests of `__MIC__` that have a
/// translation. Returns whether there are any.
bool prepareVariants(const Program &P, const Reading &Read,
                     const MigrationInput &Input, Migration &Result);

/// Makes \p Result's Preparations of the edits that turn Cilk's reducers into
/// plain variables. Returns whether there are any.
bool prepareReducers(const Program &P, const Reading &Read,
                     const MigrationInput &Input, Migration &Result);

/// Makes \p Result's Preparations, or else obstacles, for the structured
/// bindings that directives use. Returns whether there are any.
bool prepareBindings(const Program &P, const Reading &Read,
                     const MigrationInput &Input, Migration &Result);

/// \p P has passed validate(). Under \p KeepsHostBranches, which is
/// `-U__MIC__`, the tests of `__MIC__` stay, and are false everywhere.
void migrateProgram(const Program &P, const Reading &Read,
                    const ProgramPlan &Plan, const MigrationInput &Input,
                    bool KeepsHostBranches, Migration &Result);

/// Adds to \p Result's Invalid the `#pragma` that \p Error is about, if any.
void keepError(const TokenLog &Tokens, clang::SourceLocation Where,
               const std::string &Error, Migration &Result);

/// Holds the macros of \p Wanted to their values while \p PP runs.
void imposeConfiguration(clang::Preprocessor &PP, const Configuration &Wanted);

} // namespace offloadcc

#endif
