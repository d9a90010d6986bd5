#include "Unit.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "offloadcc/Support/Installation.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/SaveAndRestore.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

class Surveyor final : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Surveyor(Unit &U) : U(U) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(const Decl *D) override {
    if (!D || (!isa<TranslationUnitDecl, CapturedDecl>(D) && !U.isUsers(D)))
      return true;
    llvm::SaveAndRestore Inside(
        Function, isa<FunctionDecl>(D) ? cast<FunctionDecl>(D) : Function);
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

private:
  bool TraverseLambdaExpr(const LambdaExpr *Lambda) override {
    llvm::SaveAndRestore<const FunctionDecl *> Inside(
        Function, Lambda->getCallOperator());
    U.Functions.push_back(Function);
    return ConstDynamicRecursiveASTVisitor::TraverseLambdaExpr(Lambda);
  }

  bool VisitFunctionDecl(const FunctionDecl *D) override {
    U.Functions.push_back(D);
    return true;
  }

  bool VisitVarDecl(const VarDecl *D) override {
    if (D->isFileVarDecl())
      U.Globals.push_back(D);
    return true;
  }

  bool VisitStmt(const Stmt *S) override {
    if (const auto *Call = dyn_cast<CallExpr>(S))
      U.Calls.push_back({Call, Function});
    else if (const auto *Pragma = dyn_cast<OMPExecutableDirective>(S))
      U.OpenMPDirectives.push_back(Pragma);
    return true;
  }

  Unit &U;
  const FunctionDecl *Function = nullptr;
};

} // namespace

Unit::Unit(const Program &P, const Reading &Read, const MigrationInput &Input,
           Migration &Result)
    : P(P), Read(Read), Input(Input), Result(Result), Files(P.Tokens) {
  Surveyor(*this).TraverseDecl(P.Context.getTranslationUnitDecl());
}

std::string Unit::keyOf(Fact Kind, const NamedDecl *About) const {
  std::string Key = fmt::format("{} ", static_cast<int>(Kind));
  if (!About)
    return Key;
  const auto *Function = dyn_cast<FunctionDecl>(About);
  if (isa<FunctionDecl, VarDecl>(About) && About->hasExternalFormalLinkage()) {
    // C and C++ files agree on the names alone.
    if (Function ? Function->isExternC() : cast<VarDecl>(About)->isExternC())
      return Key + About->getNameAsString();
    return Key + About->getQualifiedNameAsString() +
           (Function ? Function->getType().getCanonicalType().getAsString()
                     : "");
  }
  if (const auto *Class = dyn_cast<RecordDecl>(About);
      Class && Class->getDefinition())
    About = Class->getDefinition();
  else
    About = cast<NamedDecl>(About->getCanonicalDecl());
  FilePlace Place =
      Files.placeOf(Files.Sources.getFileLoc(About->getLocation()));
  return Key + fmt::format("{} {} {}", Place.File, Place.Offset,
                           About->getNameAsString());
}

bool Unit::learn(Fact Kind, const NamedDecl *About, StringRef Detail) {
  return Result.Learned.insert(keyOf(Kind, About) + Detail.str()).second;
}

bool Unit::knows(Fact Kind, const NamedDecl *About, StringRef Detail) const {
  std::string Key = keyOf(Kind, About) + Detail.str();
  if (Result.Learned.contains(Key) || Input.Known.contains(Key))
    return true;
  Result.Missed.insert(std::move(Key));
  return false;
}

void Unit::spreadToCallers(Fact Kind) {
  for (bool Grew = true; std::exchange(Grew, false);)
    for (auto [Call, In] : Calls)
      if (const FunctionDecl *Callee = Call->getDirectCallee();
          In && Callee && isUsers(Callee) && knows(Kind, Callee))
        Grew |= learn(Kind, In);
}

bool Unit::callsAny(const Uses &Code, Fact Kind) const {
  return llvm::any_of(Code.Calls, [&](const CallSite &Call) {
    return Call.second && isUsers(Call.second) && knows(Kind, Call.second);
  });
}

bool Unit::isDeclareTarget(const VarDecl *Variable) const {
  return Variable && Variable->hasGlobalStorage() &&
         (knows(Fact::Declared, Variable) || knows(Fact::Linked, Variable));
}

bool Unit::isOnDevice(const Stmt &Code, const FunctionDecl *In) const {
  return (In && knows(Fact::RunsOnDevice, In)) ||
         llvm::any_of(P.Constructs, [&](const Construct &D) {
           return D.isCompute() && holds(P, D.Body, &Code);
         });
}

bool Unit::isDefined(StringRef Macro) const {
  return P.Tokens.PP.getIdentifierInfo(Macro)->hasMacroDefinition();
}

bool Unit::isUsers(const Decl *D) const {
  return Files.file(
      Files.Sources.getDecomposedExpansionLoc(D->getLocation()).first);
}

bool Unit::isOurs(SourceLocation Location) const {
  FileID Id = Files.Sources.getDecomposedExpansionLoc(Location).first;
  if (Id.isInvalid())
    return false;
  auto [Known, IsNew] = Ours.try_emplace(Id);
  if (OptionalFileEntryRef File =
          IsNew ? Files.Sources.getFileEntryRefForID(Id) : std::nullopt)
    Known->second = File->getName().starts_with(privateFile("include"));
  return Known->second;
}

void Unit::commit(const FilePlace &Place, Change New) {
  auto [Entry, IsNew] = Result.Changes.try_emplace(Place, New);
  Change &Known = Entry->second;
  if (IsNew)
    return;
  Known.Obstacles.merge(New.Obstacles);
  Known.Notes.merge(New.Notes);
  Known.Covers.merge(New.Covers);
  if (Known.Edits.empty()) {
    Known.Edits = New.Edits;
    Known.Preambles = New.Preambles;
  }
  if (Known.Obstacles.empty() && !New.Edits.empty() && Known.Edits != New.Edits)
    Known.Obstacles.insert(
        {Place, "the uses of this macro or template need different OpenMP",
         "list all of its data in clauses, or give each use its own copy of "
         "it"});
}

void Unit::decline(const FilePlace &Place, std::string Reason,
                   std::string Advice) {
  Result.Changes[Place].Obstacles.insert(
      {Place, std::move(Reason), std::move(Advice)});
}

void Unit::note(const FilePlace &Place, std::string Text) {
  Result.Changes[Place].Notes.insert({Place, std::move(Text), ""});
}

bool callsLibrary(const CallExpr &Call,
                  std::initializer_list<StringRef> Names) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && Callee->getIdentifier() && Callee->isExternC() &&
         (!Callee->hasBody() || Callee->isInlineBuiltinDeclaration() ||
          Callee->hasAttr<GNUInlineAttr>()) &&
         llvm::is_contained(Names, Callee->getName());
}

std::optional<int64_t> valueOf(const Program &P, const Expr *E) {
  Expr::EvalResult Found;
  if (!E || E->isValueDependent() || !E->EvaluateAsInt(Found, P.Context))
    return std::nullopt;
  return Found.Val.getInt().tryExtValue();
}

bool assignsFirst(const Program &P, const Stmt *Code, const VarDecl *Variable) {
  Code = P.unwrap(Code);
  auto Mentions = [&](const Stmt *S) {
    return S && !collectUses(P, S).of(Variable).empty();
  };
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(Code)) {
    for (const Stmt *Next : Block->body()) {
      if (Mentions(Next))
        return assignsFirst(P, Next, Variable);
      if (jumpsOf(P, Next).certain())
        break;
    }
    return false;
  }
  if (const auto *For = dyn_cast_or_null<ForStmt>(Code))
    return assignsFirst(P, For->getInit(), Variable);
  if (const auto *If = dyn_cast_or_null<IfStmt>(Code))
    return !Mentions(If->getInit()) && !Mentions(If->getCond()) &&
           assignsFirst(P, If->getThen(), Variable) &&
           assignsFirst(P, If->getElse(), Variable);
  const auto *Binary =
      isa_and_nonnull<Expr>(Code)
          ? dyn_cast<BinaryOperator>(cast<Expr>(Code)->IgnoreParenImpCasts())
          : nullptr;
  if (Binary && Binary->isCommaOp())
    return assignsFirst(
        P, Mentions(Binary->getLHS()) ? Binary->getLHS() : Binary->getRHS(),
        Variable);
  if (!Binary || Binary->getOpcode() != BO_Assign)
    return false;
  return variableOf(Binary->getLHS()) == Variable
             ? !Mentions(Binary->getRHS())
             : !Mentions(Binary->getLHS()) &&
                   assignsFirst(P, Binary->getRHS(), Variable);
}

bool onlyAccumulates(const Program &P, const Stmt *Code,
                     const VarDecl *Variable) {
  bool Updates = false;
  for (const Stmt *S : statementsIn(P, Code)) {
    const Expr *Target = assignedBy(S);
    if (!Target || variableOf(rootOf(Target)) != Variable)
      continue;
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    if (Binary && Binary->getOpcode() == BO_Assign &&
        !mentionsVariable(Binary->getRHS(), Variable))
      return false;
    Updates = true;
  }
  // A call, such as one of `memset`, may assign it.
  return Updates && llvm::none_of(collectUses(P, Code).Calls, [&](auto Call) {
           const auto *Written = dyn_cast<CallExpr>(Call.first);
           return Written &&
                  llvm::any_of(Written->arguments(), [&](const Expr *Given) {
                    return Given->getType()->isPointerType() &&
                           mentionsVariable(Given, Variable);
                  });
         });
}

bool isStable(const Program &P, const Expr *E, const Stmt *Code) {
  if (!E || valueOf(P, E))
    return true;
  const Uses &Read = collectUses(P, E);
  // A method such as `v.size()` is a call that changes nothing.
  if (!Read.Stores.empty() || Read.HasUnknownCode ||
      llvm::any_of(Read.Calls, [&](const CallSite &Call) {
        const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.second);
        return !Read.CallsOnlyArithmetic &&
               !(Method && (Method->isConst() ||
                            Method->getParent()->isInStdNamespace())) &&
               !(Call.second && Call.second->hasAttr<PureAttr>());
      }))
    return false;
  if (!Code)
    return true;
  // A callee may reach a member of any object of its class.
  auto Changes = [&](const Uses &Used, bool IsCallee) {
    return llvm::any_of(
        llvm::concat<const Use>(Read.Variables, Read.Members),
        [&](const Use &Operand) {
          auto IsIt = [&](const Expr *Other) {
            return Other && (IsCallee ? declarationOf(Other) ==
                                            declarationOf(Operand.Where)
                                      : isSameExpression(Operand.Where, Other));
          };
          return Operand.Where &&
                 (llvm::any_of(Used.Stores, IsIt) ||
                  (Operand.Where->getType()->isScalarType() &&
                   llvm::any_of(
                       llvm::concat<const Use>(Used.Variables, Used.Members),
                       [&](const Use &Other) {
                         return Other.mayWrite() && IsIt(Other.Where);
                       })));
        });
  };
  bool IsChanged = Changes(collectUses(P, Code), /*IsCallee=*/false);
  forEachCallee(P, collectUses(P, Code), [&](const FunctionDecl &Callee) {
    if (IsChanged || !Callee.hasBody() ||
        P.Context.getSourceManager().isInSystemHeader(Callee.getLocation()))
      return false;
    IsChanged = !isa<CXXConstructorDecl, CXXDestructorDecl>(Callee) &&
                Changes(collectUses(P, Callee.getBody()), /*IsCallee=*/true);
    return true;
  });
  return !IsChanged;
}

bool holds(const Program &P, const Stmt *Outer, const Stmt *Inner) {
  return P.Tokens.statement(Outer).contains(
      P.Tokens.indexOf(Inner->getBeginLoc()));
}

} // namespace offloadcc::migrate
