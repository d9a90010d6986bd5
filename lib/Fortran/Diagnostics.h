// Messages about a place in a Fortran file, in the form that Clang gives them.
#ifndef OFFLOADCC_FORTRAN_DIAGNOSTICS_H
#define OFFLOADCC_FORTRAN_DIAGNOSTICS_H

#include "offloadcc/Fortran/Options.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/SourceMgr.h"

namespace offloadcc::fortran {

struct Place {
  std::string File;
  /// From 1; 0 if not known.
  unsigned Line = 0, Column = 0;
};

class Diagnostics {
public:
  explicit Diagnostics(const Options &Opts) : Opts(Opts) {}

  /// \p Remedy, unless it is empty, follows as a note.
  void error(const Place &At, const llvm::Twine &Text,
             const llvm::Twine &Remedy = "");
  void warn(Warning Kind, const Place &At, const llvm::Twine &Text,
            const llvm::Twine &Remedy = "");
  bool hasErrors() const { return HasErrors; }

  /// Keeps a line of `-Minfo` about \p Procedure, for printInfo().
  void inform(llvm::StringRef Procedure, unsigned Line,
              const llvm::Twine &Text);
  void printInfo();

private:
  struct Remark {
    std::string Procedure;
    unsigned Line;
    std::string Text;
  };

  void print(llvm::SourceMgr::DiagKind Kind, const Place &At,
             const std::string &Text, const std::string &Remedy);

  const Options &Opts;
  bool HasErrors = false;
  llvm::StringSet<> Printed;
  std::vector<Remark> Remarks;
};

} // namespace offloadcc::fortran

#endif
