// -Woffload-uninitialized, -Woffload-lost-result, -Woffload-missing-wait and
// one case of -Woffload-portability.
//
// Walks a function once, and into the functions with directives that it calls.
// Keeps what is wrong with each piece of data on every way to the current
// statement. Whatever might put it right, or might reach it under another name,
// makes the walk forget it.
#include "FlowQueries.h"
#include "FlowReports.h"
#include "Rules.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace offloadcc::rules {
namespace {

using FlowReports = std::vector<FlowReport>;

/// Keeps in \p Into what \p Other has too.
void intersect(FlowReports &Into, const FlowReports &Other) {
  std::erase_if(Into, [&](const FlowReport &One) {
    return llvm::none_of(Other, [&](const FlowReport &Same) {
      return One.Kind == Same.Kind && One.Data.isSameAs(Same.Data) &&
             One.IsQueued <= Same.IsQueued;
    });
  });
}

bool endsAtWait(const FlowReport &About) {
  return About.Kind == DataState::InFlight || About.Kind == DataState::InUse;
}

class FlowWalker {
public:
  FlowWalker(FileFacts &Code, const DataNames &Outermost)
      : Code(Code), P(Code.P), Here(&Outermost) {}

  void walk(const Stmt *S);

private:
  void walkBlock(const CompoundStmt &Block);
  void walkAlternatives(llvm::ArrayRef<const Stmt *> Arms);
  void walkLoop(const Stmt *Loop);
  bool walkCall(const Stmt *S);
  void hostCode(const Stmt *S);
  void hostAccesses(const AccessList &Found, const FlowReport &About);
  bool isSeenBy(const FlowReport &About, const AccessList &Found,
                const Access &Read);
  void noteJumps(const Stmt *S);
  void loseTrack();

  void directive(const Construct &C);
  void awaitQueues(const Construct &C);
  void enter(const Listing &Item);
  bool allocatesAfresh(const Listing &Item, const DataIdentity &Data);
  bool isSentUnderAnotherName(const Listing &Item);
  void leave(const Listing &Item);
  bool endsMapping(const Listing &Item, const DataIdentity &Data);
  void deviceReads(const Construct &Region);
  void deviceWrites(const Construct &Region);
  void deviceUses(const Construct &Region);
  void resultOf(const Construct &Region, const Access &Write);
  bool isPrivateResult(const Construct &Region, const Access &Write);

  bool isHeld(const Listing &Item) const;
  bool startsAtConstant(const FlowReport &Result);
  void add(const FlowReport &New);
  /// Without \p Kind, all but Present.
  void forget(const DataIdentity &Data,
              std::optional<DataState> Kind = std::nullopt);

  FileFacts &Code;
  const Program &P;
  const DataNames *Here;
  FlowReports Open;
  /// What held at the jumps out of the current loop, and of the function.
  std::vector<FlowReports> AtBreaks, AtReturns;
  /// Data that may have been put on the device so far.
  std::vector<DataIdentity> Touched;
  /// In a loop, a guarded region may come after those that are written below.
  bool InLoop = false, MayComeLater = false;
  unsigned CallsLeft = 100;
};

/// Whether an outer mapping makes \p Item's own copies do nothing.
bool FlowWalker::isHeld(const Listing &Item) const {
  if (Item.In->isLEO() || !Item.In->takesStatement())
    return false;
  DataIdentity Data = Here->listed(Item.base());
  return llvm::any_of(Open, [&](const FlowReport &Outer) {
    return Outer.Kind == DataState::Present && Outer.Data.isSameAs(Data) &&
           startsAtZero(P, *Outer.Item) && startsAtZero(P, Item);
  });
}

bool FlowWalker::startsAtConstant(const FlowReport &Result) {
  return llvm::all_of(Result.Write->Where.Selectors, [&](const Selector &Part) {
    return startOf(Code.accessesOf(*Result.Cause).Table, Part.Index)
        .has_value();
  });
}

void FlowWalker::add(const FlowReport &New) {
  std::erase_if(Open, [&](const FlowReport &Old) {
    return Old.Kind == New.Kind && Old.Data.isSameAs(New.Data);
  });
  if (!New.Data.isAnything() && !isConditional(*New.Cause))
    Open.push_back(New);
}

void FlowWalker::forget(const DataIdentity &Data,
                        std::optional<DataState> Kind) {
  std::erase_if(Open, [&](const FlowReport &Old) {
    return (Kind ? Old.Kind == *Kind : Old.Kind != DataState::Present) &&
           Old.Data.mayAlias(Data);
  });
}

void FlowWalker::loseTrack() {
  Open.clear();
  Touched.push_back(DataIdentity::anything());
}

bool FlowWalker::isSeenBy(const FlowReport &About, const AccessList &Found,
                          const Access &Read) {
  if (About.Kind == DataState::Unreturned)
    return overlap(Code.accessesOf(*About.Cause).Table, *About.Write,
                   Found.Table, Read);
  if (About.Kind != DataState::InFlight)
    return false;
  if (!About.Item || About.Item->Ref->Dimensions.empty())
    return true;
  // Other parts of the array may have arrived already.
  std::optional<int64_t> First =
      Read.Where.Selectors.empty()
          ? 0
          : startOf(Found.Table, Read.Where.Selectors.front().Index);
  return startsAtZero(P, *About.Item) && First &&
         *First < constantOf(P, About.Item->length()).value_or(INT64_MAX);
}

void FlowWalker::hostAccesses(const AccessList &Found,
                              const FlowReport &About) {
  // The host's writes leave the device alone, unless they move the pointer.
  bool IsOnDevice = About.Kind == DataState::Present ||
                    About.Kind == DataState::Unset ||
                    About.Kind == DataState::InUse;
  auto Changes = [&](const DataIdentity &Other) {
    return Other.mayAlias(About.Data) &&
           (!IsOnDevice || (Other.Root == About.Data.Root &&
                            Other.Steps.size() < About.Data.Steps.size()));
  };
  bool Changed = llvm::any_of(Found.Origins, [&](const Origin &From) {
    return From.Lost && Changes(Here->of(Found, &From));
  });
  const Access *Read = nullptr;
  for (const Access &One : Found.All) {
    if (One.Writes)
      Changed = Changed || Changes(Here->of(Found, One.Where));
    else if (!Read && !IsOnDevice && !One.Type->isPointerType() &&
             Here->of(Found, One.Where.From).isSameAs(About.Data) &&
             isSeenBy(About, Found, One))
      Read = &One;
  }
  if (Changed || Read)
    forget(About.Data, About.Kind);
  if (Changed || !Read)
    return;
  // One missing wait draws one warning.
  forget(About.Data, DataState::InUse);
  const Expr *Name = dataOf(*Read->Where.From);
  reportHostRead(Code, About, Read->Site, Name ? Name : About.Name);
}

void FlowWalker::hostCode(const Stmt *S) {
  if (Code.reachOf(S) != CodeReach::HostOnly)
    forEachStatement(P, S, [&](const Stmt *Part) {
      if (const auto *Use = dyn_cast<DeclRefExpr>(Part); Use && variableOf(Use))
        Touched.push_back(Here->listed(Use));
    });
  if (Open.empty())
    return;
  if (const Expr *Block = blockReadBy(S))
    for (const FlowReport &About : Open)
      if (About.Kind == DataState::Unreturned && startsAtConstant(About) &&
          About.Data.isSameAs(Here->targetOf(Block)))
        reportHostRead(Code, About, Block, Block);

  const AccessList &Found = Code.accessesOf(S);
  bool MayActOnDevice =
      Found.HasDirectives || Found.Opaque.size() > Found.Unseen.size() ||
      !llvm::all_of(Found.Unseen, [&](const FunctionDecl *Callee) {
        return isLibraryFunction(P, Callee);
      });
  if (Found.HasDirectives)
    Open.clear();
  if (MayActOnDevice) {
    std::erase_if(Open, [](const FlowReport &About) {
      return About.Data.Reachable || endsAtWait(About);
    });
    for (FlowReport &About : Open)
      About.IsQueued = false;
  }
  for (const FlowReport &About : FlowReports(Open))
    hostAccesses(Found, About);
}

void FlowWalker::noteJumps(const Stmt *S) {
  Jumps Leaving = jumpsOf(P, S);
  if (Leaving.outOfLoop())
    AtBreaks.push_back(Open);
  if (Leaving.Far)
    AtReturns.push_back(Open);
}

void FlowWalker::awaitQueues(const Construct &C) {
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
  auto IsAwaited = [&](const FlowReport &About) {
    const Expr *Queue = About.Cause->argument(queueOf(*About.Cause)->Kind);
    // Intel's runtime runs one thread's regions in order.
    return (About.Cause->isLEO() && C.isLEO() && C.isCompute()) ||
           llvm::any_of(Awaited, [&](const Expr *Other) {
             // A parameter may stand for the caller's signal.
             return !areDistinct(P, Queue, Other) ||
                    (C.isLEO() && About.Cause->Function != C.Function);
           });
  };
  std::erase_if(Open, [&](const FlowReport &About) {
    return endsAtWait(About) && IsAwaited(About);
  });
  for (FlowReport &About : Open)
    About.IsQueued = About.IsQueued && !IsAwaited(About);
}

/// Whether another clause of the directive copies in what \p Item lists, here
/// or in some call that the file makes, as in `scale(a, a)`.
bool FlowWalker::isSentUnderAnotherName(const Listing &Item) {
  auto IsSent = [&](const DataNames &Scope) {
    return llvm::any_of(listingsOf(*Item.In), [&](const Listing &Other) {
      return Other.By->copiesIn() &&
             Scope.listed(Other.base()).isSameAs(Scope.listed(Item.base()));
    });
  };
  return IsSent(*Here) ||
         (!Here->Caller &&
          llvm::any_of(Code.callsTo(&Here->Function), [&](const auto &Call) {
            DataNames Outside(Code, *Call.second);
            return IsSent(
                DataNames(Code, Here->Function, &Outside, Call.first));
          }));
}

/// Whether \p Item makes a device copy, and gives it no value.
bool FlowWalker::allocatesAfresh(const Listing &Item,
                                 const DataIdentity &Data) {
  const Construct &C = *Item.In;
  const Expr *Base = Item.base();
  const Modifiers &With = Item.By->With;
  bool Allocates = Item.By->Kind == ClauseKind::Create ||
                   (Item.By->Kind == ClauseKind::CopyOut && C.takesStatement());
  if (Item.By->Kind == ClauseKind::NoCopy)
    Allocates = With.AllocIf && constantOf(P, With.AllocIf->Base.Value) > 0;
  else if (With.AllocIf)
    Allocates &= constantOf(P, With.AllocIf->Base.Value) > 0;
  if (!Allocates || Item.By->Zero || With.Into || With.TargetPtr ||
      listingsOf(C, Base).size() != 1 ||
      (C.Parent && clauseCovering(P, *C.Parent, Base)))
    return false;
  if (!C.isLEO() && isSentUnderAnotherName(Item))
    return false;
  // Under LEO, only what a pointer points at is allocated each time.
  if (C.isLEO() && !Base->getType()->isPointerType() &&
      (InLoop || !Here->isNew(Data) ||
       llvm::count_if(P.Constructs, [&](const Construct &Other) {
         return mentionsVariable(Other.Marker, variableOf(Base));
       }) != 1))
    return false;
  if (llvm::any_of(Touched, [&](const DataIdentity &Other) {
        return Other.isSameAs(Data);
      }))
    return Item.isPlain() && !Here->Caller && !Code.mayBeResident(Base, C);
  if (Here->isNew(Data) && !Code.mapsByRoutine() &&
      llvm::none_of(Touched, [&](const DataIdentity &Other) {
        return Other.mayAlias(Data);
      }))
    return true;
  return Item.isPlain() && !Code.mayBeResident(Base, C);
}

void FlowWalker::enter(const Listing &Item) {
  const Construct &C = *Item.In;
  DataIdentity Data = Here->listed(Item.base());
  if (Item.By->With.Into)
    loseTrack();
  if (Item.By->copiesIn() || Item.By->Kind == ClauseKind::Attach)
    std::erase_if(Open, [&](const FlowReport &Old) {
      // Sending a struct does not fill what its members point at.
      return Old.Kind == DataState::Unset && Old.Data.mayAlias(Data) &&
             (Old.Cause != &C || Old.Data.MayBeAny || Data.MayBeAny);
    });
  if (Item.By->Kind == ClauseKind::UpdateDevice ||
      (C.isLEO() && Item.By->copiesIn() && constantOf(P, Item.length()) != 0))
    forget(Data, DataState::Unreturned);
  if (allocatesAfresh(Item, Data))
    add({DataState::Unset, Data, Item.base(), &C, Item});
  Touched.push_back(Data);
  if (!C.isLEO() &&
      (Item.By->allocates() || Item.By->Kind == ClauseKind::Present) &&
      (C.Kind == DirectiveKind::EnterData || C.Kind == DirectiveKind::Data) &&
      (C.takesStatement() || !isHeld(Item)))
    add({.Kind = DataState::Present,
         .Data = Data,
         .Name = Item.base(),
         .Cause = &C,
         .Item = Item,
         .IsMappedTwice = llvm::any_of(Open, [&](const FlowReport &Old) {
           return Old.Kind == DataState::Present && Old.Data.mayAlias(Data);
         })});
}

/// Whether \p Item drops the only reference to \p Data that the walk has seen.
bool FlowWalker::endsMapping(const Listing &Item, const DataIdentity &Data) {
  const Construct &C = *Item.In;
  bool IsStructured = C.Kind == DirectiveKind::Data;
  if (isConditional(C) ||
      (IsStructured
           ? !Item.By->allocates() ||
                 (!Here->isNew(Data) && Code.mayBeResident(Item.base(), C))
           : C.Kind != DirectiveKind::ExitData ||
                 Item.By->Kind == ClauseKind::Detach))
    return false;
  return llvm::any_of(Open, [&](const FlowReport &Mapped) {
    return Mapped.Kind == DataState::Present && Mapped.Data.isSameAs(Data) &&
           !Mapped.IsMappedTwice &&
           (IsStructured ? Mapped.Cause == &C
                         : Mapped.Cause->Kind == DirectiveKind::EnterData) &&
           startsAtZero(P, *Mapped.Item) && startsAtZero(P, Item);
  });
}

void FlowWalker::leave(const Listing &Item) {
  const Construct &C = *Item.In;
  DataIdentity Data = Here->listed(Item.base());
  if (!isAsynchronous(P, C) && endsMapping(Item, Data)) {
    bool IsCopiedEarly = Item.By->copiesOut() &&
                         llvm::any_of(Open, [&](const FlowReport &About) {
                           return About.IsQueued && About.Data.isSameAs(Data);
                         });
    for (const FlowReport &About : Open)
      if (About.Kind == DataState::InUse && About.Data.isSameAs(Data) &&
          !IsCopiedEarly)
        reportEarlyEnd(Code, About, Item);
  }
  if (C.Kind == DirectiveKind::Data || C.Kind == DirectiveKind::ExitData)
    forget(Data, DataState::InUse);
  if (C.Kind == DirectiveKind::Data || C.Kind == DirectiveKind::ExitData)
    forget(Data, DataState::Present);
  if (C.Kind == DirectiveKind::ExitData ||
      (C.takesStatement() && Item.isPlain() &&
       Item.By->Kind != ClauseKind::Present))
    forget(Data, DataState::Unset);
  if (!Item.By->copiesOut())
    return;
  for (const FlowReport &About : Open)
    if (About.IsQueued && About.Cause != &C && About.Data.isSameAs(Data) &&
        !isConditional(C) && startsAtZero(P, Item) && startsAtConstant(About) &&
        // This copy is skipped if something else holds the data.
        (C.Kind == DirectiveKind::Update ||
         (C.Kind == DirectiveKind::Data && Here->isNew(Data)) ||
         C.Kind == DirectiveKind::ExitData ||
         !Code.mayBeResident(Item.base(), C)) &&
        (!isAsynchronous(P, C) ||
         areDistinct(P, C.argument(ClauseKind::Async),
                     About.Cause->argument(ClauseKind::Async))))
      reportEarlyCopy(Code, About, Item);
  forget(Data, DataState::Unreturned);
  forget(Data, DataState::InFlight);
  if (isAsynchronous(P, C) && !Item.By->With.Into)
    add({DataState::InFlight, Data, Item.base(), &C, Item});
}

void FlowWalker::deviceReads(const Construct &Region) {
  const AccessList &Found = Code.accessesOf(Region);
  bool CallsUnseen =
      !llvm::all_of(Found.Unseen, [&](const FunctionDecl *Callee) {
        return isLibraryFunction(P, Callee);
      });
  for (const FlowReport &About : FlowReports(Open)) {
    if (About.Kind != DataState::Unset)
      continue;
    bool Unknown = CallsUnseen;
    for (const Origin &From : Found.Origins)
      Unknown |= From.Lost && Here->of(Found, &From).mayAlias(About.Data);
    const Access *First = nullptr;
    for (const Access &One : Found.All) {
      DataIdentity Data = Here->of(Found, One.Where.From);
      if (!Data.isSameAs(About.Data))
        Unknown |=
            One.Writes && Here->of(Found, One.Where).mayAlias(About.Data);
      // The runtime itself writes the pointers that it attaches.
      else if (!First && !One.Type->isPointerType())
        First = &One;
    }
    for (ClauseKind Own :
         {ClauseKind::Private, ClauseKind::FirstPrivate, ClauseKind::Reduction})
      Unknown |=
          isListedBy(Region, Own, variableOf(About.Name)) ||
          (First && dataOf(*First->Where.From) &&
           isListedBy(Region, Own, variableOf(dataOf(*First->Where.From))));
    if (!Unknown && !First)
      continue;
    std::erase_if(Open, [&](const FlowReport &Old) {
      return Old.Kind == DataState::Unset && Old.Data.isSameAs(About.Data);
    });
    if (Unknown || MayComeLater || First->Writes)
      continue;
    // In a host loop, a guard may wait for a trip in which the data is set.
    if (comesFirstInEachRun(Found.Table, *First) ||
        ((!InLoop || About.Cause == &Region) &&
         isOnlyAccumulated(P, Found, First->Where.From, Region.Function)))
      reportUnset(Code, About, First->Site);
  }
}

/// A scalar that a region only writes is no temporary: it is meant as a result.
bool FlowWalker::isPrivateResult(const Construct &Region, const Access &Write) {
  const VarDecl *Variable = Write.Where.From->Object;
  return (Region.Kind == DirectiveKind::Parallel ||
          Region.Kind == DirectiveKind::Serial) &&
         Variable && Variable->getType()->isArithmeticType() &&
         !P.Mapped.contains(Variable) && !Write.Where.From->Lost &&
         llvm::all_of(Code.accessesOf(Region).All, [&](const Access &One) {
           return One.Where.From != Write.Where.From ||
                  (One.Writes && !One.Atomic && !One.ByNameInCallee);
         });
}

void FlowWalker::resultOf(const Construct &Region, const Access &Write) {
  const Expr *Name = dataOf(*Write.Where.From);
  const VarDecl *Variable = variableOf(Name);
  DataIdentity Data = Here->of(Code.accessesOf(Region), Write.Where.From);
  bool IsReduced = isListedBy(Region, ClauseKind::Reduction, Variable);
  bool IsScalar = Name->getType()->isArithmeticType();
  if (isListedBy(Region, ClauseKind::Private, Variable) ||
      isListedBy(Region, ClauseKind::FirstPrivate, Variable) ||
      (!Region.isLEO() && IsScalar && isLoopIndex(P, Region, Variable)))
    return;
  std::vector<Listing> Items = listingsCovering(P, Region, Name);
  if (!IsScalar)
    for (const FlowReport &Outer : Open)
      if (Outer.Kind == DataState::Present && Outer.Data.isSameAs(Data))
        Items.push_back(*Outer.Item);
  if (Items.empty()) {
    if (isAsynchronous(P, Region) && Variable && !P.Mapped.contains(Variable) &&
        (Name->getType()->isArrayType() || IsReduced ||
         (Region.isLEO() && IsScalar)))
      add({DataState::InFlight, Data, Name, &Region, std::nullopt});
    else if (!IsReduced && isPrivateResult(Region, Write))
      add({DataState::Unreturned, Data, Name, &Region, std::nullopt, &Write});
    return;
  }
  if (llvm::none_of(Items, [](const Listing &Item) {
        return isConditional(*Item.In) || Item.By->With.Into ||
               Item.By->With.TargetPtr ||
               Item.By->Kind == ClauseKind::NoCreate ||
               Item.By->Kind == ClauseKind::DevicePtr;
      }))
    add({DataState::Unreturned, Data, Name, &Region, Items.back(), &Write,
         !Region.isLEO() && isAsynchronous(P, Region)});
}

void FlowWalker::deviceWrites(const Construct &Region) {
  llvm::SmallPtrSet<const Origin *, 8> Seen;
  for (const Access &One : Code.accessesOf(Region).All)
    if (One.Writes && One.Where.From && dataOf(*One.Where.From) &&
        Seen.insert(One.Where.From).second)
      resultOf(Region, One);
}

void FlowWalker::deviceUses(const Construct &Region) {
  if (Region.isLEO() || !isAsynchronous(P, Region))
    return;
  const AccessList &Found = Code.accessesOf(Region);
  for (const Origin &From : Found.Origins)
    if (const Expr *Name = dataOf(From);
        Name && !Name->getType()->isArithmeticType() &&
        !isListedBy(Region, ClauseKind::Private, variableOf(Name)) &&
        !isListedBy(Region, ClauseKind::FirstPrivate, variableOf(Name)))
      add({DataState::InUse, Here->of(Found, &From), Name, &Region,
           std::nullopt});
}

void FlowWalker::directive(const Construct &C) {
  if (C.Kind == DirectiveKind::HostData || C.Kind == DirectiveKind::Set)
    return loseTrack();
  awaitQueues(C);
  std::vector<std::pair<Listing, bool>> Items;
  for (const Listing &Item : listingsOf(C))
    Items.emplace_back(Item, isHeld(Item));
  for (const auto &[Item, IsHeld] : Items)
    if (!IsHeld)
      enter(Item);
  if (C.isCompute()) {
    deviceReads(C);
    deviceWrites(C);
    deviceUses(C);
  } else {
    walk(C.Body);
  }
  // The other reference may have gone in the meantime.
  for (const auto &[Item, WasHeld] : Items)
    if (!WasHeld || !isHeld(Item))
      leave(Item);
}

bool FlowWalker::walkCall(const Stmt *S) {
  const CallExpr *Call = soleCall(S);
  const FunctionDecl *Callee = Call ? definitionCalledBy(*Call) : nullptr;
  if (!Callee || CallsLeft == 0 ||
      Code.reachOf(Callee) != CodeReach::Directives)
    return false;
  for (const DataNames *Frame = Here; Frame; Frame = Frame->Caller)
    if (&Frame->Function == Callee)
      return false;
  --CallsLeft;
  for (const Expr *Argument : Call->arguments())
    hostCode(Argument);
  {
    DataNames Inside(Code, *Callee, Here, Call);
    llvm::SaveAndRestore<const DataNames *> Frame(Here, &Inside);
    llvm::SaveAndRestore<std::vector<FlowReports>> Returns(AtReturns, {});
    llvm::SaveAndRestore<std::vector<FlowReports>> Breaks(AtBreaks, {});
    walk(Callee->getBody());
    for (const FlowReports &Earlier : AtReturns)
      intersect(Open, Earlier);
    std::erase_if(Open, [&](const FlowReport &About) {
      return About.Data.Root && About.Data.Root->hasLocalStorage() &&
             About.Data.Root->getParentFunctionOrMethod() == Callee;
    });
  }
  if (const Expr *Result = assignedBy(S))
    forget(Here->objectOf(Result));
  return true;
}

/// Keeps what holds after every arm. A null arm does nothing.
void FlowWalker::walkAlternatives(llvm::ArrayRef<const Stmt *> Arms) {
  llvm::SaveAndRestore Guarded(MayComeLater, InLoop);
  FlowReports Before = Open;
  std::optional<FlowReports> After;
  for (const Stmt *Arm : Arms) {
    Open = Before;
    walk(Arm);
    if (After)
      intersect(*After, Open);
    else
      After = Open;
  }
  Open = *After;
}

void FlowWalker::walkLoop(const Stmt *Loop) {
  llvm::SaveAndRestore Repeated(InLoop, true);
  llvm::SaveAndRestore<std::vector<FlowReports>> Outer(AtBreaks, {});
  if (const auto *For = dyn_cast<ForStmt>(Loop))
    for (const Stmt *Part : std::initializer_list<const Stmt *>{
             For->getInit(), For->getCond(), For->getBody(), For->getInc()})
      walk(Part);
  else
    for (const Stmt *Child : Loop->children())
      walk(Child);
  for (const FlowReports &Earlier : AtBreaks)
    intersect(Open, Earlier);
}

void FlowWalker::walkBlock(const CompoundStmt &Block) {
  bool RunsDestructor = false;
  for (const Stmt *Child : Block.body()) {
    walk(Child);
    if (const auto *Declaration = dyn_cast<DeclStmt>(Child))
      for (const Decl *D : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D))
          if (const auto *Class = Variable->getType()->getAsCXXRecordDecl())
            RunsDestructor |=
                Class->hasDefinition() && Class->hasNonTrivialDestructor() &&
                Code.reachOf(Class->getDestructor()) != CodeReach::HostOnly;
  }
  if (RunsDestructor)
    loseTrack();
}

void FlowWalker::walk(const Stmt *S) {
  if (!S)
    return;
  if (const Construct *C = P.constructAt(S))
    return directive(*C);
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return walkBlock(*Block);
  bool HasLabel = jumpsOf(P, S).HasEntry;
  bool HasDirective = llvm::any_of(statementsIn(P, S), [&](const Stmt *Part) {
    return isa<SwitchStmt>(Part) && P.Markers.contains(Part);
  });
  bool Descends = HasLabel || Code.reachOf(S) == CodeReach::Directives;
  if (const auto *If = dyn_cast<IfStmt>(S); If && Descends) {
    walk(If->getCond());
    walkAlternatives({If->getThen(), If->getElse()});
  } else if (Descends && isa<ForStmt, WhileStmt, DoStmt>(S)) {
    walkLoop(S);
  } else if (HasLabel || HasDirective) {
    loseTrack();
  } else if (!Descends || !walkCall(S)) {
    hostCode(S);
    noteJumps(S);
  }
}

} // namespace

void lintDataFlow(FileFacts &Code, const FunctionDecl &Function) {
  DataNames Outermost(Code, Function);
  FlowWalker(Code, Outermost).walk(Function.getBody());
}

} // namespace offloadcc::rules
