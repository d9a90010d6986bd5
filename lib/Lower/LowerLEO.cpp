// The host's side of `offload`, `offload_transfer` and `offload_wait`.
#include "Items.h"
#include "offloadcc/Analysis/Syntax/PointerValues.h"

using namespace clang;

namespace offloadcc {
namespace {

using CK = ClauseKind;

/// The last pointer that is followed on the way to \p Object, or null.
const Expr *lastPointerTo(const Expr *Object) {
  Object = Object->IgnoreParenImpCasts();
  const Expr *Inner = nullptr;
  if (const auto *Member = dyn_cast<MemberExpr>(Object))
    Inner = Member->getBase();
  else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Object))
    Inner = Element->getBase();
  else if (const auto *Unary = dyn_cast<UnaryOperator>(Object))
    Inner = Unary->getSubExpr();
  if (!Inner)
    return nullptr;
  Inner = Inner->IgnoreParenImpCasts();
  return Inner->getType()->isPointerType() ? Inner : lastPointerTo(Inner);
}

/// Whether \p Data is a member that comes and goes with its object's buffer.
bool isInBuffer(const Expr *Data) {
  return isa_and_nonnull<MemberExpr>(Data) && !isDataPointer(Data->getType()) &&
         lastPointerTo(Data);
}

/// Whether \p Length multiplies by the size of a variable-length row of \p
/// Rows, as `length(n * n)` does for `float (*a)[n]`. There icc counted
/// scalars.
bool countsScalars(const Expr *Length, QualType Rows) {
  const auto *Product = dyn_cast_or_null<BinaryOperator>(
      Length ? Length->IgnoreParenCasts() : nullptr);
  if (!Product || Product->getOpcode() != BO_Mul || !Rows->isPointerType())
    return false;
  const auto *Row = dyn_cast_or_null<VariableArrayType>(
      Rows->getPointeeType()->getAsArrayTypeUnsafe());
  return Row && Row->getSizeExpr() &&
         llvm::any_of(std::array{Product->getLHS(), Product->getRHS()},
                      [&](const Expr *Factor) {
                        return isSameExpression(Factor->IgnoreParenCasts(),
                                                Row->getSizeExpr()) ||
                               countsScalars(Factor, Rows);
                      });
}

/// Counts through the pointers of a clause with `extent`.
constexpr std::string_view Row = "offloadcc_row";

class Writer {
public:
  explicit Writer(const Lowering &L) : L(L), P(L.P), D(L.D), Host(P) {}

  void run() {
    Host.line("{{");
    if (const Expr *If = D.argument(CK::If)) {
      Guard = "offloadcc_on_device";
      Host.line("const int {} = {} ? 1 : 0;", Guard, Host.spell(If));
    }
    if (D.Kind == DirectiveKind::Offload)
      return region();
    addClauseItems();
    Host.line("offloadcc_leo_{}(&{});",
              D.Kind == DirectiveKind::OffloadWait ? "wait" : "transfer",
              directive());
    Host.line("}}");
    L.atPragma(Host);
  }

private:
  void region() {
    const Kernel &K = L.Region.Kernels.front();
    for (const ImplicitItem &Item : K.Items)
      addImplicitItem(Item);
    addClauseItems();
    outline(L, K, L.Name, Host);
    Host.line("offloadcc_leo_offload(&{}, &offloadcc_launch_);", directive());
    Host.line("}}");
    L.Out.Changes.replaceMoved(K.Tokens, "");
    L.atPragma(Host);
  }

  /// Declares an offloadcc_variable, and returns its address.
  std::string variable(const VarDecl *Variable, const Expr *Sample) {
    std::string &Known = Variables[Variable];
    if (!Known.empty())
      return Known;
    std::string Object = "offloadcc_this", Storage = "LOCAL";
    L.Out.NeedsThis |= !Variable;
    if (Variable) {
      Object = hostName(Host, Variable, Sample);
      if (!Variable->hasLocalStorage())
        Storage = Variable->isStaticLocal() || Variable->getTLSKind()
                      ? "STATIC"
                      : "GLOBAL";
    }
    if (Storage == "GLOBAL")
      L.Out.Globals.push_back(Variable);
    std::string Text = Variable ? Variable->getNameAsString() : "this";
    std::string Name = Host.fresh(Text, "variable");
    bool HasSize = !Variable || !objectType(Variable)->isIncompleteType();
    Host.line(
        "const offloadcc_variable {} = {};", Name,
        HasSize && Text == Object
            ? fmt::format("OFFLOADCC_VARIABLE(OFFLOADCC_{}, {})", Storage, Text)
            : record({{"name", stringLiteral(Text)},
                      {"address", "(void *)&" + Object},
                      {"size", HasSize ? "sizeof(" + Object + ")" : "0"},
                      {"storage", "OFFLOADCC_" + Storage}}));
    return Known = "&" + Name;
  }

  /// Says where in the user's variables \p Ref starts from.
  RefText place(RefText Ref, const Expr *Base) {
    if (const Expr *Root = rootOf(Base))
      Ref.Variable = variable(variableOf(Root), Root);
    const Expr *Pointer = Ref.Pointer != "0" ? nullptr
                          : isa<CXXThisExpr>(Base->IgnoreParenImpCasts())
                              ? Base->IgnoreParenImpCasts()
                              : lastPointerTo(Base);
    if (Pointer && isa<CXXThisExpr>(Pointer))
      Ref.Pointer = "(void *)&offloadcc_this";
    else if (Pointer && Pointer->isLValue())
      Ref.Pointer = "(void *)&" + Host.spell(Pointer);
    return Ref;
  }

  /// The runtime translates a value that equals a marked function's address,
  /// which without PIE is a small number.
  void markNumber(std::vector<std::string> &Flags, QualType Type,
                  const std::string &Object) {
    Type = Type.getNonReferenceType();
    if (Type->isPointerType())
      return;
    if (Type->isDependentType()) {
      // The classes of integers come before it.
      constexpr int PointerClass = 5;
      Flags.push_back(fmt::format(
          "(__builtin_classify_type({}) < {} ? OFFLOADCC_NUMBER : 0U)", Object,
          PointerClass));
    } else if (!Type->isIncompleteType() && Type->isConstantSizeType() &&
               P.Context.getTypeSize(Type) ==
                   P.Context.getTypeSize(P.Context.VoidPtrTy) &&
               !mayHoldAddress(Type)) {
      Flags.emplace_back("OFFLOADCC_NUMBER");
    }
  }

  /// \p Variable may be null.
  static void markReference(std::vector<std::string> &Flags,
                            const VarDecl *Variable) {
    if (Variable && Variable->getType()->isReferenceType())
      Flags.emplace_back("OFFLOADCC_REFERENCE");
  }

  void addImplicitItem(const ImplicitItem &Item) {
    std::vector<std::string> Flags = implicitFlags(Item);
    if (!Item.namesOnlyPointer() &&
        !(Item.AsValue ? lastPointerTo(Item.Expression) != nullptr
                       : isInBuffer(Item.Expression)))
      Flags.emplace_back("OFFLOADCC_ALLOC | OFFLOADCC_FREE");
    markReference(Flags, Item.Variable);
    if (Item.Variable)
      markNumber(Flags, objectType(Item.Variable),
                 hostName(Host, Item.Variable, Item.Expression));
    else if (!Item.namesOnlyPointer())
      markNumber(Flags, Item.Expression->getType(),
                 Host.spell(Item.Expression));
    RefText Ref = RefWriter(Host, Guard).describe(Item);
    if (!Item.Expression)
      Ref.Variable = variable(Item.Variable, nullptr);
    else
      Ref = place(Ref, Item.Expression);
    Items.push_back(itemText(Flags, Ref.initializer(Host)));
  }

  /// \p Length is the clause's, as a variable or a number, or empty.
  RefText ref(const DataRef &Ref, const std::string &Length) {
    RefWriter Refs(Host, Guard);
    const Expr *Base = Ref.Base.Value;
    QualType Type = Base->getType();
    bool HasElements =
        Length.empty()
            ? isDataPointer(Type) && !Type->getPointeeType()->isIncompleteType()
            : isDataPointer(Type) || Type->isArrayType();
    if (Ref.Dimensions.empty() && HasElements)
      return place(Refs.elements(Base, Ref.Text, Length.empty() ? "1" : Length),
                   Base);
    RefText Described = Refs.describe(Ref);
    // `in(p[4] : length(n))` starts at p[4].
    if (!Length.empty() && Ref.Dimensions.size() == 1 &&
        Ref.Dimensions[0].IsIndex)
      Described.Dimensions = {{Host.spell(Base),
                               Host.index(Ref.Dimensions[0].Start.Value),
                               Length, Described.ElementSize}};
    return place(Described, Base);
  }

  std::string otherRef(const std::optional<DataRef> &Ref,
                       const std::string &Length) {
    return Ref ? "&" + ref(*Ref, Length).declare(Host) : "0";
  }

  /// A modifier covers every variable of its clause, but is evaluated once.
  std::string once(StringRef Stem, StringRef Type, const std::string &Value) {
    if (llvm::all_of(Value, llvm::isDigit))
      return Value;
    std::string Name = Host.fresh(Stem);
    Host.line("const {} {} = {};", Type.str(), Name,
              RefWriter(Host, Guard).guarded(Value));
    return Name;
  }

  /// The element of \p Section that goes with the current Row.
  std::string atRow(const DataRef &Section) {
    Dimension Dim =
        Section.Dimensions.empty() ? Dimension() : Section.Dimensions.front();
    return fmt::format("{}[{} + {} * {}]", Host.spell(Section.Base.Value),
                       Host.index(Dim.Start.Value), Row,
                       Host.index(Dim.Stride.Value, "1"));
  }

  /// With `extent`, a modifier may have a section of values, one for each row.
  std::string operand(const DataRef &Value) {
    if (Value.Dimensions.empty())
      return Host.spell(Value.Base.Value);
    assert(Value.Dimensions.size() == 1);
    return atRow(Value);
  }

  std::string alignOf(const Clause &C) {
    return C.With.Align ? "(offloadcc_size)" + operand(*C.With.Align) : "0";
  }

  /// With no `align`, a buffer suits its elements though the host's may not.
  std::string naturalAlign(const DataRef &Ref) {
    constexpr int MallocAlign = 16;
    QualType Type = Ref.Base.Value->getType();
    if (!isDataPointer(Type))
      return "0";
    QualType Element = Type->getPointeeType();
    if (Element->isDependentType())
      return fmt::format(
          "(__alignof__({0}[0]) > {1} ? __alignof__({0}[0]) : 0)",
          Host.spell(Ref.Base.Value), MallocAlign);
    long Bytes = Element->isIncompleteType()
                     ? 0
                     : P.Context.getTypeAlignInChars(Element).getQuantity();
    return std::to_string(Bytes > MallocAlign ? Bytes : 0);
  }

  RefText rowRef(const DataRef &Table, ArrayRef<DataRef> Extent) {
    std::string Pointer = atRow(Table), Size = "sizeof(" + Pointer + "[0])";
    const Expr *Root = rootOf(Table.Base.Value);
    return {shortNameOf(Table.Base.Value),
            Table.Text,
            Pointer,
            Size,
            {{Pointer, "(offloadcc_index)" + operand(Extent[0]),
              "(offloadcc_index)" + operand(Extent[1]), Size}},
            "(void *)&" + Pointer,
            Root ? variable(variableOf(Root), Root) : "0"};
  }

  /// Each pointer in \p Ref is an item. The device's array of them is one too,
  /// which is there as long as any row is.
  void addRows(const Clause &C, const DataRef &Ref, const std::string &Length) {
    const Modifiers &With = C.With;
    if (RowList.empty()) {
      RowList = Host.fresh("rows");
      L.Out.Prototypes += "#include <offloadcc/item_list.h>\n";
      Host.line("offloadcc_item_list {} "
                "__attribute__((cleanup(offloadcc_free_items))) = {{0, 0, 0}};",
                RowList);
    }
    std::string Source = otherRef(Ref, Length);
    std::string Target = otherRef(With.Into, Length);
    bool SendsInto = With.Into && C.copiesIn();
    std::string TableFlags = Host.fresh("flag");
    Host.line("unsigned {} = OFFLOADCC_FREE{};", TableFlags,
              C.Kind == CK::NoCopy ? "" : " | OFFLOADCC_IN");

    Host.line("for (offloadcc_index {0} = 0; {0} < ({1})->dims->length; "
              "++{0}) {{",
              Row, Source);
    std::string Flags = joinFlags(flagsOf(C));
    auto Other = [&](const DataRef &Table, ArrayRef<DataRef> Extent) {
      return "&" + rowRef(Table, Extent).declare(Host);
    };
    std::string Main = rowRef(Ref, With.Extent).initializer(Host), Into = "0",
                Alloc = "0";
    if (With.Into)
      Into = Other(*With.Into,
                   With.IntoExtent.empty() ? With.Extent : With.IntoExtent);
    if (!With.AllocExtent.empty())
      Alloc = Other(SendsInto ? *With.Into : Ref, With.AllocExtent);
    append({itemText({Flags}, Main, Into, Alloc, alignOf(C))});
    Host.line("{0} = ({0} | (({1}) & OFFLOADCC_ALLOC)) & (({1}) | "
              "~(unsigned)OFFLOADCC_FREE);",
              TableFlags, Flags);
    Host.line("}}");

    std::string Table = Host.fresh("table");
    Host.line("offloadcc_item {} = {};", Table,
              itemText({TableFlags}, "*" + (SendsInto ? Target : Source), "0",
                       otherRef(With.Alloc, "")));
    Host.line("offloadcc_append_items(&{}, &{}, ({})->dims->length > 0);",
              RowList, Table, Source);
  }

  void append(const std::vector<std::string> &More) {
    Host.line("offloadcc_append_items(&{}, {});", RowList,
              declareItems(Host, More).arguments());
  }

  List declareAllItems() {
    if (RowList.empty())
      return declareItems(Host, Items);
    append(Items);
    return {RowList + ".items", RowList + ".item_count"};
  }

  std::vector<std::string> flagsOf(const Clause &C) {
    std::vector<std::string> Flags;
    for (auto [Wanted, Name] :
         {std::pair{C.copiesIn(), "OFFLOADCC_IN"},
          {C.copiesOut(), "OFFLOADCC_OUT"},
          {C.With.TargetPtr, "OFFLOADCC_TARGETPTR"},
          {C.With.Preallocated, "OFFLOADCC_PREALLOCATED"}})
      if (Wanted)
        Flags.emplace_back(Name);
    for (auto [Condition, Name] :
         {std::pair{&C.With.AllocIf, "OFFLOADCC_ALLOC"},
          {&C.With.FreeIf, "OFFLOADCC_FREE"}})
      if (!*Condition) {
        if (C.Kind != CK::NoCopy)
          Flags.emplace_back(Name);
      } else if (std::string Value = operand(**Condition); Value == "1") {
        Flags.emplace_back(Name);
      } else if (Value != "0") {
        Flags.push_back(once("flag", "unsigned",
                             fmt::format("({} ? {} : 0U)", Value, Name)));
      }
    return Flags;
  }

  /// The rows of \p Rows that hold \p Scalars.
  std::string inRows(const Expr *Rows, const std::string &Scalars) {
    std::string Line = Host.spell(Rows) + "[0]", Scalar = Line;
    for (const ArrayType *Array =
             Rows->getType()->getPointeeType()->getAsArrayTypeUnsafe();
         Array; Array = Array->getElementType()->getAsArrayTypeUnsafe())
      Scalar += "[0]";
    return fmt::format(
        "({0} ? offloadcc_trips({0} - 1, sizeof({1}) / sizeof({2})) : 0)",
        Scalars, Line, Scalar);
  }

  void addClauseItems() {
    for (const Clause &C : D.Clauses) {
      if (!C.mapsData())
        continue;
      std::string Length = C.With.Length ? once("length", "offloadcc_index",
                                                Host.index(C.With.Length.Value))
                                         : "";
      if (!C.With.Extent.empty()) {
        for (const DataRef &Ref : C.Refs)
          addRows(C, Ref, Length);
        continue;
      }
      std::vector<std::string> Flags = flagsOf(C);
      std::string Align = alignOf(C);
      for (const DataRef &Ref : C.Refs) {
        QualType Type = Ref.Base.Value->getType();
        std::vector<std::string> Own = Flags;
        if (isInBuffer(Ref.Base.Value) && !C.With.Into)
          Own.resize(C.copiesIn() + C.copiesOut());
        if (Length.empty() && Ref.Dimensions.empty() && C.copiesIn() &&
            Type->isPointerType() && Type->getPointeeType()->isCharType())
          Own.emplace_back("OFFLOADCC_STRING");
        else if (lacksLength(P, {&D, &C, &Ref}))
          Own.emplace_back("OFFLOADCC_PRESENT");
        if (C.Kind == CK::Copy && mayBeConstant(Ref.Base.Value))
          Own.emplace_back("OFFLOADCC_CONSTANT");
        markReference(Own, variableOf(Ref.Base.Value));
        if (Ref.Dimensions.empty())
          markNumber(Own, Type, Host.spell(Ref.Base.Value));
        std::string Count = countsScalars(C.With.Length.Value, Type)
                                ? inRows(Ref.Base.Value, Length)
                                : Length;
        std::string Main = ref(Ref, Count).initializer(Host),
                    Into = otherRef(C.With.Into, Count);
        const DataRef &OnDevice =
            C.With.Into && C.copiesIn() ? *C.With.Into : Ref;
        Items.push_back(
            itemText(Own, Main, Into, otherRef(C.With.Alloc, ""),
                     C.With.Align ? Align : naturalAlign(OnDevice)));
      }
    }
  }

  std::string directive() {
    std::vector<std::string> Flags, Waits;
    if (!Guard.empty())
      Flags.push_back(fmt::format("({} ? 0U : OFFLOADCC_DISABLED)", Guard));
    if (D.has(CK::Optional) ||
        (P.Opts.Offload == OffloadMode::Optional && !D.has(CK::Mandatory)))
      Flags.emplace_back("OFFLOADCC_OPTIONAL");
    if (D.has(CK::Signal))
      Flags.emplace_back("OFFLOADCC_HAS_SIGNAL");
    if (D.has(CK::Stream))
      Flags.emplace_back("OFFLOADCC_HAS_STREAM");
    for (const Clause &Wait : D.all(CK::Wait))
      for (const Operand &Tag : Wait.Arguments)
        Waits.push_back(Host.index(Tag.Value));
    const Expr *Device = D.argument(CK::Target),
               *Status = D.argument(CK::Status);
    std::string Site = L.site(Host), Name = Host.fresh("directive");
    List ItemList = declareAllItems();
    List WaitList =
        declareList(Host, "offloadcc_index", Host.fresh("waits"), Waits);
    Host.line("const offloadcc_leo_directive {} = {};", Name,
              record({{"site", Site},
                      {"flags", joinFlags(Flags)},
                      {"frame", "offloadcc_frame_"},
                      {"device", Device ? Host.integer(Device) : "-1"},
                      {"items", ItemList.Name},
                      {"item_count", ItemList.Count},
                      {"status", Status ? "&" + Host.spell(Status) : "0"},
                      {"signal", Host.index(D.argument(CK::Signal))},
                      {"stream", Host.index(D.argument(CK::Stream))},
                      {"waits", WaitList.Name},
                      {"wait_count", WaitList.Count}}));
    return Name;
  }

  const Lowering &L;
  const Program &P;
  const Construct &D;
  Code Host;
  /// The variable that holds the value of `if`.
  std::string Guard;
  std::vector<std::string> Items;
  /// The offloadcc_item_list, if a clause has `extent`.
  std::string RowList;
  std::map<const VarDecl *, std::string> Variables;
};

} // namespace

void lowerLEO(const Lowering &L) { Writer(L).run(); }

} // namespace offloadcc
