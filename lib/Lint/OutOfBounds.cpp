// -Woffload-out-of-bounds: a section that ends past its data, or an access that
// leaves its section.
#include "Rules.h"
#include "Sizes.h"
#include "offloadcc/Analysis/Symbolic/Extent.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::rules {
namespace {

/// Whether \p E would have the same value anywhere later in \p Scope.
bool staysTheSame(const Program &P, const Expr *E, const Stmt *Scope) {
  unsigned Start = P.Tokens.indexOf(E->getEndLoc());
  bool Same = true;
  forEachStatement(P, E, [&](const Stmt *S) {
    Same &= !isa<CallExpr, MemberExpr, ArraySubscriptExpr, UnaryOperator>(S);
  });
  forEachStatement(P, Scope, [&](const Stmt *S) {
    if (!isa<CallExpr>(S) && !assignedBy(S))
      return;
    if (P.Tokens.indexOf(S->getBeginLoc()) > Start)
      for (const VarDecl *Variable : collectUses(P, S).Changed)
        Same &= !mentionsVariable(E, Variable);
  });
  return Same;
}

/// A loop that ran only once would not have been written.
Facts withSecondTrips(Facts Known) {
  for (const Polynomial &Fact : Facts(Known))
    Known.insert(Fact - 1);
  return Known;
}

/// Null if there is none, or if it may be meant to run on through the rows.
const Selector *subscriptOf(const Symbols &Table, const Access &One,
                            size_t Rank) {
  if (!One.Where.From)
    return nullptr;
  for (const Selector &Part : One.Where.Selectors) {
    if (Part.Kind == Selector::Follow)
      continue;
    if (Part.Kind == Selector::Member)
      break;
    if (Rank-- == 0)
      return &Part;
    if (!Table.varies(Part.Index))
      break;
  }
  return nullptr;
}

/// \p When without the loops and guards on which \p Index does not depend.
Paths pathsRelevantTo(const Symbols &Table, const Polynomial &Index,
                      const Paths &When) {
  if (When.size() != 1)
    return When;
  Path Kept{{}, When.begin()->Exact};
  llvm::SmallVector<SymbolId, 8> Needed = Index.symbols();
  for (size_t Next = 0; Next < Needed.size(); ++Next)
    for (const Polynomial &Fact : When.begin()->Holds)
      if (Table.varies(Needed[Next]) && Fact.mentions(Needed[Next]) &&
          Kept.Holds.insert(Fact).second)
        llvm::append_range(Needed, Fact.symbols());
  for (const Polynomial &Fact : When.begin()->Holds)
    if (!Table.varies(Fact))
      Kept.Holds.insert(Fact);
  return {Kept};
}

/// "past the end" or "before the start" if \p Index must leave [Start, End).
std::optional<std::string> sideLeft(Symbols &Table, const Paths &When,
                                    const Polynomial &Index,
                                    const Polynomial &Start,
                                    const Polynomial &End) {
  for (const Span &Reached :
       exactSpans(Table, Index, When).value_or(std::vector<Span>())) {
    Facts Known = withSecondTrips(Reached.When);
    // A negative stride is possible, but no reason for a warning.
    if (llvm::any_of(Reached.When, [](const Polynomial &Fact) {
          return llvm::all_of(Fact.terms(),
                              [](const auto &Term) { return Term.Scale < 0; });
        }))
      continue;
    // Such a start comes from unsigned arithmetic that is meant to wrap.
    if (!llvm::isInt<32>(Reached.First.constantTerm()))
      continue;
    // Where no trip is in range, a loop that runs no times may be the guard.
    if (Table.proves(Reached.First - End, Known) &&
        pathsRelevantTo(Table, Index, When) != When)
      continue;
    if (Table.proves(Reached.Last - End, Known))
      return "past the end";
    if (Start.excessOver(Reached.First) > 0)
      return "before the start";
  }
  return std::nullopt;
}

/// Tests accesses against one range. Many have the same subscript.
class RangeTester {
public:
  RangeTester(Symbols &Table, Polynomial Start, Polynomial End)
      : Table(Table), Start(std::move(Start)), End(std::move(End)) {}

  std::optional<std::string> leftBy(const Access &One,
                                    const Polynomial &Index) {
    if (One.Conditional || One.Where.Flattened ||
        (Index.constant() >= Start.constant() && Start.constant() &&
         Index.constant() < End.constant()))
      return std::nullopt;
    std::vector<Paths> &Known = Inside[Index];
    if (llvm::is_contained(llvm::reverse(Known), One.When))
      return std::nullopt;
    std::optional<std::string> Side;
    // The exact test is slow in a deep nest.
    if (!isPlainlyInside(Index) &&
        sideLeft(Table, pathsRelevantTo(Table, Index, One.When), Index, Start,
                 End))
      Side = sideLeft(Table, One.When, Index, Start, End);
    if (!Side)
      Known.push_back(One.When);
    return Side;
  }

private:
  /// Most subscripts are a loop's index, or near it.
  bool isPlainlyInside(const Polynomial &Index) const {
    int64_t Offset = Index.constantTerm();
    std::optional<SymbolId> Id = (Index - Offset).symbol();
    return Id && Table[*Id].Step &&
           Table.proves(*Table[*Id].Least + Offset - Start, {}) &&
           Table.proves(End - 1 - Offset - *Table[*Id].Greatest, {});
  }

  Symbols &Table;
  Polynomial Start, End;
  std::map<Polynomial, std::vector<Paths>> Inside;
};

/// The `enter data` of a local pointer, if nothing else could map its block.
std::optional<Listing> onlyEntry(FileFacts &Code, const Construct &Region,
                                 const Expr *Data) {
  const PointerUses &Pointers = Code.usesIn(Region.Function);
  const VarDecl *Variable = variableOf(Data);
  if (!Code.onlyValueOf(Data, Region.Function) || Code.mapsByRoutine() ||
      Pointers.Copied.contains(Variable) || Pointers.Kept.contains(Variable) ||
      Pointers.Redirected.contains(Variable))
    return std::nullopt;
  std::vector<Listing> Entries;
  for (const Construct &C : Code.P.Constructs)
    if (C.Kind == DirectiveKind::EnterData || C.Kind == DirectiveKind::Data)
      llvm::append_range(Entries, listingsOf(C, Data));
  if (Entries.size() != 1 || Entries[0].In->takesStatement() ||
      !Entries[0].length() || Entries[0].In->Token > Region.Token ||
      llvm::any_of(listingsOf(Region, Data), std::mem_fn(&Listing::length)))
    return std::nullopt;
  return Entries[0];
}

/// The one item that decides how much of \p Data is on the device.
std::optional<Listing> decidingListing(FileFacts &Code, const Construct &Region,
                                       const Expr *Data) {
  std::vector<Listing> All = listingsCovering(Code.P, Region, Data);
  if (std::optional<Listing> Entered = onlyEntry(Code, Region, Data))
    return Entered;
  if (All.empty() || Code.mayBeResident(Data, Region))
    return std::nullopt;
  const Listing &Item = All.back();
  bool Allocates = Item.By->copiesIn() || Item.By->copiesOut() ||
                   Item.By->Kind == ClauseKind::Create;
  // LEO gives an array its whole size, and fills it over several directives.
  if (!Allocates || !Item.isPlain() || !Item.length() ||
      listingsOf(*Item.In, Data).size() != 1 ||
      (Region.isLEO() && !Data->getType()->isPointerType()) ||
      collectUses(Code.P, Item.In->Body).Changed.contains(variableOf(Data)))
    return std::nullopt;
  return Item;
}

std::optional<StrayAccess> findStrayAccess(FileFacts &Code,
                                           const Construct &Region,
                                           const Expr *Data,
                                           const Listing &Item, size_t Rank) {
  const Program &P = Code.P;
  std::vector<const Expr *> Bounds = {Item.length()};
  if (!Item.Ref->Dimensions.empty()) {
    const Dimension &Dim = Item.Ref->Dimensions[Rank];
    if (Dim.Stride || !Dim.Length)
      return std::nullopt;
    Bounds = {Dim.Length.Value};
    if (Dim.Start)
      Bounds.push_back(Dim.Start.Value);
  }
  if (Item.In != &Region && !llvm::all_of(Bounds, [&](const Expr *E) {
        return staysTheSame(
            P, E, Item.In->Body ? Item.In->Body : Region.Function->getBody());
      }))
    return std::nullopt;
  AccessList *Found = &Code.accessesOf(Region);
  std::vector<Polynomial> Values =
      valuesBefore(P, Region.Body, Found->Table, Bounds);
  Polynomial Start = Bounds.size() > 1 ? Values[1] : 0;
  const Polynomial &Length = Values[0];
  // These lengths only ask where data is that something else has sent.
  if (Length == 0 || Length == 1 || Found->Table.varies(Start + Length))
    return std::nullopt;
  RangeTester Range(Found->Table, Start, Start + Length);
  for (const Access &One : Found->All) {
    const Selector *Part = One.Where.From && isOriginOf(*One.Where.From, Data)
                               ? subscriptOf(Found->Table, One, Rank)
                               : nullptr;
    if (!Part)
      continue;
    if (auto Side = Range.leftBy(One, Part->Index))
      return StrayAccess{
          One.Site, Item,
          fmt::format("'{}' goes {} of the part of '{}' that is on the device",
                      P.text(One.Site), *Side, P.text(Data))};
  }
  return std::nullopt;
}

} // namespace

std::vector<StrayAccess> findStrayAccesses(FileFacts &Code,
                                           const Construct &Region) {
  std::vector<StrayAccess> All;
  for (const Origin &From : Code.accessesOf(Region).Origins)
    if (const Expr *Data = dataOf(From))
      if (std::optional<Listing> Item = decidingListing(Code, Region, Data))
        for (size_t Rank = 0; Rank == 0 || Rank < Item->Ref->Dimensions.size();
             ++Rank)
          if (auto Found = findStrayAccess(Code, Region, Data, *Item, Rank))
            All.push_back(*Found);
  return All;
}

void lintSectionBounds(FileFacts &Code, const Listing &Item) {
  const Program &P = Code.P;
  const Expr *Data = Item.base(), *Length = Item.length();
  int64_t Size = sizeOf(P.Context, elementOf(P.Context, Data->getType()));
  if (!Length || Size == 0 || Item.By->With.Into ||
      Item.By->Kind == ClauseKind::Present)
    return;
  std::vector<const Expr *> Parts;
  int64_t Unit = 1;
  const Expr *Source = Code.onlyValueOf(Data, Item.In->Function);
  if (Data->getType()->isConstantArrayType()) {
    // The last member of a struct may stand for a longer array.
    Unit = isa<MemberExpr>(Data) ? 0 : sizeOf(P.Context, Data->getType());
    if (Item.Ref->Dimensions.empty())
      Size = sizeOf(P.Context, P.Context.getBaseElementType(Data->getType()));
  } else if (Source) {
    std::tie(Parts, Unit) = allocationSize(P.Context, Source);
  } else {
    return;
  }
  const Expr *Held = Code.onlyValueOf(Length, Item.In->Function);
  if (Unit == 0 || findSizeFactor(Held ? Held : Length) ||
      !llvm::all_of(Parts, [&](const Expr *E) {
        return staysTheSame(P, E, Item.In->Function->getBody());
      }))
    return;
  size_t Factors = Parts.size();
  Parts.push_back(Length);
  if (!Item.Ref->Dimensions.empty() && Item.Ref->Dimensions[0].Start)
    Parts.push_back(Item.Ref->Dimensions[0].Start.Value);
  Symbols Table;
  std::vector<Polynomial> Values = valuesBefore(P, nullptr, Table, Parts);
  Polynomial Bytes = Unit, End = 0;
  for (auto [Index, Value] : llvm::enumerate(Values))
    if (Index < Factors)
      Bytes = Bytes * Value;
    else
      End = End + Value;
  int64_t Excess = (End * Size - Bytes).constant().value_or(0);
  auto [Times, Rest] = Bytes == 0 ? std::pair(Bytes, Bytes)
                                  : (Values[Factors] * Size).divide(Bytes);
  bool IsMultiple = Excess == 0 && Rest == 0 && Times.constant() > 1;
  if ((Excess <= 0 && !IsMultiple) || Values[Factors] == 0)
    return;
  int64_t Elements = (Excess + Size - 1) / Size;
  P.Diags.warn(
      Warning::OutOfBounds, Item.Ref->Range,
      IsMultiple
          ? fmt::format("the section is {} times as long as '{}'",
                        *Times.constant(), P.text(Data))
          : fmt::format("the section ends {} element{} past the end of '{}'",
                        Elements, Elements == 1 ? "" : "s", P.text(Data)));
  P.Diags.note(Factors               ? Source->getSourceRange()
               : declarationOf(Data) ? declarationOf(Data)->getLocation()
                                     : Data->getSourceRange(),
               "it gets its size here");
  P.Diags.note(
      Item.Ref->Range,
      IsMultiple ? "a length counts elements, both here and in the "
                   "allocation's 'count * sizeof(type)'"
                 : "shorten it; a section is [start:length], not [start:end]");
}

void lintLoopBounds(FileFacts &Code, const Construct &Region) {
  const Program &P = Code.P;
  AccessList *Found = &Code.accessesOf(Region);
  for (const auto &[Site, Item, Message] : findStrayAccesses(Code, Region)) {
    P.Diags.warn(Warning::OutOfBounds, Site->getSourceRange(), Message);
    Code.noteListing(Item);
    P.Diags.note(Item.Ref->Range, "widen the section, which is [start:length], "
                                  "or narrow the loop");
  }

  llvm::SmallPtrSet<const VarDecl *, 4> Reported;
  std::map<int64_t, RangeTester> BySize;
  for (const Access &One : Found->All) {
    const VarDecl *Array = One.Where.From ? One.Where.From->Object : nullptr;
    QualType Row = Array ? Array->getType() : QualType();
    for (size_t Rank = 0; Array && !Reported.contains(Array); ++Rank) {
      const ConstantArrayType *Type = P.Context.getAsConstantArrayType(Row);
      const Selector *Part = subscriptOf(Found->Table, One, Rank);
      if (!Type || !Part)
        break;
      Row = Type->getElementType();
      int64_t Size = Type->getSExtSize();
      std::optional<std::string> Side =
          BySize.try_emplace(Size, Found->Table, 0, Size)
              .first->second.leftBy(One, Part->Index);
      if (!Side)
        continue;
      Reported.insert(Array);
      P.Diags.warn(Warning::OutOfBounds, One.Site->getSourceRange(),
                   fmt::format("'{}' goes {} of {}'{}'", P.text(One.Site),
                               *Side, Rank ? "a row of " : "",
                               Array->getNameAsString()));
      P.Diags.note(Array->getLocation(),
                   fmt::format("{} has {} elements; narrow the loop",
                               Rank ? "each" : "it", Type->getSExtSize()));
    }
  }
}

} // namespace offloadcc::rules
