#include "Objects.h"
#include "Helpers.h"
#include "MovedPointers.h"
#include "Origins.h"
#include "Sections.h"
#include "offloadcc/Analysis/Syntax/PointerValues.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

/// A pointer in an object that a region may follow.
struct MemberPointer {
  /// Null if it was not found.
  const FieldDecl *Field = nullptr;
  /// Empty if a directive cannot name it.
  std::string Text = {};
};

/// Whether \p Function may go from its object to \p Step.
bool canName(const Subobject &Step, const FunctionDecl *Function) {
  AccessSpecifier Access = Step.Field  ? Step.Field->getAccess()
                           : Step.Base ? Step.Base->getAccessSpecifier()
                                       : AS_public;
  if (Access == AS_public || Access == AS_none)
    return true;
  const CXXRecordDecl *Owner = Step.Parent->Type->getAsCXXRecordDecl();
  for (const DeclContext *Scope = Function; Scope; Scope = Scope->getParent())
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
        Class && (declaresSameEntity(Class, Owner) ||
                  (Access == AS_protected && Class->isDerivedFrom(Owner))))
      return true;
  return false;
}

MemberPointer findPointer(const Rewrite &Out, const Kernel &K,
                          const ImplicitItem &Item) {
  if (!Item.Member)
    return {dyn_cast_or_null<FieldDecl>(declarationOf(Item.Expression)),
            Out.operand(Item.Expression)};
  const RecordDecl *Class = classOf(Item.Expression);
  StringRef Path = Item.Member->Text;
  StringRef Name = Path.substr(Path.find_last_of(".>") + 1).split('[').first;
  MemberPointer Found;
  if (Class)
    forEachSubobject(
        Out.P.Context.getCanonicalTagType(Class), [&](const Subobject &Part) {
          if (!Part.Field || Part.Field->getName() != Name)
            return Walk::Enter;
          Found.Field = Part.Field;
          bool CanName =
              Item.Member->Count == 1 && Item.Member->Offsets.size() == 1;
          for (const Subobject *Step = &Part; Step; Step = Step->Parent)
            CanName &= canName(*Step, K.Region->Function);
          Found.Text = CanName ? Path : "";
          return Walk::Stop;
        });
  return Found;
}

/// Clang attaches the pointers that a lambda holds, and maps what it captures
/// by reference if the region's own function can name that.
bool isHandledCapture(const Kernel &K, const ImplicitItem &Item) {
  const auto *Class = dyn_cast_or_null<CXXRecordDecl>(classOf(Item.Expression));
  if (!Item.Member || !Class || !Class->isLambda() || Item.IsFunction)
    return false;
  return llvm::any_of(Class->captures(), [&](const LambdaCapture &Held) {
    if (!Held.capturesVariable() ||
        Held.getCapturedVar()->getName() != Item.Member->Text)
      return false;
    if (Held.getCaptureKind() == LCK_ByCopy)
      return Item.Member->Offsets.size() == 1;
    return Class->getDeclContext() == K.Region->Function &&
           !mayHoldAddress(Held.getCapturedVar()->getType());
  });
}

/// Whether a clause of \p Region attaches the pointers in \p Table.
bool hasExtent(const Construct &Region, const Expr *Table) {
  return llvm::any_of(listingsOf(Region), [&](const Listing &Item) {
    const Modifiers &With = Item.By->With;
    return !With.Extent.empty() &&
           isSameExpression(With.Into && Item.By->copiesIn()
                                ? With.Into->Base.Value
                                : Item.base(),
                            Table);
  });
}

void declineUnattached(Rewrite &Out, const std::string &Name) {
  Out.decline(
      fmt::format("OpenMP would not attach '{}', as its object is mapped "
                  "with no later clause for its target",
                  Name),
      fmt::format("list '{}[0:count]' after the object, where that is mapped",
                  Name));
}

/// A section by which OpenMP finds the mapping that \p Pointer leads into.
std::string attachingItem(Rewrite &Out, const Construct &Region,
                          const MemberPointer &Pointer) {
  for (const Listing &Item : listingsInForce(Out.P, Region)) {
    std::string Listed = Out.operand(Item.base());
    if (Item.Ref->Dimensions.empty() ||
        (Listed != Pointer.Text && Listed != "this->" + Pointer.Text &&
         "this->" + Listed != Pointer.Text))
      continue;
    const Expr *Start = Item.Ref->Dimensions.front().Start.Value;
    if (!Start || valueOf(Out.P, Start) == 0 || !Item.In->Body)
      break;
    requireRepeatable(Out, Region, Item);
    return sectionOf(Out, *Item.Ref).wholeRows().str();
  }
  return Pointer.Text + "[:0]";
}

void attach(Rewrite &Out, const Kernel &K, const ImplicitItem &Item,
            Maps &Data) {
  const Program &P = Out.P;
  const Expr *Root = rootOf(Item.Expression);
  std::string Name = nameOf(P, Item);
  MemberPointer Pointer = findPointer(Out, K, Item);
  bool IsListed = Pointer.Field && Out.U.knows(Fact::Mapped, Pointer.Field);
  bool IsHere = llvm::any_of(listingsOf(*K.Region), [&](const Listing &Own) {
    return Pointer.Field && declarationOf(Own.base()) == Pointer.Field;
  });
  const RecordDecl *Class = classOf(Root);
  bool Stays = Class && Out.U.knows(Fact::MappedWhole, Class);
  // Code in another file may follow any member, but only those that a clause
  // lists were meant to be followed.
  if (Item.AssignedUnseen && !IsListed && !IsHere &&
      (Stays || Pointer.Text.empty()))
    return;
  if (Item.IsFunction)
    return Out.decline(
        fmt::format("'{}' points at a function of the host's", Name),
        "call the function by name, choosing it with a 'switch' if need be");
  // The device's copy of an attached pointer keeps what a region gives it.
  const Clause *Whole = Root ? clauseCovering(P, *K.Region, Root) : nullptr;
  bool StaysOnDevice = Stays && IsListed && !IsHere && Whole &&
                       Whole->Kind == ClauseKind::Present &&
                       !Out.U.knows(Fact::ComesBack, Class);
  if (Item.Assigned && !Item.AssignedUnseen && !StaysOnDevice)
    return Out.decline(
        fmt::format("the region may set the member pointer '{}', which OpenMP "
                    "would neither translate nor keep",
                    Name),
        "set it on the host, or use a local pointer");
  if (Stays && !IsHere &&
      (!IsListed || Out.U.knows(Fact::AttachedTooEarly, Pointer.Field)))
    return declineUnattached(Out, Name);
  if (Stays && !Item.Member && !IsListed)
    checkAttached(Out, Item.Expression);
  bool IsIndexed = Class && variableOf(Root) &&
                   Root->getType()->isPointerType() &&
                   goesPastFirst(P, K.Region->Body, Root);
  if (Pointer.Text.empty() || IsIndexed || !Class) {
    if (!IsListed || !Stays)
      Out.decline(
          fmt::format("the region follows '{}', which no clause can "
                      "attach here",
                      Name),
          K.Region->isLEO()
              ? "give the region a plain pointer to that data"
              : "give the region a plain pointer to that data; if the "
                "program is built with -gpu=managed, give that here too");
    return;
  }
  std::string Object = objectItem(Out, Root);
  bool ListsObject = !listingsOf(*K.Region, Root).empty();
  if (!Data.has(Object) && !ListsObject &&
      !Out.U.isDeclareTarget(variableOf(Root)))
    Data.add({Object, true, writesObject(P, K, Root)});
  if (!Data.hasSectionOf(Pointer.Text) &&
      !Data.hasSectionOf("this->" + Pointer.Text))
    Data.add({attachingItem(Out, *K.Region, Pointer)});
}

} // namespace

bool outlastsRegion(const Program &P, const Listing &Item) {
  const Modifiers &With = Item.By->With;
  if (!Item.In->isLEO())
    return !Item.In->isCompute() && Item.By->allocates();
  bool Copies = Item.By->Kind != ClauseKind::NoCopy;
  return (With.AllocIf ? valueOf(P, With.AllocIf->Base.Value) != 0 : Copies) &&
         (With.FreeIf ? valueOf(P, With.FreeIf->Base.Value) != 1 : !Copies);
}

static void learnFromRoutines(Unit &U) {
  for (auto [Call, In] : U.Calls) {
    if (callsLibrary(*Call, {"acc_update_device", "acc_update_device_async"}) &&
        classOf(arrayOf(Call->getArg(0))))
      U.learn(Fact::FollowsHost, classOf(arrayOf(Call->getArg(0))));
    if (!callsLibrary(*Call, {"acc_copyin", "acc_copyin_async", "acc_pcopyin",
                              "acc_present_or_copyin", "acc_create",
                              "acc_create_async", "acc_pcreate",
                              "acc_present_or_create", "acc_map_data"}))
      continue;
    U.learn(Fact::KeepsData);
    const Expr *Data = arrayOf(Call->getArg(0));
    if (const VarDecl *Variable = variableOf(Data))
      U.learn(Fact::Mapped, Variable);
    else if (const ValueDecl *Member = declarationOf(Data);
             Member && Member->getType()->isPointerType())
      U.learn(Fact::MappedUnattached, Member);
    if (const RecordDecl *Class = classOf(Data)) {
      U.learn(Fact::MappedWhole, Class);
      U.learn(Fact::ComesBack, Class);
    }
  }
}

void learnMappings(Unit &U) {
  learnFromRoutines(U);
  for (const Construct &D : U.P.Constructs)
    for (const Listing &Item : listingsOf(D)) {
      const Expr *Data = Item.base()->IgnoreParenImpCasts();
      if (const auto *Target = dyn_cast<UnaryOperator>(Data))
        Data = Target->getSubExpr()->IgnoreParenImpCasts();
      if (Item.By->copiesOut() && classOf(Data))
        U.learn(Fact::ComesBack, classOf(Data));
      if (D.isCompute() && isa<MemberExpr>(Data))
        U.learn(Fact::FollowsHost, declarationOf(Data));
      if (D.Kind == DirectiveKind::Update && Item.By->copiesIn() &&
          classOf(Data))
        U.learn(Fact::FollowsHost, classOf(Data));
      if (isInsideObject(Item) && classOf(rootOf(Data)) &&
          (D.Kind == DirectiveKind::Update || D.isLEO()))
        U.learn(Item.By->copiesOut() || D.isLEO() ? Fact::MemberComesBack
                                                  : Fact::FollowsHost,
                classOf(rootOf(Data)));
      if (!outlastsRegion(U.P, Item))
        continue;
      U.learn(Fact::KeepsData);
      if (const ValueDecl *Listed = declarationOf(Data))
        U.learn(Fact::Mapped, Listed);
      if (const RecordDecl *Class = classOf(Data))
        U.learn(Fact::MappedWhole, Class);
      const Expr *Root = isa<MemberExpr>(Data) ? rootOf(Data) : nullptr;
      if (!Root || !classOf(Root))
        continue;
      if (isInsideObject(Item)) {
        U.learn(Fact::MappedInPart, classOf(Root));
        continue;
      }
      auto IsMappedLater = [&](const Expr *Wanted) {
        return llvm::any_of(U.P.Constructs, [&](const Construct &Later) {
          return Later.Kind != DirectiveKind::ExitData &&
                 Later.Function == D.Function && Later.Token > D.Token &&
                 llvm::any_of(listingsOf(Later, Wanted),
                              [&](const Listing &Each) {
                                return outlastsRegion(U.P, Each);
                              });
        });
      };
      if (IsMappedLater(Root) && !IsMappedLater(Data) &&
          listingsCovering(U.P, D, Root).empty())
        U.learn(Fact::AttachedTooEarly, declarationOf(Data));
    }
}

const RecordDecl *classOf(const Expr *Root) {
  if (!Root)
    return nullptr;
  QualType Type = Root->getType();
  return (Type->isPointerType() ? Type->getPointeeType() : Type)
      ->getBaseElementTypeUnsafe()
      ->getAsRecordDecl();
}

std::string objectItem(const Rewrite &Out, const Expr *Root) {
  if (isa<CXXThisExpr>(Root))
    return "this[:1]";
  return Out.text(Root) + (Root->getType()->isPointerType() ? "[0:1]" : "");
}

bool isInsideObject(const Listing &Item) {
  return isa<MemberExpr>(Item.base()) &&
         isa<FieldDecl>(cast<MemberExpr>(Item.base())->getMemberDecl()) &&
         !isDataPointer(Item.base()->getType());
}

bool writesObject(const Program &P, const Kernel &K, const Expr *Root) {
  const Uses &Used = collectUses(P, K.Region->Body);
  const VarDecl *Variable = variableOf(Root);
  if (!Variable)
    return llvm::any_of(Used.This, std::mem_fn(&Use::mayWriteTarget));
  return llvm::any_of(Used.of(Variable), [&](const Use &U) {
    return Root->getType()->isPointerType() ? U.mayWriteTarget() : U.mayWrite();
  });
}

void widenMembers(Rewrite &Out, const Kernel &K, Maps &Data,
                  std::vector<const VarDecl *> &Partial) {
  const Program &P = Out.P;
  const Construct &Region = *K.Region;
  const Uses &Whole = collectUses(P, Region.Body);
  llvm::MapVector<const VarDecl *, std::vector<Use>> Objects;
  for (const Use &U : llvm::concat<const Use>(Whole.Variables, Whole.This))
    if (U.Where && classOf(U.Where) && !Whole.Declared.contains(U.Variable))
      Objects[U.Variable].push_back(U);
  for (const auto &[Variable, Found] : Objects) {
    const Expr *Root = Found.front().Where;
    std::vector<Listing> Inside = listingsInForce(P, Region);
    std::erase_if(Inside, [&](const Listing &Item) {
      return !isInsideObject(Item) || !rootOf(Item.base()) ||
             !isSameExpression(rootOf(Item.base()), Root);
    });
    bool StaysInPart = Out.U.knows(Fact::MappedInPart, classOf(Root)) &&
                       !Out.U.knows(Fact::MappedWhole, classOf(Root));
    if (Inside.empty() && !StaysInPart)
      continue;
    bool ListsWhole = !listingsOf(Region, Root).empty();
    bool IsCovered = llvm::all_of(Found, [&](const Use &U) {
      return U.Member && !isDataPointer(U.Member->getType()) &&
             (llvm::any_of(Inside,
                           [&](const Listing &Item) {
                             return isSameExpression(Item.base(), U.Member);
                           }) ||
              (StaysInPart &&
               Out.U.knows(Fact::Mapped, U.Member->getMemberDecl())));
    });
    for (const Listing &Item : Inside)
      if (!Item.Ref->Dimensions.empty() &&
          listingsOf(Region, Item.base()).size() != 1 &&
          llvm::any_of(Inside, [&](const Listing &Other) {
            return isSameExpression(Other.base(), Item.base()) &&
                   Other.Ref->Text != Item.Ref->Text;
          }))
        Out.decline(fmt::format("several sections of '{}' are mapped here, and "
                                "OpenMP gives a region only one",
                                P.text(Item.base())),
                    "map them as one section");
    if (IsCovered && !ListsWhole) {
      Partial.push_back(Variable);
      for (const Listing &Item : Inside)
        if (Item.In != &Region && !Data.hasSectionOf(Out.text(Item.base())))
          Data.add({sectionOf(Out, *Item.Ref).wholeRows().str()});
      continue;
    }
    bool ComesBack = writesObject(P, K, Root);
    for (const Listing &Item : Inside) {
      if (Item.In != &Region)
        continue;
      Data.removeAllOf(Out.text(Item.base()));
      if (ComesBack && !Item.By->copiesOut() && Item.By->allocates() &&
          llvm::any_of(Whole.Members, [&](const Use &U) {
            return U.mayWrite() && isSameExpression(U.Where, Item.base());
          }))
        Out.decline(
            fmt::format("OpenMP would map the whole object, and so bring "
                        "back what the region writes to '{}'",
                        Item.Ref->Text),
            "use a local copy of that member");
    }
    if (StaysInPart || classOf(Root)->hasFlexibleArrayMember())
      Out.decline(fmt::format("the region uses more of '{}' than the members "
                              "that are mapped, and OpenMP cannot add to those",
                              P.text(Root)),
                  "map the whole object first");
    if (!ListsWhole)
      Data.add({objectItem(Out, Root), true, ComesBack});
  }
}

void checkAttached(Rewrite &Out, const Expr *Pointer) {
  const Unit &U = Out.U;
  const auto *Member = dyn_cast_or_null<FieldDecl>(declarationOf(Pointer));
  if (!Member)
    return;
  // OpenMP attaches nothing if the object and the target are both there.
  bool MayBothBeThere =
      U.knows(Fact::MappedWhole, Member->getParent()) &&
      !U.knows(Fact::Mapped, Member) &&
      (U.knows(Fact::MappedUnattached, Member) ||
       llvm::any_of(sourcesOf(U, Member), [&](const ValueDecl *Source) {
         return U.knows(Fact::Mapped, Source);
       }));
  if (MayBothBeThere || U.knows(Fact::AttachedTooEarly, Member))
    declineUnattached(Out, Out.text(Pointer));
}

void attachMovedMembers(Rewrite &Out, const Kernel &K, const std::string &Test,
                        Lines &Before) {
  const Unit &U = Out.U;
  for (const ImplicitItem &Item : K.Items) {
    if (!Item.namesOnlyPointer() || Item.IsFunction)
      continue;
    const Expr *Root = rootOf(Item.Expression);
    MemberPointer Pointer = findPointer(Out, K, Item);
    // A program that also moves the device's copy keeps the two in step itself.
    if (!Pointer.Field || U.knows(Fact::MovedOnDevice, Pointer.Field) ||
        llvm::any_of(listingsOf(*K.Region), [&](const Listing &Own) {
          return Out.operand(Own.base()) == Pointer.Text;
        }))
      continue;
    bool IsStale = mayBeStale(U, Pointer.Field, Root) &&
                   (U.knows(Fact::FollowsHost, Pointer.Field) ||
                    knowsOfClass(U, Fact::FollowsHost, *Pointer.Field, Root));
    // Its target may have entered before its object.
    bool IsUnattached = !Pointer.Text.empty() &&
                        U.knows(Fact::EntersAlone, Pointer.Field) &&
                        U.knows(Fact::MappedWhole, Pointer.Field->getParent());
    if (!IsStale && !IsUnattached)
      continue;
    if (Pointer.Text.empty())
      return Out.decline(
          fmt::format("the host may have changed '{}', which no clause can "
                      "attach again here",
                      nameOf(Out.P, Item)),
          "give the region a plain pointer to that data");
    addAttach(Out, {Pointer.Text, {{"0", "1"}}}, Test, "", Before);
  }
}

void attachMembers(Rewrite &Out, const Kernel &K, Maps &Data) {
  for (const ImplicitItem &Item : K.Items) {
    if ((!Item.Member && !Item.namesOnlyPointer()) ||
        isHandledCapture(K, Item) || hasExtent(*K.Region, Item.Expression))
      continue;
    if (Item.namesOnlyPointer())
      attach(Out, K, Item, Data);
    else
      Out.decline(fmt::format("OpenMP does not move '{}', which a reference in "
                              "an object leads to",
                              nameOf(Out.P, Item)),
                  "name that data in the region itself, or hold it by value");
  }
}

} // namespace offloadcc::migrate
