// Repairs the use of names that nothing has declared.
#include "Repairer.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Tooling/Inclusions/StandardLibrary.h"
#include "llvm/ADT/StringSwitch.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

/// The header that declares \p Name, or nothing.
StringRef headerOf(StringRef Scope, StringRef Name) {
  if (auto Known = tooling::stdlib::Symbol::named(Scope, Name))
    return Known->header() ? Known->header()->name() : "";
  if (!Scope.empty())
    return "";
  return llvm::StringSwitch<StringRef>(Name)
      .StartsWith("_SC_", "<unistd.h>")
      .Cases({"sysconf", "sleep", "usleep", "getpid", "gethostname",
              "getpagesize", "getopt", "optarg", "optind", "getcwd", "isatty",
              "unlink", "access"},
             "<unistd.h>")
      .Cases({"cpu_set_t", "sched_setaffinity", "sched_getaffinity",
              "sched_getcpu", "sched_yield"},
             "<sched.h>")
      .Cases({"gettimeofday"}, "<sys/time.h>")
      .Default("");
}

std::string includeLine(StringRef Header) {
  return "#include " + Header.str() + " /* added */";
}

/// icc knows these names with no header.
StringRef intelHeaderOf(StringRef Name) {
  return llvm::StringSwitch<StringRef>(Name)
      .StartsWith("_Offload_", "<offload.h>")
      .StartsWith("OFFLOAD_STATUS_", "<offload.h>")
      .StartsWith("_MM_HINT_", "<immintrin.h>")
      .Default("");
}

/// The C library's functions that return no `int`, and that Clang would call as
/// if they did when no header has declared them.
StringRef resultOf(StringRef Function) {
  return llvm::StringSwitch<StringRef>(Function)
      .Cases({"asctime", "asctime_r", "ctime", "ctime_r", "getenv", "getcwd",
              "realpath", "basename", "dirname", "strsep", "strtok_r",
              "strcasestr", "strptime"},
             "char *")
      .Cases({"localtime", "localtime_r", "gmtime", "gmtime_r"}, "struct tm *")
      .Cases({"mmap", "valloc", "bsearch"}, "void *")
      .Cases({"atof", "difftime", "drand48", "erand48", "omp_get_wtime",
              "omp_get_wtick"},
             "double ")
      .Cases({"atol", "clock", "time", "mktime", "sysconf"}, "long ")
      .Case("atoll", "long long ")
      .Default("");
}

/// Looks in the primary template of each base that depends on a parameter.
bool inherits(const CXXRecordDecl *Class, const IdentifierInfo *Name,
              unsigned Depth = 0) {
  // A template may derive from another instance of itself.
  constexpr unsigned MaxDepth = 8;
  if (!Class->hasDefinition() || Depth > MaxDepth)
    return false;
  return llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
    const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
    if (const auto *Use = Base.getType()->getAs<TemplateSpecializationType>())
      if (const auto *Template = dyn_cast_or_null<ClassTemplateDecl>(
              Use->getTemplateName().getAsTemplateDecl()))
        Parent = Template->getTemplatedDecl();
    return Parent && Parent->hasDefinition() &&
           (llvm::any_of(Parent->getDefinition()->lookup(Name),
                         [](const NamedDecl *Member) {
                           return !isa<TypeDecl>(Member);
                         }) ||
            inherits(Parent, Name, Depth + 1));
  });
}

/// What makes a name in the current function a member of its class.
std::string selfOf(Sema &Actions) {
  const auto *Method =
      dyn_cast_or_null<CXXMethodDecl>(Actions.getCurFunctionDecl());
  return Method && Method->isStatic()
             ? Method->getParent()->getNameAsString() + "::"
             : "this->";
}

} // namespace

bool Repairer::isRestrict(Error At) const {
  return Log.spelling(At.Index) == "restrict";
}

/// `T *restrict)` named a parameter after all. IccDialect learns from this.
void Repairer::declareRestrict(Error) {
  std::string Line = "struct offloadcc_names { int restrict; };";
  if (!isInFile(Line))
    Preamble.insert(Line);
}

bool Repairer::isInheritedMember(Error At) const {
  const Token &Name = Log[At.Index].Token;
  const auto *Method =
      dyn_cast_or_null<CXXMethodDecl>(Actions.getCurFunctionDecl());
  return Method && Method->isTemplated() && Name.is(tok::identifier) &&
         inherits(Method->getParent(), Name.getIdentifierInfo());
}

void Repairer::qualifyMember(Error At) {
  if (Log[At.Index - 1].Token.isOneOf(tok::arrow, tok::coloncolon))
    return;
  std::string Member = selfOf(Actions) + Log.spelling(At.Index);
  Changes.replace({At.Index, At.Index}, Member);
  say(At.Index,
      fmt::format("this member of a dependent base is read as '{}'", Member));
}

/// The C++ library's headers once included many more of each other. This is
/// only under Intel's compiler names: elsewhere, a test of whether a name is
/// declared must fail as usual.
StringRef Repairer::missingHeader(unsigned Name) const {
  if (!Actions.PP.isMacroDefined("__INTEL_COMPILER") ||
      Log[Name].Token.isNot(tok::identifier) ||
      Log[Name - 1].Token.isOneOf(tok::period, tok::arrow))
    return "";
  bool IsStandard = Log[Name - 1].Token.is(tok::coloncolon) &&
                    Log.spelling(Name - 2) == "std";
  StringRef Header = intelHeaderOf(Log.spelling(Name));
  if (Header.empty() && Actions.getLangOpts().CPlusPlus)
    Header = headerOf(IsStandard ? "std::" : "", Log.spelling(Name));
  return Header;
}

bool Repairer::lacksHeader(Error At) const {
  StringRef Header = missingHeader(At.Index);
  return !Header.empty() && !isInFile(includeLine(Header));
}

void Repairer::includeHeader(Error At) {
  StringRef Header = missingHeader(At.Index);
  if (Preamble.insert(includeLine(Header)).second)
    say(At.Index, fmt::format("{} is included for '{}'", Header.str(),
                              Log.spelling(At.Index)));
}

/// True if an earlier parse added \p Line, which then did not help.
bool Repairer::isInFile(const std::string &Line) const {
  const SourceManager &Sources = Log.PP.getSourceManager();
  return Sources.getBufferData(Sources.getMainFileID()).contains(Line);
}

/// Old C headers also included more of each other. Half a pointer is a crash,
/// and an `int` read from a function that returns `double` is a wrong result.
void Repairer::declareImplicitFunctions() {
  for (const TokenLog::Entry &Entry : Log.Entries) {
    if (Entry.Token.isNot(tok::identifier))
      continue;
    IdentifierInfo *Name = Entry.Token.getIdentifierInfo();
    const auto *Function = dyn_cast_or_null<FunctionDecl>(
        Actions.findLocallyScopedExternCDecl(Name));
    // The program may go on to declare a function of its own by that name.
    if (!Function ||
        !llvm::all_of(Function->redecls(), std::mem_fn(&Decl::isImplicit)) ||
        Function->getReturnType() != Actions.Context.IntTy)
      continue;
    StringRef Result = resultOf(Name->getName());
    if (!Result.empty() && Preamble
                               .insert(fmt::format("{}({})();", Result.str(),
                                                   Name->getName().str()))
                               .second)
      say(&Entry - Log.Entries.data(),
          fmt::format("'{}' is taken to be the library's, which returns '{}'",
                      Name->getName().str(), Result.trim().str()));
  }
}

/// icc warns when a `void` function comes after its first call.
void Repairer::declareProcedure(Error At) {
  unsigned Name = At.Index;
  if (Log[Name].Token.isNot(tok::identifier) ||
      Log[Name - 1].Token.isNot(tok::kw_void))
    return;
  const NamedDecl *Called =
      Actions.findLocallyScopedExternCDecl(Log[Name].Token.getIdentifierInfo());
  if (!Called || !Called->isImplicit())
    return;
  say(Name, fmt::format("'{}' is taken to be declared before its first call",
                        Log.spelling(Name)));
  Preamble.insert(fmt::format(
      "{}void {}();", Log[Name - 2].Token.is(tok::kw_static) ? "static " : "",
      Log.spelling(Name)));
}

/// icc does not look up names in a template that the card never runs, so what
/// it has under `__MIC__` may have rotted. Reaching it is an error at the link.
void Repairer::dropHostStatement(Error At) {
  unsigned Name = At.Index;
  const FunctionDecl *Function = Actions.getCurFunctionDecl();
  if (!Function || !Function->isTemplated() ||
      !Actions.PP.isMacroDefined("OFFLOADCC_DEVICE_PASS"))
    return;
  unsigned Start = Log.indexOf(Function->getLocation()), First = Name;
  for (unsigned Index = Start; Index < Name; ++Index)
    if (Log[Index].Is == TokenLog::Role::Pragma &&
        StringRef(Log.line(Index).Text).starts_with("offload"))
      return;
  while (Log[First - 1].Is == TokenLog::Role::Code && First > Start &&
         !Log[First - 1].Token.isOneOf(tok::semi, tok::l_brace, tok::r_brace))
    --First;
  if (!Actions.getCurScope()->isCompoundStmtScope() || First == Start ||
      !Log[First].Token.isOneOf(tok::identifier, tok::star))
    return;
  PresumedLoc Place =
      Log.PP.getSourceManager().getPresumedLoc(Log.location(Name));
  std::string Call = fmt::format(
      "{{ extern void offloadcc_undeclared_{0}() "
      "__attribute__((__error__({1}))); "
      "offloadcc_undeclared_{0}(); }}",
      Name,
      stringLiteral(fmt::format("{}:{}: use of undeclared identifier '{}'",
                                Place.getFilename(), Place.getLine(),
                                Log.spelling(Name))));
  Deferred.emplace_back([this, First, Call] {
    Changes.replace({First, endOfScope(First, tok::semi)}, Call);
  });
}

} // namespace offloadcc
