// A parse sees one branch of each conditional, but the files must stay right in
// the others. So the driver parses them again, with the macros that reach each
// skipped branch that has a directive or lies in a region.
#include "Dialect.h"
#include "PragmaSite.h"
#include "offloadcc/Icc/DeviceMacros.h"
#include "offloadcc/Migrate/Migrate.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace offloadcc {
namespace migrate {
namespace {

/// Finds values of macros under which a condition has a wanted value. It knows
/// `defined`, `!`, `&&`, `||` and a comparison with a number.
class Solver {
public:
  Solver(const Unit &U, Configuration &Wanted) : U(U), Macros(Wanted.Macros) {}

  bool solve(const RawDirective &Line, bool Wanted) {
    StringRef Name = Line.word(0);
    if (Name == "else")
      return true;
    if (Name.ends_with("def"))
      return define(Line.word(1), Wanted != Name.ends_with("ndef"), "1");
    return solve(Line.Tokens.drop_front(2), Wanted);
  }

private:
  using Words = ArrayRef<RawToken>;

  static std::vector<Words> split(Words Test, StringRef Operator) {
    std::vector<Words> Parts;
    size_t First = 0;
    int Depth = 0;
    for (auto [At, Word] : llvm::enumerate(Test)) {
      Depth += (Word.Text == "(") - (Word.Text == ")");
      if (!Depth && Word.Text == Operator)
        Parts.push_back(
            Test.take_front(At).drop_front(std::exchange(First, At + 1)));
    }
    Parts.push_back(Test.drop_front(First));
    return Parts;
  }

  bool solve(Words Test, bool Wanted) {
    for (StringRef Operator : {"||", "&&"})
      if (std::vector<Words> Parts = split(Test, Operator); Parts.size() > 1) {
        auto Solve = [&](Words Part) { return solve(Part, Wanted); };
        return Wanted == (Operator == "&&") ? llvm::all_of(Parts, Solve)
                                            : llvm::any_of(Parts, Solve);
      }
    if (Test.empty())
      return false;
    StringRef First = Test.front().Text;
    if (First == "!")
      return solve(Test.drop_front(), !Wanted);
    if (First == "(" && Test.back().Text == ")")
      return solve(Test.drop_front().drop_back(), Wanted);
    if (First == "defined" && Test.size() > 1)
      return define(Test[Test.size() > 2 ? 2 : 1].Text, Wanted, "1");
    if (Test.size() == 1)
      return Test.front().isWord() ? assign(First, Wanted)
                                   : (First != "0") == Wanted;
    int64_t Number = 0;
    if (Test.size() != 3 || !Test.front().isWord() ||
        Test[2].Text.getAsInteger(0, Number))
      return false;
    StringRef Operator = Test[1].Text;
    for (int64_t Value : {Number, Number + 1, Number - 1})
      if (Wanted ==
          (Value == Number  ? Operator != "!=" && Operator.ends_with("=")
           : Value > Number ? Operator == "!=" || Operator.starts_with(">")
                            : Operator == "!=" || Operator.starts_with("<")))
        return assign(First, Value);
    return false;
  }

  /// The macros of the compiler and the machine are not the user's to set.
  bool isFixed(StringRef Name) const {
    return Name.starts_with("__") || Name.starts_with("_OPEN") ||
           Name.starts_with("_WIN") || Name.starts_with("_MSC");
  }

  bool define(StringRef Name, bool Wanted, StringRef Value) {
    bool IsDefined = U.isDefined(Name);
    if (isFixed(Name))
      return IsDefined == Wanted;
    if (!Wanted)
      Macros[Name.str()] = std::nullopt;
    else if (!IsDefined || !Macros.contains(Name.str()))
      Macros[Name.str()] = Value;
    return true;
  }

  bool assign(StringRef Name, int64_t Value) {
    if (!isFixed(Name))
      Macros[Name.str()] = std::to_string(Value);
    return !isFixed(Name) || U.isDefined(Name) == (Value != 0);
  }

  const Unit &U;
  decltype(Configuration::Macros) &Macros;
};

/// Offers a configuration that takes the outermost skipped branch around
/// \p Offset.
void offerConfiguration(Unit &U, const RawFile &File, unsigned Offset) {
  for (const Conditional &Group : File.Conditionals) {
    std::optional<size_t> Branch = Group.branchAt(Offset);
    if (!Branch ||
        !U.Files.isSkipped(File, File.nextLine(Group.Lines[*Branch]->end())))
      continue;
    Configuration Wanted = U.Input.Variation;
    Solver Search(U, Wanted);
    for (size_t Index = 0; Index <= *Branch; ++Index)
      if (!Search.solve(*Group.Lines[Index], Index == *Branch))
        return;
    if (Wanted != U.Input.Variation)
      U.Result.OtherConfigurations.insert(Wanted);
    return;
  }
}

/// Whether the branch of \p Offset was never compiled with directives on.
bool isForOtherCompilers(const Unit &U, const RawFile &File, unsigned Offset) {
  return llvm::any_of(File.Conditionals, [&](const Conditional &Group) {
    std::optional<size_t> Branch = Group.branchAt(Offset);
    if (!Branch ||
        !U.Files.isSkipped(File, File.nextLine(Group.Lines[*Branch]->end())))
      return false;
    const RawDirective &Test = *Group.Lines.front();
    return Test.word(2).empty() &&
           (becomesOpenMPMacro(U, Test.word(1)) ||
            llvm::is_contained(DeviceMacros, Test.word(1)));
  });
}

/// Whether \p Offset is skipped because `_OPENMP` alone is defined.
bool isHiddenByOpenMP(const Unit &U, const RawFile &File, unsigned Offset) {
  return llvm::any_of(File.Conditionals, [&](const Conditional &Group) {
    std::optional<size_t> Branch = Group.branchAt(Offset);
    const RawDirective &Test = *Group.Lines.front();
    return Branch &&
           U.Files.isSkipped(File,
                             File.nextLine(Group.Lines[*Branch]->end())) &&
           llvm::any_of(
               Test.Tokens,
               [](const RawToken &Word) { return Word.Text == "_OPENMP"; }) &&
           llvm::all_of(Test.Tokens.drop_front(2), [](const RawToken &Word) {
             return !Word.isWord() || Word.Text == "defined" ||
                    Word.Text == "_OPENMP";
           });
  });
}

bool looksLikeRoutine(const RawFile &File, size_t At) {
  StringRef Word = File.word(At);
  return File.word(At + 1) == "(" &&
         (Word.starts_with("_Offload_") ||
          llvm::any_of(
              ArrayRef<StringRef>{
                  "acc_get_", "acc_set_", "acc_init", "acc_shutdown",
                  "acc_malloc", "acc_free", "acc_copy", "acc_create",
                  "acc_delete", "acc_update", "acc_wait", "acc_memcpy",
                  "acc_map_data", "acc_deviceptr", "acc_on_device"},
              [&](StringRef Start) { return Word.starts_with(Start); }));
}

class Imposer : public PPCallbacks {
public:
  Imposer(Preprocessor &PP, const Configuration &Wanted)
      : PP(PP), Macros(Wanted.Macros) {}

private:
  /// The command line has set the macro already; the source must not undo that.
  void restore(const Token &Name) {
    IdentifierInfo *Macro = Name.getIdentifierInfo();
    auto Wanted = Macros.find(Macro->getName().str());
    if (Wanted == Macros.end())
      return;
    if (!Wanted->second)
      return PP.appendMacroDirective(
          Macro, new (PP.getPreprocessorAllocator())
                     UndefMacroDirective(Name.getLocation()));
    if (PP.getSourceManager().isWrittenInCommandLineFile(Name.getLocation()))
      Given[Macro] = PP.getMacroInfo(Macro);
    else if (MacroInfo *Value = Given.lookup(Macro))
      PP.appendDefMacroDirective(Macro, Value, Name.getLocation());
  }

  void MacroDefined(const Token &Name, const MacroDirective *) override {
    restore(Name);
  }

  Preprocessor &PP;
  const decltype(Configuration::Macros) &Macros;
  llvm::DenseMap<IdentifierInfo *, MacroInfo *> Given;
};

} // namespace

void findUnreached(Unit &U) {
  for (const RawFile *File : U.Files.all()) {
    std::vector<unsigned> Places = findDirectives(*File);
    for (auto [At, Word] : llvm::enumerate(File->Tokens))
      if (Word.isWord() && looksLikeRoutine(*File, At) &&
          !File->isDisabled(Word.Offset) &&
          U.Files.isSkipped(*File, Word.Offset))
        Places.push_back(Word.Offset);
    for (unsigned Offset : Places) {
      FilePlace Place = {File->Path, Offset};
      if (!U.Files.isSkipped(*File, Offset)) {
        const RawDirective *Line = File->directiveAt(Offset);
        U.Result.Unreached.insert(
            Line && Line->word(0) == "define"
                ? Remark{Place,
                         "nothing uses this macro, so its directive's data is "
                         "unknown",
                         "migrate a file that uses it too, or remove it"}
                : Remark{
                      Place,
                      "nothing instantiates this template, so its types are "
                      "unknown",
                      "migrate a file that instantiates it too, or remove it"});
        if (!U.Result.Changes.contains(Place) &&
            U.P.Context.getLangOpts().CPlusPlus &&
            llvm::none_of(U.Result.Changes, [&](const auto &Entry) {
              return Entry.second.Covers.contains(Place);
            }))
          U.Result.OtherConfigurations.insert({U.Input.Variation.Macros, true});
      } else if (isHiddenByOpenMP(U, *File, Offset)) {
        U.Result.Unreached.insert(
            {Place,
             "a test of '_OPENMP' skips this, and the migrated program always "
             "has OpenMP",
             "test '_OPENACC' or '__INTEL_OFFLOAD' first, or keep just one of "
             "the branches"});
      } else if (!isForOtherCompilers(U, *File, Offset)) {
        U.Result.Unreached.insert(
            {Place, "this is in a branch that could not be compiled",
             "list a command that compiles it in the database too, or remove "
             "it"});
        offerConfiguration(U, *File, Offset);
      }
    }
  }
  // Other code in a region may use other variables.
  for (const Construct &D : U.P.Constructs)
    if (Span Text =
            D.isCompute() ? U.Files.expanded(D.Body->getSourceRange()) : Span())
      for (const RawDirective &Line : Text.File->Directives)
        if (unsigned Next = Text.File->nextLine(Line.end());
            Text.Begin < Line.begin() && Line.begin() < Text.End &&
            (Line.word(0).starts_with("if") ||
             Line.word(0).starts_with("el")) &&
            !Text.File->isDisabled(Next) && U.Files.isSkipped(*Text.File, Next))
          offerConfiguration(U, *Text.File, Next);
}

} // namespace migrate

void keepError(const TokenLog &Tokens, SourceLocation Where,
               const std::string &Error, Migration &Result) {
  using namespace migrate;
  UserFiles Files(Tokens);
  Span Text = Files.spelled(Where);
  const RawDirective *Line =
      Text ? Text.File->directiveAt(Text.Begin) : nullptr;
  if (!Line || Line->word(0) != "pragma")
    return;
  const RawFile &File = *Text.File;
  FilePlace Place = {File.Path, Line->begin()};
  std::string Words = File.joined(File.tokenAt(Line->Tokens[2].Offset),
                                  File.tokenAt(Line->Tokens.back().Offset));
  Change Made;
  Made.Edits = {File.replace(Line->begin(), Line->end(),
                             "#error " + stringLiteral(Words + ": " + Error))};
  Made.Notes = {{Place,
                 "this is now an '#error', as it was an error in its "
                 "own branch: " +
                     Error,
                 ""}};
  Result.Invalid.try_emplace(Place, Made);
}

void imposeConfiguration(Preprocessor &PP, const Configuration &Wanted) {
  PP.addPPCallbacks(std::make_unique<migrate::Imposer>(PP, Wanted));
}

} // namespace offloadcc
