// Reads the directives and marks of both dialects while Clang parses.
//
// Clang's own OpenACC parser is not used: it drops clauses and loops that nvc
// accepts, with errors that no flag disables. Each pragma is parsed here into a
// Directive, and its expressions go back to Clang inside a marker (see
// Program.h) to be type-checked in their scope.
#ifndef OFFLOADCC_FRONTEND_READER_H
#define OFFLOADCC_FRONTEND_READER_H

#include "offloadcc/Directive/Program.h"
#include "offloadcc/Icc/ArrayNotation.h"

namespace offloadcc {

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
  /// Whether there is a `target(mic)` attribute or an `offload_attribute`.
  bool HasMarks = false;
  bool UsesDeclspec = false;
  /// Whether the rewritten source needs offloadcc/icc.h.
  bool UsesIccBuiltins = false;
  bool MayUseIntrinsics = false;
  ArrayNotation Notation;
};

/// The macros that only the device's pass defines.
constexpr llvm::StringLiteral DeviceMacros[] = {"__MIC__", "__KNC__",
                                                "__TARGET_ARCH_MIC"};

/// Whether \p PP has met the name of one of DeviceMacros. A test of one may
/// hide in any macro.
bool sawDeviceMacro(const clang::Preprocessor &PP);

/// Call before parsing. \p Result must outlive the parser.
void startReading(clang::Preprocessor &PP, const Options &Opts,
                  Diagnostics &Diags, Reading &Result);

/// Ties what was read to the finished syntax tree.
void bindDirectives(const Reading &Read, Program &Result);

/// The x86-64 level, from 2 to 4, that a file's intrinsics need beyond what its
/// flags give. 0 if there is none.
struct ProcessorNeed {
  unsigned Level = 0;
  clang::SourceLocation Call = {};
};

ProcessorNeed findProcessorNeed(const clang::ASTContext &Context);

} // namespace offloadcc

#endif
