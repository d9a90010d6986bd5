// What a kernel is given and must declare before the user's statements.
#ifndef OFFLOADCC_LOWER_SCOPE_H
#define OFFLOADCC_LOWER_SCOPE_H

#include "LocalTypes.h"
#include "Lowering.h"

namespace offloadcc {

/// An orphaned loop has a scope too, in which everything is declared already.
class Scope {
public:
  Scope(const Lowering &L, const Kernel &K, Code &Host);

  /// Adds an argument, and returns how the kernel names its slot.
  std::string argument(const std::string &Key, llvm::StringRef Kind,
                       const std::string &Text, const std::string &Address,
                       const std::string &Size);
  /// The same for an initialiser of an offloadcc_capture that no other has.
  std::string argument(const std::string &Capture);
  size_t slotOf(const std::string &Key) const { return Slots.lookup(Key); }
  size_t argumentCount() const { return Keys.size(); }
  /// Declares the arguments in Host.
  List declareArguments();

  /// What the kernel calls the data. Qualified names and members get new ones.
  std::string nameOf(const Private &Data) const;
  /// Its type, as one specifier.
  std::string typeOf(const Private &Data);
  /// Declares an array, or a pointer to a section, at \p Address. C has no
  /// references, so there an array becomes a pointer to its first element.
  void declareView(Code &Into, const Private &Data, const std::string &Address);
  bool isOuter(const Private &Data) const {
    return K.Region->isCompute() &&
           !(Data.Variable && K.declares(Data.Variable));
  }

  /// What follows the name of a copy of \p Data to align it as the original is.
  std::string alignmentOf(const Private &Data) const;

  /// Declares again the local types and functions that the kernel names. C++
  /// needs only the types whose lengths are variable.
  void redeclareLocalNames();
  /// All that must come before the kernel's first variable.
  std::string typeDeclarations() const {
    return Locals.declarations() + Types.str();
  }

  /// Whether those have a name of the user's, which a variable may have too.
  bool declaresUsersNames() const {
    return HasUsersNames || !Locals.declarations().empty();
  }

  const Lowering &L;
  const Program &P;
  const Kernel &K;
  const bool IsCxx;
  Code &Host;
  /// The start of the kernel, before any of the user's variables is declared.
  Code Types;
  bool HasUsersNames = false;
  /// The address of the launch's offloadcc_pipeline, if it has one.
  std::string Pipeline;
  /// The slot of the first of GpuPlan::Axes. The others follow.
  size_t FirstAxisSlot = 0;
  /// The host's variables for the trips of the loops that it has counted.
  llvm::DenseMap<const clang::ForStmt *, std::string> Trips;

private:
  std::string declarator(clang::QualType Type, const std::string &Inner,
                         const std::string &Sample);
  const clang::Expr *sampleOf(const Private &Data) const;

  /// How the kernel's text names a variable.
  struct Naming {
    size_t FirstUse;
    const clang::Expr *Sample = nullptr;
    bool IsQualified = false, IsAlwaysConst = true;
  };

  LocalTypes Locals;
  llvm::DenseMap<const clang::VarDecl *, Naming> Namings;
  std::vector<std::string> Keys, Arguments;
  llvm::StringMap<size_t> Slots;
  std::map<std::string, std::string> TypesByName;
};

/// Rewrites what would mean something else in the kernel than in the region:
/// `decltype`, `alignof`, `__func__` and the captures of lambdas. Comes after
/// the names of variables have been rewritten.
void keepContext(Scope &S);

/// The floating-point pragmas of the blocks around the kernel's text.
std::string floatingPointPragmas(const Program &P, const Kernel &K);

/// Whether a private copy of this type is a local variable of the kernel.
bool fitsOnStack(const clang::ASTContext &Context, clang::QualType Type);

/// Declares the private copies of a loop or a kernel in \p Open, and frees them
/// in \p Close.
void declarePrivate(Scope &S, const Private &Data, Code &Open, Code &Close);

/// Gives each thread's partial result its first value, in \p Open, and combines
/// them all in \p Close. Returns the items for the results.
std::vector<std::string> declareReductions(Scope &S, Code &Open, Code &Close);

/// Makes the user's name for \p Data stand for the thread's partial result.
void useReduction(Scope &S, const Private &Data, Code &Open, Code &Close);

/// Makes \p Data a partial result in each lane from \p Open, and the gang's
/// total again at \p Close.
void reduceAcrossLanes(Scope &S, const Reduction &Data, Code &Open,
                       Code &Close);

/// Lets the runtime run the kernel in tiles, if it can. Comes before
/// lowerLoops().
void lowerTiling(Scope &S);

/// What goes before and after \p Limit, the loop's First or Bound, to keep it
/// within the tile.
std::pair<std::string, std::string> tileClip(const CountedLoop &Loop,
                                             const clang::Expr *Limit);

/// Passes the kernel its axes, and declares `offloadcc_fitted` if it has such a
/// build. Comes before lowerTiling().
void lowerGrid(Scope &S);

/// Says which slots are restricted. Comes after the captures have theirs.
void markRestrictedSlots(Scope &S);

/// Has the reads of GpuPlan::Caches go to the caches, and marks the gang arrays
/// that the user's text declares. Comes before lowerLoops().
void lowerSharedMemory(Scope &S);

/// Declares and fills those caches, before the loop. \p Index is the
/// caller's, in a type in which it does not wrap.
void fillCaches(Scope &S, const std::string &Index, Code &Open);

/// Rewrites the kernel's loops and atomics.
void lowerLoops(Scope &S);

/// The generated variables of one loop: `offloadcc_i_first` and its kin.
struct LoopNames {
  std::string Index;
  /// Sets apart two loops of a nest whose indices have the same name.
  std::string Number = {};

  std::string of(llvm::StringRef Role) const {
    return derivedName(Index, Role.str() + Number);
  }
};

/// Declares the `first`, `bound`, `step` and `trips` of \p Loop, whose `index`
/// type has been declared. There is no `step` for a plain `++`.
void declareTrips(Code &Into, const CountedLoop &Loop, const LoopNames &Names,
                  bool IsTiled);

/// `1`, or the variable that holds the step.
std::string stepName(const CountedLoop &Loop, const LoopNames &Names);

/// Declares about how often \p Loop runs, and returns the variable.
std::string estimateTrips(Code &Into, const CountedLoop &Loop);

/// The same, but exact for an Axis.
std::string countTrips(Code &Into, const CountedLoop &Loop);

/// `OFFLOADCC_GANG | OFFLOADCC_VECTOR`.
std::string levelsText(unsigned Levels);

} // namespace offloadcc

#endif
