// OpenACC's data clauses, and the directives that only move data. Both
// languages count references, so most clauses become one `map`.
#include "ClangFaults.h"
#include "Devices.h"
#include "EmptySections.h"
#include "Exceptions.h"
#include "Helpers.h"
#include "MovedPointers.h"
#include "Objects.h"
#include "OpenACC.h"
#include "Origins.h"
#include "Overlaps.h"
#include "Queues.h"
#include "Sections.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "offloadcc/Analysis/Syntax/PointerValues.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

using CK = ClauseKind;
using DK = DirectiveKind;

Pragma withCondition(const Rewrite &Out, const Directive &D, Pragma Plain) {
  if (std::string Test = conditionOf(Out, D); !Test.empty())
    Plain.add("if(" + Test + ')');
  return Plain;
}

Pragma mapping(const Rewrite &Out, const Directive &D, StringRef Name,
               const Maps &Data, StringRef Neither = "alloc") {
  Pragma Result = {Name.str()};
  Data.addTo(Result, Neither);
  return withCondition(Out, D, Result);
}

Pragma mapping(const Rewrite &Out, const Directive &D, StringRef Name,
               Maps::Entry Item, StringRef Neither = "alloc") {
  Maps One;
  One.add(std::move(Item));
  return mapping(Out, D, Name, One, Neither);
}

/// Declines if the bounds or the condition of \p D may not be evaluated again.
void requireStable(Rewrite &Out, const Construct &D, const DataRef *Ref,
                   const Stmt *During) {
  std::vector<const Expr *> Operands = {D.argument(CK::If),
                                        D.argument(CK::Self)};
  if (Ref) {
    Operands.push_back(Ref->Base.Value);
    for (const Dimension &Each : Ref->Dimensions)
      llvm::append_values(Operands, Each.Start.Value, Each.Length.Value);
  }
  for (const Expr *E : Operands)
    Out.requireStable(E, During);
}

bool isBarePointer(const Listing &Item, const Section &Data) {
  return Data.Dimensions.empty() && isDataPointer(Item.base()->getType());
}

/// How \p Item copies. Declines what no `map` can do.
Maps::Entry directionsOf(Rewrite &Out, const Listing &Item) {
  const Clause &By = *Item.By;
  if (By.Zero && Item.In->Kind == DK::Declare)
    Out.decline(
        fmt::format("OpenMP does not fill '{}' with zeros", Item.Ref->Text),
        "clear it in a loop on the device, and drop 'zero:'");
  if (By.Kind == CK::Attach || By.Kind == CK::Detach)
    Out.decline(
        fmt::format("OpenMP 5 has no '{}'", By.Name),
        fmt::format("map '{}[0:count]' after its object, which attaches "
                    "it; it is detached when the object comes back",
                    Item.Ref->Text));
  const VarDecl *Variable = variableOf(Item.base());
  bool IsConstant =
      Variable && !isDataPointer(Variable->getType()) &&
      !Variable->getType()->isReferenceType() &&
      isReadOnly(Out.P.Context.getBaseElementType(Variable->getType()));
  // A construct may list one section twice, and means both directions.
  bool To = By.copiesIn(), From = By.copiesOut();
  for (const Listing &Twin : listingsOf(*Item.In, Item.base()))
    if (By.allocates() && Twin.Ref->Text == Item.Ref->Text) {
      To |= Twin.By->copiesIn();
      From |= Twin.By->copiesOut();
    }
  return {.Item = "",
          .To = To,
          .From = From && !IsConstant,
          .Always = (!To || By.AlwaysIn) && (!From || By.AlwaysOut),
          .Present = By.Kind == CK::Present};
}

/// Whether some clause maps only a section of the array that \p Item lists.
bool isMappedInSections(const Program &P, const Listing &Item) {
  return llvm::any_of(P.Constructs, [&](const Construct &Other) {
    return llvm::any_of(
        listingsOf(Other, Item.base()), [](const Listing &Each) {
          return Each.By->allocates() && !Each.Ref->Dimensions.empty();
        });
  });
}

/// The section of \p Item, which is empty for a null pointer.
Section dataOf(Rewrite &Out, const Listing &Item) {
  Section Data = sectionOf(Out, *Item.Ref);
  guardAgainstNull(Out, Item.base(), Data);
  return Data;
}

/// The list item that maps \p Item, or nothing if it needs no clause.
std::optional<Section> itemToMap(Rewrite &Out, const Listing &Item) {
  const Program &P = Out.P;
  CK Kind = Item.By->Kind;
  // A region finds a pointer's target by itself.
  if (Kind == CK::DevicePtr || Kind == CK::NoCreate || Kind == CK::Attach)
    return std::nullopt;
  Section Data = dataOf(Out, Item);
  if (isBarePointer(Item, Data)) {
    QualType Target = Item.base()->getType()->getPointeeType();
    if (Kind == CK::Present || Target->isIncompleteType() ||
        lacksLength(P, Item) || listsPointerValue(P, Item))
      return std::nullopt;
    Data.Dimensions.push_back({"0", "1"});
  } else if (Kind == CK::Present && Data.Dimensions.empty() &&
             Item.base()->getType()->isArrayType() &&
             isMappedInSections(P, Item)) {
    return std::nullopt;
  }
  if (Kind == CK::Present && Data.hasRowPointers())
    return Data.wholeRows();
  return Data;
}

/// OpenACC attaches the row that the host's table has now. OpenMP would not, if
/// that row was on the device already, as after two rows are swapped.
void attachRow(Rewrite &Out, const Construct &D, const Section &Run,
               Lines &All) {
  ArrayRef Steps(Run.Dimensions);
  size_t Last = Steps.size() - 1;
  while (Last && !Steps[Last].IsBehindPointer)
    --Last;
  if (Last)
    All.emplace_back(
        callAttach(Out,
                   {Section{Run.Base, Steps.take_front(Last)}.str(),
                    Steps.drop_front(Last)},
                   conditionOf(Out, D), ""));
}

void attachPresentRows(Rewrite &Out, const Construct &D, const Listing &Item,
                       Lines &Before) {
  Section Rows = sectionOf(Out, *Item.Ref);
  if (!Rows.hasRowPointers())
    return;
  requireStable(Out, D, Item.Ref, nullptr);
  llvm::append_range(Before, forEachRun(Out, Rows, {.VisitsTables = true},
                                        [&](const Section &Run, bool) {
                                          Lines All;
                                          attachRow(Out, D, Run, All);
                                          return All;
                                        }));
}

/// Clears \p Data on the device, if \p D is what maps it.
void addClearing(Rewrite &Out, const Construct &D, const Listing &Item,
                 const Section &Data, Replacement &New) {
  requireStable(Out, D, Item.Ref, D.Body);
  if (!Data.isContiguous())
    return Out.decline(
        fmt::format("OpenMP does not fill '{}' with zeros", Item.Ref->Text),
        "clear it in a loop on the device, and drop 'zero:'");
  New.Before.emplace_back(
      callHelper(Out, Helper::CreateZeroed, Data, conditionOf(Out, D), ""));
  if (D.Body)
    New.After.emplace_back(mapping(
        Out, D, "target exit data",
        {Data.str(), false, directionsOf(Out, Item).From, Item.By->AlwaysOut},
        "release"));
}

void translateEnterOrExit(Rewrite &Out, const Construct &D, Replacement &New) {
  bool Enters = D.Kind == DK::EnterData, Deletes = D.has(CK::Finalize);
  StringRef Name = Enters ? "target enter data" : "target exit data",
            Neither = Enters    ? "alloc"
                      : Deletes ? "delete"
                                : "release";
  Maps Data;
  Pragma Fetch = {"target update"};
  Lines Rows;
  for (const Listing &Item : listingsOf(D)) {
    // A `declare` holds such a variable for good, so it never exits.
    if (const VarDecl *Variable = variableOf(Item.base());
        Variable && !isDataPointer(Variable->getType()) && !Enters &&
        !Item.By->AlwaysOut && Out.U.knows(Fact::Declared, Variable))
      continue;
    Maps::Entry How = directionsOf(Out, Item);
    Section Part = dataOf(Out, Item);
    if (isBarePointer(Item, Part)) {
      if (How.From && !classOf(Item.base()))
        Out.decline(
            fmt::format("OpenMP needs the length of '{}' to copy it back",
                        Part.Base),
            fmt::format("write '{}[0:count]'", Part.Base));
      Part.Dimensions.push_back({"0", Enters || How.From ? "1" : "0"});
    }
    if (How.From && mayLeadToConstant(Out.U, Item.base()))
      declineCopyToConstant(Out, Item);
    if (!Part.isContiguous() && !Part.hasRowPointers()) {
      if (How.From)
        Out.decline(
            fmt::format("'{}' may have gaps, which OpenMP would copy "
                        "back too",
                        Item.Ref->Text),
            "list whole rows, or 'update' the part and 'delete' the rows");
      Part = Part.wholeRows();
    }
    if (Part.hasRowPointers() || (Deletes && How.From))
      requireStable(Out, D, Item.Ref, nullptr);
    if (Enters && attachListed(Out, Item, Part, conditionOf(Out, D), "", Rows))
      requireStable(Out, D, Item.Ref, nullptr);
    if (Item.By->Zero && Enters && !How.To) {
      addClearing(Out, D, Item, Part, New);
      continue;
    }
    auto Add = [&](const std::string &Run, bool IsTable, Maps &To,
                   Pragma &Update) {
      Maps::Entry Entry = How;
      Entry.Item = Run;
      // `from` copies only at the last reference.
      if (std::exchange(Entry.From, How.From && !Deletes && !IsTable) &&
          Deletes && !IsTable)
        Update.list("from(", Run);
      To.add(Entry);
    };
    if (!Part.hasRowPointers()) {
      if (Fetch.listsArrayOf(Part.str()))
        New.Before.emplace_back(
            withCondition(Out, D, std::exchange(Fetch, {Fetch.Name})));
      Add(Part.str(), false, Data, Fetch);
      continue;
    }
    llvm::append_range(
        Rows, forEachRun(Out, Part, {true, !Enters},
                         [&](const Section &Run, bool IsTable) {
                           Maps One;
                           Pragma Update = {"target update"};
                           Add(Run.str(), IsTable, One, Update);
                           Lines All = {mapping(Out, D, Name, One, Neither)};
                           if (!Update.Clauses.empty())
                             All.insert(All.begin(),
                                        withCondition(Out, D, Update));
                           if (Enters)
                             attachRow(Out, D, Run, All);
                           return All;
                         }));
  }
  if (!Fetch.Clauses.empty())
    New.Before.emplace_back(withCondition(Out, D, Fetch));
  if (!Data.empty())
    New.Before.emplace_back(mapping(Out, D, Name, Data, Neither));
  // A table of rows may be a member of an object that is listed beside it.
  New.Before.insert(Enters ? New.Before.end() : New.Before.begin(),
                    Rows.begin(), Rows.end());
}

/// OpenMP copies nothing for a section that spans several mappings.
void checkPieces(Rewrite &Out, const Listing &Item) {
  const Program &P = Out.P;
  auto HasSameLength = [&](const Listing &Other) {
    return Item.length() && Other.length()
               ? P.text(Item.length()) == P.text(Other.length())
               : Item.length() == Other.length();
  };
  if (startsAtZero(P, Item) && mayBeMappedInPieces(Out.U, Item.base()) &&
      listingsCovering(P, *Item.In, Item.base()).back().In == Item.In &&
      llvm::none_of(sectionsEntered(Out.U, Item.base()), HasSameLength))
    Out.decline(fmt::format("'{}' may be mapped in several sections, and "
                            "OpenMP would then copy none of them",
                            Item.Ref->Text),
                "update each section by itself");
}

void translateUpdate(Rewrite &Out, const Construct &D, Replacement &New) {
  Pragma Update = {"target update"};
  for (const Listing &Item : listingsOf(D)) {
    Section Part = dataOf(Out, Item);
    checkPieces(Out, Item);
    std::string Head = Item.By->copiesIn() ? "to(" : "from(";
    if (isBarePointer(Item, Part)) {
      if (!classOf(Item.base()))
        Out.decline(fmt::format("OpenMP needs the length of '{}' to copy it",
                                Part.Base),
                    fmt::format("write '{}[0:count]'", Part.Base));
      Part.Dimensions.push_back({"0", "1"});
    }
    if (Part.isContiguous() && !Update.listsArrayOf(Part.str())) {
      Update.list(Head, Part.str());
      continue;
    }
    // LLVM's runtime copies the wrong elements of a section with gaps.
    requireStable(Out, D, Item.Ref, nullptr);
    if (!Update.Clauses.empty())
      New.Before.emplace_back(
          withCondition(Out, D, std::exchange(Update, {Update.Name})));
    llvm::append_range(
        New.Before, forEachRun(Out, Part, {}, [&](const Section &Run, bool) {
          return Lines{
              withCondition(Out, D, {Update.Name, {{Head, {Run.str()}}}})};
        }));
  }
  if (!Update.Clauses.empty())
    New.Before.emplace_back(withCondition(Out, D, Update));
}

void translateHostData(Rewrite &Out, const Construct &D, Replacement &New) {
  Pragma Data = {"target data"};
  if (mayBeLeftByException(Out.U, D, D.Body))
    Out.decline("an exception that leaves this would end an OpenMP program",
                "throw after the construct");
  for (auto [By, Ref] : D.items()) {
    const Expr *Base = Ref.Base.Value;
    if (!variableOf(Base) ||
        (!Ref.Dimensions.empty() && Ref.Dimensions[0].Start &&
         valueOf(Out.P, Ref.Dimensions[0].Start.Value) != 0))
      Out.decline(fmt::format("'use_device_ptr' cannot list '{}'", Ref.Text),
                  "keep its address in a pointer, and list that");
    for (const Construct *Outer = D.Parent; Outer; Outer = Outer->Parent)
      if (variablesIn(*Outer, CK::UseDevice).contains(variableOf(Base)))
        Out.decline(
            fmt::format("'{}' is a device address here already", Ref.Text),
            "list it in one 'host_data' only");
    Data.list(Base->getType()->isPointerType() ? "use_device_ptr("
                                               : "use_device_addr(",
              Out.text(Base));
  }
  New.Own.emplace_back(withCondition(Out, D, Data));
}

void translateData(Rewrite &Out, const Construct &D, Replacement &New) {
  Maps Data = translateDataClauses(Out, D, New);
  // Such a construct only checks, and OpenMP allows no jump out of it.
  if (jumpsOf(Out.P, D.Body).certain())
    return;
  mapOverlaps(Out, D, Data, conditionOf(Out, D), "", New);
  mapWhile(Out, D, Data, withCondition(Out, D, {}), New);
  if (mayBeLeftByException(Out.U, D, D.Body))
    finishOnException(D, New);
}

/// The data lasts until the end of the block.
void translateDeclare(Rewrite &Out, const Construct &D, Replacement &New) {
  const Program &P = Out.P;
  const auto *Block = dyn_cast<CompoundStmt>(P.parent(D.Marker, D.Function));
  Maps Entered, Exited;
  for (const Listing &Item : listingsOf(D)) {
    Maps::Entry How = directionsOf(Out, Item);
    std::optional<Section> Part = itemToMap(Out, Item);
    const VarDecl *Variable = variableOf(Item.base());
    if (!Part || How.Present || Out.U.isDeclareTarget(Variable))
      continue;
    if (!Part->isContiguous() || (Variable && Variable->isStaticLocal()))
      Out.decline(
          fmt::format("OpenMP has no 'declare' for '{}'", Item.Ref->Text),
          "use 'enter data' and 'exit data'");
    requireStable(Out, D, Item.Ref, Block);
    Entered.add({Part->str(), How.To});
    Exited.add({Part->str(), false, How.From});
  }
  if (Entered.empty())
    return;
  ArrayRef<const Stmt *> Rest;
  if (Block)
    Rest = {llvm::find(Block->body(), D.Marker), Block->body_end()};
  // The value of a last `return` is the host's, and so may follow the copy.
  if (const auto *Last = Block ? dyn_cast<ReturnStmt>(Rest.back()) : nullptr;
      Last && (!Last->getRetValue() || valueOf(P, Last->getRetValue())))
    Rest = Rest.drop_back();
  // A local's destructor runs before the data exits.
  auto DestroysLater = [&](const Stmt *S) {
    return isa<DeclStmt>(S) &&
           llvm::any_of(collectUses(P, S).Locals, [](const VarDecl *Local) {
             return runsCodeOfItsOwn(*Local);
           });
  };
  if (!Block || llvm::any_of(Rest, [&](const Stmt *S) {
        return jumpsOf(P, S).certain() || mayBeLeftByException(Out.U, D, S) ||
               DestroysLater(S);
      }))
    return Out.decline(
        "OpenMP has no mapping that ends wherever a block is left",
        "use 'enter data', with 'exit data' before each way out");
  New.Before.emplace_back(mapping(Out, D, "target enter data", Entered));
  Out.insertAfter(Rest.back(),
                  {mapping(Out, D, "target exit data", Exited, "release")},
                  Rewrite::Outermost);
}

} // namespace

std::string conditionOf(const Rewrite &Out, const Directive &D) {
  const Expr *If = D.argument(CK::If), *Self = D.argument(CK::Self);
  return Rewrite::both(If ? Out.text(If) : "", Self ? '!' + Out.operand(Self)
                                               : D.has(CK::Self) ? "0"
                                                                 : "");
}

void mapRowsAround(Rewrite &Out, const Construct &D, const Section &Rows,
                   Maps::Entry How, Replacement &Around) {
  requireStable(Out, D, nullptr, D.Body);
  llvm::append_range(
      Around.Before,
      forEachRun(Out, Rows, {true, false}, [&](const Section &Run, bool) {
        Lines All = {mapping(Out, D, "target enter data",
                             {Run.str(), How.To, false, How.Always})};
        attachRow(Out, D, Run, All);
        return All;
      }));
  llvm::append_range(
      Around.After,
      forEachRun(
          Out, Rows, {true, true}, [&](const Section &Run, bool IsTable) {
            return Lines{
                mapping(Out, D, "target exit data",
                        {Run.str(), false, How.From && !IsTable, How.Always},
                        "release")};
          }));
}

Maps translateDataClauses(Rewrite &Out, const Construct &D,
                          Replacement &Around) {
  Maps Data;
  if (Out.P.Opts.Managed) {
    dropManagedClauses(Out, D);
    return Data;
  }
  for (const Listing &Item : listingsOf(D)) {
    Maps::Entry How = directionsOf(Out, Item);
    std::optional<Section> Part = itemToMap(Out, Item);
    if (!Part)
      continue;
    if (attachListed(Out, Item, *Part, conditionOf(Out, D), "", Around.Before))
      requireStable(Out, D, Item.Ref, nullptr);
    if (How.Present && Item.Ref->Dimensions.size() > 1)
      attachPresentRows(Out, D, Item, Around.Before);
    if (Item.By->Zero && !How.To) {
      addClearing(Out, D, Item, *Part, Around);
      Data.add({Part->str()});
      continue;
    }
    if (Part->hasRowPointers()) {
      if (isa<MemberExpr>(Item.base()) &&
          !listingsOf(D, rootOf(Item.base())).empty())
        Out.decline(
            fmt::format("the rows of '{}' must be mapped after its object",
                        Part->Base),
            "map the object in a 'data' construct around this one");
      requireStable(Out, D, Item.Ref, D.Body);
      mapRowsAround(Out, D, *Part, How, Around);
      continue;
    }
    if (!Part->isContiguous()) {
      // What lies in the gaps must come back as it went.
      How.To |= How.From;
      Part = Part->wholeRows();
    }
    How.Item = Part->str();
    How.Present &= !mayBeEmpty(Out.U, Item);
    if (How.From && mayLeadToConstant(Out.U, Item.base())) {
      requireStable(Out, D, Item.Ref, D.Body);
      Around.Before.emplace_back(
          mapping(Out, D, "target enter data",
                  {How.Item, true, false, Item.By->AlwaysIn}));
      Around.After.emplace_back(callHelper(Out, Helper::CopyOutChanged, *Part,
                                           conditionOf(Out, D), ""));
      Data.add({How.Item});
      continue;
    }
    Data.add(How);
    if (How.To && How.From && Item.By->AlwaysIn != Item.By->AlwaysOut) {
      requireStable(Out, D, Item.Ref, D.Body);
      (Item.By->AlwaysIn ? Around.Before : Around.After)
          .emplace_back(withCondition(
              Out, D,
              {"target update",
               {{Item.By->AlwaysIn ? "to(" : "from(", {How.Item}}}}));
    }
  }
  return Data;
}

void translateDataDirective(Rewrite &Out, const Construct &D) {
  Replacement New;
  if (D.Kind == DK::Init || D.Kind == DK::Shutdown || D.Kind == DK::Set)
    translateDeviceChoice(Out, D, New);
  else if (Out.P.Opts.Managed)
    dropManagedClauses(Out, D);
  else if (D.Kind == DK::Data)
    translateData(Out, D, New);
  else if (D.Kind == DK::HostData)
    translateHostData(Out, D, New);
  else if (D.Kind == DK::EnterData || D.Kind == DK::ExitData)
    translateEnterOrExit(Out, D, New);
  else if (D.Kind == DK::Update)
    translateUpdate(Out, D, New);
  else if (D.Kind == DK::Declare)
    translateDeclare(Out, D, New);
  else
    assert(D.Kind == DK::Wait && "a directive has no translation");
  addOrdering(Out, D, New);
  Out.replace(D, New);
}

void translateAtomic(Rewrite &Out, const Construct &D) {
  Pragma Atomic = {"atomic"};
  for (const Clause &C : D.Clauses)
    // An update that is always atomic does all that a conditional one does.
    if (C.Kind != CK::If && C.Kind != CK::Update)
      Atomic.add(C.Name);
  if (!isStable(Out.P, D.argument(CK::If), nullptr))
    Out.decline("OpenMP's 'atomic' has no 'if', and this one has a side effect",
                "move that to a statement of its own");
  Out.replace(D, {.Own = {Atomic}});
}

} // namespace offloadcc::migrate
