// The plan for one kernel: what it runs, how its loops are shared out, and how
// each variable reaches it.
#ifndef OFFLOADCC_PLAN_KERNEL_H
#define OFFLOADCC_PLAN_KERNEL_H

#include "offloadcc/Analysis/Symbolic/Bounds.h"
#include "offloadcc/Analysis/Syntax/CountedLoop.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "offloadcc/Directive/Listings.h"
#include <set>

namespace offloadcc {

/// The values of OFFLOADCC_GANG and its kin in kernel.h.
enum Level : unsigned {
  Gang = 1 << 0,
  Worker = 1 << 1,
  Vector = 1 << 2,
  Gang2 = 1 << 3,
  Gang3 = 1 << 4,
  Strip = 1 << 5,
  InnerLanes = 1 << 6,
  ReducingLanes = 1 << 7,
  AnyGang = Gang | Gang2 | Gang3,
  AnyLane = Worker | Vector
};

/// Data of which each thread has its own copy.
struct Private {
  /// Null for a member.
  const clang::VarDecl *Variable = nullptr;
  /// Null when no clause lists it.
  const DataRef *Ref = nullptr;
  /// `firstprivate`.
  bool Initialised = false;
  /// A shared scalar that no clause made private. A thread that changes its
  /// copy stores it in the original when the loop ends.
  bool IsWrittenBack = false;

  clang::QualType type() const {
    return Variable ? objectType(Variable) : Ref->Base.Value->getType();
  }
  DataName name() const {
    return Variable ? DataName(Variable) : Ref->Base.Value;
  }
  /// An array, or a section behind a pointer.
  bool isArray() const {
    return type()->isArrayType() || (Ref && !Ref->Dimensions.empty());
  }
  /// Whether \p U names this data.
  bool isNamedBy(const Use &U) const {
    return Variable ? U.Variable == Variable
                    : isSameExpression(U.Where, Ref->Base.Value);
  }
  bool isSameAs(const Private &Other) const {
    return Variable || Other.Variable
               ? Variable == Other.Variable
               : isSameExpression(Ref->Base.Value, Other.Ref->Base.Value);
  }
};

struct Reduction : Private {
  ReductionOperator Operator;
  /// A maximum or a minimum that treats a NaN as `fmax` does.
  bool SkipsNaN = false;
  /// A sum that the kernel only adds to. A lone thread then carries on from the
  /// variable's value, and so rounds as the program does without directives.
  bool IsOnlyAddedTo = false;
};

/// How `--check` watches a loop for races.
struct RaceWatch {
  /// LoopPlan::Nest, or the one loop if that is empty.
  std::vector<CountedLoop> Nest;
  /// No loop around it is watched. The others are watched when this one is.
  bool IsOutermost = true;
  /// If not empty and true at run time, the loops are proved independent.
  Formula Unless = {};
  /// The first gang runs every iteration while the loop is watched.
  bool UsesOneGang = false;
  /// Whether some compiler, and whether every one, lets the workers or vector
  /// lanes of a gang share the iterations.
  bool MayHaveLanes = false, SharesGangArrays = false;
  /// Whether the gangs share it, and share no loop around it.
  bool IsGangLoop = false;
  bool HasIntegerIndices = false;
  /// The variables of which each gang has one, and that may race here.
  std::vector<const clang::VarDecl *> GangData = {};
};

struct LoopPlan {
  const clang::Stmt *Loop;
  /// Its `loop` directive, or null.
  const Construct *Written = nullptr;
  const LoopPlan *Parent = nullptr;
  /// The loops that run as one, outermost first. Empty when the iterations have
  /// to run in order.
  std::vector<CountedLoop> Nest = {};
  /// The threads that share the iterations. With none, each thread that gets
  /// here runs them all.
  unsigned Levels = 0;
  /// See Independence::Condition.
  Formula Condition = {};
  bool BoundMayChange = false;
  /// A reduction that was detected needs each thread to take a run of
  /// iterations, so a device that interleaves them gives them all to one.
  bool NeedsOrder = false;
  std::vector<Private> Privates = {};
  /// All that it reduces. Those that Kernel::Reductions lacks are accumulated
  /// in place, in a variable that no other gang has.
  std::vector<Reduction> Reductions = {};
  /// Whether those that Kernel::Reductions has get their private copies here.
  bool ReducesAcrossGangs = false;
  /// Those that the lanes combine when the loop ends.
  std::vector<Reduction> LaneReductions = {};
  /// Whether the lanes wait for each other before it and after it.
  bool WaitsForLanes = false;
  /// What LLVM's vectoriser is told.
  enum { NoHint, Vectorize, AssumeIndependent } Hint = NoHint;
  /// The CPU device's own vectoriser may run its iterations as lanes.
  bool MayRunAsLanes = false;
  /// For each loop of Nest, its trips in one of the blocks in which a CPU runs
  /// the nest. Empty if it runs whole rows.
  std::vector<uint64_t> BlockSizes = {};
  std::optional<RaceWatch> Watch = {};
};

/// See offloadcc_capture_kind.
enum class CaptureKind {
  Value,
  CurrentValue,
  Object,
  Read,
  Pointer,
  PointerVariable,
  Function,
  Local,
  LocalPointer,
  Static
};

/// The enumerator of offloadcc_capture_kind, without its prefix.
llvm::StringRef spelling(CaptureKind Kind);

/// An outer variable that a kernel uses.
struct Capture {
  const clang::VarDecl *Variable;
  /// One of its uses, or null when only another pass or branch has one.
  const clang::Expr *Sample;
  CaptureKind Kind;
  enum {
    /// A local variable, set from the argument.
    Value,
    /// A local variable, set from the device's copy.
    Loaded,
    /// The same, and stored there again at the end.
    WrittenBack,
    /// The device's copy itself.
    InPlace,
    /// No argument: a constant of the enclosing function, declared again.
    Constant,
    /// A `constexpr` of C's, declared again, as a `case` or a length may need.
    Constexpr,
    /// A thread-private global of LEO's. The region's first thread gets the
    /// value of the thread that offloads, and gives it back.
    PerThread
  } Form;
  /// Its address would be right as a `restrict` parameter of the kernel.
  bool IsRestricted = false;
};

/// A member that the code around a region may have no right to name.
struct MemberPlace {
  /// From the start of the object. Each but the last leads to a reference, and
  /// the next counts from that reference's target.
  std::vector<uint64_t> Offsets;
  std::string Text;
  /// For the pointers in an array: how many there are, and the bytes from one
  /// to the next.
  uint64_t Count = 1, Pitch = 0;
  /// The size of the object at this place, when that object is what moves.
  uint64_t Size = 0;
  /// If the object is one of an array of unknown length, whose other elements
  /// have this member too: the size of each.
  uint64_t ElementSize = 0;
};

/// Data that a region moves though no clause lists it, or a pointer in memory
/// that it uses.
struct ImplicitItem {
  /// One of these is set: a variable, or else `this` or a member.
  const clang::VarDecl *Variable = nullptr;
  const clang::Expr *Expression = nullptr;
  /// Out is false only if the region is proved not to write it by this name.
  bool In = true, Out = false;
  bool MustBePresent = false;
  /// See OFFLOADCC_FOLLOWED, OFFLOADCC_FUNCTION and OFFLOADCC_ASSIGNED.
  bool Followed = false, IsFunction = false, Assigned = false;
  /// Only code that cannot be seen may assign the pointer.
  bool AssignedUnseen = false;
  /// For a pointer, what moves. For an array, all that the region touches.
  std::optional<InferredSection> Section = {};
  /// What the section's bounds read that the device may have its own copy of.
  std::vector<HostRead> SharedBounds = {};
  /// The data, if Expression is only the object that holds it, or points at
  /// that object.
  std::optional<MemberPlace> Member = {};
  /// Expression is a pointer whose own bytes move, and not its target's.
  bool AsValue = false;
  /// Nothing moves unless a part of the data is present already.
  bool OnlyIfPartlyPresent = false;

  bool namesOnlyPointer() const { return Followed || Assigned; }
};

/// What is known of the data that a kernel reaches through one pointer, or in
/// one object. See offloadcc_reach.
struct Reach {
  /// A pointer or an object: a variable, a member or `this`.
  const clang::Expr *Data;
  /// False for a pointer that is only compared, subtracted or assigned.
  bool IsFollowed = true;
  bool MayWrite = true;
  /// The pointer is only used to name the members of one struct.
  bool IsOneObject = false;
  /// The kernel may use what lies past the end of the object's static type.
  bool IsOpenEnded = false;
  /// If only virtual calls do that: the classes that are no larger.
  std::string SameSizeClasses = {};
  /// The kernel may set the pointer to a device address that the host needs.
  bool KeepsDeviceValue = false;
  std::optional<InferredSection> Touched = {};
  /// The sections of it that the clauses in force list, innermost first.
  std::vector<const DataRef *> Listed = {};
};

/// The elements of Data that iteration `i` may touch: from `First + i * Step`
/// to `Last + i * Step`, or any of them if Step is empty.
struct Footprint {
  /// A pointer variable or an array.
  const clang::Expr *Data;
  Formula First, Last, Step;
};

/// Lets the runtime run a kernel's one loop in tiles, and stream its arrays.
/// The host evaluates the formulas, which read only scalar variables.
struct Tiling {
  /// Counts up by 1.
  CountedLoop Loop;
  /// The rest holds only if this is true. May be empty.
  Formula Condition;
  std::vector<Footprint> Footprints;
};

/// The sizes that the user asked for. Null leaves the choice to the device.
struct LaunchShape {
  std::array<const clang::Expr *, 3> Gangs = {};
  const clang::Expr *Workers = nullptr, *Lanes = nullptr;
};

/// Lets a device run a short loop on few threads.
struct WorkEstimate {
  /// The loops whose iterations are shared. The host can evaluate their bounds.
  std::vector<CountedLoop> Nest;
  /// Roughly how many operations one iteration takes.
  long Cost;
};

/// A loop that one axis of a GPU's grid may take, an iteration to each place.
/// The host can count its trips exactly.
struct Axis {
  /// Null for an OpenMP loop.
  const LoopPlan *Plan;
  /// One loop, or for OpenMP all that are collapsed.
  std::vector<CountedLoop> Nest;
  /// Its size in a `tile` clause, or null.
  const clang::Expr *Tile = nullptr;
};

/// An array of which a block loads into shared memory all that it will read:
/// Length elements, from `First + i * Step` for the block's first index `i`.
struct CachedArray {
  const clang::VarDecl *Variable;
  std::vector<const clang::ArraySubscriptExpr *> Reads;
  int64_t First, Step, Length;
};

/// What lets a GPU run a kernel faster. See offloadcc_is_fitted().
struct GpuPlan {
  /// Innermost first.
  std::vector<Axis> Axes = {};
  /// The size of block to build for, or 0.
  unsigned Lanes = 0;
  /// A LEO region that is one `omp parallel for`.
  bool IsOneLoop = false;
  /// The private arrays of which a gang's lanes have one copy between them.
  VariableSet GangArrays = {};
  std::vector<CachedArray> Caches = {};

  bool hasFittedBuild() const { return Lanes || !Axes.empty(); }
};

struct Kernel {
  const Construct *Region;
  /// Neighbours in one block.
  std::vector<const clang::Stmt *> Statements;
  TokenRange Tokens = {};
  Uses Used = {};
  /// Each comes before the loops inside it.
  std::deque<LoopPlan> Loops = {};
  /// The levels that the launch asks for.
  unsigned Levels = 0;
  /// Whether more than one gang may run it.
  bool ManyGangs = false;
  /// Its code may ask which worker or lane runs it. See offloadcc_enter_lane.
  bool NumbersLanes = false;
  /// Private to the whole kernel.
  std::vector<Private> Privates = {};
  /// Combined across the gangs at the end. The first ReducedThroughout are
  /// private to the whole kernel, and the others to the loops that list them.
  std::vector<Reduction> Reductions = {};
  unsigned ReducedThroughout = 0;
  /// What a gang's first lane runs while the others wait.
  std::vector<const clang::Stmt *> Delegated = {};

  std::vector<Capture> Captures = {};
  /// What this launch moves.
  std::vector<ImplicitItem> Items = {};
  std::vector<Reach> Reaches = {};

  LaunchShape Shape = {};
  std::optional<WorkEstimate> Work = {};
  std::optional<Tiling> Tiles = {};
  GpuPlan Gpu = {};

  /// Under `--check`: the names of reductions and indices, which do not race.
  std::set<std::string> RaceExempt = {};
  /// Under `--check`: it may run gang loops that race with one another.
  bool ComparesGangLoops = false;
  /// Under `--check`: each `omp parallel for` that is proved independent, and
  /// the condition of the proof, which may be empty.
  std::vector<std::pair<const clang::Stmt *, Formula>> IndependentTeams = {};

  /// The private copy that \p U names, or null if it names the original.
  const Private *privateFor(const Program &P, const Use &U) const;
  /// Whether the code has its own declaration of \p Variable.
  bool declares(const clang::VarDecl *Variable) const {
    return Used.Declared.contains(Variable);
  }
};

/// What a plan may rely on. See addGeneralCandidate().
struct PlanOptions {
  /// Loops that are proved independent run in parallel, though unmarked.
  bool AutoParallel = true;
  /// The plan may depend on the types of this instantiation.
  bool UseTypes = true;
};

struct RegionPlan {
  /// One, except for `kernels`, where the host runs what lies between them.
  std::deque<Kernel> Kernels;
  /// Present from the start of the region to its end.
  std::vector<ImplicitItem> Items;
  /// The scalars that the host uses between the kernels, and that may be
  /// present by another name or through another file. Out is set if the region
  /// may write one.
  std::vector<ImplicitItem> HostScalars;
  /// The `loop` directives that the host runs between the kernels, each with an
  /// index that is declared outside it and is private to it.
  std::vector<std::pair<const Construct *, const clang::VarDecl *>> HostIndices;
  /// A use of each pointer that a LEO region follows and no clause lists.
  std::vector<const clang::Expr *> UnlistedPointers;
};

/// Whether a kernel can name the variable of \p U as it stands, with nothing
/// sent: a library's global, or a constant that every image has too.
bool needsNoCapture(const Program &P, const Use &U);

/// Says that the text under `__MIC__` in \p Region needs \p Name from the host.
void reportDeviceOnlyData(const Program &P, const Construct &Region,
                          llvm::StringRef Name);

/// How messages name \p Item.
std::string nameOf(const Program &P, const ImplicitItem &Item);

} // namespace offloadcc

#endif
