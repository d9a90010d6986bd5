// Reads the directives and marks of both dialects while Clang parses.
//
// Clang's own OpenACC parser is not used: it drops clauses and loops that nvc
// accepts, with errors that no flag disables. Each pragma is parsed here into a
// Directive, and its expressions go back to Clang inside a marker (see
// Program.h) to be type-checked in their scope.
#ifndef OFFLOADCC_FRONTEND_READER_H
#define OFFLOADCC_FRONTEND_READER_H

#include "offloadcc/Directive/Program.h"
#include "offloadcc/Frontend/TokenFilter.h"
#include <set>

namespace offloadcc {

/// The annotation that marks a declaration for the device. A TokenFilter shows
/// it to the parser in place of `target(mic)`.
constexpr llvm::StringLiteral MarkAnnotation = "offloadcc.mic";

/// Tokens that other compilers need spelled differently.
struct Respelling {
  TokenRange Tokens;
  std::string Text;
};

/// What was read. Complete once the parser has reached the end of the file.
struct Reading {
  explicit Reading(const clang::Preprocessor &PP) : Tokens(PP) {}

  TokenLog Tokens;
  std::deque<Directive> Directives;
  std::vector<Respelling> Respellings;
  /// An entry in each of the user's macro uses that expands `__COUNTER__`.
  std::vector<unsigned> Counters;
  /// What lies between `offload_attribute`'s push and pop.
  std::vector<TokenRange> MarkedRanges;
  /// The file and line of each `#if` and its kin in the user's files that gave
  /// the parser code, and of each in a function that gave it none.
  std::set<std::pair<std::string, unsigned>> FullConditionals,
      EmptyConditionals;
  /// Whether there is a `target(mic)` attribute or an `offload_attribute`.
  bool HasMarks = false;
};

/// Call before parsing. \p Result must outlive the parser.
void startReading(clang::Preprocessor &PP, const Options &Opts,
                  Diagnostics &Diags, Reading &Result,
                  TokenFilters Filters = {});

/// Ties what was read to the finished syntax tree.
void bindDirectives(const Reading &Read, Program &Result);

} // namespace offloadcc

#endif
