#include "MovedPointers.h"
#include "Helpers.h"
#include "Objects.h"
#include "Origins.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

bool calleeHasInName(const Stmt *S, StringRef Part) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->getIdentifier() &&
         Callee->getName().contains_insensitive(Part);
}

/// A user's function may do anything, whatever its name.
bool allocates(const Unit &U, const Stmt *S) {
  return isa_and_nonnull<CXXNewExpr>(S) ||
         ((calleeHasInName(S, "alloc") || calleeHasInName(S, "memalign")) &&
          !U.isUsers(cast<CallExpr>(S)->getDirectCallee()));
}

bool callsOurRoutine(const Unit &U, const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && U.isOurs(Callee->getLocation());
}

bool isNewOrNull(const Unit &U, const Expr *Value) {
  Value = Value->IgnoreParenCasts();
  return allocates(U, Value) || isa<ImplicitValueInitExpr>(Value) ||
         Value->isNullPointerConstant(U.P.Context,
                                      Expr::NPC_ValueDependentIsNotNull);
}

void learnOfSharedTargets(Unit &U, const FunctionDecl &Function) {
  auto Learn = [&](const ValueDecl *Target, const Expr *Value) {
    if (isa_and_nonnull<FieldDecl>(Target) && Value &&
        isDataPointer(Target->getType()) && !isNewOrNull(U, Value))
      U.learn(Fact::MayShareTarget, Target);
  };
  for (const Stmt *S : statementsIn(U.P, Function.getBody()))
    forEachAssignment(S, Learn);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (const CXXCtorInitializer *Each : Constructor->inits())
      if (Each->isWritten())
        Learn(Each->getMember(), Each->getInit());
}

void learnOfLoneMembers(Unit &U, const Construct &D) {
  for (const Listing &Item : listingsOf(D)) {
    const Expr *Root = rootOf(Item.base());
    // A constructor comes first, and is where `this` enters.
    if (isa<MemberExpr>(Item.base()) && variableOf(Root) &&
        llvm::none_of(U.P.Constructs, [&](const Construct &Earlier) {
          return Earlier.Function == D.Function && Earlier.Token <= D.Token &&
                 !listingsOf(Earlier, Root).empty();
        }))
      U.learn(Fact::EntersAlone, declarationOf(Item.base()));
  }
}

bool staysMapped(const Unit &U, const FieldDecl &Member, const Expr *Root) {
  return knowsOfClass(U, Fact::MappedWhole, Member, Root) ||
         (Root && U.isDeclareTarget(variableOf(Root)));
}

/// The `table` of `table[k]`, or null.
const ValueDecl *tableOf(const Expr *Row) {
  const auto *Element = dyn_cast<ArraySubscriptExpr>(Row);
  return Element ? declarationOf(Element->getBase()->IgnoreParenImpCasts())
                 : nullptr;
}

/// Whether \p Data maps \p Table itself, and not only some of its rows.
bool namesTable(const Maps &Data, const VarDecl &Table) {
  return llvm::any_of(Data.entries(), [&](const Maps::Entry &Each) {
    RawFile Item("", Each.Item);
    return Item.word(0) == Table.getName() &&
           (Item.Tokens.size() == 1 ||
            Item.closing(1) + 1 == Item.Tokens.size());
  });
}

/// Finds the host's changes to pointers in one function.
class MoveFinder {
public:
  MoveFinder(Unit &U, const FunctionDecl &Function)
      : U(U), P(U.P), Function(Function) {}

  void run() {
    for (const Stmt *S : statementsIn(P, Function.getBody())) {
      if (isa<MemberExpr, DeclRefExpr>(S))
        visitPointer(*cast<Expr>(S));
      if (const auto *Row = dyn_cast<ArraySubscriptExpr>(S))
        visitRow(*Row);
      if (const auto *Call = dyn_cast<CallExpr>(S))
        visitCall(*Call);
      if (const Expr *Object = objectOverwrittenBy(*S))
        visitObject(*Object);
    }
  }

private:
  /// The first thing around \p E that is no parenthesis, cast or `&`. Null if
  /// that only reads \p E.
  const Stmt *writerOf(const Expr &E) const {
    const Stmt *User = &E;
    while ((User = P.parent(User, &Function))) {
      const auto *Cast = dyn_cast<CastExpr>(User);
      const auto *Unary = dyn_cast<UnaryOperator>(User);
      if (Cast && (Cast->getCastKind() == CK_LValueToRValue ||
                   Cast->getType().isConstQualified()))
        return nullptr;
      if (!Cast && !isa<ParenExpr>(User) &&
          !(Unary && Unary->getOpcode() == UO_AddrOf))
        break;
    }
    return User;
  }

  void visitPointer(const Expr &Pointer) {
    const ValueDecl *Named = declarationOf(&Pointer);
    const auto *Variable = dyn_cast_or_null<VarDecl>(Named);
    if (!Named || !isDataPointer(Pointer.getType()) ||
        (Variable && !Variable->isFileVarDecl()))
      return;
    const Stmt *Writer = writerOf(Pointer);
    if (!Writer || allocates(U, Writer) || callsOurRoutine(U, Writer))
      return;
    const auto *Set = dyn_cast<BinaryOperator>(Writer);
    bool Rotates = assignedBy(Writer) || calleeHasInName(Writer, "swap");
    if (Set && Set->getOpcode() == BO_Assign) {
      const Expr *Value = Set->getRHS()->IgnoreParenCasts();
      if (isNewOrNull(U, Value)) {
        if (const auto *Field = dyn_cast<FieldDecl>(Named))
          visitReset(Pointer, *Field);
        return;
      }
      const ValueDecl *Source = declarationOf(arrayOf(Value));
      Rotates = Source && Source->getDeclContext() == Named->getDeclContext();
    }
    learnMove(Pointer, *Named, Rotates);
  }

  void visitRow(const ArraySubscriptExpr &Row) {
    const ValueDecl *Table = tableOf(&Row);
    const Stmt *Writer = writerOf(Row);
    const auto *Set = dyn_cast_or_null<BinaryOperator>(Writer);
    if (Table && isDataPointer(Row.getType()) && Writer &&
        !allocates(U, Writer) &&
        !(Set && allocates(U, Set->getRHS()->IgnoreParenCasts())) &&
        !U.isOnDevice(Row, nullptr))
      learnMovingRow(Table);
  }

  /// A function that this file does not show may reorder a table's rows.
  void visitCall(const CallExpr &Call) {
    if (definitionOnHost(Call.getDirectCallee()) || callsOurRoutine(U, &Call))
      return;
    for (const Expr *Argument : Call.arguments())
      if (const Expr *Table = arrayOf(Argument);
          isDataPointer(
              QualType(Table->getType()->getPointeeOrArrayElementType(), 0)) &&
          declarationOf(Table))
        learnMovingRow(declarationOf(Table));
  }

  void learnMovingRow(const ValueDecl *Table) {
    for (const ValueDecl *Source : sourcesOf(U, Table))
      U.learn(Fact::HasMovingRow, Source);
  }

  /// The function's last directive that lists \p Data, which may be null.
  const Construct *lastListing(const Expr *Data) const {
    for (const Construct &D : llvm::reverse(P.Constructs))
      if (Data && D.Function == &Function && !listingsOf(D, Data).empty())
        return &D;
    return nullptr;
  }

  /// \p Member gets null or a new block. OpenMP attaches a new target when it
  /// maps that, so this matters only if the object stays and nothing does.
  void visitReset(const Expr &Member, const FieldDecl &Field) {
    const Construct *OfTarget = lastListing(&Member),
                    *OfObject = lastListing(rootOf(&Member));
    unsigned Here = P.Tokens.indexOf(Member.getBeginLoc());
    if (!OfTarget || OfTarget->Token > Here ||
        (OfObject && OfObject->Kind == DirectiveKind::ExitData))
      return;
    if (llvm::any_of(P.Constructs, [&](const Construct &D) {
          return OfObject && D.Kind == DirectiveKind::Update &&
                 D.Function == &Function && D.Token > Here &&
                 !listingsOf(D, rootOf(&Member)).empty();
        }))
      return declineUndone(Member, Field, "");
    if ((OfObject && OfObject->Body && holds(P, OfObject->Body, &Member)) ||
        (OfTarget->Kind == DirectiveKind::ExitData &&
         staysAttached(Member, Field)))
      checkNotUndone(Member, Field);
  }

  /// The object that \p S gives another's value, without code of the user's.
  const Expr *objectOverwrittenBy(const Stmt &S) const {
    if (const Expr *Target = assignedBy(&S))
      return Target->getType()->isRecordType() ? Target : nullptr;
    const auto *Call = dyn_cast<CallExpr>(&S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (!Callee || !Call->getNumArgs())
      return nullptr;
    if (callsLibrary(*Call, {"memcpy", "memmove"}))
      return arrayOf(Call->getArg(0));
    return (Callee->isDefaulted() && isa<CXXOperatorCallExpr>(Call) &&
            Callee->getOverloadedOperator() == OO_Equal) ||
                   (Callee->isInStdNamespace() &&
                    calleeHasInName(Call, "swap") &&
                    Call->getArg(0)->getType()->isRecordType())
               ? Call->getArg(0)
               : nullptr;
  }

  void visitObject(const Expr &Object) {
    const RecordDecl *Class = classOf(&Object);
    if (!Class || !Class->getDefinition() || Class->isDependentType())
      return;
    forEachSubobject(P.Context.getCanonicalTagType(Class),
                     [&](const Subobject &Part) {
                       if (Part.Field && isDataPointer(Part.Type))
                         learnMove(Object, *Part.Field, /*Rotates=*/false);
                       return Walk::Enter;
                     });
  }

  /// Whether the function maps \p Data, or else a section of it, after
  /// \p Change and not before.
  bool isMappedOnlyLater(const Expr &Change, const Expr *Data) const {
    auto First = llvm::find_if(P.Constructs, [&](const Construct &D) {
      return D.Function == &Function && !listingsOf(D, Data).empty();
    });
    if (!Data || First == P.Constructs.end() ||
        First->Token < P.Tokens.indexOf(Change.getBeginLoc()))
      return false;
    return !First->isCompute() &&
           outlastsRegion(P, listingsOf(*First, Data)[0]);
  }

  /// \p Rotates says that the new value comes from a pointer beside \p Pointer.
  void learnMove(const Expr &Change, const ValueDecl &Pointer, bool Rotates) {
    const auto *Field = dyn_cast<FieldDecl>(&Pointer);
    bool IsOnDevice = U.isOnDevice(Change, nullptr);
    if (!IsOnDevice && (isa<CXXConstructorDecl>(Function) ||
                        (Field && isMappedOnlyLater(Change, rootOf(&Change)))))
      return;
    U.learn(IsOnDevice ? Fact::MovedOnDevice : Fact::MovedOnHost, &Pointer);
    // A function that knows nothing of the device, and takes the value from
    // elsewhere, sets an object up.
    if (!Field || isMappedOnlyLater(Change, &Change) ||
        !(Rotates || U.knows(Fact::Offloads, &Function)))
      return;
    if (!staysAttached(Change, *Field))
      return;
    if (!IsOnDevice)
      U.learn(Fact::HasMovingPointer, Field->getParent());
    checkNotUndone(Change, *Field);
  }

  bool staysAttached(const Expr &Change, const FieldDecl &Field) const {
    return U.knows(Fact::Mapped, &Field) &&
           knowsOfClass(U, Fact::MappedWhole, Field, rootOf(&Change));
  }

  void checkNotUndone(const Expr &Change, const FieldDecl &Field) {
    const Expr *Root = rootOf(&Change);
    bool IsOnDevice = U.isOnDevice(Change, nullptr);
    if (IsOnDevice ? knowsOfClass(U, Fact::FollowsHost, Field, Root)
                   : knowsOfClass(U, Fact::ComesBack, Field, Root) ||
                         knowsOfClass(U, Fact::MemberComesBack, Field, Root))
      declineUndone(Change, Field, IsOnDevice ? " to the device" : " back");
  }

  void declineUndone(const Expr &Change, const FieldDecl &Field,
                     const char *Direction) {
    U.decline(U.Files.placeOf(Change.getBeginLoc()),
              fmt::format("OpenMP would undo this change of '{}' when it "
                          "copies any part of the object{}",
                          Field.getNameAsString(), Direction),
              "give the regions plain pointers, and do not map the object");
  }

  Unit &U;
  const Program &P;
  const FunctionDecl &Function;
};

} // namespace

bool knowsOfClass(const Unit &U, Fact Kind, const FieldDecl &Member,
                  const Expr *Root) {
  return U.knows(Kind, Member.getParent()) ||
         (classOf(Root) && U.knows(Kind, classOf(Root)));
}

void learnMovedPointers(Unit &U) {
  for (const FunctionDecl *Function : U.Functions)
    if (Function->doesThisDeclarationHaveABody() && !Function->isDefaulted() &&
        !Function->isDependentContext()) {
      MoveFinder(U, *Function).run();
      learnOfSharedTargets(U, *Function);
    }
  for (const Construct &D : U.P.Constructs)
    if (D.Kind == DirectiveKind::EnterData)
      learnOfLoneMembers(U, D);
}

bool mayBeStale(const Unit &U, const ValueDecl *Pointer, const Expr *Root) {
  if (!Pointer || !U.knows(Fact::MovedOnHost, Pointer))
    return false;
  const auto *Field = dyn_cast<FieldDecl>(Pointer);
  return Field ? staysMapped(U, *Field, Root)
               : U.isDeclareTarget(dyn_cast<VarDecl>(Pointer));
}

bool attachIfStale(Rewrite &Out, const Expr *Pointer, const Section &Data,
                   const std::string &Test, const std::string &Device,
                   Lines &Into) {
  const ValueDecl *Table = tableOf(Pointer);
  if (!isDataPointer(Pointer->getType()) || Data.Dimensions.empty() ||
      !(Table ? Out.U.knows(Fact::HasMovingRow, Table) &&
                    Out.U.knows(Fact::Mapped, Table)
              : mayBeStale(Out.U, declarationOf(Pointer), rootOf(Pointer))))
    return false;
  Out.requireStable(Pointer, nullptr);
  addAttach(Out, Data.wholeRows(), Test, Device, Into);
  return true;
}

bool attachListed(Rewrite &Out, const Listing &Item, const Section &Data,
                  const std::string &Test, const std::string &Device,
                  Lines &Into) {
  const Unit &U = Out.U;
  const Construct &D = *Item.In;
  const Expr *Pointer = Item.base(), *Root = rootOf(Pointer);
  if (attachIfStale(Out, Pointer, Data, Test, Device, Into))
    return true;
  const auto *Member = dyn_cast_or_null<FieldDecl>(declarationOf(Pointer));
  if (!Member || !isDataPointer(Pointer->getType()) ||
      Data.Dimensions.empty() || !staysMapped(U, *Member, Root))
    return false;
  bool IsShared = U.knows(Fact::MayShareTarget, Member) &&
                  (D.isLEO() || (Item.By->allocates() && Root &&
                                 listingsOf(D, Root).empty()));
  if (!IsShared && (D.Kind == DirectiveKind::EnterData ||
                    !U.knows(Fact::EntersAlone, Member)))
    return false;
  // OpenMP restores only the pointers that it has attached itself.
  if (IsShared && U.knows(Fact::ComesBack, Member->getParent()) &&
      llvm::any_of(llvm::drop_begin(sourcesOf(U, Member)),
                   [&](const ValueDecl *Source) {
                     return U.knows(Fact::Mapped, Source);
                   }))
    Out.decline(fmt::format("the target of '{}' may be mapped already, and its "
                            "object would then come back with a device address",
                            Data.Base),
                "only copy the object in");
  Out.requireStable(Pointer, nullptr);
  addAttach(Out, Data.wholeRows(), Test, Device, Into);
  return true;
}

void keepHostPointers(Rewrite &Out, const Kernel &K, Maps &Data) {
  const Program &P = Out.P;
  const Construct &Region = *K.Region;
  for (const Use &Named :
       llvm::concat<const Use>(K.Used.Variables, K.Used.This)) {
    if (Named.Variable && Named.Variable->getType()->isArrayType() &&
        !K.declares(Named.Variable) &&
        Out.U.knows(Fact::HasMovingRow, Named.Variable) &&
        Out.U.knows(Fact::Mapped, Named.Variable) &&
        !Out.U.isDeclareTarget(Named.Variable) &&
        !namesTable(Data, *Named.Variable))
      Data.add({Named.Variable->getNameAsString() + "[:0]"});
    const RecordDecl *Class = classOf(Named.Where);
    if (!Class || !Class->getDefinition() ||
        (Named.Variable && K.declares(Named.Variable)) ||
        Out.U.isDeclareTarget(Named.Variable) ||
        !hasSubobject(
            P.Context.getCanonicalTagType(Class), [&](const Subobject &Part) {
              return Part.Field && Out.U.knows(Fact::HasMovingPointer,
                                               Part.Field->getParent());
            }))
      continue;
    std::string Object = objectItem(Out, Named.Where);
    auto Entry = llvm::find_if(Data.entries(), [&](const Maps::Entry &Each) {
      return Each.Item == Object;
    });
    bool HasEntry = Entry != Data.entries().end();
    // By default a pointer only finds its target.
    if (HasEntry
            ? !Entry->From
            : Data.hasSectionOf(Out.text(Named.Where)) ||
                  (Named.Variable && isDataPointer(Named.Where->getType())))
      continue;
    bool IsListed = clauseCovering(P, Region, Named.Where);
    if ((HasEntry && Entry->Always) ||
        (!IsListed && writesObject(P, K, Named.Where)))
      Out.decline(fmt::format("OpenMP would undo the host's changes to the "
                              "pointers in '{}' after this region",
                              Out.text(Named.Where)),
                  "list it as present, and write none of its members here");
    Data.removeAllOf(Object);
    Data.add({Object, !IsListed});
  }
}

} // namespace offloadcc::migrate
