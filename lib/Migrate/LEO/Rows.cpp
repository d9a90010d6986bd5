// `extent` gives each pointer of an array a buffer. Each step becomes a loop
// over those rows.
#include "Helpers.h"
#include "Objects.h"
#include "Steps.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

class RowTranslator {
public:
  RowTranslator(Steps &S, const Listing &Item, const DataRef &There)
      : S(S), Item(Item), With(Item.By->With), There(There),
        Index(S.Out.unusedName("row")) {}

  void run() {
    const Expr *Base = There.Base.Value;
    if (isInsideObject({Item.In, Item.By, &There}) ||
        There.Dimensions.size() > 1 || Item.Ref->Dimensions.size() > 1)
      return S.Out.decline(
          fmt::format("OpenMP cannot attach the rows of '{}' where they lie",
                      There.Text),
          "keep the array's address in a pointer, and list that");
    if (isKept(S.P, variableOf(Base), S.D.Function) &&
        Base->getType()->isArrayType())
      keepLocal(S.Out, S.D, variableOf(Base), S.DeviceNumber);
    S.Bounds.clear();
    Count = countOf(*Item.Ref);
    Table = tableOf();
    ArrayRef<DataRef> Other =
        With.IntoExtent.empty() ? With.Extent : With.IntoExtent;
    Section Listed = rowOf(*Item.Ref, With.Extent),
            Into = With.Into ? rowOf(*With.Into, Other) : Listed;
    addBuffers(Item.By->copiesIn() ? Into : Listed);
    if (Item.By->copiesIn())
      addLoop(S.Sends, copy(Listed, Into, /*In=*/true));
    if (Item.By->copiesOut())
      addLoop(S.Fetches, copy(Listed, Into, /*In=*/false));
    llvm::append_range(S.Repeated, S.Bounds);
  }

private:
  std::string countOf(const DataRef &Rows) {
    Section Part = S.sectionOfItem(Item, Rows);
    Section::Bounds Own =
        Part.Dimensions.empty() ? Section::Bounds() : Part.Dimensions.front();
    if (Own.IsIndex || !Own.Length.empty())
      return Own.IsIndex ? "1" : Own.Length;
    return fmt::format("(long)(sizeof {0} / sizeof *{0}){1}", Part.Base,
                       Own.startsAtZero() ? "" : " - (" + Own.Start + ')');
  }

  std::string tableOf() {
    if (There.Base.Value->getType()->isArrayType())
      return S.Out.text(There.Base.Value);
    if (With.Alloc)
      return sectionOf(S.Out, *With.Alloc).str();
    Section Rows = S.sectionOfItem(Item, There).wholeRows();
    Section::Bounds &Own = Rows.Dimensions.front();
    Own = {"0", sumOf(Own.Start, Own.IsIndex ? Count : Own.Length)};
    return Rows.str();
  }

  /// The element of \p Values that goes with the row.
  std::string elementOf(const DataRef &Values) {
    const Expr *Base = Values.Base.Value;
    Dimension Own =
        Values.Dimensions.empty() ? Dimension() : Values.Dimensions.front();
    llvm::append_values(S.Bounds, Base, Own.Start.Value, Own.Stride.Value);
    return fmt::format(
        "{}[{}]", S.Out.operand(Base),
        sumOf(Own.Start ? S.Out.text(Own.Start.Value) : "",
              Own.Stride ? Index + " * " + S.Out.operand(Own.Stride.Value)
                         : Index));
  }

  /// A modifier has one value, or a section with one for each row.
  std::string valueFor(const DataRef &Given) {
    const Expr *Base = Given.Base.Value;
    for (const Use &Named : S.Used.of(variableOf(rootOf(Base))))
      if (Named.mayWrite() ||
          (Base->getType()->isPointerType() && Named.mayWriteTarget()))
        S.Out.decline(fmt::format("the region may change '{}', which the "
                                  "steps after it would read again",
                                  Given.Text),
                      "give the clause a copy of it");
    if (!Given.Dimensions.empty())
      return elementOf(Given);
    S.Bounds.push_back(Base);
    return S.Out.text(Base);
  }

  When whenOf(const std::optional<DataRef> &Given) {
    if (Given && !Given->Dimensions.empty())
      return valueFor(*Given);
    return S.whenOf(Given, Item.By->Kind != ClauseKind::NoCopy);
  }

  Section rowOf(const DataRef &Rows, ArrayRef<DataRef> Extent) {
    return {elementOf(Rows), {{valueFor(Extent[0]), valueFor(Extent[1])}}};
  }

  void addLoop(Lines &Step, const Lines &Body) const {
    Step.emplace_back(loopHeader(Index, Count));
    llvm::append_range(Step, Body);
    Step.emplace_back("}");
  }

  Line countTable(bool Enters, const std::string &Condition) const {
    Pragma Result =
        S.start(Enters ? "target enter data" : "target exit data", Condition);
    Result.list(Enters ? "map(alloc: " : "map(release: ", Table);
    return Result;
  }

  /// A table behind a pointer lasts as long as its rows, so each of them holds
  /// a reference to it, as the directive does.
  void addBuffers(const Section &Part) {
    bool IsBehindPointer = There.Base.Value->getType()->isPointerType();
    const Section::Bounds &Used = Part.Dimensions.front();
    Section Buffer =
        With.AllocExtent.empty()
            ? Section{Part.Base, {{"0", sumOf(Used.Start, Used.Length)}}}
            : rowOf(There, With.AllocExtent);
    Lines Each;
    if (When Allocates = whenOf(With.AllocIf)) {
      Each.push_back(allocate(
          S, {Buffer, *Allocates, With.Align ? valueFor(*With.Align) : "",
              !Item.By->copiesIn() || Buffer.str() != Part.str()}));
      if (IsBehindPointer)
        Each.push_back(countTable(true, *Allocates));
    }
    Each.emplace_back(callAttach(S.Out, Part, S.Test, S.DeviceNumber));
    S.Allocations.push_back(countTable(true, ""));
    addLoop(S.Allocations, Each);
    if (When Frees = whenOf(With.FreeIf)) {
      Each = {release(S, {Part, *Frees})};
      if (IsBehindPointer)
        Each.push_back(countTable(false, *Frees));
      addLoop(S.Releases, Each);
    }
    S.Releases.push_back(countTable(false, ""));
  }

  Lines copy(const Section &Source, const Section &Destination, bool In) {
    if (With.Into)
      return S.copy(Source, Destination, In);
    Pragma Update = S.start("target update", "");
    Update.list(In ? "to(" : "from(", Source.str());
    return {Update};
  }

  Steps &S;
  const Listing &Item;
  const Modifiers &With;
  /// The device's side of Item.
  const DataRef &There;
  /// The variable that counts the rows, their number, and the list item that
  /// holds the device's pointers.
  std::string Index, Count, Table;
};

} // namespace

void translateRows(Steps &S, const Listing &Item, const DataRef &There) {
  RowTranslator(S, Item, There).run();
}

} // namespace offloadcc::migrate
