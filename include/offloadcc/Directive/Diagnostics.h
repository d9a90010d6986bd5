// Reports mistakes in the user's code through Clang's engine.
#ifndef OFFLOADCC_DIRECTIVE_DIAGNOSTICS_H
#define OFFLOADCC_DIRECTIVE_DIAGNOSTICS_H

#include "offloadcc/Directive/Options.h"
#include "offloadcc/Support/Warnings.h"
#include "clang/Basic/Diagnostic.h"
#include "llvm/ADT/MapVector.h"
#include <map>
#include <set>

namespace offloadcc {

/// Says each thing once, however often a template is instantiated. A note
/// shares the fate of the message before it.
class Diagnostics {
public:
  Diagnostics(clang::DiagnosticsEngine &Engine, const Options &Opts)
      : Engine(Engine), Opts(Opts) {}

  void error(clang::SourceRange Where, const std::string &Message);
  void warn(Warning Kind, clang::SourceRange Where, const std::string &Message);
  void note(clang::SourceRange Where, const std::string &Message,
            const clang::FixItHint &Fix = {});
  /// A line of `-Minfo`, for the function called \p Function.
  void inform(llvm::StringRef Function, clang::SourceLocation Where,
              const std::string &Message);
  /// Prints the `-Minfo` lines, by function and line.
  void printInformation(llvm::raw_ostream &Out) const;

  bool failed() const { return Failed || Engine.hasErrorOccurred(); }
  /// For a fault that another pass has reported.
  void fail() { Failed = true; }
  /// Ours, as against Clang's.
  unsigned errorCount() const { return Errors; }

private:
  clang::DiagnosticsEngine::Level severity(Warning Kind) const;
  void report(clang::DiagnosticsEngine::Level Level, clang::SourceRange Where,
              const std::string &Message, unsigned Id);

  clang::DiagnosticsEngine &Engine;
  const Options &Opts;
  std::set<std::pair<clang::SourceLocation, std::string>> Said;
  llvm::MapVector<std::string, std::multimap<unsigned, std::string>,
                  std::map<std::string, unsigned>>
      Informed;
  unsigned Errors = 0;
  bool LastShown = false, Failed = false;
};

} // namespace offloadcc

#endif
