// -Woffload-uninitialized, -Woffload-lost-result and -Woffload-missing-wait.
//
// Walks a function once and keeps what is wrong with each piece of data on
// every way to the current statement. Whatever might put it right, or might
// reach it under another name, makes the walk forget it.
#include "Rules.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::rules {
namespace {

enum class Trouble {
  /// The device's copy has no value.
  Unset,
  /// The device has a result that the host lacks.
  Unreturned,
  /// A copy to the host has started.
  InFlight
};

struct Concern {
  Trouble Kind;
  const Expr *Data;
  /// The directive that made it so, and the item that mapped the data if any.
  const Construct *Cause;
  std::optional<Listing> Item;
  /// For Unreturned: a write in Cause.
  const Access *Write = nullptr;
};

using Concerns = std::vector<Concern>;

bool isConditional(const Construct &C) {
  return C.has(ClauseKind::If) || C.has(ClauseKind::Self) ||
         C.has(ClauseKind::Optional) || C.has(ClauseKind::Status);
}

const Clause *queueOf(const Construct &C) {
  return C.find(C.isLEO() ? ClauseKind::Signal : ClauseKind::Async);
}

std::optional<int64_t> constantOf(const Program &P, const Expr *E) {
  Expr::EvalResult Result;
  if (!E || !E->EvaluateAsInt(Result, P.Context))
    return std::nullopt;
  return Result.Val.getInt().tryExtValue();
}

bool isAsynchronous(const Program &P, const Construct &C) {
  constexpr int64_t AccAsyncSync = -2;
  return queueOf(C) &&
         constantOf(P, C.argument(ClauseKind::Async)) != AccAsyncSync;
}

/// Whether two queues or signals are certainly not the same.
bool areDistinct(const Program &P, const Expr *A, const Expr *B) {
  if (!A || !B)
    return false;
  if (auto First = constantOf(P, A), Second = constantOf(P, B); First && Second)
    return *First >= 0 && *Second >= 0 && First != Second;
  auto Addressed = [](const Expr *E) {
    const auto *Unary = dyn_cast<UnaryOperator>(E->IgnoreParenCasts());
    return Unary && Unary->getOpcode() == UO_AddrOf
               ? variableOf(Unary->getSubExpr())
               : nullptr;
  };
  return Addressed(A) && Addressed(B) && Addressed(A) != Addressed(B);
}

/// The least value of a subscript, if that is a constant.
std::optional<int64_t> startOf(const Symbols &Table, Polynomial Index) {
  while (std::optional<SymbolId> Id = Table.innermost(Index)) {
    if (!Table[*Id].Step)
      return std::nullopt;
    Index = Index.substitute(*Id, *Table[*Id].Least);
  }
  return Index.constant();
}

/// Whether the host plainly reads something that the device wrote, and not a
/// boundary, another member or its own share of the array.
bool overlap(const Symbols &Device, const Access &Write, const Symbols &Host,
             const Access &Read) {
  for (auto [Written, Wanted] :
       llvm::zip(Write.Where.Selectors, Read.Where.Selectors)) {
    if (Written.Kind != Wanted.Kind || Written.Field != Wanted.Field)
      return false;
    std::optional<int64_t> First = startOf(Device, Written.Index);
    if (Host.varies(Wanted.Index) ? !startOf(Host, Wanted.Index)
        : !Device.varies(Written.Index)
            ? !First || First != Wanted.Index.constant()
            : !First || *First > Wanted.Index.constant().value_or(0))
      return false;
  }
  return Write.Where.Selectors.size() >= Read.Where.Selectors.size();
}

class FlowChecker {
public:
  FlowChecker(Survey &Code, const FunctionDecl &Function)
      : Code(Code), P(Code.P), Pointers(Code.usesIn(&Function)) {}

  void walk(const Stmt *S);

private:
  void walkAlternatives(llvm::ArrayRef<const Stmt *> Arms);
  void hostCode(const Stmt *S);
  void hostAccesses(const AccessList &Found, const Concern &About);
  void directive(const Construct &C);
  void awaitQueues(const Construct &C);
  void enter(const Listing &Item);
  void leave(const Listing &Item);
  void deviceReads(const Construct &Region);
  void deviceWrites(const Construct &Region);
  void resultOf(const Construct &Region, const Expr *Data, const Access &Write);
  void reportUnset(const Concern &About, const Access &Read);

  bool hasOneName(const Expr *Data) const;
  bool isHeld(const Listing &Item) const;
  void add(const Concern &New);
  void forget(const Expr *Data, std::optional<Trouble> Kind = std::nullopt);

  Survey &Code;
  const Program &P;
  const PointerUses &Pointers;
  Concerns Open;
  /// What `enter data` has put on the device, further up the function.
  std::vector<Listing> Entered;
  /// In a loop, a guarded region may come after those that are written below.
  bool InLoop = false, MayComeLater = false;
};

bool FlowChecker::hasOneName(const Expr *Data) const {
  const ValueDecl *Named = declarationOf(Data);
  return Named && !Pointers.Copied.contains(Named) &&
         !Pointers.Redirected.contains(Named) &&
         !Named->getType()->isReferenceType() &&
         !(Named->getType()->isPointerType() &&
           Pointers.Variables.Escaped.contains(variableOf(Data)));
}

/// Whether an outer mapping makes \p Item's own copies do nothing.
bool FlowChecker::isHeld(const Listing &Item) const {
  const Construct &C = *Item.In;
  return !C.isLEO() && C.takesStatement() &&
         ((C.Parent && !visibleListings(*C.Parent, Item.base()).empty()) ||
          llvm::any_of(Entered, [&](const Listing &Earlier) {
            return isSameExpression(Earlier.base(), Item.base());
          }));
}

void FlowChecker::add(const Concern &New) {
  forget(New.Data, New.Kind);
  if (hasOneName(New.Data) && !isConditional(*New.Cause))
    Open.push_back(New);
}

void FlowChecker::forget(const Expr *Data, std::optional<Trouble> Kind) {
  const Expr *Root = rootOf(Data);
  std::erase_if(Open, [&](const Concern &Old) {
    // A part stands for the whole, and the whole for its parts.
    const Expr *OldRoot = rootOf(Old.Data);
    return Old.Kind == Kind.value_or(Old.Kind) &&
           (!Root || !OldRoot || isSameExpression(Old.Data, Data) ||
            isSameExpression(OldRoot, Data) ||
            isSameExpression(Old.Data, Root));
  });
}

void FlowChecker::hostAccesses(const AccessList &Found, const Concern &About) {
  const Access *Read = nullptr;
  bool Changes = llvm::any_of(Found.Origins, [&](const Origin &From) {
    return From.Lost && isOriginOf(From, About.Data);
  });
  for (const Access &One : Found.All) {
    const Origin *From = One.Where.From;
    if (One.Writes && From && From->Object == variableOf(About.Data))
      Changes |= From->Object != nullptr;
    if (!From || !isOriginOf(*From, About.Data))
      continue;
    Changes |= One.Writes;
    if (!Read && !One.Writes &&
        (About.Kind == Trouble::InFlight
             // Other parts of a section may have arrived already.
             ? !About.Item || About.Item->Ref->Dimensions.empty() ||
                   constantOf(P, About.Item->Ref->Dimensions[0].Start.Value) ==
                       0 ||
                   !About.Item->Ref->Dimensions[0].Start
             : overlap(Code.accessesOf(*About.Cause).Table, *About.Write,
                       Found.Table, One)))
      Read = &One;
  }
  if (Changes || Read)
    forget(About.Data, About.Kind);
  if (Changes || !Read)
    return;

  std::string Name = P.text(About.Data);
  bool IsLEO = About.Cause->isLEO();
  if (About.Kind == Trouble::InFlight) {
    P.Diags.warn(
        Warning::MissingWait, Read->Site->getSourceRange(),
        fmt::format("'{}' is read before the transfer that fills it has "
                    "been waited for",
                    Name));
    P.Diags.note(queueOf(*About.Cause)->Range, "the transfer starts here");
    P.Diags.note(Read->Site->getSourceRange(),
                 IsLEO ? "put '#pragma offload_wait' for its signal before this"
                       : "put '#pragma acc wait' before this");
    return;
  }
  P.Diags.warn(Warning::LostResult, Read->Site->getSourceRange(),
               fmt::format("the host reads '{}', but the device's result was "
                           "never copied back",
                           Name));
  P.Diags.note(About.Write->Site->getSourceRange(),
               "the device writes it here");
  Code.noteListing(*About.Item);
  bool IsStillThere = !About.Item->In->takesStatement() ||
                      About.Item->By->Kind == ClauseKind::Present ||
                      About.Item->By->copiesOut();
  P.Diags.note(About.Item->By->Range,
               IsLEO ? "return it with 'out' or 'inout'"
               : IsStillThere
                   ? "it stays on the device; fetch it with 'update self' first"
                   : "return it with 'copy' or 'copyout', or 'update self'");
}

void FlowChecker::hostCode(const Stmt *S) {
  bool Calls = false;
  forEachStatement(P, S, [&](const Stmt *Part) {
    Calls |= isa<CallExpr, CXXConstructExpr>(Part);
  });
  if (Open.empty() || (!Calls && llvm::none_of(Open, [&](const Concern &About) {
        const Expr *Root = rootOf(About.Data);
        return !Root || isa<CXXThisExpr>(Root) ||
               mentionsVariable(S, variableOf(Root));
      })))
    return;
  std::unique_ptr<AccessList> Found = findAccesses(P, S);
  bool MayActOnDevice =
      Found->HasDirectives || Found->Opaque.size() > Found->Unseen.size() ||
      !llvm::all_of(Found->Unseen, [&](const FunctionDecl *Callee) {
        return isLibraryFunction(P, Callee);
      });
  for (const Concern &About : Concerns(Open)) {
    const VarDecl *Variable = variableOf(About.Data);
    bool IsOutOfReach = About.Kind != Trouble::InFlight &&
                        Pointers.Variables.Declared.contains(Variable) &&
                        !Pointers.Passed.contains(Variable);
    if (MayActOnDevice && !IsOutOfReach)
      forget(About.Data, About.Kind);
    else if (About.Kind != Trouble::Unset)
      hostAccesses(*Found, About);
  }
}

void FlowChecker::awaitQueues(const Construct &C) {
  std::vector<const Expr *> Awaited;
  for (const Clause &Wait : C.all(ClauseKind::Wait)) {
    for (const Operand &Queue : Wait.Arguments)
      Awaited.push_back(Queue.Value);
    if (Wait.Arguments.empty())
      Awaited.push_back(nullptr);
  }
  if (Awaited.empty() &&
      (C.Kind == DirectiveKind::Wait || C.Kind == DirectiveKind::OffloadWait))
    Awaited.push_back(nullptr);
  std::erase_if(Open, [&](const Concern &About) {
    if (About.Kind != Trouble::InFlight)
      return false;
    const Expr *Queue = About.Cause->argument(queueOf(*About.Cause)->Kind);
    // Intel's runtime runs one thread's regions in order.
    return (About.Cause->isLEO() && C.isLEO() && C.isCompute()) ||
           llvm::any_of(Awaited, [&](const Expr *Other) {
             return !areDistinct(P, Queue, Other);
           });
  });
}

void FlowChecker::enter(const Listing &Item) {
  const Construct &C = *Item.In;
  const Expr *Data = Item.base();
  if (Item.By->With.Into)
    Open.clear();
  if (isHeld(Item))
    return;
  if (Item.By->copiesIn() || Item.By->Kind == ClauseKind::Attach)
    forget(Data, Trouble::Unset);
  if (Item.By->Kind == ClauseKind::UpdateDevice)
    forget(Data, Trouble::Unreturned);
  bool Allocates = Item.By->Kind == ClauseKind::Create ||
                   (Item.By->Kind == ClauseKind::CopyOut && C.takesStatement());
  // Under LEO, only what a pointer points at is allocated afresh.
  if (Allocates && !Item.By->Zero && Item.isPlain() &&
      !Item.By->Name.starts_with("p") && listingsOf(C, Data).size() == 1 &&
      (!C.isLEO() || Data->getType()->isPointerType() ||
       (Pointers.Variables.Declared.contains(variableOf(Data)) && !InLoop &&
        llvm::count_if(P.Constructs,
                       [&](const Construct &Other) {
                         return mentionsVariable(Other.Marker,
                                                 variableOf(Data));
                       }) == 1)) &&
      !Code.mayBeResident(Data, C))
    add({Trouble::Unset, Data, &C, Item});
  if (C.Kind == DirectiveKind::EnterData && !isConditional(C))
    Entered.push_back(Item);
}

void FlowChecker::leave(const Listing &Item) {
  const Construct &C = *Item.In;
  const Expr *Data = Item.base();
  if (isHeld(Item))
    return;
  if (C.takesStatement() || C.Kind == DirectiveKind::ExitData) {
    forget(Data, Trouble::Unset);
    std::erase_if(Entered, [&](const Listing &Earlier) {
      return isSameExpression(Earlier.base(), Data);
    });
  }
  if (!Item.By->copiesOut())
    return;
  forget(Data);
  if (isAsynchronous(P, C) && !Item.By->With.Into)
    add({Trouble::InFlight, Data, &C, Item});
}

void FlowChecker::reportUnset(const Concern &About, const Access &Read) {
  const Listing &Item = *About.Item;
  P.Diags.warn(
      Warning::Uninitialized, Read.Site->getSourceRange(),
      fmt::format("the device reads '{}' before anything has been sent "
                  "or written there",
                  P.text(About.Data)));
  Code.noteListing(Item);
  std::string Better = Item.In->isLEO()       ? "inout"
                       : Item.By->copiesOut() ? "copy"
                                              : "copyin";
  SourceLocation Name = Item.By->Range.getBegin();
  P.Diags.note(Name, fmt::format("use '{}' to send the host's values", Better),
               Item.By->Refs.size() == 1 && Item.By->copiesOut() &&
                       Name.isFileID()
                   ? FixItHint::CreateReplacement(Name, Better)
                   : FixItHint());
}

void FlowChecker::deviceReads(const Construct &Region) {
  const AccessList &Found = Code.accessesOf(Region);
  for (const Concern &About : Concerns(Open)) {
    if (About.Kind != Trouble::Unset)
      continue;
    std::vector<const Access *> Uses;
    bool Unknown = !llvm::all_of(Found.Unseen, [&](const FunctionDecl *Callee) {
      return isLibraryFunction(P, Callee);
    });
    for (const Origin &From : Found.Origins)
      Unknown |= From.Lost && isOriginOf(From, About.Data);
    for (const Access &One : Found.All) {
      Unknown |= One.Writes && !One.Where.From;
      if (One.Where.From && isOriginOf(*One.Where.From, About.Data))
        Uses.push_back(&One);
    }
    for (ClauseKind Own :
         {ClauseKind::Private, ClauseKind::FirstPrivate, ClauseKind::Reduction})
      Unknown |= variablesIn(Region, Own).contains(variableOf(About.Data));
    if (!Unknown && Uses.empty())
      continue;
    forget(About.Data, Trouble::Unset);
    if (Unknown || MayComeLater || Uses.front()->Writes)
      continue;
    // A guard or a triangular loop may skip the read until after some write.
    const Access &Read = *Uses.front();
    bool ComesFirst = !Read.Conditional &&
                      llvm::all_of(Read.facts(), [&](const Polynomial &Fact) {
                        return llvm::count_if(Fact.symbols(), [&](SymbolId Id) {
                                 return Found.Table.varies(Id);
                               }) <= 1;
                      });
    if (ComesFirst)
      reportUnset(About, Read);
  }
}

void FlowChecker::resultOf(const Construct &Region, const Expr *Data,
                           const Access &Write) {
  std::vector<Listing> Items = visibleListings(Region, Data);
  const VarDecl *Variable = variableOf(Data);
  bool IsReduced =
      variablesIn(Region, ClauseKind::Reduction).contains(Variable);
  bool IsScalar = Data->getType()->isArithmeticType();
  if (variablesIn(Region, ClauseKind::Private).contains(Variable) ||
      variablesIn(Region, ClauseKind::FirstPrivate).contains(Variable))
    return;
  if (!IsScalar && !Region.isLEO())
    for (const Listing &Earlier : Entered)
      if (isSameExpression(Earlier.base(), Data))
        Items.push_back(Earlier);
  if (Items.empty()) {
    if (isAsynchronous(P, Region) && Variable &&
        (Data->getType()->isArrayType() || IsReduced ||
         (Region.isLEO() && IsScalar)))
      add({Trouble::InFlight, Data, &Region, std::nullopt});
    return;
  }
  // The index of a loop is private, whatever the clauses say.
  if (IsScalar && !Region.isLEO() && Data->getType()->isIntegerType() &&
      !IsReduced)
    return;
  if (llvm::none_of(Items, [](const Listing &Item) {
        return isConditional(*Item.In) || Item.By->With.Into ||
               Item.By->With.TargetPtr ||
               Item.By->Kind == ClauseKind::NoCreate ||
               Item.By->Kind == ClauseKind::DevicePtr;
      }))
    add({Trouble::Unreturned, Data, &Region, Items.back(), &Write});
}

void FlowChecker::deviceWrites(const Construct &Region) {
  llvm::SmallPtrSet<const Origin *, 8> Seen;
  for (const Access &One : Code.accessesOf(Region).All)
    if (One.Writes && One.Where.From && dataOf(*One.Where.From) &&
        Seen.insert(One.Where.From).second)
      resultOf(Region, dataOf(*One.Where.From), One);
}

void FlowChecker::directive(const Construct &C) {
  if (C.Kind == DirectiveKind::HostData || C.Kind == DirectiveKind::Set) {
    Open.clear();
    return;
  }
  awaitQueues(C);
  std::vector<Listing> Items = listingsOf(C);
  for (const Listing &Item : Items)
    enter(Item);
  if (C.isCompute()) {
    deviceReads(C);
    deviceWrites(C);
  } else {
    walk(C.Body);
  }
  for (const Listing &Item : Items)
    leave(Item);
}

/// Keeps what holds after every arm. A null arm does nothing.
void FlowChecker::walkAlternatives(llvm::ArrayRef<const Stmt *> Arms) {
  llvm::SaveAndRestore Guarded(MayComeLater, InLoop);
  Concerns Before = Open;
  std::optional<Concerns> After;
  size_t EnteredBefore = Entered.size();
  for (const Stmt *Arm : Arms) {
    Open = Before;
    walk(Arm);
    if (Entered.size() > EnteredBefore)
      Entered.erase(Entered.begin() + EnteredBefore, Entered.end());
    if (!After)
      After = Open;
    std::erase_if(*After, [&](const Concern &One) {
      return llvm::none_of(Open, [&](const Concern &Other) {
        return One.Kind == Other.Kind && One.Data == Other.Data;
      });
    });
  }
  Open = *After;
}

void FlowChecker::walk(const Stmt *S) {
  if (!S)
    return;
  if (const Construct *C = P.constructAt(S))
    return directive(*C);
  bool HasDirective = false, Jumps = false;
  forEachStatement(P, S, [&](const Stmt *Part) {
    HasDirective |= P.Markers.contains(Part);
    Jumps |= isa<LabelStmt>(Part);
  });
  if (isa<CompoundStmt>(S)) {
    for (const Stmt *Child : S->children())
      walk(Child);
  } else if (!HasDirective && !Jumps) {
    hostCode(S);
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    walk(If->getCond());
    walkAlternatives({If->getThen(), If->getElse()});
  } else if (isa<ForStmt, WhileStmt, DoStmt>(S)) {
    llvm::SaveAndRestore Repeated(InLoop, true);
    const auto *For = dyn_cast<ForStmt>(S);
    if (For)
      for (const Stmt *Part :
           {For->getInit(), cast_or_null<Stmt>(For->getCond()), For->getBody()})
        walk(Part);
    else
      for (const Stmt *Child : S->children())
        walk(Child);
  } else {
    Open.clear();
    Entered.clear();
  }
}

} // namespace

void checkDataFlow(Survey &Code, const FunctionDecl &Function) {
  FlowChecker(Code, Function).walk(Function.getBody());
}

} // namespace offloadcc::rules
