// The routines of both dialects, and icc's built-in functions.
#include "Dialect.h"
#include "OpenACC/Devices.h"
#include "Rewrite.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

constexpr int64_t DeviceNone = 0, DeviceHost = 2, DeviceRadeon = 5;

/// `$0` is the first argument, `$D` the default device and `$H` the host.
/// Arguments keep their order, and those that the text lacks are dropped.
struct Routine {
  StringRef Name;
  /// Empty for a routine that has nothing left to do.
  StringRef Text;
  /// A header, or the definition of the helper that Text calls.
  StringRef Needs = "<omp.h>";
};

#define MAPPING_HELPER(Name, Result, Const, Body)                              \
  "static inline " Result Name "(" Const "void *host, size_t bytes) {\n"       \
  "  " Const "char *data = (" Const "char *)host;\n" Body "}"

constexpr StringRef Copyin = MAPPING_HELPER(
    "device_copyin", "void *", "const ",
    "#pragma omp target enter data map(to: data[0:bytes])\n"
    "  return omp_get_mapped_ptr(data, omp_get_default_device());\n");
constexpr StringRef Create = MAPPING_HELPER(
    "device_create", "void *", "const ",
    "#pragma omp target enter data map(alloc: data[0:bytes])\n"
    "  return omp_get_mapped_ptr(data, omp_get_default_device());\n");
constexpr StringRef Copyout =
    MAPPING_HELPER("device_copyout", "void ", "",
                   "#pragma omp target exit data map(from: data[0:bytes])\n");
constexpr StringRef CopyoutAll =
    MAPPING_HELPER("device_copyout_finalize", "void ", "",
                   "#pragma omp target update from(data[0:bytes])\n"
                   "#pragma omp target exit data map(delete: data[0:bytes])\n");
constexpr StringRef Delete = MAPPING_HELPER(
    "device_release", "void ", "const ",
    "#pragma omp target exit data map(release: data[0:bytes])\n");
constexpr StringRef DeleteAll =
    MAPPING_HELPER("device_delete", "void ", "const ",
                   "#pragma omp target exit data map(delete: data[0:bytes])\n");
constexpr StringRef UpdateTo =
    MAPPING_HELPER("device_update_to", "void ", "const ",
                   "#pragma omp target update to(data[0:bytes])\n");
constexpr StringRef UpdateFrom =
    MAPPING_HELPER("device_update_from", "void ", "",
                   "#pragma omp target update from(data[0:bytes])\n");
#undef MAPPING_HELPER

constexpr StringRef IsPresent =
    R"(static inline int device_is_present(const void *host, size_t bytes) {
  int device = omp_get_default_device();
  const char *last = (const char *)host + (bytes ? bytes - 1 : 0);
  return omp_target_is_present(host, device) &&
         omp_target_is_present(last, device);
})";
constexpr StringRef DefaultQueue =
    R"(/* Only a number that the program keeps; it orders nothing. */
__attribute__((weak)) __thread int device_default_queue;)";
constexpr StringRef OwnNumber =
    R"(/* 'omp_get_device_num' may give the host's number on a device that is the
   host's processor. */
#pragma omp declare target
__attribute__((weak)) int device_known_number;
static inline int device_own_number(void) {
  return omp_is_initial_device() ? -1 : device_known_number;
}
#pragma omp end declare target

__attribute__((constructor)) static void device_set_own_numbers(void) {
  for (int number = 0; number < omp_get_num_devices(); ++number) {
#pragma omp target device(number)
    device_known_number = number;
  }
})";
constexpr StringRef MaxThreads =
    R"(static inline int device_max_threads(int card) {
  int count = omp_get_num_devices(), threads;
#pragma omp target device(card > 0 && count > 0 ? card % count : 0) map(from: threads)
  threads = omp_get_max_threads();
  return threads;
})";

/// A name that ends in `_async` is looked up without that: as each function
/// that calls one now runs its directives to their ends, so does the call.
constexpr Routine Routines[] = {
    {"acc_get_num_devices", "omp_get_num_devices()"},
    {"acc_set_device_num", "omp_set_default_device($0)"},
    {"acc_get_device_num", "omp_get_default_device()"},
    {"acc_on_device", "!omp_is_initial_device()"},
    {"acc_set_device_type", ""},
    {"acc_set_device", ""},
    {"acc_init", ""},
    {"acc_init_device", "omp_set_default_device($0)"},
    {"acc_shutdown", ""},
    {"acc_shutdown_device", ""},
    {"acc_clear_freelists", ""},
    {"acc_wait", ""},
    {"acc_wait_all", ""},
    {"acc_wait_device", ""},
    {"acc_wait_all_device", ""},
    {"acc_async_wait", ""},
    {"acc_async_wait_all", ""},
    {"acc_set_default_async", "device_default_queue = $0", DefaultQueue},
    {"acc_get_default_async", "device_default_queue", DefaultQueue},
    {"acc_async_test", "1", ""},
    {"acc_async_test_all", "1", ""},
    {"acc_async_test_device", "1", ""},
    {"acc_async_test_all_device", "1", ""},
    {"acc_malloc", "omp_target_alloc($0, $D)"},
    {"acc_free", "omp_target_free($0, $D)"},
    {"acc_deviceptr", "omp_get_mapped_ptr($0, $D)"},
    {"acc_map_data", "omp_target_associate_ptr($0, $1, $2, 0, $D)"},
    {"acc_unmap_data", "omp_target_disassociate_ptr($0, $D)"},
    {"acc_memcpy_to_device", "omp_target_memcpy($0, $1, $2, 0, 0, $D, $H)"},
    {"acc_memcpy_from_device", "omp_target_memcpy($0, $1, $2, 0, 0, $H, $D)"},
    {"acc_memcpy_device", "omp_target_memcpy($0, $1, $2, 0, 0, $D, $D)"},
    {"acc_is_present", "device_is_present($0, $1)", IsPresent},
    {"acc_copyin", "device_copyin($0, $1)", Copyin},
    {"acc_pcopyin", "device_copyin($0, $1)", Copyin},
    {"acc_present_or_copyin", "device_copyin($0, $1)", Copyin},
    {"acc_create", "device_create($0, $1)", Create},
    {"acc_pcreate", "device_create($0, $1)", Create},
    {"acc_present_or_create", "device_create($0, $1)", Create},
    {"acc_copyout", "device_copyout($0, $1)", Copyout},
    {"acc_copyout_finalize", "device_copyout_finalize($0, $1)", CopyoutAll},
    {"acc_delete", "device_release($0, $1)", Delete},
    {"acc_delete_finalize", "device_delete($0, $1)", DeleteAll},
    {"acc_update_device", "device_update_to($0, $1)", UpdateTo},
    {"acc_updatein", "device_update_to($0, $1)", UpdateTo},
    {"acc_update_self", "device_update_from($0, $1)", UpdateFrom},
    {"acc_update_host", "device_update_from($0, $1)", UpdateFrom},
    {"acc_updateout", "device_update_from($0, $1)", UpdateFrom},

    {"_Offload_number_of_devices", "omp_get_num_devices()"},
    {"_Offload_get_device_number", "device_own_number()", OwnNumber},
    {"_Offload_get_physical_device_number", "device_own_number()", OwnNumber},
    {"_Offload_signaled", "1", ""},
    {"_Offload_report", ""},
    {"omp_get_max_threads_target", "device_max_threads($1)", MaxThreads},
    {"__cilkrts_set_param", "0", ""},
    {"__cilkrts_get_nworkers", "1", ""},
    {"__cilkrts_get_worker_number", "0", ""},

    {"_mm_malloc", "_mm_malloc($0, $1)", "<mm_malloc.h>"},
    {"_mm_free", "_mm_free($0)", "<mm_malloc.h>"},
    {"__assume_aligned", ""},
    {"__assume", ""},
    {"_mm_delay_32", ""},
    {"_mm_delay_64", ""},
    {"_rdtsc", "__builtin_ia32_rdtsc()", ""},
    {"_popcnt32", "__builtin_popcount($0)", ""},
    {"_popcnt64", "__builtin_popcountl($0)", ""},
    {"_bit_scan_forward", "__builtin_ctz($0)", ""},
    {"_bit_scan_reverse", "(31 - __builtin_clz($0))", ""},
    {"_InterlockedIncrement", "__sync_add_and_fetch((int *)($0), 1)", ""},
    {"_InterlockedDecrement", "__sync_sub_and_fetch((int *)($0), 1)", ""},
    {"_InterlockedExchangeAdd", "__sync_fetch_and_add((int *)($0), $1)", ""},
};

StringRef adviceFor(StringRef Name) {
  if (Name.contains("cuda"))
    return "use OpenMP's 'interop' directive";
  if (Name.contains("attach") || Name.contains("detach"))
    return "map the pointer's target after its object, which attaches it";
  if (Name.contains_insensitive("mkl_"))
    return "remove it, as MKL no longer offloads by itself";
  if (Name.starts_with("omp_"))
    return "call the plain routine in a 'target' region, or use a clause";
  if (Name.starts_with("_mm") || Name.starts_with("_MM") ||
      Name.contains("vec"))
    return "write a plain loop under 'omp simd', or give -U__MIC__ to keep the "
           "host's branches";
  if (Name.contains("device"))
    return "OpenMP numbers its devices and gives them no kinds; use "
           "'omp_get_num_devices' and 'omp_is_initial_device'";
  return "remove it, or write what it did by hand";
}

class RoutineTranslator {
public:
  explicit RoutineTranslator(Unit &U) : U(U), P(U.P), Log(P.Tokens) {}

  void run() {
    for (auto [Call, In] : U.Calls)
      if (const FunctionDecl *Callee = Call->getDirectCallee();
          Callee && Callee->getIdentifier() &&
          (U.isOurs(Callee->getLocation()) || !Callee->hasBody()))
        translate(*Call, In);
    for (const FunctionDecl *Function : U.Functions) {
      if (!Function->doesThisDeclarationHaveABody())
        continue;
      for (const Stmt *S : statementsIn(P, Function->getBody())) {
        if (const auto *Declaration = dyn_cast<DeclStmt>(S))
          dropDeviceKind(*Declaration, *Function);
        if (const auto *Test = dyn_cast<BinaryOperator>(S))
          translateKindTest(*Test);
      }
    }
    declineTheRest();
  }

private:
  /// The text for \p Call, where it is not that of the table.
  std::optional<StringRef> specialText(StringRef Name, const CallExpr &Call,
                                       Change &Made,
                                       const FilePlace &Place) const {
    if (Name == "acc_set_default_async" && !U.knows(Fact::ReadsDefaultQueue))
      return "";
    if (!Call.getNumArgs() ||
        !(Name == "acc_on_device" || Name == "acc_get_num_devices" ||
          Name.starts_with("acc_set_device") || Name.starts_with("acc_init")))
      return std::nullopt;
    const Expr *Given = Call.getArg(Call.getNumArgs() - 1);
    std::optional<int64_t> Kind = valueOf(P, Given);
    bool IsHost = Kind == DeviceHost,
         IsAbsent = Kind == DeviceNone || Kind == DeviceRadeon;
    if (Name == "acc_on_device" && (IsHost || IsAbsent))
      return IsHost ? "omp_is_initial_device()" : "0";
    if (Name == "acc_get_num_devices" && (IsHost || IsAbsent))
      return IsHost ? "1" : "0";
    // What is left of a variable of that type is declined by itself.
    const Expr *Bare = Given->IgnoreParenImpCasts();
    if (IsHost || (!Kind && !(isa<DeclRefExpr, MemberExpr, CallExpr>(Bare) &&
                              isDeviceKind(Bare))))
      Made.Obstacles.insert(
          {Place, "OpenMP has no kinds of device",
           "choose the host with "
           "'omp_set_default_device(omp_get_initial_device())'"});
    return std::nullopt;
  }

  /// Under `-gpu=managed` the routines map nothing.
  StringRef managedText(const Routine &Row, bool IsStatement) const {
    if (Row.Name == "acc_is_present")
      return "1";
    if (Row.Name == "acc_deviceptr" || Row.Needs == Copyin ||
        Row.Needs == Create)
      return IsStatement ? "" : "((void *)($0))";
    return Row.Needs.contains("#pragma omp target update") ||
                   Row.Needs.contains("#pragma omp target exit")
               ? ""
               : Row.Text;
  }

  bool isStatement(const CallExpr &Call, const FunctionDecl *In) const {
    return In && isa_and_nonnull<CompoundStmt>(P.parent(&Call, In));
  }

  void translate(const CallExpr &Call, const FunctionDecl *In) {
    std::string Written = Log.spelling(
        Log.indexOf(Call.getCallee()->IgnoreParenImpCasts()->getExprLoc()));
    StringRef Name = Written;
    if (Name.starts_with("acc_") && !Name.ends_with("_default_async"))
      Name.consume_back("_async");
    const Routine *Row = std::ranges::find(Routines, Name, &Routine::Name);
    Span Text = U.Files.spelled(Call.getSourceRange());
    if ((Row == std::end(Routines) && Name != "kmp_set_defaults") || !Text)
      return;
    // The call may be an argument that another has dropped.
    if (isDropped(Text.place()) && !Handled.contains(Text.place()))
      return;
    Change Made;
    Routine Chosen = Row != std::end(Routines) ? *Row : Routine{Name, ""};
    if (Name == "kmp_set_defaults" && !U.isOnDevice(Call, In))
      return;
    if (Chosen.Needs == OwnNumber && !U.knows(Fact::ChoosesDevices))
      Chosen = {Name, "(omp_is_initial_device() ? -1 : 0)"};
    if (Chosen.Needs == OwnNumber && (!In || isa<CXXConstructorDecl>(In)))
      Made.Obstacles.insert(
          {Text.place(),
           "a device may construct its globals before it knows its number",
           "ask for the number in a region, and pass it in"});
    if (Chosen.Text == "omp_set_default_device($0)" &&
        mayWrapAround(P, Call.getArg(0))) {
      Chosen.Text = "omp_set_default_device(device_numbered($0))";
      requireHelper(U, *Text.File, "device_numbered", DeviceNumbered, Made);
    }
    if (P.Opts.Managed)
      Chosen.Text = managedText(Chosen, isStatement(Call, In));
    if (P.Opts.Managed && Name == "acc_map_data")
      Made.Obstacles.insert(
          {Text.place(), "under shared memory, OpenMP gives data no other copy",
           "use the host's data"});
    Chosen.Text =
        specialText(Name, Call, Made, Text.place()).value_or(Chosen.Text);
    if (Chosen.Text.contains("omp_") || Chosen.Needs.starts_with("<mm"))
      requireHeader(U, *Text.File, Text.Begin, Chosen.Needs, Made);
    else if (Chosen.Text.starts_with("device_"))
      requireHelper(U, *Text.File,
                    Chosen.Text.substr(0, Chosen.Text.find_first_of("( ")),
                    Chosen.Needs, Made);

    const RawFile &File = *Text.File;
    size_t After = File.tokenAt(Text.End);
    bool HasEffect = false;
    for (auto [Index, Argument] : llvm::enumerate(Call.arguments()))
      HasEffect |= !Chosen.Text.contains(fmt::format("${}", Index)) &&
                   !isStable(P, Argument, nullptr) && !isDeviceKind(Argument);
    if (HasEffect)
      Made.Obstacles.insert(
          {Text.place(),
           fmt::format("an argument of '{}' has a side effect, "
                       "and its translation has no use for it",
                       Written),
           "move that to a statement of its own"});
    else if (Chosen.Text.empty() && isStatement(Call, In) &&
             File.word(After) == ";")
      drop({&File, Text.Begin, File.Tokens[After].end()}, Made);
    else if (Chosen.Text.empty())
      rewrite(Text, "(void)0", Made);
    else
      rewrite(Text, Chosen.Text, Made);
    Handled.insert(Text.place());
    U.commit(Text.place(), Made);
  }

  static bool isDeviceKind(const Expr *E) {
    const EnumDecl *Kinds = E->IgnoreImpCasts()->getType()->getAsEnumDecl();
    return Kinds && Kinds->getName() == "acc_device_t";
  }

  void drop(const Span &Text, Change &Made) {
    Made.Edits.push_back(Text.remove());
    Dropped.push_back(Text);
  }

  bool isDropped(const FilePlace &Place) const {
    return llvm::any_of(Dropped, [&](const Span &Text) {
      return Text.File->Path == Place.File && Text.Begin <= Place.Offset &&
             Place.Offset < Text.End;
    });
  }

  /// Edits only what lies between the arguments that stay, as those may hold
  /// calls of their own.
  void rewrite(const Span &Call, StringRef Pattern, Change &Made) {
    const RawFile &File = *Call.File;
    std::vector<Span> Arguments;
    size_t End = File.tokenAt(Call.End) - 1,
           First = File.tokenAt(Call.Begin) + 2;
    for (size_t At = First; At <= End && First < End; At = File.closing(At) + 1)
      if (At == End || File.word(At) == ",")
        Arguments.push_back({&File,
                             File.Tokens[std::exchange(First, At + 1)].Offset,
                             File.Tokens[At - 1].end()});
    Span Gap = {&File, Call.Begin, Call.End};
    std::string Text;
    auto Close = [&](unsigned At) {
      Gap.End = At;
      auto Bare = [](std::string Words) {
        std::erase_if(Words, llvm::isSpace);
        return Words;
      };
      if (Bare(Gap.text().str()) != Bare(Text))
        Made.Edits.push_back(Gap.replace(Text));
      Dropped.push_back(Gap);
      Text.clear();
    };
    for (; !Pattern.empty(); Pattern = Pattern.drop_front()) {
      if (!Pattern.consume_front("$")) {
        Text += Pattern.front();
      } else if (!llvm::isDigit(Pattern.front())) {
        Text += Pattern.front() == 'D' ? "omp_get_default_device()"
                                       : "omp_get_initial_device()";
      } else if (size_t Index = Pattern.front() - '0';
                 Index < Arguments.size()) {
        Close(Arguments[Index].Begin);
        Gap.Begin = Arguments[Index].End;
      } else {
        Made.Obstacles.insert(
            {Call.place(), "a macro gives this call several of its arguments",
             "write them out"});
      }
    }
    Close(Call.End);
  }

  /// `acc_get_device_type() != acc_device_host` asks whether there is a device.
  void translateKindTest(const BinaryOperator &Test) {
    const auto *Call = dyn_cast<CallExpr>(Test.getLHS()->IgnoreParenImpCasts());
    if (!Test.isEqualityOp() || !Call ||
        !callsLibrary(*Call, {"acc_get_device_type"}))
      return;
    std::optional<int64_t> Kind = valueOf(P, Test.getRHS());
    Span Text = U.Files.spelled(Test.getSourceRange());
    if ((Kind != DeviceHost && Kind != DeviceNone) || !Text)
      return;
    Change Made;
    Made.Edits = {Text.replace(
        fmt::format("omp_get_num_devices() {} 0", Test.getOpcodeStr().str()))};
    requireHeader(U, *Text.File, Text.Begin, "<omp.h>", Made);
    Dropped.push_back(Text);
    U.commit(Text.place(), Made);
  }

  /// Removes `acc_device_t kind = ...;` if no use of it is left.
  void dropDeviceKind(const DeclStmt &Declaration,
                      const FunctionDecl &Function) {
    const auto *Variable = dyn_cast<VarDecl>(*Declaration.decl_begin());
    const EnumDecl *Kinds =
        Variable ? Variable->getType()->getAsEnumDecl() : nullptr;
    Span Text = U.Files.spelled(Declaration.getSourceRange());
    if (!Declaration.isSingleDecl() || !Kinds ||
        Kinds->getName() != "acc_device_t" || !Text ||
        !isa<CompoundStmt>(P.parent(&Declaration, &Function)) ||
        !Variable->hasInit())
      return;
    const auto *Call =
        dyn_cast<CallExpr>(Variable->getInit()->IgnoreParenImpCasts());
    if (Call ? !Call->getDirectCallee() ||
                   !U.isOurs(Call->getDirectCallee()->getLocation())
             : valueOf(P, Variable->getInit()).value_or(DeviceHost) ==
                   DeviceHost)
      return;
    for (const Use &Named : collectUses(P, Function.getBody()).of(Variable))
      if (!Named.Where ||
          !isDropped(U.Files.placeOf(Named.Where->getExprLoc())))
        return;
    Change Made;
    drop(Text, Made);
    U.commit(Text.place(), Made);
  }

  void addOurNames(const DeclContext &Scope, llvm::StringSet<> &Names) const {
    for (const Decl *D : Scope.decls()) {
      if (isa<LinkageSpecDecl>(D) ||
          (isa<EnumDecl>(D) && U.isOurs(D->getLocation())))
        addOurNames(*cast<DeclContext>(D), Names);
      if (const auto *Named = dyn_cast<NamedDecl>(D);
          Named && Named->getIdentifier() && !D->isImplicit() &&
          U.isOurs(D->getLocation()))
        Names.insert(Named->getName());
    }
  }

  void declineTheRest() {
    llvm::StringSet<> Names;
    addOurNames(*P.Context.getTranslationUnitDecl(), Names);
    for (const auto &[Name, Macro] :
         Log.PP.macros(/*IncludeExternalMacros=*/false))
      if (const MacroInfo *Info = Log.PP.getMacroInfo(Name);
          Info && U.isOurs(Info->getDefinitionLoc()) &&
          !Name->getName().starts_with("cilk_") &&
          Name->getName() != "TARGET_ATTRIBUTE" &&
          !Name->getName().starts_with("__"))
        Names.insert(Name->getName());
    for (const Respelling &Each : U.Read.Respellings)
      if (StringRef(Each.Text).starts_with("offloadcc_icc"))
        Names.insert(Log.spelling(Each.Tokens.First));
    // A program may have its own functions of the same names.
    for (const FunctionDecl *Function : U.Functions)
      if (Function->getIdentifier() && Function->isThisDeclarationADefinition())
        Names.erase(Function->getName());
    for (const RawFile *File : U.Files.all())
      for (const RawToken &Word : File->Tokens) {
        FilePlace Place = {File->Path, Word.Offset};
        bool IsRoutine = Word.isWord() && (Word.Text.starts_with("_Offload_") ||
                                           Names.contains(Word.Text));
        const RawDirective *Line =
            IsRoutine ? File->directiveAt(Word.Offset) : nullptr;
        if (!IsRoutine || U.Result.Changes.contains(Place) ||
            isDropped(Place) ||
            (Line &&
             (Line->word(0) != "define" || Line->word(1) == Word.Text)) ||
            File->isDisabled(Word.Offset) ||
            U.Files.isSkipped(*File, Word.Offset))
          continue;
        U.decline(Place,
                  fmt::format("'{}' has no translation here", Word.Text.str()),
                  adviceFor(Word.Text).str());
      }
  }

  Unit &U;
  const Program &P;
  const TokenLog &Log;
  std::set<FilePlace> Handled;
  /// The text that the edits replace.
  std::vector<Span> Dropped;
};

} // namespace

std::string setDefaultQueue(Rewrite &Out, const Expr *Queue) {
  Out.addHelper("device_default_queue", DefaultQueue);
  return "device_default_queue = " + Out.text(Queue) + ';';
}

void translateRoutines(Unit &U) { RoutineTranslator(U).run(); }

} // namespace offloadcc::migrate
