// -Woffload-missing-reduction and -Woffload-repeated-transfer.
#include "Rules.h"
#include "offloadcc/Analysis/Dependence.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Lexer.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::rules {
namespace {

void reportMissingReduction(const Program &P, const CountedLoop &Loop,
                            const ScalarReduction &Found,
                            SourceLocation Directive, SourceLocation End) {
  const Stmt *Update = nullptr;
  forEachStatement(P, Loop.For->getBody(), [&](const Stmt *S) {
    if (!Update && variableOf(assignedBy(S)) == Found.Variable)
      Update = S;
  });
  if (!Update)
    return;
  std::string Name = Found.Variable->getNameAsString();
  std::string Clause =
      fmt::format("reduction({}:{})", spelling(Found.Operator).str(), Name);
  P.Diags.warn(Warning::MissingReduction, Update->getSourceRange(),
               fmt::format("parallel iterations all update '{}', and no clause "
                           "says that it is a reduction",
                           Name));
  P.Diags.note(Directive, fmt::format("add '{}' here", Clause),
               End.isValid() && End.isFileID() && Directive.isFileID()
                   ? FixItHint::CreateInsertion(End, " " + Clause)
                   : FixItHint());
}

SourceLocation after(const Program &P, SourceLocation Token) {
  return Lexer::getLocForEndOfToken(Token, 0, P.Context.getSourceManager(),
                                    P.Context.getLangOpts());
}

void checkOpenMPLoop(const Program &P, const OMPExecutableDirective &Directive,
                     const FunctionDecl *Function) {
  std::optional<CountedLoop> Loop = matchCountedLoop(Directive.getRawStmt());
  if (!Loop)
    return;
  bool Synchronises = false;
  forEachStatement(P, Loop->For, [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    Synchronises |=
        isa<OMPExecutableDirective>(S) ||
        (Call && StringRef(P.text(Call->getCallee())).contains("lock"));
  });
  if (Synchronises)
    return;
  for (const ScalarReduction &Found :
       classifyScalars(P, *Loop, Function).Reductions) {
    bool Listed = Found.Variable->hasAttr<OMPThreadPrivateDeclAttr>() ||
                  Found.Variable->getTLSKind() != VarDecl::TLS_None;
    for (const OMPClause *Clause : Directive.clauses())
      if (!isa<OMPSharedClause>(Clause))
        for (const Stmt *Item : Clause->children())
          Listed |= mentionsVariable(Item, Found.Variable);
    // The directive ends at its newline, which may come after a comment.
    if (!Listed)
      reportMissingReduction(
          P, *Loop, Found, Directive.getBeginLoc(),
          Directive.getNumClauses() > 0
              ? after(P, Directive.clauses().back()->getEndLoc())
              : SourceLocation());
  }
}

bool isDeclaredParallel(const Construct &Loop) {
  const Construct *Region = Loop.compute();
  if (Loop.has(ClauseKind::Seq) || Loop.has(ClauseKind::Auto) ||
      (Region && Region->Kind == DirectiveKind::Serial))
    return false;
  // In `kernels`, finding reductions is the compiler's job.
  return Region ? Region->Kind == DirectiveKind::Parallel
                : Loop.has(ClauseKind::Vector) || Loop.has(ClauseKind::Worker);
}

/// Whether the clauses around \p Loop, or its place, account for \p Variable.
bool isAccountedFor(const Program &P, const Construct &Loop,
                    const VarDecl *Variable) {
  bool IsOutermost = true, IsGangPrivate = false;
  for (const Construct *Outer = &Loop; Outer; Outer = Outer->Parent) {
    if (variablesIn(*Outer, ClauseKind::Reduction).contains(Variable))
      return true;
    if (Outer != &Loop && Outer->HasLoop && isDeclaredParallel(*Outer)) {
      IsOutermost = false;
      // That loop is reported.
      if (std::optional<CountedLoop> Counted =
              matchCountedLoop(P.unwrap(Outer->Body)))
        for (const ScalarReduction &Found :
             classifyScalars(P, *Counted, Outer->Function).Reductions)
          if (Found.Variable == Variable)
            return true;
    }
    if (Outer->isCompute())
      IsGangPrivate =
          variablesIn(*Outer, ClauseKind::Private).contains(Variable) ||
          variablesIn(*Outer, ClauseKind::FirstPrivate).contains(Variable) ||
          findVariableUses(P, Outer->Body).Declared.contains(Variable);
  }
  bool HasLanes = Loop.has(ClauseKind::Vector) || Loop.has(ClauseKind::Worker);
  return IsGangPrivate && !HasLanes &&
         (IsOutermost || Loop.has(ClauseKind::Gang));
}

/// The host loop that runs \p C on each of its trips, or null.
const Stmt *repeatingLoop(const Program &P, const Construct &C) {
  for (const Stmt *S = P.parent(C.Marker, C.Function); S;
       S = P.parent(S, C.Function)) {
    if (isa<ForStmt, WhileStmt>(S))
      return S;
    if (const auto *Do = dyn_cast<DoStmt>(S))
      return Do->getCond()->isEvaluatable(P.Context) ? nullptr : S;
    if (!isa<CompoundStmt, DefaultStmt>(S) && !P.Markers.contains(S))
      return nullptr;
  }
  return nullptr;
}

/// What a host loop does with some data.
class LoopScan {
public:
  LoopScan(Survey &Code, const Listing &Item) : Code(Code), Item(Item) {}

  void scan(const Stmt *S);

  /// Some trip may need the copy, or the loop may be there to time it.
  bool Needed = false;
  bool DeviceWrites = false, OnlySends = false;

private:
  void scanConstruct(const Construct &C);

  Survey &Code;
  const Listing &Item;
};

void LoopScan::scanConstruct(const Construct &C) {
  for (const Listing &Other : listingsOf(C, Item.base())) {
    OnlySends |= Other.By->Kind == ClauseKind::CopyIn;
    Needed |= !Other.isPlain() || (!C.takesStatement() && &C != Item.In);
  }
  if (!C.isCompute())
    return scan(C.Body);
  const AccessList &Found = Code.accessesOf(C);
  for (const Origin &From : Found.Origins)
    DeviceWrites |= From.Lost && isOriginOf(From, Item.base());
  for (const Access &One : Found.All)
    DeviceWrites |= One.Writes && (!One.Where.From ||
                                   isOriginOf(*One.Where.From, Item.base()));
}

void LoopScan::scan(const Stmt *S) {
  if (!S)
    return;
  if (const Construct *C = Code.P.constructAt(S))
    return scanConstruct(*C);
  if (const auto *Call = dyn_cast<CallExpr>(S)) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    std::string Name =
        Callee ? StringRef(Callee->getNameAsString()).lower() : "";
    Needed |= !isLibraryFunction(Code.P, Callee) ||
              llvm::any_of(std::array{"time", "clock", "now", "mpi_"},
                           [&](StringRef Word) {
                             return StringRef(Name).contains(Word);
                           });
  }
  const Expr *Root = rootOf(Item.base());
  if (const auto *E = dyn_cast<Expr>(S))
    Needed |= !Root || isa<LambdaExpr>(E) || isSameExpression(E, Root);
  Needed |= isa<OMPExecutableDirective>(S);
  for (const Stmt *Child : S->children())
    scan(Child);
}

bool changesBetweenTrips(const Program &P, const Listing &Item,
                         const Stmt *Loop) {
  VariableUses Inside = findVariableUses(P, Loop);
  Inside.Changed.set_union(Inside.Declared);
  std::vector<const Expr *> Parts = {Item.base(), Item.length(),
                                     Item.In->argument(ClauseKind::Target)};
  for (const Dimension &Dim : Item.Ref->Dimensions)
    llvm::append_values(Parts, Dim.Start.Value, Dim.Length.Value);
  return llvm::any_of(Parts, [&](const Expr *Part) {
    return llvm::any_of(Inside.Changed, [&](const VarDecl *Variable) {
      return mentionsVariable(Part, Variable);
    });
  });
}

} // namespace

void checkReductions(Survey &Code, const Construct &C) {
  const Program &P = Code.P;
  if (C.Kind == DirectiveKind::Offload)
    forEachStatement(P, C.Body, [&](const Stmt *S) {
      if (isa<OMPParallelForDirective, OMPParallelForSimdDirective>(S))
        checkOpenMPLoop(P, *cast<OMPExecutableDirective>(S), C.Function);
    });
  if (!C.HasLoop || !isDeclaredParallel(C))
    return;
  std::optional<CountedLoop> Loop = matchCountedLoop(P.unwrap(C.Body));
  if (!Loop)
    return;
  SourceLocation Last = P.Tokens.location(P.Tokens.pragma(C.Token).Last);
  for (const ScalarReduction &Found :
       classifyScalars(P, *Loop, C.Function).Reductions)
    if (!isAccountedFor(P, C, Found.Variable))
      reportMissingReduction(P, *Loop, Found, C.Location,
                             Last.isFileID() ? after(P, Last)
                                             : SourceLocation());
}

void checkRepeatedTransfer(Survey &Code, const Listing &Item) {
  const Program &P = Code.P;
  const Construct &C = *Item.In;
  const Expr *Data = Item.base();
  bool IsUpdate = C.Kind == DirectiveKind::Update;
  if (!Item.By->copiesIn() || !Item.isPlain() || C.has(ClauseKind::If) ||
      !(C.takesStatement() || IsUpdate) ||
      !(Item.length() || Data->getType()->isArrayType()))
    return;
  const Stmt *Loop = repeatingLoop(P, C);
  const PointerUses &Pointers = Code.usesIn(C.Function);
  if (!Loop || changesBetweenTrips(P, Item, Loop) ||
      Pointers.Copied.contains(declarationOf(Data)) ||
      Pointers.Redirected.contains(declarationOf(Data)))
    return;
  if (!IsUpdate && (Code.mayBeResident(Data, C) ||
                    (C.Parent && !visibleListings(*C.Parent, Data).empty())))
    return;
  LoopScan Trips(Code, Item);
  Trips.scan(Loop);
  // Sending again undoes what the device wrote, which may be the purpose.
  if (Trips.Needed || (Trips.DeviceWrites && (Trips.OnlySends || IsUpdate)))
    return;
  P.Diags.warn(
      Warning::RepeatedTransfer, Item.Ref->Range,
      fmt::format("'{}' is copied on every trip of a loop in which the "
                  "host never touches it",
                  P.text(Data)));
  P.Diags.note(Loop->getBeginLoc(),
               IsUpdate    ? "update it once, before this loop"
               : C.isLEO() ? "send it once, with an 'offload_transfer' and "
                             "'free_if(0)' before this loop"
                           : "put '#pragma acc data' around this loop");
}

} // namespace offloadcc::rules
