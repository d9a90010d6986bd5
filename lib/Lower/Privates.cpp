// Private copies and reductions.
#include "Items.h"
#include "RaceMarkers.h"
#include "Scope.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace offloadcc {
namespace {

/// The rows of an array that a clause covers.
struct Rows {
  std::string Start, Count;
};

/// The same rows, as the kernel and as the host spell them.
struct Bounds {
  Rows InKernel, OnHost;
};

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

/// The host evaluates the bounds in a clause of the region itself, once. Those
/// on a loop inside it are the kernel's, and are spelled in \p Open.
Bounds boundsOf(Scope &S, const Private &Data, Code &Open) {
  const Construct &Region = *S.K.Region;
  bool IsHosts =
      Region.isCompute() && llvm::any_of(Region.items(), [&](ClauseItem Item) {
        return &Item.Ref == Data.Ref;
      });
  auto Spell = [&](const Expr *E, const char *Default) {
    if (!E || !IsHosts || isa<IntegerLiteral>(E))
      return std::pair(Open.index(E, Default), S.Host.index(E, Default));
    if (auto Value = E->getIntegerConstantExpr(S.P.Context);
        Value && S.L.Allowed.UseTypes)
      return std::pair(llvm::toString(*Value, 10), llvm::toString(*Value, 10));
    std::string Name = S.Host.fresh(shortNameOf(Data.Ref->Base.Value), "limit");
    S.Host.line("const offloadcc_index {} = {};", Name, S.Host.index(E));
    return std::pair(
        fmt::format("OFFLOADCC_VALUE(offloadcc_index, {})",
                    S.argument(Name, "BY_VALUE", S.P.text(E), "&" + Name,
                               "sizeof(offloadcc_index)")),
        Name);
  };
  const Dimension *First = Data.Ref && !Data.Ref->Dimensions.empty()
                               ? &Data.Ref->Dimensions.front()
                               : nullptr;
  Bounds Found;
  std::tie(Found.InKernel.Start, Found.OnHost.Start) =
      Spell(First ? First->Start.Value : nullptr, "0");
  auto ToEnd = [](const std::string &Array, const Rows &Part) {
    return fmt::format("(OFFLOADCC_EXTENT({}) - {})", Array, Part.Start);
  };
  if (First && (First->Length || First->IsIndex)) {
    std::tie(Found.InKernel.Count, Found.OnHost.Count) =
        Spell(First->Length.Value, "1");
  } else {
    Found.InKernel.Count = ToEnd(anyOfType(S.typeOf(Data)), Found.InKernel);
    Found.OnHost.Count = ToEnd(hostObject(S, Data), Found.OnHost);
  }
  return Found;
}

/// The address and the size of the host's data.
std::pair<std::string, std::string> hostBytes(Scope &S, const Private &Data,
                                              const Rows &Part) {
  std::string Object = hostObject(S, Data);
  if (!Data.isArray())
    return {"&" + Object, fmt::format("sizeof({})", Object)};
  return {
      fmt::format("({} + {})", Object, Part.Start),
      fmt::format("(offloadcc_size){} * sizeof({}[0])", Part.Count, Object)};
}

std::string operatorName(const Reduction &Data) {
  static constexpr const char *Names[] = {"ADD",     "MULTIPLY", "MAX",
                                          "MIN",     "BIT_AND",  "BIT_OR",
                                          "BIT_XOR", "AND",      "OR"};
  return fmt::format("OFFLOADCC_{}{}", Data.SkipsNaN ? "F" : "",
                     Names[static_cast<int>(Data.Operator)]);
}

using PathVisitor = llvm::function_ref<void(const std::string &)>;

void repeat(Code &Into, const std::string &Count, PathVisitor Body) {
  std::string Index = Into.fresh("each");
  Into.line("{{");
  Into.line("offloadcc_index {};", Index);
  Into.line("for ({0} = 0; {0} < {1}; ++{0}) {{", Index, Count);
  Body('[' + Index + ']');
  Into.line("}}");
  Into.line("}}");
}

/// Calls \p Visit with the path from \p Object to \p Part, in a loop for each
/// array on the way. \p Path leads to the whole.
void reach(Code &Into, const Subobject &Part, const std::string &Object,
           const std::string &Path, PathVisitor Visit) {
  if (!Part.Parent)
    return Visit(Path);
  reach(Into, *Part.Parent, Object, Path, [&](const std::string &Outer) {
    if (Part.isElement())
      return repeat(
          Into, fmt::format("OFFLOADCC_EXTENT({}{})", Object, Outer),
          [&](const std::string &Subscript) { Visit(Outer + Subscript); });
    if (!Part.Field || !Part.Field->getIdentifier())
      return Visit(Outer);
    // A derived class may have a member of the same name.
    std::string Class =
        Part.Parent->Base && Part.Field->getParent()->getIdentifier()
            ? Part.Field->getParent()->getName().str() + "::"
            : "";
    Visit(Outer + '.' + Class + Part.Field->getName().str());
  });
}

/// Calls \p Visit with the path, such as `[i].x`, to each number in \p Object.
/// A class that is no aggregate, as `std::complex`, counts as one.
void forEachNumber(Code &Into, QualType Type, const std::string &Object,
                   const std::string &Path, PathVisitor Visit) {
  forEachSubobject(Type, [&](const Subobject &Part) {
    const CXXRecordDecl *Class = Part.Type->getAsCXXRecordDecl();
    if (Part.Type->isArrayType() || Part.Base ||
        (Part.Type->isRecordType() && (!Class || Class->isAggregate())))
      return Walk::Enter;
    if (!Part.Field || Part.Field->getIdentifier())
      reach(Into, Part, Object, Path, Visit);
    return Walk::Skip;
  });
}

std::string nameFor(Scope &S, const Private &Data, StringRef Role) {
  return derivedName(S.nameOf(Data), Role);
}

std::string partialName(Scope &S, const Private &Data) {
  return nameFor(S, Data, "partial");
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
  repeat(Into, nameFor(S, Data, "rows"), [&](const std::string &Subscript) {
    forEachNumber(Into, Row, Partial, Subscript, Visit);
  });
}

std::string partialSize(Scope &S, const Private &Data) {
  std::string Partial = partialName(S, Data);
  return Data.isArray()
             ? fmt::format("{} * sizeof *{}", nameFor(S, Data, "rows"), Partial)
             : "sizeof " + Partial;
}

void startReduction(Scope &S, const Reduction &Data, const Rows &Part,
                    Code &Open) {
  std::string Partial = partialName(S, Data);
  if (Data.isArray()) {
    Open.line("const offloadcc_index {} = {};", nameFor(S, Data, "offset"),
              Part.Start);
    Open.line("const offloadcc_index {} = {};", nameFor(S, Data, "rows"),
              Part.Count);
    Open.line("{1} *{0} = ({1} *)offloadcc_private_alloc({2});", Partial,
              rowType(S, Data), partialSize(S, Data));
  } else {
    Open.line("{} {}[1];", S.typeOf(Data), Partial);
  }
  forEachNumber(S, Open, Data, [&](const std::string &Path) {
    Open.line("{0} = {1}_IDENTITY(__typeof__({0}));", Partial + Path,
              operatorName(Data));
  });
}

/// See Reduction::IsOnlyAddedTo.
void continueSum(Scope &S, const Reduction &Data, const std::string &Result,
                 Code &Open) {
  Open.line("if (offloadcc_count(OFFLOADCC_GANGS | OFFLOADCC_LANES) == 1) {{");
  Open.line("{0}[0] = *(__typeof__(&{0}[0])){1}.address;", partialName(S, Data),
            Result);
  Open.line("*(__typeof__(&{0}[0])){1}.address = "
            "OFFLOADCC_ADD_IDENTITY(__typeof__({0}[0]));",
            partialName(S, Data), Result);
  Open.line("}}");
}

/// Declares the copy with the original's value, and stores it there again if it
/// has changed.
void declareWrittenBack(Scope &S, const Private &Data, Code &Open,
                        Code &Close) {
  std::string Type = S.typeOf(Data), Name = S.nameOf(Data);
  std::string Original = derivedName(Name, "original"),
              Before = derivedName(Name, "before");
  bool IsPointer =
      !S.IsCxx && llvm::any_of(S.K.Captures, [&](const Capture &C) {
        return C.Variable == Data.Variable && C.Form == Capture::InPlace;
      });
  Open.line("{} *{} = {}{};", Type, Original, IsPointer ? "" : "&", Name);
  Open.line("{} {}, {};", Type, Before, Name);
  // Other threads may be storing theirs.
  bool IsAtomic = S.L.Allowed.UseTypes && !Data.type()->isAnyComplexType() &&
                  S.P.Context.getTypeSize(Data.type()) <= 64;
  Open.line(fmt::runtime(IsAtomic ? "__atomic_load({}, &{}, __ATOMIC_RELAXED);"
                                  : "{1} = *{0};"),
            Original, Before);
  Open.line("{} = {};", Name, Before);
  Close.line("if (OFFLOADCC_DIFFERS({}, {})) {{", Name, Before);
  Close.line("{} = {};", Before, Name);
  Close.line(fmt::runtime(IsAtomic
                              ? "__atomic_store({}, &{}, __ATOMIC_RELAXED);"
                              : "*{} = {};"),
             Original, Before);
  Close.line("}}");
}

/// Runs the constructors and destructors of the objects in a block.
void construct(Scope &S, const Private &Data, const std::string &Block,
               const std::string &Size, Code &Open, Code &Close) {
  QualType Element = Data.type();
  std::string Object = S.nameOf(Data);
  for (bool IsFirst = true; IsFirst || Element->isArrayType();
       IsFirst = false) {
    Element = Element->isArrayType()
                  ? Element->getAsArrayTypeUnsafe()->getElementType()
                  : Element->getPointeeType();
    Object += "[0]";
  }
  if (!S.IsCxx || (S.L.Allowed.UseTypes && Element.isTrivialType(S.P.Context)))
    return;
  std::string Count = nameFor(S, Data, "objects");
  Open.line("const offloadcc_size {} = offloadcc_construct((__typeof__({}) "
            "*){}, {});",
            Count, Object, Block, Size);
  Close.line("offloadcc_destroy((__typeof__({}) *){}, {});", Object, Block,
             Count);
}

} // namespace

bool fitsOnStack(const ASTContext &Context, QualType Type) {
  constexpr int64_t MostBytes = 64 << 10;
  return Type->isConstantSizeType() &&
         Context.getTypeSizeInChars(Type).getQuantity() <= MostBytes;
}

void declarePrivate(Scope &S, const Private &Data, Code &Open, Code &Close) {
  if (Data.IsWrittenBack)
    return declareWrittenBack(S, Data, Open, Close);
  std::string Type = S.typeOf(Data), Name = S.nameOf(Data);
  Bounds Listed;
  std::string First = "&" + Name, Size = fmt::format("sizeof({})", Name);
  if (Data.isArray()) {
    Listed = boundsOf(S, Data, Open);
    const Rows &Part = Listed.InKernel;
    First = fmt::format("({} + {})", Name, Part.Start);
    Size = fmt::format("{} * sizeof({})", Part.Count, rowType(S, Data));
  }
  QualType Whole = Data.type();
  if (!Data.isArray() || (Whole->isArrayType() && !S.isOuter(Data)) ||
      (Whole->isConstantArrayType() && fitsOnStack(S.P.Context, Whole))) {
    Open.line("{} {}{};", Type, Name + S.alignmentOf(Data),
              S.IsCxx && Whole.isConstant(S.P.Context) ? " = {}" : "");
    if (S.K.Gpu.GangArrays.contains(Data.Variable))
      Open.line("offloadcc_share_in_gang((void *){});", Name);
  } else {
    // A whole array is private even when the clause lists a part of it.
    std::string Block = derivedName(Name, "block");
    std::string Bytes =
        Whole->isArrayType() ? fmt::format("sizeof({})", Type) : Size;
    Open.line("void *{} = offloadcc_private_alloc({});", Block, Bytes);
    S.declareView(Open, Data,
                  Whole->isArrayType()
                      ? Block
                      : fmt::format("(({} *){} - {})", rowType(S, Data), Block,
                                    Listed.InKernel.Start));
    if (!Data.Initialised)
      construct(S, Data, Block, Bytes, Open, Close);
    Close.line("offloadcc_private_free({});", Block);
  }
  watchPrivate(S, Data, First, Size, Open);
  if (!Data.Initialised)
    return;
  auto [Address, Bytes] = hostBytes(S, Data, Listed.OnHost);
  Open.line(
      "__builtin_memcpy((void *){}, {}.address, {});", First,
      S.argument("first " + Name, "BY_COPY", Data.Ref->Text, Address, Bytes),
      Size);
}

std::vector<std::string> declareReductions(Scope &S, Code &Open, Code &Close) {
  std::vector<std::string> Items;
  for (const Reduction &Data : S.K.Reductions) {
    Bounds Listed = Data.isArray() ? boundsOf(S, Data, Open) : Bounds();
    startReduction(S, Data, Listed.InKernel, Open);
    std::string Partial = partialName(S, Data);
    std::string Text =
        Data.Ref ? Data.Ref->Text : Data.Variable->getNameAsString();
    auto [Address, Size] = hostBytes(S, Data, Listed.OnHost);
    RefWriter Refs(S.Host);
    RefText Ref = Data.Ref ? Refs.describe(*Data.Ref)
                           : RefText{Text, Text, Address, Size};
    Items.push_back(
        itemText({"OFFLOADCC_IMPLICIT", "OFFLOADCC_IN", "OFFLOADCC_OUT"},
                 Ref.initializer(S.Host)));
    std::string Result = S.argument(Partial + " result",
                                    Data.isArray() ? "BY_POINTER" : "BY_OBJECT",
                                    Text, Address, Size);
    if (Data.IsOnlyAddedTo)
      continueSum(S, Data, Result, Open);
    std::string Gangs = nameFor(S, Data, "gangs");
    for (const auto &[Name, Slot] :
         {std::pair(Gangs, S.argument(Partial, "BY_SCRATCH", Text, "0", Size)),
          std::pair(nameFor(S, Data, "result"), Result)})
      Close.line("__typeof__(&{0}[0]) {1} = (__typeof__(&{0}[0])){2}.address;",
                 Partial, Name, Slot);
    forEachNumber(S, Close, Data, [&](const std::string &Path) {
      Close.line("OFFLOADCC_REDUCE_LANES({}, {});", operatorName(Data),
                 Partial + Path);
    });
    Close.line("if (offloadcc_rank(OFFLOADCC_LANES) == 0)");
    Close.line("__builtin_memcpy((char *){2} + "
               "offloadcc_rank(OFFLOADCC_GANGS) * {1}, (void *){0}, {1});",
               Partial, partialSize(S, Data), Gangs);
    if (Data.isArray())
      Close.line("offloadcc_private_free({});", Partial);
  }
  if (Items.empty())
    return Items;
  Close.line("if (offloadcc_gang_is_last()) {{");
  for (const Reduction &Data : S.K.Reductions)
    forEachNumber(S, Close, Data, [&](const std::string &Path) {
      Close.line("OFFLOADCC_REDUCE_GANGS({}, {}, {}, {});", operatorName(Data),
                 nameFor(S, Data, "result") + Path,
                 nameFor(S, Data, "gangs") + Path, partialSize(S, Data));
    });
  Close.line("}}");
  return Items;
}

void reduceAcrossLanes(Scope &S, const Reduction &Data, Code &Open,
                       Code &Close) {
  std::string Name = S.nameOf(Data), Operator = operatorName(Data);
  Open.line("if (offloadcc_rank(OFFLOADCC_LANES))");
  Open.line("{0} = {1}_IDENTITY(__typeof__({0}));", Name, Operator);
  Close.line("OFFLOADCC_REDUCE_LANES({}, {});", Operator, Name);
}

void useReduction(Scope &S, const Private &Data, Code &Open, Code &Close) {
  std::string Partial = partialName(S, Data);
  if (Data.isArray())
    return S.declareView(
        Open, Data,
        fmt::format("({} - {})", Partial, nameFor(S, Data, "offset")));
  Open.line("{} {} = {}[0];", S.typeOf(Data), S.nameOf(Data), Partial);
  Close.line("{}[0] = {};", Partial, S.nameOf(Data));
}

} // namespace offloadcc
