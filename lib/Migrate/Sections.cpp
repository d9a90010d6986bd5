#include "Sections.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

std::string parenthesised(const std::string &Text) {
  return Text.find_first_of(" +-*/%?&|^<>") == Text.npos ? Text
                                                         : '(' + Text + ')';
}

/// A name for a loop's index that \p Whole does not use, nor any macro.
std::string indexName(const Rewrite &Out, const Section &Whole) {
  std::string Text = Whole.str(), Name;
  RawFile Used("", Text);
  for (int Count = 1;; ++Count) {
    Name = Count == 1 ? "row" : fmt::format("row{}", Count);
    if (!Out.P.Tokens.PP.getIdentifierInfo(Name)->hadMacroDefinition() &&
        llvm::none_of(Used.Tokens,
                      [&](const RawToken &Word) { return Word.Text == Name; }))
      return Name;
  }
}

} // namespace

std::string sumOf(const std::string &First, const std::string &Second) {
  if (First.empty() || First == "0" || Second.empty() || Second == "0")
    return First.empty() || First == "0" ? Second : First;
  auto Term = [](const std::string &Text) {
    return Text.find_first_of("?&|^<=") == Text.npos &&
                   !StringRef(Text).contains(">>") &&
                   !StringRef(Text).contains(" > ")
               ? Text
               : '(' + Text + ')';
  };
  return Term(First) + " + " + Term(Second);
}

std::string Section::Bounds::str() const {
  // A colon of its own would end the bound.
  auto Plain = [](const std::string &Text) {
    return StringRef(Text).contains('?') ? '(' + Text + ')' : Text;
  };
  if (IsIndex)
    return '[' + Start + ']';
  return '[' + Plain(Start) +
         (StringRef(Length).starts_with(':') ? ": " : ":") + Plain(Length) +
         ']';
}

std::string Section::str() const {
  std::string Text = Base;
  for (const Bounds &Each : Dimensions)
    Text += Each.str();
  return Text;
}

bool Section::hasRowPointers() const {
  bool HasMany = false;
  return llvm::any_of(Dimensions, [&](const Bounds &Each) {
    return std::exchange(HasMany, HasMany || !Each.IsIndex) &&
           Each.IsBehindPointer;
  });
}

bool Section::isContiguous() const {
  bool HasMany = false;
  return !hasRowPointers() && llvm::all_of(Dimensions, [&](const Bounds &Each) {
    bool Follows = std::exchange(HasMany, HasMany || !Each.isSingle());
    return Each.Stride.empty() && (!Follows || Each.IsWhole);
  });
}

Section Section::wholeRows() const {
  Section Rows = {Base};
  for (Bounds Each : Dimensions) {
    if (!Each.Stride.empty())
      Each.Length = fmt::format("({} - 1) * {} + 1", parenthesised(Each.Length),
                                parenthesised(std::exchange(Each.Stride, "")));
    Rows.Dimensions.push_back(Each);
    if (!Each.isSingle())
      break;
  }
  return Rows;
}

bool startsAtZero(const Program &P, const Listing &Item) {
  return Item.Ref->Dimensions.empty() || !Item.Ref->Dimensions[0].Start ||
         valueOf(P, Item.Ref->Dimensions[0].Start.Value) == 0;
}

Section sectionOf(Rewrite &Out, const DataRef &Ref) {
  const Program &P = Out.P;
  const Expr *Base = Ref.Base.Value;
  if (const auto *Target = dyn_cast<UnaryOperator>(Base);
      Target && Target->getOpcode() == UO_Deref && Ref.Dimensions.empty())
    return {Out.operand(Target->getSubExpr()), {{"0", "1"}}};
  Section Result = {Out.operand(Base)};
  if (isa<CXXThisExpr>(Base))
    return {Result.Base, {{"", "1"}}};
  // A list item must start from a variable, and its elements must have a size.
  if (Base->getType()->isVoidPointerType() && !Ref.Dimensions.empty())
    Result.Base = Out.hold("char *", "(char *)" + Result.Base);
  else if (!rootOf(Base) && !isa<UnaryOperator>(Base) &&
           Base->getType()->isPointerType())
    Result.Base = Out.hold(P.Context.getLangOpts().CPlusPlus11
                               ? "auto *"
                               : "__typeof__(" + Out.text(Base) + ") ",
                           Out.text(Base));
  else if (!rootOf(Base) && !isa<UnaryOperator>(Base))
    Out.decline(
        fmt::format(
            "OpenMP cannot map '{}', which does not start from a variable",
            Ref.Text),
        "keep its address in a pointer, and list a section of that");
  if (Base->refersToBitField())
    Out.decline(fmt::format("OpenMP cannot map the bit-field '{}'", Ref.Text),
                "list its struct instead");
  QualType Type = Base->getType();
  for (const Dimension &Given : Ref.Dimensions) {
    auto Text = [&](Operand Bound) {
      return Bound ? Out.text(Bound.Value) : "";
    };
    Section::Bounds &Next = Result.Dimensions.emplace_back(Section::Bounds{
        Text(Given.Start), Text(Given.Length),
        valueOf(P, Given.Stride.Value) == 1 ? "" : Text(Given.Stride),
        Given.IsIndex});
    Next.IsBehindPointer = Type->isPointerType();
    const ArrayType *Array = P.Context.getAsArrayType(Type);
    const auto *Fixed = dyn_cast_or_null<ConstantArrayType>(Array);
    const auto *Varying = dyn_cast_or_null<VariableArrayType>(Array);
    Next.IsWhole =
        Array && !Given.IsIndex && Next.Stride.empty() &&
        (!Given.Start || valueOf(P, Given.Start.Value) == 0) &&
        (!Given.Length ||
         (Fixed && valueOf(P, Given.Length.Value) == Fixed->getSExtSize()) ||
         (Varying && Varying->getSizeExpr() &&
          isSameExpression(Varying->getSizeExpr(), Given.Length.Value)));
    // A loop over the elements needs their number.
    if (Array && !Given.IsIndex && !Given.Length &&
        &Given != &Ref.Dimensions.back()) {
      Section Outer = {Result.Base};
      Outer.Dimensions.resize(Result.Dimensions.size() - 1,
                              {"0", "", "", true});
      Next.Length =
          Fixed ? std::to_string(Fixed->getZExtSize())
                : fmt::format("sizeof({0}) / sizeof({0}[0])", Outer.str());
      if (!Next.startsAtZero())
        Next.Length += " - " + parenthesised(Next.Start);
    }
    Type = Array ? Array->getElementType() : Type->getPointeeType();
    if (Type.isNull())
      break;
  }
  // In OpenMP, as in OpenACC, `p[:]` on a pointer is the pointer's target.
  if (Result.Dimensions.size() == 1 && Result.Dimensions[0].IsBehindPointer &&
      !Result.Dimensions[0].IsIndex && Result.Dimensions[0].Length.empty())
    Result.Dimensions.clear();
  return Result;
}

void requireRepeatable(Rewrite &Out, const Construct &Region,
                       const Listing &Item) {
  const Program &P = Out.P;
  const Dimension &Rows = Item.Ref->Dimensions.front();
  for (const Expr *Bound : {Rows.Start.Value, Rows.Length.Value}) {
    Out.requireStable(Bound, Item.In->Body);
    for (const Use &Named : collectUses(P, Bound).Variables)
      if (Named.Variable->isLocalVarDeclOrParm() &&
          findVariable(P, Named.Variable->getName(), Region) != Named.Variable)
        Out.decline(fmt::format("'{}' must be named here again, where '{}' "
                                "is another variable",
                                Item.Ref->Text,
                                Named.Variable->getNameAsString()),
                    "rename one of them");
  }
}

std::string loopHeader(const std::string &Index, const std::string &Count) {
  return fmt::format("for (long {0} = 0; {0} < {1}; ++{0}) {{", Index,
                     Count.find_first_of("?&|^<>=") == std::string::npos
                         ? Count
                         : '(' + Count + ')');
}

Lines forEachRun(Rewrite &Out, const Section &Whole, RunOrder Order,
                 llvm::function_ref<Lines(const Section &, bool)> Visit) {
  if (Whole.isContiguous())
    return Visit(Whole, false);
  size_t Outer = llvm::find_if_not(Whole.Dimensions,
                                   std::mem_fn(&Section::Bounds::IsIndex)) -
                 Whole.Dimensions.begin();
  const Section::Bounds &Rows = Whole.Dimensions[Outer];
  std::string Index = indexName(Out, Whole);
  Section Row = Whole, Table = Whole;
  Table.Dimensions.resize(Outer + 1);
  Row.Dimensions[Outer] = {
      sumOf(Rows.Start, Rows.Stride.empty()
                            ? Index
                            : Index + " * " + parenthesised(Rows.Stride)),
      "", "", true};
  Lines All = {loopHeader(Index, Rows.Length)};
  llvm::append_range(All, forEachRun(Out, Row, Order, Visit));
  All.emplace_back("}");
  if (Order.VisitsTables && Outer + 1 < Whole.Dimensions.size() &&
      Whole.Dimensions[Outer + 1].IsBehindPointer) {
    Lines Own = Visit(Table, true);
    All.insert(Order.TablesLast ? All.end() : All.begin(), Own.begin(),
               Own.end());
  }
  return All;
}

} // namespace offloadcc::migrate
