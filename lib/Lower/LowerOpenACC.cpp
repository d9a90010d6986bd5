// The host's side of each OpenACC directive.
#include "RegionData.h"
#include "offloadcc/Analysis/Syntax/PointerValues.h"
#include "offloadcc/Plan/DeviceTypes.h"
#include "offloadcc/Plan/InlinedGlobals.h"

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

  /// For a flexible array member, declares its struct as an offloadcc_variable.
  std::string containerOf(const Expr *Data) {
    const auto *Member = dyn_cast<MemberExpr>(Data);
    if (!Member || !Member->getType()->isArrayType() ||
        !Member->isFlexibleArrayMemberLike(
            P.Context,
            LangOptions::StrictFlexArraysLevelKind::OneZeroOrIncomplete,
            /*IgnoreTemplateOrMacroSubstitution=*/true))
      return "0";
    std::string Name = Host.fresh(shortNameOf(Data), "container");
    std::string Address =
        fmt::format("(void *){}{}", Member->isArrow() ? "" : "&",
                    Host.spell(Member->getBase()));
    Host.line("const offloadcc_variable {} = {};", Name,
              record({{"name", "\"\""},
                      {"address", RefWriter(Host, Guard).guarded(Address)}}));
    return "&" + Name;
  }

  std::string clauseItem(const Clause &C, const DataRef &Ref) {
    const Expr *Base = Ref.Base.Value;
    std::vector<std::string> Flags;
    auto Flag = [&](bool Wanted, const char *Name) {
      if (Wanted)
        Flags.push_back(fmt::format("OFFLOADCC_{}", Name));
    };
    bool Attaches = C.Kind == CK::Attach || C.Kind == CK::Detach;
    Flag(C.copiesIn(), "IN");
    Flag(C.copiesOut(), "OUT");
    Flag(C.Kind == CK::Copy && mayBeConstant(Base), "CONSTANT");
    Flag(C.Kind == CK::Present, "PRESENT");
    Flag(C.Kind == CK::NoCreate || lacksLength(P, {&D, &C, &Ref}), "NO_CREATE");
    Flag(C.Zero, "ZERO");
    Flag(C.AlwaysIn && C.copiesIn(), "ALWAYS_IN");
    Flag(C.AlwaysOut && C.copiesOut(), "ALWAYS_OUT");
    Flag(C.Capture, "OWN_COPY");
    Flag(Attaches, "ATTACH");

    RefWriter Refs(Host, Guard);
    bool NoLength = llvm::all_of(Ref.Dimensions, [](const Dimension &Dim) {
      return !Dim.Length && !Dim.IsIndex;
    });
    bool Bare = Base->getType()->isIncompleteArrayType() ||
                (isDataPointer(Base->getType()) && D.Function);
    if (!Attaches && !(Bare && NoLength)) {
      RefText Section = Refs.describe(Ref);
      Section.Variable = containerOf(Base);
      return itemText(Flags, Section.initializer(Host));
    }
    Flag(!Attaches && !isa<CXXThisExpr>(Base), "BARE_POINTER");
    return itemText(Flags,
                    Refs.elements(Base, Ref.Text, "1").initializer(Host));
  }

  std::vector<std::string> clauseItems() {
    std::vector<std::string> Items;
    for (const Listing &Item : listingsOf(D))
      if (Item.By->Kind != CK::DevicePtr && Item.By->Kind != CK::Link &&
          (D.Function || !Item.Ref->Dimensions.empty() ||
           !Item.base()->getType()->isIncompleteType()) &&
          !listsPointerValue(P, Item))
        Items.push_back(clauseItem(*Item.By, *Item.Ref));
    return Items;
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
    if (D.Kind == DK::Kernels || D.Kind == DK::Serial)
      Flags.push_back("OFFLOADCC_" +
                      StringRef(D.Name).split(' ').first.upper());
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
    std::string Site = L.site(Host), Name = Host.fresh("directive");
    List ItemList = declareItems(Host, Items);
    List WaitList = declareList(Host, "int", Host.fresh("waits"), Waits);
    std::vector<Field> Fields = {{"site", Site},
                                 {"flags", joinFlags(Flags)},
                                 {"items", ItemList.Name},
                                 {"item_count", ItemList.Count}};
    if (!D.has(CK::Async) && Waits.empty() && !D.has(CK::WaitDevice))
      Fields.push_back({"", "OFFLOADCC_SYNCHRONOUS"});
    else
      Fields.insert(
          Fields.end(),
          {{"queue", number(D.argument(CK::Async),
                            D.has(CK::Async) ? "OFFLOADCC_DEFAULT_QUEUE"
                                             : "OFFLOADCC_NO_QUEUE")},
           {"waits", WaitList.Name},
           {"wait_count", WaitList.Count},
           {"wait_device", number(D.argument(CK::WaitDevice), "-1")}});
    Host.line("const offloadcc_acc_directive {} = {};", Name, record(Fields));
    return Name;
  }

  std::string number(const Expr *E, const char *Default) {
    return E ? Host.integer(E) : Default;
  }

  void beginData(const std::string &Directive) {
    Host.line("offloadcc_data_region *{} "
              "__attribute__((cleanup(offloadcc_acc_end_data))) "
              "= offloadcc_acc_begin_data(&{});",
              Host.fresh("data"), Directive);
  }

  void closeConstruct() {
    L.atPragma(Host);
    L.closeBlock();
  }

  void data() {
    openConstruct();
    beginData(directive(clauseItems()));
    closeConstruct();
  }

  void compute() {
    const RegionPlan &Plan = L.Region;
    openConstruct();
    std::vector<std::string> Items = clauseItems();
    llvm::append_range(L.Out.Globals, inlinedGlobals(P, D));
    RegionData Data(L, Plan, Host, Guard);
    Data.addItems(Host, Plan.Items, Items);
    if (Plan.Kernels.size() != 1 ||
        Plan.Kernels[0].Tokens != P.Tokens.statement(D.Body))
      return manyKernels(Plan, Data, Items);
    const Kernel &K = Plan.Kernels.front();
    llvm::append_range(Items, outline(L, K, L.Name, Host));
    Data.addItems(Host, K.Items, Items);
    std::string Reaches = Data.declareReaches(Host, K).arguments();
    Host.line("offloadcc_acc_compute_in(&{}, &offloadcc_launch_, {});",
              directive(Items), Reaches);
    Host.line("}}");
    L.Out.Changes.replaceMoved(K.Tokens, "");
    L.atPragma(Host);
  }

  void manyKernels(const RegionPlan &Plan, const RegionData &Data,
                   const std::vector<std::string> &Shared) {
    std::string Region = directive(Shared);
    for (const ImplicitItem &Scalar : Plan.HostScalars)
      Host.line("offloadcc_acc_check_scalar(&{0}, {1}, (void *)&{2}, "
                "sizeof({2}), {3:d});",
                Region, stringLiteral(nameOf(P, Scalar)),
                Host.spell(Scalar.Expression), Scalar.Out);
    beginData(Region);
    for (const auto &[Number, K] : llvm::enumerate(Plan.Kernels)) {
      Code Launch(P);
      Launch.avoidNamesOf(Host);
      Launch.verbatim(lineMark(P.Tokens, D.Location));
      Launch.line("{{");
      std::vector<std::string> Items =
          outline(L, K, fmt::format("{}_part_{}", L.Name, Number + 1), Launch);
      bool ReturnsScalars =
          !Items.empty() ||
          llvm::any_of(K.Items, std::mem_fn(&ImplicitItem::Out));
      Data.addItems(Launch, K.Items, Items);
      List ItemList = declareItems(Launch, Items);
      Launch.line("const offloadcc_acc_directive offloadcc_step = {};",
                  record({{"site", Region + ".site"},
                          {"flags", Region + ".flags & ~OFFLOADCC_WAIT_ALL"},
                          {"items", ItemList.Name},
                          {"item_count", ItemList.Count},
                          {"queue", Region + ".queue"},
                          {"wait_device", "-1"}}));
      Launch.line(
          "offloadcc_acc_compute_in(&offloadcc_step, &offloadcc_launch_, {});",
          Data.declareReaches(Launch, K).arguments());
      // The host's part of the region, or the next kernel, may read them.
      if (ReturnsScalars && D.has(CK::Async)) {
        Launch.line("const offloadcc_acc_directive offloadcc_wait = {};",
                    record({{"site", Region + ".site"},
                            {"queue", "OFFLOADCC_NO_QUEUE"},
                            {"waits", '&' + Region + ".queue"},
                            {"wait_count", "1"},
                            {"wait_device", "-1"}}));
        Launch.line("offloadcc_acc_wait(&offloadcc_wait);");
      }
      Launch.line("}}");
      L.Out.Changes.replaceMoved(K.Tokens, Launch.str());
    }
    hideHostIndices(L);
    closeConstruct();
  }

  /// The variable that holds the device's address for item \p Number of the
  /// `host_data` construct \p Holder.
  static std::string deviceAddress(const Construct &Holder, size_t Number) {
    std::string Name = shortNameOf(Holder.items()[Number].Ref.Base.Value);
    // The number sets it apart from those of the constructs around this one.
    for (const Construct *Outer = Holder.Parent; Outer; Outer = Outer->Parent)
      if (Outer->Kind == DK::HostData)
        Number += Outer->items().size();
    return derivedName(Name, fmt::format("mapped{}", Number));
  }

  /// That variable, if \p Holder is a `host_data` that lists \p Data.
  static std::optional<std::string> deviceAddress(const Construct &Holder,
                                                  const Expr *Data) {
    for (auto [Number, Item] : llvm::enumerate(Holder.items()))
      if (Item.By.Kind == CK::UseDevice &&
          isSameExpression(Item.Ref.Base.Value, Data))
        return deviceAddress(Holder, Number);
    return std::nullopt;
  }

  /// Declares \p Address as the device's address of the data of \p Ref.
  void useDevice(const DataRef &Ref, const std::string &Directive,
                 const std::string &Address) {
    const Expr *Base = Ref.Base.Value;
    std::string Object = Host.spell(Base);
    std::string Pointer =
        Base->getType()->isPointerType() ? Object : "&" + Object;
    for (const Construct *Outer = D.Parent;
         Outer && Outer->Function == D.Function; Outer = Outer->Parent)
      if (std::optional<std::string> Known = deviceAddress(*Outer, Base)) {
        Pointer = *Known;
        break;
      }
    std::vector<const DataRef *> Listed;
    for (const Listing &Item : listingsCovering(P, D, Base))
      if (!Item.Ref->Dimensions.empty())
        Listed.push_back(Item.Ref);
    ReachText Text{{"OFFLOADCC_REACH_WRITES"}, P.text(Base), Pointer};
    if (!Ref.Dimensions.empty() && Ref.Dimensions.front().Start &&
        !Base->getType()->getPointeeOrArrayElementType()->isIncompleteType()) {
      Text.Flags.emplace_back("OFFLOADCC_REACH_TOUCHED");
      Text.Start = RefWriter(Host, Guard)
                       .guarded(Host.index(Ref.Dimensions[0].Start.Value));
      Text.Length = "1";
      Text.Pitch = fmt::format("sizeof({}[0])", Object);
    }
    std::vector<std::string> Records;
    Text.addRecords(Records, Listed);
    std::string Reaches =
        declareList(Host, "offloadcc_reach",
                    Host.fresh(shortNameOf(Base), "reaches"), Records)
            .arguments();
    Host.line("__typeof__({1}) {0} = "
              "(__typeof__({1}))offloadcc_acc_use_device_in(&{2}, {3});",
              Address, Pointer, Directive, Reaches);
  }

  void hostData() {
    openConstruct();
    std::string Directive = directive({});
    const Uses &Used = collectUses(P, D.Body);
    std::map<std::string, std::string> Shadows;
    for (auto [Number, Item] : llvm::enumerate(D.items())) {
      const Expr *Base = Item.Ref.Base.Value;
      std::string Object = Host.spell(Base), Address = deviceAddress(D, Number);
      if (deviceAddress(D, Base) != Address)
        continue;
      useDevice(Item.Ref, Directive, Address);
      bool IsPointer = Base->getType()->isPointerType();
      // Hiding the name serves the directives inside too.
      if (IsPointer && variableOf(Base) && isValidAsciiIdentifier(Object)) {
        Shadows.emplace(Object, Address);
        continue;
      }
      for (const Use &U : llvm::concat<const Use>(Used.Variables, Used.Members))
        if (U.Where && isSameExpression(U.Where, Base) &&
            !isLeftToInner(U, Used))
          L.Out.Changes.replace(P.Tokens.rangeOf(U.Where->getSourceRange()),
                                IsPointer ? Address : "(*" + Address + ")");
    }
    for (const auto &[Name, Address] : Shadows)
      Host.line("__typeof__({1}) {0} = {1};", Name, Address);
    closeConstruct();
  }

  /// Whether \p U is in a region, or in a `host_data` that lists it again.
  bool isLeftToInner(const Use &U, const Uses &Used) const {
    return llvm::any_of(Used.Constructs, [&](const Construct *Inner) {
      return (Inner->isCompute() || deviceAddress(*Inner, U.Where)) &&
             P.Tokens.statement(Inner->Body)
                 .contains(P.Tokens.indexOf(U.Where->getExprLoc()));
    });
  }

  void declare() {
    if (D.Function) {
      Host.Suffix = "_at" + L.Name.substr(L.Name.rfind('_') + 1);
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
    const std::string &Name = Type->Words.front();
    return fmt::format("{} /* {} */", *deviceTypeNumber(Name),
                       Name == "*" ? "any" : Name);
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
