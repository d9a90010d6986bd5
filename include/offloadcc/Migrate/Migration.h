// What `--migrate` finds in one parse, as plain data that outlives the parse.
// The findings of all of a program's files are then merged; see Draft.h.
#ifndef OFFLOADCC_MIGRATE_MIGRATION_H
#define OFFLOADCC_MIGRATE_MIGRATION_H

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace offloadcc {

struct FilePlace {
  /// A real path, so that all who include a header call it the same.
  std::string File;
  unsigned Offset = 0;

  friend auto operator<=>(const FilePlace &, const FilePlace &) = default;
};

/// Puts Text in place of the Length bytes at Where.
struct TextEdit {
  FilePlace Where;
  unsigned Length = 0;
  /// Sorts the insertions at one place.
  long Order = 0;
  std::string Text;

  friend auto operator<=>(const TextEdit &, const TextEdit &) = default;
};

struct Remark {
  FilePlace Where;
  std::string Reason;
  /// What to do by hand. May be empty for a note.
  std::string Advice;

  friend auto operator<=>(const Remark &, const Remark &) = default;
};

/// The translation of one directive, call or mark. All of it is applied, or
/// none if it has an obstacle.
struct Change {
  std::vector<TextEdit> Edits;
  /// The other directives that it translates, such as a region's loops.
  std::set<FilePlace> Covers;
  /// The `#include` lines and helper functions that each file needs at its top.
  std::map<std::string, std::set<std::string>> Preambles;
  std::set<Remark> Obstacles, Notes;
};

/// How a parse differs from the one that the user's command asks for.
struct Configuration {
  /// Macros to define with the given values, or to leave undefined, whatever
  /// the command and the source say.
  std::map<std::string, std::optional<std::string>> Macros = {};
  /// Templates that have directives are instantiated, though nothing uses them.
  bool InstantiatesUnused = false;

  friend auto operator<=>(const Configuration &,
                          const Configuration &) = default;
};

/// What one file of a program tells the others, such as that device code calls
/// some function. lib/Migrate/Unit.h lists the kinds.
using ProgramFacts = std::set<std::string>;

struct Migration {
  /// Edits that turn icc's C into what Clang can analyse. If there are any,
  /// nothing else is filled in, and the edited files must be parsed again.
  std::vector<TextEdit> Preparations;
  /// Whether those are the edits that replace tests of `__MIC__`.
  bool PreparesVariants = false;

  std::map<FilePlace, Change> Changes;
  /// Directives that this parse could not analyse, as they are in a branch that
  /// it skipped or a template that it never instantiated. Each is an obstacle
  /// unless another parse has a Change for it.
  std::set<Remark> Unreached;
  /// From a parse under another Configuration that failed: the directives that
  /// are errors there. Each becomes an `#error`, if no parse reaches it.
  std::map<FilePlace, Change> Invalid;
  /// Parsing under each of these would reach more that matters.
  std::set<Configuration> OtherConfigurations;

  ProgramFacts Learned;
  /// The facts that it asked about and did not find. The result is stale if
  /// another parse has learned one of them.
  ProgramFacts Missed;
};

/// What a parse is given.
struct MigrationInput {
  /// The present text of the files that have been prepared, by real path.
  const std::map<std::string, std::string> &Texts;
  const ProgramFacts &Known;
  Configuration Variation = {};
  /// Replacing the tests of `__MIC__` gave code that does not compile.
  bool DeclinesVariants = false;
};

} // namespace offloadcc

#endif
