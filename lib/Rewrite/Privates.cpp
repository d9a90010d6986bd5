// Private copies and reductions.
#include "Items.h"
#include "Scope.h"
#include "offloadcc/Analysis/Accumulation.h"
#include "offloadcc/Analysis/Uses.h"

using namespace clang;

namespace offloadcc {
namespace {

constexpr int64_t LargestPrivateArrayOnStack = 64 << 10;

/// The rows of an array that a clause covers.
struct Rows {
  std::string Start, Count;
};

/// \p Array is an expression of the array's type.
Rows rowsOf(const Private &Data, Code &Into, const std::string &Array) {
  const Dimension *First = Data.Ref && !Data.Ref->Dimensions.empty()
                               ? &Data.Ref->Dimensions.front()
                               : nullptr;
  std::string Start = Into.index(First ? First->Start.Value : nullptr);
  if (First && (First->Length || First->IsIndex))
    return {Start, Into.index(First->Length.Value, "1")};
  return {Start, fmt::format("(OFFLOADCC_EXTENT({}) - {})", Array, Start)};
}

std::string anyOfType(const std::string &Type) {
  return fmt::format("(*({} *)0)", Type);
}

/// `Object[0]` as a type. A null pointer is never followed: only a variable
/// length array is evaluated, and that needs no load.
std::string rowType(Scope &S, const Private &Data) {
  std::string Type = S.typeOf(Data);
  return fmt::format("__typeof__({}[0])", Data.type()->isArrayType()
                                              ? anyOfType(Type)
                                              : fmt::format("(({})0)", Type));
}

std::string hostObject(Scope &S, const Private &Data) {
  if (Data.Ref)
    return S.Host.spell(Data.Ref->Base.Value);
  for (const Use &U : S.K.Used.of(Data.Variable))
    if (U.Where)
      return S.Host.spell(U.Where);
  return Data.Variable->getNameAsString();
}

/// The address and the size of the host's data.
std::pair<std::string, std::string> hostBytes(Scope &S, const Private &Data) {
  std::string Object = hostObject(S, Data);
  if (!Data.isArray())
    return {"&" + Object, fmt::format("sizeof({})", Object)};
  Rows Part = rowsOf(Data, S.Host, Object);
  return {
      fmt::format("({} + {})", Object, Part.Start),
      fmt::format("(offloadcc_size){} * sizeof({}[0])", Part.Count, Object)};
}

std::string operatorName(ReductionOperator Operator) {
  static constexpr const char *Names[] = {"ADD",     "MULTIPLY", "MAX",
                                          "MIN",     "BIT_AND",  "BIT_OR",
                                          "BIT_XOR", "AND",      "OR"};
  return fmt::format("OFFLOADCC_{}", Names[static_cast<int>(Operator)]);
}

using PathVisitor = llvm::function_ref<void(const std::string &)>;

void repeat(Code &Into, const std::string &Count, PathVisitor Body) {
  std::string Index = Into.fresh("element");
  Into.line("{{");
  Into.line("offloadcc_index {};", Index);
  Into.line("for ({0} = 0; {0} < {1}; ++{0}) {{", Index, Count);
  Body('[' + Index + ']');
  Into.line("}}");
  Into.line("}}");
}

/// Calls \p Visit with the path, such as `[i].x`, to each number in \p Object.
void forEachNumber(Code &Into, QualType Type, const std::string &Object,
                   const std::string &Path, PathVisitor Visit) {
  const RecordDecl *Record = Type->getAsRecordDecl();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
    repeat(Into, fmt::format("OFFLOADCC_EXTENT({}{})", Object, Path),
           [&](const std::string &Subscript) {
             forEachNumber(Into, Array->getElementType(), Object,
                           Path + Subscript, Visit);
           });
  else if (Record && (!Class || Class->isAggregate()))
    for (const FieldDecl *Field : Record->fields())
      forEachNumber(Into, Field->getType(), Object,
                    Field->getIdentifier() ? Path + '.' + Field->getName().str()
                                           : Path,
                    Visit);
  else
    Visit(Path);
}

std::string partialName(Scope &S, const Private &Data) {
  return fmt::format("offloadcc_partial_{}", namePart(S.nameOf(Data)));
}

/// A partial result is an array of rows, with one row for a scalar.
void forEachNumber(Scope &S, Code &Into, const Private &Data,
                   PathVisitor Visit) {
  std::string Partial = partialName(S, Data);
  if (!Data.isArray())
    return forEachNumber(Into, Data.type(), Partial, "[0]", Visit);
  QualType Row = Data.type()->isPointerType()
                     ? Data.type()->getPointeeType()
                     : Data.type()->getAsArrayTypeUnsafe()->getElementType();
  repeat(Into, Partial + "_rows", [&](const std::string &Subscript) {
    forEachNumber(Into, Row, Partial, Subscript, Visit);
  });
}

void startReduction(Scope &S, const Reduction &Data, Code &Open) {
  std::string Partial = partialName(S, Data);
  if (Data.isArray()) {
    Rows Part = rowsOf(Data, Open, anyOfType(S.typeOf(Data)));
    Open.line("const offloadcc_index {0}_start = {1}, {0}_rows = {2};", Partial,
              Part.Start, Part.Count);
    Open.line(
        "{1} *{0} = ({1} *)offloadcc_private_alloc({0}_rows * sizeof *{0});",
        Partial, rowType(S, Data));
  } else {
    Open.line("{} {}[1];", S.typeOf(Data), Partial);
  }
  forEachNumber(S, Open, Data, [&](const std::string &Path) {
    Open.line("{0} = {1}_IDENTITY(__typeof__({0}));", Partial + Path,
              operatorName(Data.Operator));
  });
}

/// Whether the kernel cannot tell what the sum \p Data starts from.
bool isOnlyAddedTo(const Scope &S, const Reduction &Data) {
  if (!Data.Variable || !Data.type()->isArithmeticType() ||
      Data.Operator != ReductionOperator::Add)
    return false;
  llvm::DenseSet<const Expr *> InSums;
  for (const Stmt *Part : S.K.Statements)
    forEachStatement(S.P, Part, [&](const Stmt *Step) {
      std::optional<Accumulation> Sum = matchAccumulation(S.P, Step);
      if (Sum && Sum->Variable == Data.Variable &&
          Sum->Operator == Data.Operator)
        for (const Use &U : collectUses(S.P, Step).Variables)
          InSums.insert(U.Where);
    });
  return llvm::all_of(S.K.Used.of(Data.Variable), [&](const Use &U) {
    return InSums.contains(U.Where) && S.K.privateFor(S.P, U);
  });
}

/// A lone thread carries on from the first value, and so rounds as the program
/// does without its directives.
void continueSum(Scope &S, const Reduction &Data, const std::string &Result,
                 Code &Open) {
  Open.line("if (offloadcc_count(OFFLOADCC_GANGS | OFFLOADCC_LANES) == 1) {{");
  Open.line("{0}[0] = *(__typeof__(&{0}[0])){1}.address;", partialName(S, Data),
            Result);
  Open.line("*(__typeof__(&{0}[0])){1}.address = 0;", partialName(S, Data),
            Result);
  Open.line("}}");
}

std::string partialSize(Scope &S, const Private &Data) {
  return fmt::format(
      fmt::runtime(Data.isArray() ? "{0}_rows * sizeof *{0}" : "sizeof {0}"),
      partialName(S, Data));
}

} // namespace

void declarePrivate(Scope &S, const Private &Data, Code &Open, Code &Close) {
  std::string Type = S.typeOf(Data), Name = S.nameOf(Data);
  std::string First = "&" + Name, Size = fmt::format("sizeof({})", Name);
  if (Data.isArray()) {
    Rows Part = rowsOf(Data, Open, anyOfType(Type));
    First = fmt::format("({} + {})", Name, Part.Start);
    Size = fmt::format("{} * sizeof({})", Part.Count, rowType(S, Data));
  }
  QualType Whole = Data.type();
  if (!Data.isArray() || (Whole->isArrayType() && !S.isOuter(Data)) ||
      (Whole->isConstantArrayType() && Whole->isConstantSizeType() &&
       S.P.Context.getTypeSizeInChars(Whole).getQuantity() <=
           LargestPrivateArrayOnStack)) {
    Open.line("{} {}{};", Type, Name + S.alignmentOf(Data),
              S.IsCxx && Whole.isConstant(S.P.Context) ? " = {}" : "");
  } else {
    // A whole array is private even when the clause lists a part of it.
    std::string Block = "offloadcc_block_" + namePart(Name);
    Open.line("void *{} = offloadcc_private_alloc({});", Block,
              Whole->isArrayType() ? fmt::format("sizeof({})", Type) : Size);
    S.declareView(Open, Data,
                  Whole->isArrayType()
                      ? Block
                      : fmt::format("(({} *){} - {})", rowType(S, Data), Block,
                                    rowsOf(Data, Open, "").Start));
    Close.line("offloadcc_private_free({});", Block);
  }
  if (!Data.Initialised)
    return;
  auto [Address, Bytes] = hostBytes(S, Data);
  Open.line(
      "__builtin_memcpy((void *){}, {}.address, {});", First,
      S.argument("first " + Name, "BY_COPY", Data.Ref->Text, Address, Bytes),
      Size);
}

std::vector<std::string> declareReductions(Scope &S, Code &Open, Code &Close) {
  std::vector<std::string> Items;
  for (const Reduction &Data : S.K.Reductions) {
    startReduction(S, Data, Open);
    std::string Partial = partialName(S, Data);
    std::string Text =
        Data.Ref ? Data.Ref->Text : Data.Variable->getNameAsString();
    auto [Address, Size] = hostBytes(S, Data);
    RefWriter Refs(S.Host);
    RefText Ref =
        Data.Ref ? Refs.describe(*Data.Ref) : RefText{Text, Address, Size};
    Items.push_back(
        itemText({"OFFLOADCC_IMPLICIT", "OFFLOADCC_IN", "OFFLOADCC_OUT"},
                 Ref.initializer(S.Host)));
    std::string Result = S.argument(Partial + " result",
                                    Data.isArray() ? "BY_POINTER" : "BY_OBJECT",
                                    Text, Address, Size);
    if (isOnlyAddedTo(S, Data))
      continueSum(S, Data, Result, Open);
    Close.line(
        "__typeof__(&{0}[0]) {0}_gangs = (__typeof__(&{0}[0])){1}.address, "
        "{0}_result = (__typeof__(&{0}[0])){2}.address;",
        Partial, S.argument(Partial, "BY_SCRATCH", Text, "0", Size), Result);
    forEachNumber(S, Close, Data, [&](const std::string &Path) {
      Close.line("OFFLOADCC_REDUCE_LANES({}, {});", operatorName(Data.Operator),
                 Partial + Path);
    });
    Close.line("if (offloadcc_rank(OFFLOADCC_LANES) == 0)");
    Close.line("  __builtin_memcpy((char *){0}_gangs + "
               "offloadcc_rank(OFFLOADCC_GANGS) * {1}, "
               "(void *){0}, {1});",
               Partial, partialSize(S, Data));
    if (Data.isArray())
      Close.line("offloadcc_private_free({});", Partial);
  }
  if (Items.empty())
    return Items;
  Close.line("if (offloadcc_gang_is_last()) {{");
  for (const Reduction &Data : S.K.Reductions)
    forEachNumber(S, Close, Data, [&](const std::string &Path) {
      Close.line(
          "OFFLOADCC_REDUCE_GANGS({0}, {1}_result{2}, {1}_gangs{2}, {3});",
          operatorName(Data.Operator), partialName(S, Data), Path,
          partialSize(S, Data));
    });
  Close.line("}}");
  return Items;
}

void reduceAcrossLanes(Scope &S, const Reduction &Data, Code &Open,
                       Code &Close) {
  std::string Name = S.nameOf(Data), Operator = operatorName(Data.Operator);
  Open.line("if (offloadcc_rank(OFFLOADCC_LANES))");
  Open.line("  {0} = {1}_IDENTITY(__typeof__({0}));", Name, Operator);
  Close.line("OFFLOADCC_REDUCE_LANES({}, {});", Operator, Name);
}

void useReduction(Scope &S, const Private &Data, Code &Open, Code &Close) {
  std::string Partial = partialName(S, Data);
  if (Data.isArray())
    return S.declareView(Open, Data, fmt::format("({0} - {0}_start)", Partial));
  Open.line("{} {} = {}[0];", S.typeOf(Data), S.nameOf(Data), Partial);
  Close.line("{}[0] = {};", Partial, S.nameOf(Data));
}

} // namespace offloadcc
