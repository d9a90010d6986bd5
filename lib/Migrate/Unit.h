// One parsed file that is being migrated, and what it knows of the others.
#ifndef OFFLOADCC_MIGRATE_UNIT_H
#define OFFLOADCC_MIGRATE_UNIT_H

#include "Facts.h"
#include "UserFiles.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "offloadcc/Frontend/Reader.h"

namespace offloadcc::migrate {

class Unit {
public:
  Unit(const Program &P, const Reading &Read, const MigrationInput &Input,
       Migration &Result);

  /// Returns whether this parse had yet to learn it.
  bool learn(Fact Kind, const clang::NamedDecl *About = nullptr,
             llvm::StringRef Detail = "");
  bool knows(Fact Kind, const clang::NamedDecl *About = nullptr,
             llvm::StringRef Detail = "") const;
  /// Learns \p Kind of each function that calls one of which it is true.
  void spreadToCallers(Fact Kind);
  /// Whether \p Code calls a function of which \p Kind is true.
  bool callsAny(const Uses &Code, Fact Kind) const;
  /// Whether the device's copy of \p Variable has its name.
  bool isDeclareTarget(const clang::VarDecl *Variable) const;

  /// Whether \p Code, which lies in the function \p In, may run on a device.
  bool isOnDevice(const clang::Stmt &Code, const clang::FunctionDecl *In) const;

  bool isDefined(llvm::StringRef Macro) const;
  bool isUsers(const clang::Decl *D) const;
  /// Whether offloadcc's own headers have \p Location.
  bool isOurs(clang::SourceLocation Location) const;

  /// Records \p New as the translation of \p Place. A macro or a template may
  /// give one place several, which must be the same.
  void commit(const FilePlace &Place, Change New);
  /// Records a change that is one edit.
  void commit(const TextEdit &Edit) {
    commit(Edit.Where, {{Edit}, {}, {}, {}, {}});
  }
  void decline(const FilePlace &Place, std::string Reason, std::string Advice);
  void note(const FilePlace &Place, std::string Text);

  struct Call {
    const clang::CallExpr *Site;
    /// Null in the initialiser of a global.
    const clang::FunctionDecl *In;
  };

  const Program &P;
  const Reading &Read;
  const MigrationInput &Input;
  Migration &Result;
  UserFiles Files;
  /// Each of the user's declarations, with those of template instantiations.
  std::vector<const clang::FunctionDecl *> Functions;
  std::vector<const clang::VarDecl *> Globals;
  std::vector<Call> Calls;
  std::vector<const clang::OMPExecutableDirective *> OpenMPDirectives;

private:
  std::string keyOf(Fact Kind, const clang::NamedDecl *About) const;

  mutable llvm::DenseMap<clang::FileID, bool> Ours;
};

/// Whether \p Call is to one of the library's functions \p Names.
bool callsLibrary(const clang::CallExpr &Call,
                  std::initializer_list<llvm::StringRef> Names);

/// Nothing unless \p E, which may be null, is an integer constant.
std::optional<int64_t> valueOf(const Program &P, const clang::Expr *E);

/// Whether \p Code certainly assigns \p Variable before it does anything else
/// with it, and before it can leave.
bool assignsFirst(const Program &P, const clang::Stmt *Code,
                  const clang::VarDecl *Variable);

/// Whether \p Code updates \p Variable or an element of it, as by `+=`, and
/// never plainly assigns one.
bool onlyAccumulates(const Program &P, const clang::Stmt *Code,
                     const clang::VarDecl *Variable);

/// Whether \p E has the same value, and no effect, when it is evaluated again
/// after \p Code, which may be null, has run.
bool isStable(const Program &P, const clang::Expr *E, const clang::Stmt *Code);

/// Whether \p Inner lies within \p Outer, or is it.
bool holds(const Program &P, const clang::Stmt *Outer,
           const clang::Stmt *Inner);

} // namespace offloadcc::migrate

#endif
