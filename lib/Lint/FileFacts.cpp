#include "FileFacts.h"
#include "offloadcc/Analysis/Syntax/DataRoutines.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::rules {

const Expr *dataOf(const Origin &From) {
  if (!From.Written ||
      (From.Object && From.Object->getType()->isPointerType()) ||
      (!From.Object && From.isSingleObject()))
    return nullptr;
  return From.Written->IgnoreParenImpCasts();
}

bool isOriginOf(const Origin &From, const Expr *Data) {
  if (const VarDecl *Variable = variableOf(Data))
    return Variable->getType()->isPointerType() ? From.Holder == Variable
                                                : From.Object == Variable;
  return dataOf(From) && isSameExpression(dataOf(From), Data);
}

bool isDeclaredIn(const Program &P, const FunctionDecl &Function,
                  ArrayRef<StringRef> Headers) {
  const SourceManager &Sources = P.Context.getSourceManager();
  return llvm::any_of(Function.redecls(), [&](const FunctionDecl *Each) {
    return llvm::is_contained(
        Headers, llvm::sys::path::filename(Sources.getFilename(
                     Sources.getExpansionLoc(Each->getLocation()))));
  });
}

bool isLibraryFunction(const Program &P, const FunctionDecl *Function) {
  static constexpr StringRef Active[] = {
      "openacc.h",    "accel.h",      "offload.h",      "pthread.h",
      "threads.h",    "cuda.h",       "cuda_runtime.h", "cuda_runtime_api.h",
      "cublas.h",     "cublas_api.h", "cufft.h",        "curand.h",
      "cusolverDn.h", "cusparse.h",   "nccl.h"};
  if (!Function || isDeclaredIn(P, *Function, Active))
    return false;
  return Function->getBuiltinID() ||
         P.Context.getSourceManager().isInSystemHeader(
             Function->getCanonicalDecl()->getLocation());
}

bool isStandardOwner(const CXXRecordDecl &Class) {
  return Class.isInStdNamespace() && Class.hasNonTrivialDestructor();
}

bool isZero(const Program &P, const Expr *E) {
  bool Value = true;
  return E && E->EvaluateAsBooleanCondition(Value, P.Context) && !Value;
}

std::optional<int64_t> constantOf(const Program &P, const Expr *E) {
  Expr::EvalResult Result;
  if (!E || !E->EvaluateAsInt(Result, P.Context))
    return std::nullopt;
  return Result.Val.getInt().tryExtValue();
}

const FunctionDecl *definitionCalledBy(const CallExpr &Call) {
  const FunctionDecl *Callee = definitionOnHost(Call.getDirectCallee());
  if (!Callee || Callee->isVariadic() || isLambdaCallOperator(Callee) ||
      Callee->getNumParams() != operandsOf(Call).second.size())
    return nullptr;
  return Callee;
}

AccessList &FileFacts::accessesOf(const Stmt *S) {
  std::unique_ptr<AccessList> &Found = Accesses[S];
  if (!Found)
    Found = findAccesses(P, S);
  return *Found;
}

CodeReach FileFacts::reachOf(const Stmt *S) {
  CodeReach Furthest = CodeReach::HostOnly;
  forEachStatement(P, S, [&](const Stmt *Part) {
    if (isa<SwitchStmt>(Part) && P.Markers.contains(Part))
      Furthest = CodeReach::Directives;
    else if (const auto *Call = dyn_cast<CallExpr>(Part))
      Furthest = std::max(Furthest, reachOf(Call->getDirectCallee()));
    else if (const auto *Make = dyn_cast<CXXConstructExpr>(Part))
      Furthest = std::max(Furthest, reachOf(Make->getConstructor()));
  });
  return Furthest;
}

CodeReach FileFacts::reachOf(const FunctionDecl *Function) {
  if (isLibraryFunction(P, Function) || (Function && Function->isTrivial()))
    return CodeReach::HostOnly;
  if (!Function || !Function->hasBody(Function))
    return CodeReach::UnseenCode;
  // A recursive call finds the first answer.
  auto [Entry, IsNew] = Reaches.try_emplace(Function, CodeReach::UnseenCode);
  if (IsNew)
    Entry->second =
        std::max(reachOf(Function->getBody()), Function->isVirtualAsWritten()
                                                   ? CodeReach::UnseenCode
                                                   : CodeReach::HostOnly);
  return Entry->second;
}

void FileFacts::findFunctions(const DeclContext &Scope) {
  for (const Decl *D : Scope.decls()) {
    if (P.Context.getSourceManager().isInSystemHeader(D->getLocation()))
      continue;
    if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(D))
      findFunctions(*cast<DeclContext>(D));
    const auto *Function = dyn_cast<FunctionDecl>(D);
    if (Function && Function->doesThisDeclarationHaveABody() &&
        !Function->isTemplated() && reachOf(Function) == CodeReach::Directives)
      Functions.insert(Function);
  }
}

const llvm::SetVector<const FunctionDecl *> &FileFacts::functions() {
  if (!Functions.empty() || P.Constructs.empty())
    return Functions;
  for (const Construct &C : P.Constructs)
    if (C.Function)
      Functions.insert(C.Function);
  findFunctions(*P.Context.getTranslationUnitDecl());
  return Functions;
}

const FileFacts::Calls &FileFacts::callsTo(const FunctionDecl *Callee) {
  if (Callers.empty())
    for (const FunctionDecl *Caller : functions())
      forEachStatement(P, Caller->getBody(), [&](const Stmt *S) {
        if (const auto *Call = dyn_cast<CallExpr>(S))
          Callers[definitionCalledBy(*Call)].emplace_back(Call, Caller);
      });
  return Callers[Callee];
}

/// Visits the variables and members that \p E may be an address in.
static void forEachPointee(const Expr *E,
                           llvm::function_ref<void(const ValueDecl *)> Visit) {
  if (E->getType()->isArithmeticType() && !E->isGLValue())
    return;
  // In C++, `a[i] += x` is an lvalue.
  if (E->getType()->isArithmeticType() && assignedBy(E))
    return;
  if (isa<DeclRefExpr, MemberExpr>(E))
    Visit(declarationOf(E));
  for (const Stmt *Child : E->children())
    if (const auto *Part = dyn_cast_or_null<Expr>(Child))
      forEachPointee(Part, Visit);
}

const PointerUses &FileFacts::usesIn(const FunctionDecl *Function) {
  auto [Entry, IsNew] = Uses.try_emplace(Function);
  PointerUses &Found = Entry->second;
  if (!IsNew)
    return Found;
  Found.Variables = collectUses(P, Function->getBody());
  auto Give = [&](const ValueDecl *Target, const Expr *Source) {
    Found.Sources[Target].push_back(Source);
    const auto *Local = dyn_cast_or_null<VarDecl>(Target);
    bool IsAlias = Found.Variables.Locals.contains(Local) &&
                   (Local->getType()->isPointerType() ||
                    Local->getType()->isReferenceType());
    bool CopiesAddress = isa<CXXThisExpr>(Source->IgnoreParenCasts());
    forEachPointee(Source, [&](const ValueDecl *From) {
      if (!From || isa<FunctionDecl>(From))
        return;
      Found.Copied.insert(From);
      CopiesAddress = true;
      if (!IsAlias)
        Found.Kept.insert(From);
    });
    if (CopiesAddress)
      Found.Redirected.insert(Target);
  };
  forEachStatement(P, Function->getBody(), [&](const Stmt *S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D);
            Variable && Variable->getInit())
          Give(Variable, Variable->getInit());
    } else if (const Expr *Target = assignedBy(S)) {
      const auto *Binary = dyn_cast<BinaryOperator>(S);
      Give(declarationOf(Target), Binary && Binary->getOpcode() == BO_Assign
                                      ? Binary->getRHS()
                                      : cast<Expr>(S));
    } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      if (isLibraryFunction(P, Callee))
        return;
      for (const Stmt *Child : Call->children())
        forEachPointee(cast<Expr>(Child), [&](const ValueDecl *Passed) {
          Found.Passed.insert(Passed);
          if (!Callee || !Callee->hasBody())
            Found.PassedUnseen.insert(Passed);
        });
      auto Keep = [&](const ValueDecl *Passed) { Found.Kept.insert(Passed); };
      auto [Object, Arguments] = operandsOf(*Call);
      const FunctionDecl *Defined = definitionCalledBy(*Call);
      if (Object && reachOf(Defined) == CodeReach::UnseenCode)
        forEachPointee(Object, Keep);
      for (auto [Index, Argument] : llvm::enumerate(Arguments))
        if (!Defined ||
            usesIn(Defined).Kept.contains(Defined->getParamDecl(Index)))
          forEachPointee(Argument, Keep);
    }
  });
  // What an alias stands for is kept with it.
  for (const VarDecl *Alias : llvm::reverse(Found.Variables.Locals))
    if (Found.Kept.contains(Alias))
      for (const Expr *Source : Found.Sources.lookup(Alias))
        forEachPointee(Source,
                       [&](const ValueDecl *From) { Found.Kept.insert(From); });
  Found.Kept.erase(nullptr);
  return Found;
}

const Expr *FileFacts::onlyValueOf(const Expr *Variable,
                                   const FunctionDecl *Function) {
  const VarDecl *Named = variableOf(Variable);
  if (!Named || !Function || isa<ParmVarDecl>(Named))
    return nullptr;
  if (Named->getType().isConstQualified())
    return Named->getAnyInitializer();
  const PointerUses &Found = usesIn(Function);
  std::vector<const Expr *> Given = Found.Sources.lookup(Named);
  return Found.Variables.Locals.contains(Named) && Given.size() == 1 &&
                 !Found.Variables.Escaped.contains(Named)
             ? Given.front()
             : nullptr;
}

const FileFacts::Residence &FileFacts::residence() {
  if (Resident)
    return *Resident;
  Residence &Found = Resident.emplace();
  Found.ByRoutine = usesMappingRoutines(P.Context);
  for (const Construct &C : P.Constructs) {
    for (const Listing &Item : listingsOf(C)) {
      if (!Item.isPlain() || C.Kind == DirectiveKind::EnterData ||
          C.Kind == DirectiveKind::Declare) {
        Found.Kept.insert(declarationOf(Item.base()));
        Found.AcrossCalls = true;
      }
      // These are written for data that some other function keeps there.
      Found.AcrossCalls |=
          (Item.By->Kind == ClauseKind::Present || !C.takesStatement()) &&
          listingsCovering(P, C, Item.base()).size() == 1;
    }
    if (C.Kind == DirectiveKind::Data)
      forEachStatement(P, C.Body, [&](const Stmt *S) {
        if (const auto *Call = dyn_cast<CallExpr>(S))
          Found.AcrossCalls |= !isLibraryFunction(P, Call->getDirectCallee());
      });
  }
  return Found;
}

bool FileFacts::mapsByRoutine() { return residence().ByRoutine; }

bool FileFacts::mayBeResident(const Expr *Data, const Construct &C) {
  const Residence &File = residence();
  const ValueDecl *Named = declarationOf(Data);
  if (File.ByRoutine || File.Kept.contains(Named))
    return true;
  const PointerUses &Found = usesIn(C.Function);
  const VarDecl *Variable = variableOf(Data);
  if (Found.PassedUnseen.contains(Named) || Found.Copied.contains(Named) ||
      Found.Redirected.contains(Named))
    return true;
  if (!Variable || !Found.Variables.Locals.contains(Variable))
    return File.AcrossCalls;
  // A pointer from the user's own allocator may be mapped by it.
  bool FromUser = llvm::any_of(Found.Sources.lookup(Named), [&](const Expr *E) {
    const auto *Call = dyn_cast<CallExpr>(E->IgnoreParenCasts());
    return Call && !isLibraryFunction(P, Call->getDirectCallee());
  });
  return FromUser || (!File.Kept.empty() && Found.Passed.contains(Named));
}

void FileFacts::noteListing(const Listing &Item) {
  P.Diags.note(Item.Ref->Range, fmt::format("'{}' is mapped here, by '{}'",
                                            Item.Ref->Text, Item.By->Name));
}

} // namespace offloadcc::rules
