// Cuts a `kernels` region into kernels. Gangs cannot wait for each other, so
// each parallel loop is a launch of its own, and the host runs the sequential
// code around them where that touches no data of the device's. A `parallel`
// region that is a run of loops is cut too, as its author mostly expects each
// loop to see the results of the last.
#include "Planning.h"
#include "offloadcc/Analysis/Symbolic/Dependence.h"
#include "offloadcc/Analysis/Symbolic/ScalarAliases.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "offloadcc/Analysis/Syntax/Liveness.h"
#include "offloadcc/Analysis/Syntax/PrivateIndex.h"

using namespace clang;

namespace offloadcc {
namespace {

using Pieces = std::vector<std::vector<const Stmt *>>;

class Splitter {
public:
  Splitter(const Program &P, const Construct &Region, PlanOptions Allowed)
      : P(P), Region(Region), Allowed(Allowed), Aliases(P, Region) {}

  Pieces run() {
    Pieces Found;
    bool IsCut = Region.Kind == DirectiveKind::Kernels
                     ? split(Region.Body, Found)
                     : splitParallel(Found);
    if (!IsCut || llvm::any_of(Found, [&](const auto &Piece) {
          return movesPointer(Piece);
        }))
      return {{Region.Body}};
    return Found;
  }

private:
  bool isParallel(const Stmt *S) {
    auto [Known, IsNew] = Parallel.try_emplace(S);
    if (IsNew)
      Known->second = canRunInParallel(P, S, Region, Allowed);
    return Known->second;
  }

  bool holdsParallelLoop(const Stmt *S) {
    if (!S || isa<Expr>(S))
      return false;
    return isParallel(S) ||
           llvm::any_of(P.unwrap(S)->children(), [&](const Stmt *Child) {
             return holdsParallelLoop(Child);
           });
  }

  bool hostCanRun(const Stmt *S) {
    const Uses &Used = collectUses(P, S);
    auto IsHostScalar = [&](const VarDecl *Variable) {
      return objectType(Variable)->isScalarType() &&
             (Region.Kind != DirectiveKind::Kernels ||
              !Aliases.mayConflict(Variable, ScalarAliases::OutsideArrays)) &&
             (!P.Mapped.contains(Variable) ||
              isDataPointer(objectType(Variable)) ||
              Variable->getType().isConstQualified());
    };
    return !Used.ReadsMemory && !Used.hasOpaqueCall() && Used.This.empty() &&
           Used.Constructs.empty() && !Used.HasOpenMP &&
           llvm::all_of(Used.Variables,
                        [&](const Use &U) {
                          return IsHostScalar(U.Variable) && !U.takesAddress();
                        }) &&
           llvm::all_of(Used.Declared, [&](const Decl *D) {
             return !isa<VarDecl>(D) || IsHostScalar(cast<VarDecl>(D));
           });
  }

  /// Whether \p Piece writes, for later code, a variable whose type \p Counts.
  bool passesOn(const std::vector<const Stmt *> &Piece,
                bool (*Counts)(QualType)) const {
    Uses Used = collectUses(P, Piece);
    return llvm::any_of(Used.Variables, [&](const Use &U) {
      return U.mayWrite() && Counts(objectType(U.Variable)) &&
             !Used.Declared.contains(U.Variable) &&
             isLiveAfter(P, U.Variable, Piece.back(), Region.Function);
    });
  }

  /// The host could not take the value back, as it would be a device address.
  bool movesPointer(const std::vector<const Stmt *> &Piece) const {
    return passesOn(Piece, isDataPointer);
  }

  /// Whether a gang keeps something of its own from \p Piece for later.
  bool leavesState(const std::vector<const Stmt *> &Piece) const {
    return passesOn(Piece, [](QualType Type) { return Type->isScalarType(); });
  }

  /// Whether \p S is a loop that the gangs share, with no result for the next.
  bool isGangLoop(const Stmt *S) {
    const Construct *Written = P.constructAt(S);
    return Written && isParallel(S) && !Written->has(ClauseKind::Reduction) &&
           (Written->has(ClauseKind::Gang) ||
            (!Written->has(ClauseKind::Worker) &&
             !Written->has(ClauseKind::Vector)));
  }

  bool splitParallel(Pieces &Found) {
    const auto *Block = dyn_cast<CompoundStmt>(Region.Body);
    if (!Block || Region.Kind != DirectiveKind::Parallel ||
        llvm::any_of(Region.Clauses, [](const Clause &C) {
          return llvm::any_of(C.Refs, [&](const DataRef &Ref) {
            return C.Kind == ClauseKind::Reduction ||
                   (C.isPrivate() &&
                    (!Ref.Dimensions.empty() ||
                     !Ref.Base.Value->getType()->isScalarType()));
          });
        }))
      return false;
    bool FollowsPlain = false;
    for (const Stmt *Child : Block->body()) {
      if (isa<DeclStmt>(Child)) {
        if (!Found.empty() || !hostCanRun(Child) ||
            llvm::any_of(collectUses(P, Child).Variables, [](const Use &U) {
              // The host's own variables are not the region's to change.
              return isDataPointer(objectType(U.Variable)) || U.mayWrite();
            }))
          return false;
        continue;
      }
      const Construct *Inner = P.constructAt(Child);
      bool IsPlain = !Inner || !Inner->HasLoop;
      if (jumpsOf(P, Child).certain())
        return false;
      if (!(IsPlain && FollowsPlain))
        Found.emplace_back();
      Found.back().push_back(Child);
      FollowsPlain = IsPlain;
    }
    // Other compilers do not cut it, so --check compares its loops for races.
    if (P.Opts.FindsRaces && llvm::all_of(Found, [&](const auto &Piece) {
          return isGangLoop(Piece.front());
        }))
      return false;
    return Found.size() > 1 &&
           llvm::none_of(ArrayRef(Found).drop_back(),
                         [&](const auto &Piece) { return leavesState(Piece); });
  }

  /// Adds the kernels of \p S. Fails if it can be neither cut nor a kernel.
  bool split(const Stmt *S, Pieces &Found) {
    if (!isParallel(S) && holdsParallelLoop(S)) {
      Pieces Inner;
      if (splitInside(S, Inner)) {
        llvm::append_range(Found, Inner);
        return true;
      }
    }
    if (isa<DeclStmt>(S) || jumpsOf(P, S).certain())
      return false;
    Found.push_back({S});
    return true;
  }

  bool splitInside(const Stmt *Marked, Pieces &Found) {
    const Construct *Written =
        Marked == Region.Body ? &Region : P.constructAt(Marked);
    if (Written && Written->HasLoop && Written->has(ClauseKind::Private))
      return false;
    const Stmt *S = P.unwrap(Marked);
    if (!isa<CompoundStmt, ForStmt, WhileStmt, DoStmt, IfStmt>(S))
      return false;
    bool LastIsSerial = false;
    for (const Stmt *Child : S->children()) {
      // A `goto` cannot pass between the host's code and a kernel.
      if (jumpsOf(P, Child).Far)
        return false;
      bool IsSerial = Child && !holdsParallelLoop(Child);
      if (!Child || (IsSerial && hostCanRun(Child))) {
        LastIsSerial = false;
        continue;
      }
      if ((IsSerial && !isBody(Child, S)) || !split(Child, Found))
        return false;
      if (IsSerial && LastIsSerial && isa<CompoundStmt>(S)) {
        Found.pop_back();
        Found.back().push_back(Child);
      }
      LastIsSerial = IsSerial;
    }
    return true;
  }

  static bool isBody(const Stmt *Child, const Stmt *Parent) {
    const auto *If = dyn_cast<IfStmt>(Parent);
    return isa<CompoundStmt>(Parent) ||
           (If && (Child == If->getThen() || Child == If->getElse()));
  }

  const Program &P;
  const Construct &Region;
  PlanOptions Allowed;
  ScalarAliases Aliases;
  llvm::DenseMap<const Stmt *, bool> Parallel;
};

} // namespace

Pieces splitKernels(const Program &P, const Construct &Region,
                    PlanOptions Allowed) {
  return Splitter(P, Region, Allowed).run();
}

void findHostIndices(const Program &P, const Construct &Region,
                     RegionPlan &Plan) {
  auto Consider = [&](const Construct *C) {
    std::optional<CountedLoop> Loop =
        C->HasLoop ? matchCountedLoop(P.unwrap(C->Body)) : std::nullopt;
    if (!Loop || P.Mapped.contains(Loop->Index))
      return;
    unsigned Start = P.Tokens.statement(Loop->For).First;
    auto IsQualified = [](const Use &U) {
      return !U.Where || U.Where->getBeginLoc() != U.Where->getEndLoc();
    };
    if (llvm::none_of(
            Plan.Kernels,
            [&](const Kernel &K) { return K.Tokens.contains(Start); }) &&
        takesOwnIndex(P, *Loop, Region) &&
        llvm::none_of(collectUses(P, Loop->For).of(Loop->Index), IsQualified))
      Plan.HostIndices.emplace_back(C, Loop->Index);
  };
  Consider(&Region);
  llvm::for_each(collectUses(P, Region.Body).Constructs, Consider);
}

} // namespace offloadcc
