// -Woffload-repeated-transfer: each trip of a host loop copies data that the
// host never touches.
#include "Rules.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::rules {
namespace {

/// The host loop that runs \p S on each of its trips, or null.
const Stmt *repeatingLoop(const Program &P, const Stmt *S,
                          const FunctionDecl *Function) {
  while ((S = P.parent(S, Function))) {
    if (isa<ForStmt, WhileStmt>(S))
      return S;
    if (const auto *Do = dyn_cast<DoStmt>(S))
      return Do->getCond()->isEvaluatable(P.Context) ? nullptr : S;
    if (!isa<CompoundStmt, DefaultStmt>(S) && !P.Markers.contains(S))
      return nullptr;
  }
  return nullptr;
}

/// \p Function is the system's.
bool readsClock(const FunctionDecl &Function) {
  return Function.getIdentifier() &&
         llvm::is_contained(
             {"time", "times", "ftime", "clock", "clock_gettime",
              "gettimeofday", "getrusage", "timespec_get", "now",
              "omp_get_wtime", "__rdtsc", "__rdtscp", "__builtin_ia32_rdtsc",
              "__builtin_readcyclecounter", "offloadcc_icc_rdtsc"},
             Function.getName());
}

/// What a host loop does with some data.
class LoopScan {
public:
  /// \p Own is the construct or the call that copies \p Data.
  LoopScan(FileFacts &Code, const Expr *Data, const Stmt *Own)
      : Code(Code), Data(Data), Own(Own) {}

  void scan(const Stmt *S);

  /// Some trip may need the copy, or the loop may be there to time it.
  bool Needed = false;
  bool DeviceWrites = false, OnlySends = false;
  const Construct *FirstUser = nullptr;

private:
  void scanConstruct(const Construct &C);

  FileFacts &Code;
  const Expr *Data;
  const Stmt *Own;
};

void LoopScan::scanConstruct(const Construct &C) {
  for (const Listing &Other : listingsOf(C, Data)) {
    OnlySends |= Other.By->Kind == ClauseKind::CopyIn;
    Needed |= !Other.isPlain() || (!C.takesStatement() && C.Marker != Own);
  }
  if (!C.isCompute())
    return scan(C.Body);
  if (!FirstUser && mentionsVariable(C.Body, variableOf(Data)))
    FirstUser = &C;
  const AccessList &Found = Code.accessesOf(C);
  for (const Origin &From : Found.Origins)
    DeviceWrites |= From.Lost && isOriginOf(From, Data);
  for (const Access &One : Found.All)
    DeviceWrites |=
        One.Writes && (!One.Where.From || isOriginOf(*One.Where.From, Data));
}

void LoopScan::scan(const Stmt *S) {
  if (!S || (S == Own && isa<CallExpr>(S)))
    return;
  if (const Construct *C = Code.P.constructAt(S))
    return scanConstruct(*C);
  if (const auto *Call = dyn_cast<CallExpr>(S)) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    Needed |= !isLibraryFunction(Code.P, Callee) || readsClock(*Callee) ||
              isDeclaredIn(Code.P, *Callee, {"mpi.h"});
  }
  const Expr *Root = rootOf(Data);
  if (const auto *E = dyn_cast<Expr>(S))
    Needed |= !Root || isa<LambdaExpr>(E) || isSameExpression(E, Root);
  Needed |= isa<OMPExecutableDirective>(S);
  for (const Stmt *Child : S->children())
    scan(Child);
}

bool changesBetweenTrips(const Program &P, const Listing &Item,
                         const Stmt *Loop) {
  Uses Inside = collectUses(P, Loop);
  Inside.Changed.set_union(Inside.Locals);
  std::vector<const Expr *> Parts = {Item.base(), Item.length(),
                                     Item.In->argument(ClauseKind::Target),
                                     Item.In->argument(ClauseKind::Async)};
  for (const Dimension &Dim : Item.Ref->Dimensions)
    llvm::append_values(Parts, Dim.Start.Value, Dim.Length.Value);
  return llvm::any_of(Parts, [&](const Expr *Part) {
    return llvm::any_of(Inside.Changed, [&](const VarDecl *Variable) {
      return mentionsVariable(Part, Variable);
    });
  });
}

bool hasOtherNames(FileFacts &Code, const Expr *Data,
                   const FunctionDecl *Function) {
  const PointerUses &Pointers = Code.usesIn(Function);
  return Pointers.Copied.contains(declarationOf(Data)) ||
         Pointers.Redirected.contains(declarationOf(Data));
}

void reportRepeatedTransfer(const Program &P, const Construct &C,
                            SourceRange Where, const Expr *Data,
                            const Stmt *Loop) {
  P.Diags.warn(Warning::RepeatedTransfer, Where,
               fmt::format("'{}' is copied on every trip of a loop in which "
                           "the host never touches it",
                           P.text(Data)));
  P.Diags.note(Loop->getBeginLoc(),
               C.Kind == DirectiveKind::Update
                   ? "update it once, before this loop"
               : C.isLEO() ? "send it once, with an 'offload_transfer' and "
                             "'free_if(0)' before this loop"
                           : "put '#pragma acc data' around this loop");
}

/// \p Item's function copies a parameter that it leaves to the device.
void lintRepeatedCalls(FileFacts &Code, const Listing &Item) {
  const Program &P = Code.P;
  const auto *Parameter =
      dyn_cast_or_null<ParmVarDecl>(variableOf(Item.base()));
  if (!Parameter)
    return;
  for (const auto &[Call, Caller] : Code.callsTo(Item.In->Function)) {
    const Stmt *Loop = repeatingLoop(P, Call, Caller);
    const Expr *Data = operandsOf(*Call)
                           .second[Parameter->getFunctionScopeIndex()]
                           ->IgnoreParenImpCasts();
    if (!Loop ||
        !Code.usesIn(Caller).Variables.Locals.contains(variableOf(Data)) ||
        hasOtherNames(Code, Data, Caller) ||
        llvm::count_if(Call->arguments(), [&](const Expr *Argument) {
          return mentionsVariable(Argument, variableOf(Data));
        }) > 1)
      continue;
    const Uses &Inside = collectUses(P, Loop);
    LoopScan Trips(Code, Data, Call);
    Trips.scan(Loop);
    if (!Trips.Needed && !Trips.FirstUser &&
        !Inside.Locals.contains(variableOf(Data)) &&
        llvm::none_of(Inside.Changed, [&](const VarDecl *Variable) {
          return mentionsVariable(Call, Variable);
        }))
      reportRepeatedTransfer(P, *Item.In, Item.Ref->Range, Item.base(), Loop);
  }
}

} // namespace

void lintRepeatedTransfer(FileFacts &Code, const Listing &Item) {
  const Program &P = Code.P;
  const Construct &C = *Item.In;
  const Expr *Data = Item.base();
  bool IsUpdate = C.Kind == DirectiveKind::Update;
  if (!Item.By->copiesIn() || !Item.isPlain() || C.has(ClauseKind::If) ||
      !(C.takesStatement() || IsUpdate) ||
      !(Item.length() || Data->getType()->isArrayType()) ||
      hasOtherNames(Code, Data, C.Function))
    return;
  if (!IsUpdate && (Code.mayBeResident(Data, C) ||
                    (C.Parent && clauseCovering(P, *C.Parent, Data))))
    return;
  const Stmt *Loop = repeatingLoop(P, C.Marker, C.Function);
  if (!Loop && Code.callsTo(C.Function).empty())
    return;
  const Stmt *Scope = Loop ? Loop : C.Function->getBody();
  if (changesBetweenTrips(P, Item, Scope))
    return;
  LoopScan Trips(Code, Data, C.Marker);
  Trips.scan(Scope);
  // Sending again undoes what the device wrote, which may be the purpose.
  if (Trips.Needed || (Trips.DeviceWrites && (Trips.OnlySends || IsUpdate)))
    return;
  if (Loop)
    reportRepeatedTransfer(P, C, Item.Ref->Range, Data, Loop);
  else if (!IsUpdate)
    lintRepeatedCalls(Code, Item);
}

void lintRepeatedImplicitCopies(FileFacts &Code, const Construct &Region) {
  const Program &P = Code.P;
  const Stmt *Loop = repeatingLoop(P, Region.Marker, Region.Function);
  if (!Loop || Region.has(ClauseKind::If) ||
      Region.has(ClauseKind::DefaultPresent))
    return;
  constexpr int64_t WorthKeeping = 4096;
  VariableSet Declared = collectUses(P, Loop).Locals;
  for (const Origin &From : Code.accessesOf(Region).Origins) {
    const Expr *Data = dataOf(From);
    if (!Data || !From.Object || !Data->getType()->isConstantArrayType() ||
        P.Context.getTypeSizeInChars(Data->getType()).getQuantity() <
            WorthKeeping ||
        P.Mapped.contains(From.Object) || Declared.contains(From.Object) ||
        variablesIn(Region, ClauseKind::FirstPrivate).contains(From.Object) ||
        variablesIn(Region, ClauseKind::Private).contains(From.Object) ||
        hasOtherNames(Code, Data, Region.Function) ||
        Code.mayBeResident(Data, Region))
      continue;
    LoopScan Trips(Code, Data, Region.Marker);
    Trips.scan(Loop);
    // The first region speaks for the others in the loop.
    if (!Trips.Needed && Trips.FirstUser == &Region)
      reportRepeatedTransfer(P, Region, Data->getSourceRange(), Data, Loop);
  }
}

} // namespace offloadcc::rules
