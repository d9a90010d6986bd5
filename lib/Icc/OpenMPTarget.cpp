// icc ran `omp target` on the card that LEO's regions use. Here Clang runs it
// on the host.
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "offloadcc/Icc/Lowering.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/SourceManager.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

/// The entries of the pragmas that start with `omp target`.
std::vector<unsigned> targetPragmas(const Program &P) {
  const TokenLog &Log = P.Tokens;
  std::vector<unsigned> Found;
  for (const auto &[Index, Line] : Log.Lines)
    if (Log.isPragma(Index, "omp") && Log.pragma(Index).Last > Index &&
        Log.spelling(Index + 1) == "target")
      Found.push_back(Index);
  return Found;
}

/// The variables that some code can reach, by name or through its calls.
struct ReachedVariables {
  llvm::SetVector<const VarDecl *> Named, InCallees;
  llvm::DenseSet<const VarDecl *> Written;
  /// A function of the user's whose body is in another file, or null.
  const FunctionDecl *Unseen = nullptr;

  bool has(const VarDecl *Variable) const {
    return Named.contains(Variable) || InCallees.contains(Variable);
  }
};

ReachedVariables variablesReachedBy(const Program &P, const Stmt *Body) {
  ReachedVariables Found;
  auto Add = [&](const Use &U, llvm::SetVector<const VarDecl *> &Into) {
    Into.insert(U.Variable);
    if (U.mayWrite())
      Found.Written.insert(U.Variable);
  };
  const Uses &Used = collectUses(P, Body);
  for (const Use &U : Used.Variables)
    Add(U, Found.Named);
  forEachCallee(P, Used, [&](const FunctionDecl &Callee) {
    if (Callee.getBuiltinID() ||
        (!Callee.isTemplateInstantiation() &&
         P.Context.getSourceManager().isInSystemHeader(
             Callee.getCanonicalDecl()->getLocation())))
      return false;
    if (!Callee.hasBody() && !Callee.isTrivial() &&
        !Callee.hasAttr<ConstAttr>() && !Callee.isTemplateInstantiation())
      Found.Unseen = &Callee;
    for (const Use &U : collectUses(P, Callee.getBody()).Variables)
      if (U.Variable->hasGlobalStorage())
        Add(U, Found.InCallees);
    return true;
  });
  return Found;
}

struct Target {
  const OMPExecutableDirective *Pragma;
  ReachedVariables Uses;
};

class TargetFinder final : public ConstDynamicRecursiveASTVisitor {
public:
  explicit TargetFinder(const Program &P) : P(P) {
    ShouldVisitTemplateInstantiations = true;
  }

  std::vector<Target> Found;

private:
  bool VisitStmt(const Stmt *S) override {
    const auto *Pragma = dyn_cast<OMPExecutableDirective>(S);
    if (!Pragma)
      return true;
    bool Runs = isOpenMPTargetExecutionDirective(Pragma->getDirectiveKind());
    if (!Runs && !isa<OMPTargetUpdateDirective>(Pragma))
      return true;
    ReachedVariables Uses =
        variablesReachedBy(P, Runs ? Pragma->getRawStmt() : nullptr);
    for (const OMPClause *C : Pragma->clauses())
      if (isa<OMPToClause, OMPFromClause>(C))
        for (const Stmt *Item : C->children())
          for (const Use &U : collectUses(P, Item).Variables) {
            Uses.Named.insert(U.Variable);
            Uses.Written.insert(U.Variable);
          }
    Found.push_back({Pragma, std::move(Uses)});
    return true;
  }

  const Program &P;
};

/// Data whose copy on the device may differ from the host's between directives.
struct DeviceCopy {
  const Construct *By;
  /// False if the device only reads what it started with.
  bool Changes;
};

void addDeviceCopies(const Construct &D, const ReachedVariables &Uses,
                     llvm::MapVector<const VarDecl *, DeviceCopy> &Found) {
  auto Keep = [&](const VarDecl *Variable, bool Changes) {
    if (!Variable->getType().isConstant(Variable->getASTContext()))
      Found.try_emplace(Variable, DeviceCopy{&D, Changes})
          .first->second.Changes |= Changes;
  };
  llvm::DenseSet<const VarDecl *> Listed;
  for (auto [C, Ref] : D.items()) {
    const VarDecl *Variable = variableOf(rootOf(Ref.Base.Value));
    if (!Variable)
      continue;
    Listed.insert(Variable);
    bool Lasts = Variable->hasGlobalStorage();
    if (C.Kind == ClauseKind::NoCopy || C.With.AllocIf || C.With.FreeIf ||
        (Lasts && (!D.Body || C.With.Into ||
                   (!C.copiesOut() && Uses.Written.contains(Variable)))))
      Keep(Variable, true);
  }
  for (const VarDecl *Variable : Uses.InCallees)
    if (!Listed.contains(Variable) && !Uses.Named.contains(Variable))
      Keep(Variable, Uses.Written.contains(Variable));
  // A global pointer in no clause keeps its device value.
  for (const VarDecl *Variable : Uses.Named)
    if (!Listed.contains(Variable) && Variable->hasGlobalStorage() &&
        isDataPointer(Variable->getType()))
      Keep(Variable, true);
}

void report(const Program &P, const Target &Region, const std::string &Message,
            SourceLocation Other) {
  P.Diags.error(Region.Pragma->getBeginLoc(), Message);
  P.Diags.note(Other, "'omp target' runs in the host's memory here; write it "
                      "as '#pragma offload' or '#pragma offload_transfer' to "
                      "share this device");
}

} // namespace

void lowerOpenMPTargets(const Program &P, Edits &Changes) {
  const LangOptions &Language = P.Context.getLangOpts();
  if (!P.Opts.Icc || !Language.OpenMP)
    return;
  const TokenLog &Log = P.Tokens;
  for (unsigned Index : targetPragmas(P)) {
    unsigned Last = Log.pragma(Index).Last;
    bool Applies = true;
    int Depth = 0;
    // The clauses here came with OpenMP 4.5, and so did its rule.
    for (unsigned Word = Index + 1; Word <= Last; ++Word) {
      Depth +=
          Log[Word].Token.is(tok::l_paren) - Log[Word].Token.is(tok::r_paren);
      Applies &= Depth || !llvm::is_contained({"data", "update", "defaultmap",
                                               "nowait", "depend"},
                                              Log.spelling(Word));
    }
    if (!Applies)
      continue;
    std::string Clauses = " defaultmap(tofrom : scalar)";
    // On a device of Clang's own, a pointer has to be translated instead.
    if (Language.OpenMP >= 50 && Language.OMPTargetTriples.empty())
      Clauses += " defaultmap(tofrom : pointer)";
    Changes.replace({Last, Last}, Log.spelling(Last) + Clauses);
  }
}

void checkOpenMPTargets(const Program &P) {
  if (P.Opts.Offload == OffloadMode::None || targetPragmas(P).empty())
    return;
  llvm::MapVector<const VarDecl *, DeviceCopy> OnDevice;
  const Construct *CallsUnseen = nullptr;
  bool HasLEO = false;
  for (const Construct &D : P.Constructs)
    if (D.isLEO()) {
      ReachedVariables Uses = variablesReachedBy(P, D.Body);
      addDeviceCopies(D, Uses, OnDevice);
      CallsUnseen = Uses.Unseen ? &D : CallsUnseen;
      HasLEO = true;
    }
  if (!HasLEO && P.Marked.empty())
    return;

  TargetFinder Targets(P);
  Targets.TraverseDecl(P.Context.getTranslationUnitDecl());
  for (const Target &Region : Targets.Found) {
    const ReachedVariables &Uses = Region.Uses;
    for (const auto &[Variable, Copy] : OnDevice) {
      std::string Name = Variable->getNameAsString();
      if (Uses.has(Variable) &&
          (Copy.Changes || Uses.Written.contains(Variable)))
        report(
            P, Region,
            fmt::format("'omp target' uses '{}', of which '{}' keeps another "
                        "copy",
                        Name, Copy.By->Name),
            Copy.By->Location);
      else if (Uses.Unseen && Variable->hasExternalFormalLinkage())
        report(P, Region,
               fmt::format("'omp target' calls '{}', which may use '{}', of "
                           "which '{}' keeps another copy",
                           Uses.Unseen->getNameAsString(), Name, Copy.By->Name),
               Copy.By->Location);
    }
    // Regions that this file does not show may use these.
    for (const VarDecl *Variable : llvm::concat<const VarDecl *const>(
             Uses.Named.getArrayRef(), Uses.InCallees.getArrayRef()))
      if (Variable->hasExternalFormalLinkage() &&
          !OnDevice.contains(Variable) &&
          !Variable->getType().isConstant(P.Context) &&
          !P.Context.getSourceManager().isInSystemHeader(
              Variable->getLocation()) &&
          (CallsUnseen || (!HasLEO && P.Marked.contains(Variable))))
        report(P, Region,
               fmt::format("'omp target' uses '{}', of which an 'offload' may "
                           "keep another copy",
                           Variable->getNameAsString()),
               CallsUnseen ? CallsUnseen->Location : Variable->getLocation());
    if (Uses.Unseen && CallsUnseen)
      report(P, Region,
             fmt::format("'omp target' calls '{}', which may use globals of "
                         "which 'offload' keeps other copies",
                         Uses.Unseen->getNameAsString()),
             CallsUnseen->Location);
  }
}

} // namespace offloadcc
