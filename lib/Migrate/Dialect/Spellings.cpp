// What changes word for word, in every branch and macro of the user's files.
#include "Dialect.h"
#include "PragmaSite.h"
#include "Rewrite.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/Builtins.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSwitch.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

bool namesVendor(StringRef Macro) {
  return llvm::is_contained({"__INTEL_COMPILER", "__PGI", "__NVCOMPILER"},
                            Macro);
}

bool isMic(StringRef Word) { return Word == "mic" || Word == "MIC"; }

class Speller {
public:
  Speller(Unit &U, const RawFile &File) : U(U), File(File) {}

  void run() {
    for (const RawDirective &Line : File.Directives)
      if (!File.isDisabled(Line.begin()))
        translateInclude(Line);
    for (size_t At = 0; At < File.Tokens.size(); ++At)
      if (File.Tokens[At].isWord())
        At = translateWord(At);
  }

private:
  Span spanOf(size_t First, size_t Last) const {
    return {&File, File.Tokens[First].Offset, File.Tokens[Last].end()};
  }

  void translateInclude(const RawDirective &Line) {
    StringRef Name = includedName(File, Line);
    std::optional<StringRef> Standard = standardHeaderFor(Name);
    // glibc has dropped this one, and we supply it empty.
    if (Name == "sys/sysctl.h" && U.P.Opts.Icc &&
        !U.Files.isSkipped(File, Line.begin()))
      Standard = "";
    if (!Standard || llvm::any_of(U.Files.all(), [&](const RawFile *Own) {
          return StringRef(Own->Path).ends_with(("/" + Name).str());
        }))
      return;
    bool IsThere =
        llvm::any_of(File.Directives, [&](const RawDirective &Other) {
          // Any conditional that holds the other must hold this one too.
          return includedName(File, Other) == *Standard &&
                 Other.begin() < Line.begin() &&
                 llvm::all_of(
                     File.Conditionals,
                     [&](const Conditional &Group) {
                       return !Group.branchAt(Other.begin()) ||
                              Group.branchAt(Other.begin()) ==
                                  Group.branchAt(Line.begin());
                     });
        });
    Change Made;
    Made.Edits = {Standard->empty() || IsThere
                      ? File.remove(Line.begin(), Line.end())
                      : File.replace(Line.Tokens[2].Offset, Line.end(),
                                     fmt::format("<{}>", Standard->str()))};
    U.commit({File.Path, Line.begin()}, Made);
  }

  /// Returns the last token that it dealt with.
  size_t translateWord(size_t At) {
    StringRef Word = File.word(At);
    // A repair declared this, so that our parse takes `restrict` for a name.
    if (Word == "offloadcc_names" && File.word(At - 1) == "struct")
      U.commit(spanOf(At - 1, File.closing(At + 1) + 1).remove());
    bool IsAttribute = Word == "__attribute__" || Word == "__attribute";
    bool IsSpecial = IsAttribute || Word == "__declspec" ||
                     Word.starts_with("cilk_") || Word == "TARGET_ATTRIBUTE" ||
                     becomesOpenMPMacro(U, Word);
    if (!IsSpecial || File.isDisabled(File.Tokens[At].Offset))
      return At;
    const RawDirective *Line = File.directiveAt(File.Tokens[At].Offset);
    if (Line && Line->word(0) == "define" &&
        &Line->Tokens[2] == &File.Tokens[At])
      return At;
    if (IsAttribute || Word == "__declspec")
      return translateAttributes(At, IsAttribute ? At + 2 : At + 1);
    if (becomesOpenMPMacro(U, Word)) {
      translateTest(At, Line);
      return At;
    }
    const Preprocessor &PP = U.P.Tokens.PP;
    const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Word));
    if (!Macro || !U.isOurs(Macro->getDefinitionLoc()))
      return At;
    Span Text = spanOf(At, At);
    U.commit(Word == "cilk_for"    ? Text.replace("for")
             : Word == "cilk_sync" ? Text.replace("(void)0")
                                   : Text.remove());
    if (Word == "cilk_for")
      U.note(Text.place(),
             "this loop runs in order; 'omp parallel for' would share it");
    return At;
  }

  void translateTest(size_t At, const RawDirective *Line) {
    Span Text = spanOf(At, At);
    bool IsCompared = llvm::any_of(
        std::array{File.word(At - 1), File.word(At + 1)}, [](StringRef Next) {
          return llvm::is_contained({"<", ">", "<=", ">=", "==", "!=", "/"},
                                    Next);
        });
    if (Line && Line->word(0) == "undef")
      return;
    // A date of OpenACC's before its first version only asks whether it is on.
    int64_t Date = 0;
    bool IsMinimum = File.word(At + 1).starts_with(">") && Line &&
                     !File.word(At + 2).getAsInteger(10, Date) && Date < 202211;
    if (IsMinimum && Text.text() == "_OPENACC")
      U.commit(spanOf(At, At + 2).replace("defined(_OPENMP)"));
    else if (Text.text() == "__INTEL_OFFLOAD" &&
             (!Line || Line->word(0) == "define"))
      U.commit(Text.replace("1"));
    else if (Line && !IsCompared)
      U.commit(Text.replace("_OPENMP"));
    else if (!namesVendor(Text.text()) && !U.Files.isSkipped(File, Text.Begin))
      U.decline(Text.place(),
                fmt::format("the value of '{}' means nothing in OpenMP",
                            Text.text().str()),
                "test or print '_OPENMP' instead");
  }

  /// \p Open is the innermost parenthesis around the list.
  size_t translateAttributes(size_t At, size_t Open) {
    bool IsDeclspec = Open == At + 1;
    size_t Last = File.closing(At + 1);
    if (File.word(Open) != "(" || Last >= File.Tokens.size())
      return At;
    std::vector<std::string> Kept;
    bool Changes = false;
    for (size_t Name = Open + 1; Name < File.closing(Open); ++Name) {
      if (File.word(Name) == ",")
        continue;
      size_t End = File.word(Name + 1) == "(" ? File.closing(Name + 1) : Name;
      StringRef Kind = File.word(Name);
      // A macro may stand for `mic`, where `target` has no string.
      bool IsMark =
          Kind == "target" && End > Name &&
          (isMic(File.word(Name + 2)) || !File.word(Name + 2).starts_with('"'));
      // What only Microsoft's compiler knows is under a test for it.
      if (IsDeclspec && !IsMark && Kind != "align" && Kind != "vector" &&
          U.Files.isSkipped(File, File.Tokens[Name].Offset))
        return Last;
      Changes |= IsDeclspec || IsMark || Kind == "align" || Kind == "vector";
      if (Kind == "align")
        Kept.push_back("aligned" + File.joined(Name + 1, End));
      else if (!IsMark && Kind != "vector")
        Kept.push_back(File.joined(Name, End));
      Name = End;
    }
    Span Text = spanOf(At, Last);
    if (!Changes ||
        (IsDeclspec && !Kept.empty() && U.Files.isSkipped(File, Text.Begin) &&
         File.Text.contains("_MSC_VER")))
      return Last;
    std::string New =
        fmt::format("__attribute__(({}))", llvm::join(Kept, ", "));
    // Before `struct`, it would apply to the variable and not to the type.
    if (!Kept.empty() && IsDeclspec &&
        llvm::is_contained({"struct", "class", "union"}, File.word(Last + 1)) &&
        llvm::any_of(std::array{File.word(Last + 2), File.word(Last + 3)},
                     [](StringRef Next) { return Next == "{" || Next == ":"; }))
      U.commit(
          spanOf(At, Last + 1).replace(File.word(Last + 1).str() + ' ' + New));
    else
      U.commit(Kept.empty() ? Text.remove() : Text.replace(New));
    return Last;
  }

  Unit &U;
  const RawFile &File;
};

/// Keywords, and the pragmas that the front end chose to ignore.
void applyRespellings(Unit &U) {
  const TokenLog &Log = U.P.Tokens;
  for (const auto &[Tokens, Text] : U.Read.Respellings) {
    if (Log[Tokens.First].Is == TokenLog::Role::Pragma) {
      PragmaSite Site(U.Files, Log, Tokens.First);
      if (auto Edits = Site.replace({}, 0);
          Edits && !Log.isPragma(Tokens.First, "offload_attribute"))
        U.commit(Site.Place, {*Edits, {}, {}, {}, {}});
      continue;
    }
    std::string Old = Log.spelling(Tokens.First);
    StringRef New = llvm::StringSwitch<StringRef>(Old)
                        .Case("_Cilk_sync", "(void)0")
                        .Case("__forceinline", "inline")
                        .Cases({"restrict", "__int16", "__int32", "__int64",
                                "_Quad", "_Cilk_for", "_Cilk_spawn"},
                               Text)
                        .Default("");
    Span Written = U.Files.spelled(Log.location(Tokens.First));
    if (New.empty() || !Written || Written.text() != Old)
      continue;
    if (New == "inline" && !U.P.Context.getLangOpts().CPlusPlus)
      New = Text;
    U.commit(Old == "_Cilk_spawn" ? Written.remove()
                                  : Written.replace(New.str()));
  }
}

/// Whether each use of \p Pointer in \p Code is a statement such as `++p`.
bool isOnlyStepped(const Program &P, const Stmt *Code, const VarDecl *Pointer) {
  size_t Steps = 0;
  for (const Stmt *S : statementsIn(P, Code))
    if (const auto *Block = dyn_cast<CompoundStmt>(S))
      Steps += llvm::count_if(Block->body(), [&](const Stmt *Each) {
        return isa<UnaryOperator, CompoundAssignOperator>(Each) &&
               assignedBy(Each) && variableOf(assignedBy(Each)) == Pointer;
      });
  return Steps == llvm::range_size(collectUses(P, Code).of(Pointer));
}

/// Under icc, `omp target` copies a scalar both ways, as in OpenMP 4.0.
void keepOldTargetRule(Unit &U) {
  const Program &P = U.P;
  for (const OMPExecutableDirective *Region : U.OpenMPDirectives) {
    if (!P.Opts.Icc ||
        !isOpenMPTargetExecutionDirective(Region->getDirectiveKind()) ||
        Region->hasClausesOfKind<OMPDefaultmapClause>() ||
        Region->hasClausesOfKind<OMPNowaitClause>() ||
        Region->hasClausesOfKind<OMPDependClause>())
      continue;
    PragmaSite Site = siteOf(U, *Region);
    const Stmt *Code = Region->getRawStmt();
    const Uses &Used = collectUses(P, Code);
    Pragma Added;
    for (const VarDecl *Variable : Used.Changed) {
      if (Used.Declared.contains(Variable))
        continue;
      if (!Added.hasClause("defaultmap(tofrom: scalar)"))
        Added.add("defaultmap(tofrom: scalar)");
      bool IsPointer = Variable->getType()->isPointerType();
      // A pointer that is only moved along needs no device address.
      if (IsPointer)
        Added.list("map(tofrom: ", Variable->getNameAsString());
      if (!Site.addClause("") ||
          (IsPointer && !isOnlyStepped(P, Code, Variable)))
        U.decline(
            Site.Place,
            fmt::format("icc brought '{}' back from this region, and "
                        "OpenMP 5 does not",
                        Variable->getNameAsString()),
            "list it in 'map', or in 'firstprivate' if it need not come back");
    }
    if (std::optional<TextEdit> Edit =
            Site.addClause(llvm::join(llvm::drop_begin(Added.pieces()), " "));
        Edit && !Added.Clauses.empty())
      U.commit(Site.Place, {{*Edit}, {}, {}, {}, {}});
  }
}

/// In standard C a plain `inline` function has no definition to link with, and
/// under icc it needed none; see Icc/Inlines.h.
void defineInlineFunctions(Unit &U) {
  if (!U.P.Opts.Icc || U.P.Context.getLangOpts().CPlusPlus)
    return;
  auto IsPlainInline = [](const FunctionDecl *Function) {
    return Function->isInlineSpecified() &&
           Function->getStorageClass() == SC_None;
  };
  for (const FunctionDecl *Function : U.Functions)
    if (!IsPlainInline(Function) || !Function->isDefined())
      U.learn(Fact::NeedsSymbol, Function);
  for (const FunctionDecl *Function : U.Functions) {
    Span Head =
        U.Files.expanded({Function->getBeginLoc(), Function->getLocation()});
    if (!Head || !Function->isDefined() ||
        !llvm::all_of(Function->redecls(), IsPlainInline))
      continue;
    bool IsShared = U.knows(Fact::NeedsSymbol, Function);
    for (const RawToken &Word : Head.File->tokensIn(Head.Begin, Head.End)) {
      Span Text = {Head.File, Word.Offset, Word.end()};
      if (Word.Text.trim('_') == "inline" &&
          (!IsShared || Head.File == &U.Files.mainFile()))
        U.commit(IsShared ? Text.remove()
                          : Text.replace("static " + Word.Text.str()));
    }
  }
}

/// Old C calls the library's functions with no declaration.
void includeMissingHeaders(Unit &U) {
  Builtin::Context &Builtins = U.P.Context.BuiltinInfo;
  for (auto [Call, In] : U.Calls) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    unsigned Id = Callee && Callee->isImplicit() ? Callee->getBuiltinID() : 0;
    Span Text = U.Files.expanded(Call->getSourceRange());
    if (!Id || !Text || !Builtins.isPredefinedLibFunction(Id) ||
        !Builtins.getHeaderName(Id) ||
        llvm::any_of(Callee->redecls(), [&](const FunctionDecl *Other) {
          return !Other->isImplicit() && U.isUsers(Other);
        }))
      continue;
    Change Made;
    requireHeader(U, *Text.File, Text.Begin,
                  fmt::format("<{}>", Builtins.getHeaderName(Id)), Made);
    U.commit(Text.place(), Made);
  }
}

/// icc returned from the end of a C++ function, where others may crash.
void declineMissingReturns(Unit &U) {
  const Program &P = U.P;
  if (!P.Opts.Icc || !P.Context.getLangOpts().CPlusPlus)
    return;
  for (const FunctionDecl *Function : U.Functions)
    if (Function->doesThisDeclarationHaveABody() && Function->getBody() &&
        !Function->isMain() && !Function->isDependentContext() &&
        !Function->isImplicit() && Function->isUsed() &&
        !Function->getReturnType()->isVoidType() &&
        llvm::none_of(statementsIn(P, Function->getBody()), [](const Stmt *S) {
          const auto *Call = dyn_cast<CallExpr>(S);
          return isa<ReturnStmt, CXXThrowExpr>(S) ||
                 (Call && Call->getDirectCallee() &&
                  Call->getDirectCallee()->isNoReturn());
        }))
      U.decline(U.Files.placeOf(Function->getLocation()),
                fmt::format("'{}' has no 'return', which only icc forgives",
                            Function->getNameAsString()),
                "return a value, or make it 'void'");
}

} // namespace

StringRef includedName(const RawFile &File, const RawDirective &Line) {
  return Line.word(0) == "include" && Line.Tokens.size() > 2
             ? File.Text.slice(Line.Tokens[2].Offset, Line.end()).trim("<>\"")
             : "";
}

std::optional<StringRef> standardHeaderFor(StringRef Ours) {
  return llvm::StringSwitch<std::optional<StringRef>>(Ours)
      .Cases({"openacc.h", "accel.h", "offload.h"}, "omp.h")
      .Cases({"accelmath.h", "mathimf.h"}, "math.h")
      .Cases({"ia32intrin.h", "zmmintrin.h"}, "immintrin.h")
      .Cases({"acc_prof.h", "acc_callback.h", "cilk/cilk.h", "cilk/cilk_api.h",
              "cilk/reducer_opadd.h", "micvec.h", "mic/micvec.h", "dvec.h",
              "fvec.h"},
             "")
      .Default(std::nullopt);
}

bool becomesOpenMPMacro(const Unit &U, StringRef Macro) {
  return Macro == "_OPENACC" || Macro == "__INTEL_OFFLOAD" ||
         (namesVendor(Macro) && U.isDefined(Macro) &&
          U.knows(Fact::TestsVendor));
}

void translateSpellings(Unit &U) {
  // Under another compiler, such a test would drop the directive silently.
  for (const RawFile *File : U.Files.all())
    for (unsigned Offset : findDirectives(*File))
      for (const Conditional &Group : File->Conditionals)
        if (std::optional<size_t> Branch = Group.branchAt(Offset);
            Branch && !U.Files.isSkipped(*File, Offset) &&
            llvm::any_of(
                Group.Lines[*Branch]->Tokens,
                [](const RawToken &Word) { return namesVendor(Word.Text); }))
          U.learn(Fact::TestsVendor);
  for (const RawFile *File : U.Files.all())
    Speller(U, *File).run();
  applyRespellings(U);
  keepOldTargetRule(U);
  defineInlineFunctions(U);
  includeMissingHeaders(U);
  declineMissingReturns(U);
}

} // namespace offloadcc::migrate
