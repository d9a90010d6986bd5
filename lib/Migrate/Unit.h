// One parsed file that is being migrated, and what it knows of the others.
#ifndef OFFLOADCC_MIGRATE_UNIT_H
#define OFFLOADCC_MIGRATE_UNIT_H

#include "UserFiles.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "offloadcc/Frontend/Reader.h"

namespace offloadcc::migrate {

/// What may be true of a declaration, in any file of the program.
enum class Fact {
  /// A function that device code may call.
  RunsOnDevice,
  /// A function that may reach a directive or a routine of either dialect.
  Offloads,
  /// A global that becomes `declare target`, and so is always on the device.
  Declared,
  /// An OpenACC global that a routine uses. Unless it is Declared, it becomes
  /// `declare target link`, and is on the device while a clause maps it.
  Linked,
  /// A global that a directive may copy, or attach to its target.
  Copied,
  /// A variable or a member that a clause leaves mapped while the host runs.
  Mapped,
  /// A class of which such a clause maps a whole object, or only a member that
  /// is no pointer.
  MappedWhole,
  MappedInPart,
  /// A class of which some clause copies a whole object back.
  ComesBack,
  /// A member pointer whose target is mapped before its object is.
  AttachedTooEarly,
  /// A member pointer whose target a routine maps, which attaches nothing.
  MappedUnattached,
  /// A member pointer or a global one that the host, or a region, may point
  /// at other data.
  MovedOnHost,
  MovedOnDevice,
  /// A member pointer that a compute construct lists, or a class of which an
  /// `update` sends an object or a member. From then on regions may follow the
  /// host's
  /// pointers.
  FollowsHost,
  /// A class of which an `update` or a LEO clause may copy a member back.
  MemberComesBack,
  /// A class with a pointer that is moved while its object stays mapped.
  HasMovingPointer,
  /// An array of pointers of which the host may give one another's value.
  HasMovingRow,
  /// A pointer or a number that the program expects may be null or 0.
  MayBeZero,
  /// A member that some constructor sets to 0.
  StartsAsZero,
  /// A function that a call gives null or 0. The detail is the parameter's
  /// number.
  GetsZero,
  /// A function that may throw. Of no declaration: some function may.
  Throws,
  /// A function that may choose an OpenACC device. Of no declaration: some
  /// function may choose another than the first.
  SetsDevice,
  /// A function that may shut an OpenACC device down.
  ShutsDown,
  /// A function with an OpenMP directive that acts on its caller's team. Of no
  /// declaration: there is one.
  BindsToTeam,
  /// A function of which two parameters may lead into one array. The detail
  /// has their numbers.
  GetsOverlap,
  /// A C function that some file declares, other than as plain `inline`.
  NeedsSymbol,
  /// Of no declaration: some file has a region.
  HasRegions,
  /// Of no declaration: the program asks for the default queue's number.
  ReadsDefaultQueue,
  /// Of no declaration: the program asks how many bytes a directive moved.
  ReadsTraffic,
  /// Of no declaration: LEO code may need more alignment than a mapping has.
  ReliesOnAlignment,
  /// Of no declaration: a thread waits for a signal that the others block.
  WaitsForSignals,
  /// Of no declaration: some file has OpenACC's directives.
  UsesOpenACC,
  /// Of no declaration: the program may use more than the default device.
  ChoosesDevices,
  /// Of no declaration: several of the host's threads may reach directives.
  StartsThreads,
  /// Of no declaration: some of those are not OpenMP's.
  StartsOwnThreads,
  /// Of no declaration: the threads of a host team choose their devices.
  SetsDeviceInTeam,
  /// Of no declaration: some file includes `mpi.h`.
  UsesMPI,
  /// Of no declaration: some function has a `try`.
  Catches,
  /// Of no declaration: the program spells an infinity.
  UsesInfinity,
  /// Of no declaration: OpenACC data enters outside any construct.
  EntersData,
  /// Of no declaration: some clause leaves something mapped.
  KeepsData,
  /// Of no declaration: a directive is under a test of the compiler's name.
  TestsVendor,
  /// Of no declaration: a queue's number may stand for another, or for none.
  RedirectsQueues
};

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
