#include "Survey.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::rules {

const Expr *Listing::length() const {
  return Ref->Dimensions.empty() ? By->With.Length.Value
                                 : Ref->Dimensions.front().Length.Value;
}

bool Listing::isPlain() const {
  const Modifiers &With = By->With;
  return !With.AllocIf && !With.FreeIf && !With.Into && !With.Alloc &&
         With.Extent.empty() && !With.TargetPtr &&
         By->Kind != ClauseKind::NoCopy;
}

std::vector<Listing> listingsOf(const Construct &C) {
  std::vector<Listing> All;
  for (const Clause &By : C.Clauses)
    if (By.mapsData())
      for (const DataRef &Ref : By.Refs)
        All.push_back({&C, &By, &Ref});
  return All;
}

std::vector<Listing> listingsOf(const Construct &C, const Expr *Data) {
  std::vector<Listing> All = listingsOf(C);
  std::erase_if(All, [&](const Listing &Item) {
    return !isSameExpression(Item.base(), Data);
  });
  return All;
}

std::vector<Listing> visibleListings(const Construct &C, const Expr *Data) {
  std::vector<Listing> All;
  for (const Construct *Outer = &C; Outer; Outer = Outer->Parent)
    llvm::append_range(All, listingsOf(*Outer, Data));
  return All;
}

const ValueDecl *declarationOf(const Expr *E) {
  if (const auto *Member = dyn_cast<MemberExpr>(E->IgnoreParenImpCasts()))
    return Member->getMemberDecl();
  return variableOf(E);
}

const Expr *dataOf(const Origin &From) {
  if (!From.Written ||
      (From.Object && From.Object->getType()->isPointerType()) ||
      (!From.Object && From.Text.starts_with("&")))
    return nullptr;
  return From.Written->IgnoreParenImpCasts();
}

bool isOriginOf(const Origin &From, const Expr *Data) {
  if (const VarDecl *Variable = variableOf(Data))
    return Variable->getType()->isPointerType() ? From.Holder == Variable
                                                : From.Object == Variable;
  return dataOf(From) && isSameExpression(dataOf(From), Data);
}

bool isLibraryFunction(const Program &P, const FunctionDecl *Function) {
  if (!Function)
    return false;
  StringRef Name = Function->getIdentifier() ? Function->getName() : "";
  if (Name.starts_with("acc_") || Name.starts_with("_Offload") ||
      Name.starts_with("cu") || Name.starts_with("pthread_"))
    return false;
  return Function->getBuiltinID() ||
         P.Context.getSourceManager().isInSystemHeader(
             Function->getCanonicalDecl()->getLocation());
}

const AccessList &Survey::accessesOf(const Construct &Region) {
  std::unique_ptr<AccessList> &Found = Accesses[&Region];
  if (!Found)
    Found = findAccesses(P, Region.Body);
  return *Found;
}

/// Visits the variables and members that \p E may be an address in.
static void forEachPointee(const Expr *E,
                           llvm::function_ref<void(const ValueDecl *)> Visit) {
  if (E->getType()->isArithmeticType() && !E->isGLValue())
    return;
  if (isa<DeclRefExpr, MemberExpr>(E))
    Visit(declarationOf(E));
  for (const Stmt *Child : E->children())
    if (const auto *Part = dyn_cast_or_null<Expr>(Child))
      forEachPointee(Part, Visit);
}

const PointerUses &Survey::usesIn(const FunctionDecl *Function) {
  auto [Entry, IsNew] = Uses.try_emplace(Function);
  PointerUses &Found = Entry->second;
  if (!IsNew)
    return Found;
  Found.Variables = findVariableUses(P, Function->getBody());
  auto Give = [&](const ValueDecl *Target, const Expr *Source) {
    Found.Sources[Target].push_back(Source);
    bool CopiesAddress = false;
    forEachPointee(Source, [&](const ValueDecl *From) {
      if (From && !From->getType()->isFunctionType()) {
        Found.Copied.insert(From);
        CopiesAddress = true;
      }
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
    }
  });
  return Found;
}

const Expr *Survey::onlyValueOf(const Expr *Variable,
                                const FunctionDecl *Function) {
  const VarDecl *Named = variableOf(Variable);
  if (!Named || !Function || isa<ParmVarDecl>(Named))
    return nullptr;
  if (Named->getType().isConstQualified())
    return Named->getAnyInitializer();
  const PointerUses &Found = usesIn(Function);
  std::vector<const Expr *> Given = Found.Sources.lookup(Named);
  return Found.Variables.Declared.contains(Named) && Given.size() == 1 &&
                 !Found.Variables.Escaped.contains(Named)
             ? Given.front()
             : nullptr;
}

const Survey::Residence &Survey::residence() {
  if (Resident)
    return *Resident;
  Residence &Found = Resident.emplace();
  for (StringRef Name :
       {"acc_copyin", "acc_pcopyin", "acc_present_or_copyin",
        "acc_copyin_async", "acc_create", "acc_pcreate",
        "acc_present_or_create", "acc_create_async", "acc_map_data",
        "acc_attach", "acc_memcpy_to_device", "acc_deviceptr"})
    for (const NamedDecl *D : P.Context.getTranslationUnitDecl()->lookup(
             &P.Context.Idents.get(Name)))
      Found.ByRoutine |= D->isReferenced();
  for (const Construct &C : P.Constructs) {
    for (const Listing &Item : listingsOf(C)) {
      if (!Item.isPlain() || C.Kind == DirectiveKind::EnterData ||
          C.Kind == DirectiveKind::Declare) {
        Found.Kept.insert(declarationOf(Item.base()));
        Found.AcrossCalls = true;
      }
      // These are written for data that some other function keeps there.
      Found.AcrossCalls |=
          (Item.By->Name.starts_with("p") || !C.takesStatement()) &&
          visibleListings(C, Item.base()).size() == 1;
    }
    if (C.Kind == DirectiveKind::Data)
      forEachStatement(P, C.Body, [&](const Stmt *S) {
        if (const auto *Call = dyn_cast<CallExpr>(S))
          Found.AcrossCalls |= !isLibraryFunction(P, Call->getDirectCallee());
      });
  }
  return Found;
}

bool Survey::mapsByRoutine() { return residence().ByRoutine; }

bool Survey::mayBeResident(const Expr *Data, const Construct &C) {
  const Residence &File = residence();
  const ValueDecl *Named = declarationOf(Data);
  if (File.ByRoutine || File.Kept.contains(Named))
    return true;
  const PointerUses &Found = usesIn(C.Function);
  const VarDecl *Variable = variableOf(Data);
  if (Found.PassedUnseen.contains(Named) || Found.Copied.contains(Named) ||
      Found.Redirected.contains(Named))
    return true;
  if (!Variable || !Found.Variables.Declared.contains(Variable))
    return File.AcrossCalls;
  // A pointer from the user's own allocator may be mapped by it.
  bool FromUser = llvm::any_of(Found.Sources.lookup(Named), [&](const Expr *E) {
    const auto *Call = dyn_cast<CallExpr>(E->IgnoreParenCasts());
    return Call && !isLibraryFunction(P, Call->getDirectCallee());
  });
  return FromUser || (!File.Kept.empty() && Found.Passed.contains(Named));
}

void Survey::noteListing(const Listing &Item) {
  P.Diags.note(Item.Ref->Range, fmt::format("'{}' is mapped here, by '{}'",
                                            Item.Ref->Text, Item.By->Name));
}

} // namespace offloadcc::rules
