#include "ClangFaults.h"
#include "Exceptions.h"
#include "Origins.h"
#include "offloadcc/Analysis/Syntax/CountedLoop.h"
#include "offloadcc/Directive/Listings.h"
#include "clang/AST/StmtOpenMP.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

bool canBeMapped(const Expr *Object) {
  Object = Object->IgnoreParenCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(Object))
    return canBeMapped(Member->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Object))
    return canBeMapped(Element->getBase());
  if (const auto *Target = dyn_cast<UnaryOperator>(Object))
    return Target->getOpcode() == UO_Deref && canBeMapped(Target->getSubExpr());
  if (const auto *Sum = dyn_cast<BinaryOperator>(Object))
    return Sum->isAdditiveOp() &&
           Sum->getLHS()->IgnoreParenImpCasts()->getType() == Sum->getType() &&
           canBeMapped(Sum->getLHS());
  return isa<DeclRefExpr, CXXThisExpr>(Object) ||
         (isa<CXXOperatorCallExpr>(Object) && Object->isLValue());
}

bool isUnmappableMember(const Stmt *S) {
  const auto *Member = dyn_cast<MemberExpr>(S);
  return Member && isa<FieldDecl>(Member->getMemberDecl()) &&
         !canBeMapped(Member);
}

/// Whether \p Loop keeps its 64-bit index in a 32-bit unsigned variable, and
/// has both that variable and its low bits as subscripts.
bool hasNarrowCounters(const Program &P, const CountedLoop &Loop) {
  const Uses &Body = collectUses(P, Loop.For->getBody());
  if (Body.HasLoop || P.Context.getTypeSize(Loop.Index->getType()) < 64)
    return false;
  return llvm::any_of(Body.Locals, [&](const VarDecl *Counter) {
    if (!Counter->getType()->isUnsignedIntegerType() ||
        P.Context.getIntWidth(Counter->getType()) != 32 ||
        !Counter->hasInit() ||
        !mentionsVariable(Counter->getInit(), Loop.Index))
      return false;
    bool HasWhole = false, HasLowBits = false;
    for (const Stmt *S : statementsIn(P, Loop.For->getBody())) {
      const auto *Element = dyn_cast<ArraySubscriptExpr>(S);
      if (!Element || !mentionsVariable(Element->getIdx(), Counter))
        continue;
      const auto *Pair =
          dyn_cast<BinaryOperator>(Element->getIdx()->IgnoreParenImpCasts());
      int64_t Number = Pair ? valueOf(P, Pair->getRHS()).value_or(0) : 0;
      bool IsLow =
          Number > 0 &&
          ((Pair->getOpcode() == BO_Rem && llvm::isPowerOf2_64(Number)) ||
           (Pair->getOpcode() == BO_And && llvm::isMask_64(Number)));
      (IsLow ? HasLowBits : HasWhole) = true;
    }
    return HasWhole && HasLowBits;
  });
}

/// Whether \p Holder, a pointer or an object with one in it, may have its value
/// from \p Pointer.
bool mayBeBasedOn(const Unit &U, const ValueDecl *Holder,
                  const VarDecl *Pointer) {
  VariableSet Holders;
  for (const ValueDecl *Source : sourcesOf(U, Holder))
    if (const auto *Variable = dyn_cast<VarDecl>(Source))
      Holders.insert(Variable);
  for (size_t Next = 0; Next < Holders.size(); ++Next)
    if (const VarDecl *Each = Holders[Next]; Each && Each->isLocalVarDecl() &&
                                             Each->hasInit() &&
                                             mayHoldAddress(Each->getType()))
      addMentions(Each->getInit(), Holders);
  return Holders.contains(Pointer);
}

bool hasBranch(StringRef Text) {
  return Text.contains('?') || Text.contains("&&") || Text.contains("||");
}

} // namespace

bool needsInnerDirective(const Program &P, const Stmt *Code) {
  if (!Code || isa<OMPExecutableDirective>(Code))
    return false;
  if (isUnmappableMember(Code))
    return true;
  return llvm::any_of(P.unwrap(Code)->children(), [&](const Stmt *Part) {
    return needsInnerDirective(P, Part);
  });
}

bool needsInnerDirective(const Reduction &Sum) {
  return Sum.Variable && Sum.Variable->hasGlobalStorage() && Sum.Ref &&
         !Sum.Ref->Dimensions.empty();
}

const MemberExpr *findUnmappableMember(const Program &P, const Stmt *Code) {
  ArrayRef<const Stmt *> All = statementsIn(P, Code);
  const auto *Found = llvm::find_if(All, isUnmappableMember);
  return Found == All.end() ? nullptr : cast<MemberExpr>(*Found);
}

void mapWhile(Rewrite &Out, const Construct &D, const Maps &Data,
              const Pragma &Common, Replacement &New) {
  if (Data.empty())
    return;
  const Program &P = Out.P;
  std::vector<const Expr *> Operands = {D.argument(ClauseKind::If)};
  bool IsFaulty = llvm::any_of(Data.entries(), [&](const Maps::Entry &Each) {
    return hasBranch(Each.Item);
  });
  for (const Listing &Item : listingsOf(D)) {
    Operands.push_back(Item.base());
    for (const Dimension &Each : Item.Ref->Dimensions) {
      llvm::append_values(Operands, Each.Start.Value, Each.Length.Value);
      IsFaulty |= Each.Length && !valueOf(P, Each.Length.Value) &&
                  hasBranch(P.text(Each.Length.Value));
    }
  }
  if (const auto *Class = dyn_cast<CXXRecordDecl>(D.Function->getParent()))
    IsFaulty |= Class->isLambda() && Class->capture_size();
  if (!IsFaulty && !mayBeLeftByException(Out.U, D, D.Body)) {
    Pragma Whole = {"target data"};
    Data.addTo(Whole);
    Whole.append(Common);
    New.Own.emplace_back(Whole);
    return;
  }
  for (const Expr *E : Operands)
    Out.requireStable(E, D.Body);
  // An item that only finds a mapping must not hold its last reference.
  bool CopiesBack =
      llvm::any_of(Data.entries(), std::mem_fn(&Maps::Entry::From));
  Maps Entering, Found, Leaving;
  for (const auto &[Item, To, From, Always, Present] : Data.entries()) {
    Entering.add({Item, To, false, Always, Present});
    (CopiesBack && !To && !From ? Found : Leaving)
        .add({Item, false, From, Always});
  }
  Pragma Enter = {"target enter data"};
  Entering.addTo(Enter);
  Enter.append(Common);
  New.Before.emplace_back(Enter);
  for (const Maps *Items : {&Leaving, &Found}) {
    Pragma Exit = {"target exit data"};
    Items->addTo(Exit, "release");
    Exit.append(Common);
    if (!Items->empty())
      New.After.insert(New.After.begin(), Exit);
  }
}

bool needsListing(const Program &P, const FunctionDecl *Function) {
  if (!Function->doesThisDeclarationHaveABody() || Function->isTemplated() ||
      Function->isOutOfLine() || !Function->getIdentifier() ||
      !Function->getDeclContext()
           ->getRedeclContext()
           ->lookup(Function->getDeclName())
           .isSingleResult())
    return false;
  const Uses &Used = collectUses(P, Function->getBody());
  return Used.HasOpenMP && llvm::any_of(Used.Locals, [](const VarDecl *Local) {
           return isa_and_nonnull<ClassTemplateSpecializationDecl>(
               Local->getType()->getAsCXXRecordDecl());
         });
}

bool needsLink(const Unit &U, const VarDecl *Global) {
  return !Global->isExternallyVisible() &&
         !Global->getType().isConstant(U.P.Context) &&
         U.knows(Fact::Copied, Global);
}

Lines withoutStaticUpdates(const Unit &U, const Lines &All) {
  auto IsStatic = [&](StringRef Item) {
    StringRef Name = Item.substr(0, Item.find_first_of("[.-"));
    return llvm::any_of(U.Globals, [&](const VarDecl *Global) {
      return Global->getIdentifier() &&
             (Name == Global->getName() ||
              Name.ends_with(("::" + Global->getName()).str())) &&
             !Global->isExternallyVisible() && U.isDeclareTarget(Global);
    });
  };
  Lines Result;
  for (const Line &Each : All) {
    const Pragma &Update = Each.Directive;
    if (Update.Name != "target update" ||
        llvm::none_of(Update.Clauses, [&](const Pragma::Clause &C) {
          return llvm::any_of(C.Items, IsStatic);
        })) {
      Result.push_back(Each);
      continue;
    }
    Pragma Others = {Update.Name}, Common, Enter = {"target enter data"},
           Exit = {"target exit data"};
    for (const Pragma::Clause &C : Update.Clauses) {
      bool Sends = C.Head == "to(";
      if (!Sends && C.Head != "from(") {
        Common.Clauses.push_back(C);
        continue;
      }
      for (const std::string &Item : C.Items) {
        if (!IsStatic(Item)) {
          Others.list(C.Head, Item);
          continue;
        }
        Enter.list(Sends ? "map(always, to: " : "map(alloc: ", Item);
        Exit.list(Sends ? "map(release: " : "map(always, from: ", Item);
      }
    }
    for (Pragma *Part : {&Others, &Enter, &Exit})
      if (!Part->Clauses.empty()) {
        Part->append(Common);
        Result.emplace_back(*Part);
      }
  }
  return Result;
}

void learnOfThreads(Unit &U) {
  for (const RawFile *File : U.Files.all())
    for (auto [Index, Word] : llvm::enumerate(File->Tokens))
      if (llvm::is_contained({"pthread_create", "thrd_create", "fork"},
                             Word.Text) ||
          (Word.Text == "<" && File->word(Index + 2) == ">" &&
           llvm::is_contained({"thread", "future"}, File->word(Index + 1)))) {
        U.learn(Fact::StartsThreads);
        if (Word.Text != "fork")
          U.learn(Fact::StartsOwnThreads);
      }
  for (const OMPExecutableDirective *D : U.OpenMPDirectives) {
    if (!isOpenMPParallelDirective(D->getDirectiveKind()) ||
        U.isOnDevice(*D, nullptr))
      continue;
    const Uses &Team = collectUses(U.P, D->getRawStmt());
    if (!Team.Constructs.empty() ||
        llvm::any_of(Team.Calls, [&](const CallSite &Call) {
          return !Call.second || Call.second->isVirtualAsWritten() ||
                 (U.isUsers(Call.second) &&
                  U.knows(Fact::Offloads, Call.second));
        }))
      U.learn(Fact::StartsThreads);
  }
}

bool canDefer(const Unit &U, const Lines &All) {
  return !U.knows(Fact::StartsThreads) &&
         llvm::none_of(All, [](const Line &Each) {
           return StringRef(Each.Directive.Name).contains("teams") &&
                  llvm::any_of(Each.Directive.Clauses,
                               [](const Pragma::Clause &C) {
                                 return C.Head.starts_with("reduction");
                               });
         });
}

bool isCountedFromDevice(const Program &P, const Kernel &K,
                         const LoopPlan &Loop) {
  return llvm::any_of(Loop.Nest, [&](const CountedLoop &Counted) {
    Uses Bounds = collectUses(P, {Counted.First, Counted.Bound});
    return (Counted.Step && llvm::any_of(statementsIn(P, Counted.Step),
                                         llvm::IsaPred<ArraySubscriptExpr>)) ||
           (Bounds.ReadsMemory &&
            llvm::any_of(K.Captures, [&](const Capture &C) {
              return C.Kind == CaptureKind::Value &&
                     isDataPointer(objectType(C.Variable)) &&
                     !Bounds.of(C.Variable).empty();
            }));
  });
}

static std::vector<CountedLoop>
collapsedLoops(const OMPExecutableDirective &D) {
  std::vector<CountedLoop> Loops;
  if (const auto *Nest = dyn_cast<OMPLoopDirective>(&D);
      Nest && Nest->getLoopsNumber() > 1)
    OMPLoopBasedDirective::doForAllLoops(
        Nest->getRawStmt(), /*TryImperfectlyNestedLoops=*/true,
        Nest->getLoopsNumber(), [&](unsigned, const Stmt *For) {
          if (std::optional<CountedLoop> Loop = matchCountedLoop(For))
            Loops.push_back(*Loop);
          return false;
        });
  return Loops;
}

bool isMiscounted(const Program &P, const OMPExecutableDirective &D) {
  return llvm::any_of(collapsedLoops(D), [&](const CountedLoop &Loop) {
    return isMiscountedWhenCollapsed(P.Context, Loop);
  });
}

void uncollapseMiscountedNests(Unit &U) {
  static constexpr const char *Fault =
      "Clang miscounts a collapsed loop whose bound is wider than its "
      "unsigned index";
  for (const OMPExecutableDirective *D : U.OpenMPDirectives) {
    if (!isMiscounted(U.P, *D))
      continue;
    const auto *Collapse = D->getSingleClause<OMPCollapseClause>();
    FilePlace Place = U.Files.placeOf(Collapse->getBeginLoc());
    Span Text =
        U.Files.spelled({Collapse->getBeginLoc(), Collapse->getEndLoc()});
    // Only `collapse` makes private an inner index that is declared outside.
    if (!Text || D->hasClausesOfKind<OMPOrderedClause>() ||
        llvm::any_of(llvm::drop_begin(collapsedLoops(*D)),
                     [](const CountedLoop &Loop) {
                       return !isa<DeclStmt>(Loop.For->getInit());
                     })) {
      U.decline(Place, Fault, "give the index the type of the bound");
      continue;
    }
    U.commit(Text.remove());
    U.note(Place,
           std::string("only the outer loop is now shared, as ") + Fault);
  }
}

bool hasWideElements(const Program &P, QualType Type) {
  QualType Element = Type->isPointerType() ? Type->getPointeeType() : Type;
  return Element->isObjectType() && !Element->isIncompleteType() &&
         !Element->isDependentType() &&
         P.Context.getTypeAlignInChars(Element).getQuantity() > KeptAlignment;
}

bool needsSafeLength(const Program &P, const OMPExecutableDirective &D) {
  if (!isOpenMPSimdDirective(D.getDirectiveKind()) ||
      D.hasClausesOfKind<OMPSafelenClause>())
    return false;
  VariableSet Own;
  for (const OMPPrivateClause *C : D.getClausesOfKind<OMPPrivateClause>())
    for (const Expr *Item : C->varlist())
      addMentions(Item, Own);
  return llvm::any_of(Own,
                      [](const VarDecl *Each) {
                        return !Each->getType()->isScalarType();
                      }) ||
         llvm::any_of(collectUses(P, D.getRawStmt()).Locals,
                      [](const VarDecl *Each) {
                        return Each->getType()->isArrayType() ||
                               Each->getType()->isRecordType();
                      });
}

void addSafeLengths(Unit &U) {
  static constexpr int64_t WidestVector = 16;
  for (const OMPExecutableDirective *D : U.OpenMPDirectives) {
    if (!needsSafeLength(U.P, *D))
      continue;
    PragmaSite Site = siteOf(U, *D);
    // One of icc's hints is no OpenMP to Clang.
    if (Site.line() && Site.line()->word(1) != "omp")
      continue;
    const auto *Width = D->getSingleClause<OMPSimdlenClause>();
    int64_t Length =
        Width ? valueOf(U.P, Width->getSimdlen()).value_or(WidestVector)
              : WidestVector;
    if (std::optional<TextEdit> Edit =
            Site.addClause(fmt::format("safelen({})", Length)))
      U.commit(Site.Place, {{*Edit}, {}, {}, {}, {}});
    else
      U.decline(Site.Place,
                "Clang may let the lanes of this loop share a local array",
                "give it a 'safelen' clause");
  }
}

void checkNarrowCounters(Rewrite &Out, const Construct &Region) {
  const Program &P = Out.P;
  for (const Stmt *S : statementsIn(P, Region.Body)) {
    std::optional<CountedLoop> Loop = matchCountedLoop(S);
    if (!Loop || !hasNarrowCounters(P, *Loop))
      continue;
    // No other pragma may stand between a directive and its loop.
    const Stmt *Around = P.parent(S, Region.Function);
    if (Region.isLEO() &&
        (S == Region.Body || isa_and_nonnull<CompoundStmt>(Around)) &&
        !collectUses(P, Region.Body).HasOpenMP)
      Out.insertBefore(S,
                       {std::string("#pragma clang loop vectorize(disable)")});
    else
      Out.decline("Clang's vectoriser may drop a remainder of a counter that "
                  "is narrower than the loop's index",
                  "give the counter the type of the index");
  }
}

void hideConstantReferences(Rewrite &Out, const Construct &Region) {
  const Program &P = Out.P;
  std::set<std::string> Names;
  // Each instantiation of a template must get the same text.
  for (const Construct &Each : P.Constructs) {
    const Uses &Used =
        collectUses(P, Each.Token == Region.Token ? Each.Body : nullptr);
    for (const Use &Named : Used.Variables)
      if (const VarDecl *Variable = Named.Variable;
          Variable->isLocalVarDecl() && !Used.Declared.contains(Variable) &&
          Variable->getType()->isReferenceType() &&
          Variable->isUsableInConstantExpressions(P.Context))
        Names.insert(Variable->getNameAsString());
  }
  for (const std::string &Name : Names) {
    std::string Address = Out.unusedName(Name + "_address");
    Out.declare(fmt::format("auto *{} = &{};", Address, Name));
    Out.declare(fmt::format("auto &{} = *{};", Name, Address));
  }
}

void checkRestrictedPointers(Rewrite &Out, const Construct &Region) {
  const Uses &Used = collectUses(Out.P, Region.Body);
  auto IsCaptured = [&](const Use &Named) {
    return Named.Where && mayHoldAddress(Named.Where->getType()) &&
           !Used.Declared.contains(variableOf(rootOf(Named.Where)));
  };
  for (const Use &One : Used.Variables) {
    if (!IsCaptured(One) || !One.Variable->getType().isRestrictQualified() ||
        One.Variable->getType()->getPointeeType().isConstQualified())
      continue;
    for (const Use &Other :
         llvm::concat<const Use>(Used.Variables, Used.Members))
      if (IsCaptured(Other) && Other.Variable != One.Variable &&
          !isa_and_nonnull<ParmVarDecl>(Other.Variable) &&
          mayBeBasedOn(Out.U, declarationOf(Other.Where), One.Variable))
        Out.decline(fmt::format("Clang would take '{}' to lie apart from the "
                                "'restrict' pointer '{}', on which it is based",
                                Out.text(Other.Where),
                                One.Variable->getNameAsString()),
                    "work it out inside the region, or drop 'restrict'");
  }
}

} // namespace offloadcc::migrate
