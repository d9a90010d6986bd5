// The host's side of each OpenACC directive.
#include "Items.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace offloadcc {
namespace {

using CK = ClauseKind;
using DK = DirectiveKind;

class Writer {
public:
  explicit Writer(const Lowering &L) : L(L), P(L.P), D(L.D), Host(P) {}

  void run() {
    switch (D.Kind) {
    case DK::Parallel:
    case DK::Kernels:
    case DK::Serial:
      return compute();
    case DK::Data:
      return data();
    case DK::HostData:
      return hostData();
    case DK::Declare:
      return declare();
    case DK::Loop:
      return lowerOrphanedLoop(L);
    case DK::Atomic:
      return lowerAtomic(P, D, L.Out.Changes, L.Allowed, /*InKernel=*/false);
    default:
      return D.Function ? standAlone() : declare();
    }
  }

private:
  /// Opens a construct's block, and works out whether it uses the device.
  void openConstruct() {
    Host.line("{{");
    std::vector<std::string> Tests;
    if (const Expr *If = D.argument(CK::If))
      Tests.push_back(Host.spell(If));
    if (const Clause *Self = D.find(CK::Self))
      Tests.push_back(Self->Arguments.empty()
                          ? "0"
                          : "!" + Host.spell(D.argument(CK::Self)));
    if (Tests.empty())
      return;
    Guard = "offloadcc_on_device";
    Host.line("const int {} = {} ? 1 : 0;", Guard, fmt::join(Tests, " && "));
  }

  std::string clauseItem(const Clause &C, const DataRef &Ref) {
    const Expr *Base = Ref.Base.Value;
    std::vector<std::string> Flags;
    auto Flag = [&](bool Wanted, const char *Name) {
      if (Wanted)
        Flags.push_back(fmt::format("OFFLOADCC_{}", Name));
    };
    // Constant data may lie where nothing can be written.
    bool IsConstant =
        Base->getType()->isPointerType()
            ? Base->getType()->getPointeeType().isConstant(P.Context)
            : Base->getType().isConstant(P.Context);
    bool Attaches = C.Kind == CK::Attach || C.Kind == CK::Detach;
    Flag(C.copiesIn(), "IN");
    Flag(C.copiesOut() && !(IsConstant && C.Kind == CK::Copy), "OUT");
    Flag(C.Kind == CK::Present, "PRESENT");
    Flag(C.Kind == CK::NoCreate, "NO_CREATE");
    Flag(C.Zero, "ZERO");
    Flag(Attaches, "ATTACH");

    RefWriter Refs(Host, Guard);
    bool NoLength = llvm::all_of(Ref.Dimensions, [](const Dimension &Dim) {
      return !Dim.Length && !Dim.IsIndex;
    });
    bool Bare = Base->getType()->isIncompleteArrayType() ||
                (isDataPointer(Base->getType()) && D.Function);
    if (!Attaches && !(Bare && NoLength))
      return itemText(Flags, Refs.describe(Ref).initializer(Host));
    Flag(!Attaches && !isa<CXXThisExpr>(Base), "BARE_POINTER");
    return itemText(Flags,
                    Refs.elements(Base, Ref.Text, "1").initializer(Host));
  }

  std::vector<std::string> clauseItems() {
    std::vector<std::string> Items;
    for (const Clause &C : D.Clauses)
      for (const DataRef &Ref : C.Refs)
        if (C.mapsData() && C.Kind != CK::DevicePtr && C.Kind != CK::Link &&
            (D.Function || !Ref.Dimensions.empty() ||
             !Ref.Base.Value->getType()->isIncompleteType()))
          Items.push_back(clauseItem(C, Ref));
    return Items;
  }

  void addItems(Code &Into, ArrayRef<ImplicitItem> Implicit,
                std::vector<std::string> &Items) const {
    for (const ImplicitItem &Item : Implicit) {
      std::vector<std::string> Flags = {Item.Followed ? "OFFLOADCC_FOLLOWED"
                                                      : "OFFLOADCC_IMPLICIT"};
      if (Item.MustBePresent)
        Flags.emplace_back("OFFLOADCC_PRESENT");
      if (Item.In && !Item.MustBePresent)
        Flags.emplace_back("OFFLOADCC_IN");
      if (Item.Out && !Item.MustBePresent)
        Flags.emplace_back("OFFLOADCC_OUT");
      Items.push_back(itemText(
          Flags, RefWriter(Into, Guard).describe(Item).initializer(Into)));
    }
  }

  /// Declares the offloadcc_acc_directive, and returns its name.
  std::string directive(const std::vector<std::string> &Items) {
    std::vector<std::string> Flags, Waits;
    if (!Guard.empty())
      Flags.push_back(fmt::format("({} ? 0U : OFFLOADCC_ON_HOST)", Guard));
    if (D.has(CK::Finalize))
      Flags.emplace_back("OFFLOADCC_FINALIZE");
    if (D.has(CK::IfPresent))
      Flags.emplace_back("OFFLOADCC_IF_PRESENT");
    if (P.Opts.Managed)
      Flags.emplace_back("OFFLOADCC_MANAGED");
    // The data of an enclosing `data async` may still be on its way.
    for (const Construct *Outer = D.Parent; Outer && !D.has(CK::Async);
         Outer = Outer->Parent)
      if (Outer->has(CK::Async))
        Flags.emplace_back("OFFLOADCC_WAIT_ALL");
    for (const Clause &Wait : D.all(CK::Wait)) {
      if (Wait.Arguments.empty())
        Flags.emplace_back("OFFLOADCC_WAIT_ALL");
      for (const Operand &Queue : Wait.Arguments)
        Waits.push_back(number(Queue.Value, ""));
    }
    std::string Name = Host.fresh("directive"), Site = L.site(Host);
    std::string ItemList = declareList(Host, "offloadcc_item", "items", Items);
    std::string WaitList = declareList(Host, "int", "waits", Waits);
    Host.line("const offloadcc_acc_directive {} = {{{}, {}, {}, {}, {}, {}}};",
              Name, Site, joinFlags(Flags), ItemList,
              number(D.argument(CK::Async), D.has(CK::Async)
                                                ? "OFFLOADCC_DEFAULT_QUEUE"
                                                : "OFFLOADCC_NO_QUEUE"),
              WaitList, number(D.argument(CK::WaitDevice), "-1"));
    return Name;
  }

  std::string number(const Expr *E, const char *Default) {
    return E ? "(int)" + Host.spell(E) : Default;
  }

  void beginData(const std::string &Directive) {
    Host.line("offloadcc_data_region *{} "
              "__attribute__((cleanup(offloadcc_acc_end_data))) "
              "= offloadcc_acc_begin_data(&{});",
              Host.fresh("data"), Directive);
  }

  void closeConstruct() {
    L.atPragma(Host);
    L.Out.Changes.surround(L.range(), "", " }");
  }

  void data() {
    openConstruct();
    beginData(directive(clauseItems()));
    closeConstruct();
  }

  void compute() {
    RegionPlan Plan = planOpenACC(P, D, L.Allowed);
    if (!L.NeedsKernels)
      return;
    openConstruct();
    std::vector<std::string> Items = clauseItems();
    addItems(Host, Plan.Items, Items);
    if (Plan.Kernels.size() != 1 ||
        Plan.Kernels[0].Tokens != P.Tokens.statement(D.Body))
      return manyKernels(Plan, Items);
    const Kernel &K = Plan.Kernels.front();
    llvm::append_range(Items, outline(L, K, L.Name, Host));
    addItems(Host, K.Items, Items);
    Host.line("offloadcc_acc_compute(&{}, &offloadcc_launch_);",
              directive(Items));
    Host.line("}}");
    L.Out.Changes.replace(K.Tokens, "");
    L.atPragma(Host);
  }

  void manyKernels(const RegionPlan &Plan,
                   const std::vector<std::string> &Shared) {
    std::string Region = directive(Shared);
    beginData(Region);
    for (const auto &[Number, K] : llvm::enumerate(Plan.Kernels)) {
      Code Launch(P);
      Launch.Suffix = "of_kernel_";
      Launch.verbatim(lineMark(P.Tokens, D.Location));
      Launch.line("{{");
      std::vector<std::string> Items =
          outline(L, K, fmt::format("{}_part_{}", L.Name, Number + 1), Launch);
      bool ReturnsScalars =
          !Items.empty() ||
          llvm::any_of(K.Items, std::mem_fn(&ImplicitItem::Out));
      addItems(Launch, K.Items, Items);
      std::string ItemList =
          declareList(Launch, "offloadcc_item", "items", Items);
      Launch.line(
          "const offloadcc_acc_directive offloadcc_part = {{{0}.site, "
          "{0}.flags & ~OFFLOADCC_WAIT_ALL, {1}, {0}.queue, 0, 0, -1}};",
          Region, ItemList);
      Launch.line(
          "offloadcc_acc_compute(&offloadcc_part, &offloadcc_launch_);");
      // The host's part of the region, or the next kernel, may read them.
      if (ReturnsScalars && D.has(CK::Async)) {
        Launch.line(
            "const offloadcc_acc_directive offloadcc_wait = {{{0}.site, 0, "
            "0, 0, OFFLOADCC_NO_QUEUE, &{0}.queue, 1, -1}};",
            Region);
        Launch.line("offloadcc_acc_wait(&offloadcc_wait);");
      }
      Launch.line("}}");
      L.Out.Changes.replace(K.Tokens, Launch.str());
    }
    closeConstruct();
  }

  void hostData() {
    openConstruct();
    std::string Directive = directive({});
    const Uses &Used = collectUses(P, D.Body);
    std::vector<std::pair<std::string, std::string>> Shadows;
    for (const Clause &C : D.all(CK::UseDevice))
      for (const DataRef &Ref : C.Refs) {
        const Expr *Base = Ref.Base.Value;
        std::string Object = Host.spell(Base), Address = Host.fresh("device");
        bool IsPointer = Base->getType()->isPointerType();
        std::string Pointer = IsPointer ? Object : "&" + Object;
        Host.line("__typeof__({1}) {0} = "
                  "(__typeof__({1}))offloadcc_acc_use_device(&{2}, "
                  "{3}, (void *){1});",
                  Address, Pointer, Directive, stringLiteral(Ref.Text));
        // Hiding the name serves the directives inside too.
        if (IsPointer && variableOf(Base) && isValidAsciiIdentifier(Object)) {
          Shadows.emplace_back(Object, Address);
          continue;
        }
        for (const Use &U :
             llvm::concat<const Use>(Used.Variables, Used.Members))
          if (U.Where && isSameExpression(U.Where, Base) && !inRegion(U, Used))
            L.Out.Changes.replace(P.Tokens.rangeOf(U.Where->getSourceRange()),
                                  IsPointer ? Address : "(*" + Address + ")");
      }
    for (const auto &[Name, Address] : Shadows)
      Host.line("__typeof__({1}) {0} = {1};", Name, Address);
    closeConstruct();
  }

  bool inRegion(const Use &U, const Uses &Used) const {
    return llvm::any_of(Used.Constructs, [&](const Construct *Inner) {
      return Inner->isCompute() &&
             P.Tokens.statement(Inner->Body)
                 .contains(P.Tokens.indexOf(U.Where->getExprLoc()));
    });
  }

  void declare() {
    if (D.Function) {
      Host.Suffix = L.Name.substr(L.Name.rfind('_') + 1) + '_';
      Host.line(";");
      beginData(directive(clauseItems()));
      return L.atPragma(Host);
    }
    // In C++ it must wait for the initialisers of the variables that it lists.
    bool IsCxx = P.Context.getLangOpts().CPlusPlus;
    Host.line("{}static void {}(void) {{",
              IsCxx ? "" : "__attribute__((constructor)) ", L.Name);
    Host.line("offloadcc_acc_{}(&{});", D.Name, directive(clauseItems()));
    Host.line("}}");
    if (IsCxx)
      Host.line("static const int {0}_done = ({0}(), 1);", L.Name);
    L.atPragma(Host);
  }

  std::string deviceType() const {
    const Clause *Type = D.find(CK::DeviceType);
    if (!Type)
      return "-1";
    StringRef Name = Type->Words.front();
    Name.consume_front("acc_device_");
    // The values of acc_device_t; the user need not include its header.
    int Value = llvm::StringSwitch<int>(Name.lower())
                    .Cases({"default", "*"}, 1)
                    .Cases({"host", "multicore"}, 2)
                    .Case("not_host", 3)
                    .Cases({"nvidia", "tesla"}, 4)
                    .Case("radeon", 5)
                    .Case("cpu", 11)
                    .Default(0);
    if (!Value)
      P.Diags.error(
          Type->Range,
          fmt::format("unknown device type '{}'; use 'nvidia' or 'host'",
                      Name.str()));
    return fmt::format("{} /* {} */", Value, Name == "*" ? "any" : Name.str());
  }

  void manageDevice() {
    std::string Site = L.site(Host), Number = "0";
    if (const Expr *Device = D.argument(CK::DeviceNum)) {
      Host.line("const int offloadcc_number = {};", number(Device, ""));
      Number = "&offloadcc_number";
    }
    if (D.Kind != DK::Set || D.has(CK::DeviceNum) || D.has(CK::DeviceType))
      Host.line("offloadcc_acc_{}({}, {}, {});",
                D.Kind == DK::Set ? "set_device" : D.Name, Site, deviceType(),
                Number);
    if (const Expr *Queue = D.argument(CK::DefaultAsync))
      Host.line("offloadcc_acc_set_default_async({}, {});", Site,
                number(Queue, ""));
  }

  void standAlone() {
    Host.line("{{");
    const Expr *If = D.argument(CK::If);
    if (If)
      Host.line("if ({}) {{", Host.spell(If));
    if (llvm::is_contained({DK::Init, DK::Shutdown, DK::Set}, D.Kind)) {
      manageDevice();
    } else {
      std::string Function = D.Name;
      llvm::replace(Function, ' ', '_');
      Host.line("offloadcc_acc_{}(&{});", Function, directive(clauseItems()));
    }
    if (If)
      Host.line("}}");
    Host.line("}}");
    L.atPragma(Host);
  }

  const Lowering &L;
  const Program &P;
  const Construct &D;
  Code Host;
  /// The variable that says whether `if` and `self` chose the device.
  std::string Guard;
};

} // namespace

void lowerOpenACC(const Lowering &L) { Writer(L).run(); }

} // namespace offloadcc
