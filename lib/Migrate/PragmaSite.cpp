#include "PragmaSite.h"
#include "Text/Layout.h"
#include "offloadcc/Source/Edits.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace offloadcc::migrate {

static bool startsDirective(StringRef Word) {
  return llvm::is_contained({"acc", "offload", "offload_transfer",
                             "offload_wait", "offload_attribute"},
                            Word);
}

PragmaSite::PragmaSite(const UserFiles &Files, const TokenLog &Tokens,
                       unsigned Index) {
  const SourceManager &Sources = Files.Sources;
  SourceLocation Location = Tokens.location(Index);
  Span Start = Files.spelled(Location);
  size_t At = Start ? Start.File->tokenAt(Start.Begin) : 0;
  if (Start && Start.File->Tokens[At].Kind == tok::hash) {
    Text = {Start.File, Start.Begin,
            Start.File->directiveAt(Start.Begin)->end()};
  } else if (Start && Start.File->word(At + 2).starts_with('"') &&
             Start.File->word(At + 3) == ")") {
    Is = Form::Operator;
    Text = {Start.File, Start.Begin, Start.File->Tokens[At + 3].end()};
  } else if (Start && Start.File->word(At + 1) == "(" &&
             Start.File->word(Start.File->closing(At + 1)) == ")") {
    Span Written = {Start.File, Start.Begin,
                    Start.File->Tokens[Start.File->closing(At + 1)].end()};
    if (findInCall(Written, Tokens.line(Index).Text))
      Call = Written;
  }
  for (SourceLocation Inner = Location; !Text && Inner.isMacroID();) {
    if (Sources.isMacroArgExpansion(Inner)) {
      Inner = Sources.getImmediateSpellingLoc(Inner);
      continue;
    }
    SourceRange Caller = Sources.getImmediateExpansionRange(Inner).getAsRange();
    if (Span Written = Files.spelled(Caller);
        Written && findInCall(Written, Tokens.line(Index).Text))
      Call = Written;
    Inner = Caller.getBegin();
  }
  Place =
      Text ? Text.place() : Files.placeOf(Sources.getExpansionLoc(Location));
  IsInMacro = Text && Is != Form::Line && Text.File->directiveAt(Text.Begin);
}

bool PragmaSite::findInCall(const Span &Written, StringRef Expanded) {
  ArrayRef<RawToken> Words = Written.File->tokensIn(Written.Begin, Written.End);
  StringRef Dialect = Expanded.take_while(
      [](char Letter) { return llvm::isAlnum(Letter) || Letter == '_'; });
  for (const RawToken &Word : Words)
    if (Word.Kind == tok::string_literal && Word.Text.trim("\" ") == Expanded) {
      Is = Form::String;
      Text = {Written.File, Word.Offset, Word.end()};
      return true;
    }
  if (Words.size() < 4)
    return false;
  Words = Words.drop_front(2).drop_back();
  // As in `_Pragma(STRING(acc loop))`.
  if (!Prefix && Words.size() > 3 && Words[1].Text == "(" &&
      Words[2].Text == Dialect && Words.back().Text == ")")
    Words = Words.drop_front(2).drop_back();
  StringRef Rest =
      Prefix ? Expanded.drop_front(Dialect.size()).ltrim() : Expanded;
  if (!Words.front().isWord() || !Rest.starts_with(Words.front().Text) ||
      (!Prefix && Words.front().Text != Dialect))
    return false;
  if (!Prefix && Words.size() == 2 &&
      !Rest.drop_front(Dialect.size()).ltrim().starts_with(Words[1].Text)) {
    Prefix = {Written.File, Words[0].Offset, Words[0].end()};
    return false;
  }
  Is = Form::Words;
  Text = {Written.File, Words.front().Offset, Words.back().end()};
  bindParameters(Words, Rest);
  return true;
}

/// Making a string loses where each token came from, so the two are aligned.
void PragmaSite::bindParameters(ArrayRef<RawToken> Pattern,
                                StringRef Expanded) {
  std::string Copy = Expanded.str();
  RawFile Lexed("", Copy);
  size_t Next = 0, End = Lexed.Tokens.size();
  for (size_t Index = 0; Index < Pattern.size(); ++Index) {
    const RawToken &Word = Pattern[Index];
    size_t First = Next, At = Text.File->tokenAt(Word.Offset);
    bool IsSame = Lexed.word(Next) == Word.Text;
    if (!IsSame && !Word.isWord())
      return Bindings.clear();
    // A call of a macro counts as one parameter.
    if (!IsSame && Text.File->word(At + 1) == "(")
      Index =
          std::min(Index + Text.File->closing(At + 1) - At, Pattern.size() - 1);
    StringRef Stop = Index + 1 < Pattern.size() ? Pattern[Index + 1].Text : "";
    // An argument may start with its parameter's name, as `n + 1` does for `n`.
    bool GoesOn = Word.isWord() && Lexed.word(Next + 1) != Stop &&
                  llvm::is_contained({")", "]", ":", ","}, Stop);
    if (IsSame && !GoesOn) {
      ++Next;
      continue;
    }
    do
      Next = Lexed.closing(Next) + 1;
    while (Next < End && Lexed.word(Next) != Stop);
    if (Next > End)
      return Bindings.clear();
    auto &Given = Bindings.emplace_back(
        Text.File->Text.slice(Word.Offset, Pattern[Index].end()),
        std::vector<std::string>());
    for (; First < Next; ++First)
      Given.second.push_back(Lexed.word(First).str());
  }
  std::ranges::sort(Bindings, std::greater(),
                    [](const auto &Each) { return Each.second.size(); });
}

std::string PragmaSite::withParameters(const std::string &Expanded) const {
  RawFile Lexed("", Expanded);
  std::string Result;
  unsigned Done = 0;
  for (size_t At = 0; At < Lexed.Tokens.size(); ++At)
    for (const auto &[Name, Given] : Bindings)
      if (llvm::all_of(llvm::enumerate(Given), [&](auto Word) {
            return Lexed.word(At + Word.index()) == Word.value();
          })) {
        Result += Lexed.Text.slice(Done, Lexed.Tokens[At].Offset).str() + Name;
        At += Given.size() - 1;
        Done = Lexed.Tokens[At].end();
        break;
      }
  return Result + Expanded.substr(Done);
}

const RawDirective *PragmaSite::line() const {
  return Text && Is == Form::Line ? Text.File->directiveAt(Text.Begin)
                                  : nullptr;
}

TextEdit PragmaSite::replaceLine(Lines New, unsigned Next) const {
  const RawFile &File = *Text.File;
  Lines Comments;
  for (auto [Left, Right] :
       llvm::zip(line()->Tokens, llvm::drop_begin(line()->Tokens)))
    if (StringRef Gap =
            File.Text.slice(Left.end(), Right.Offset).trim(" \t\r\n\\");
        !Gap.empty())
      Comments.emplace_back(Gap.str());
  New.insert(New.begin(), Comments.begin(), Comments.end());
  // A last backslash joins an empty line to the directive.
  unsigned End = Text.End;
  while (File.Text.slice(End, File.lineEnd(End)).trim() == "\\")
    End = File.nextLine(End);
  if (New.empty())
    return File.remove(Text.Begin, End);
  Layout Style(File, Next, line());
  Style.indentAsModel();
  bool IsFirst = File.startsLine(Text.Begin);
  std::string Printed = Style.print(New);
  return File.replace(IsFirst ? File.lineStart(Text.Begin) : Text.Begin, End,
                      StringRef(Printed).rtrim("\r\n").str());
}

std::optional<std::vector<TextEdit>> PragmaSite::replace(const Lines &New,
                                                         unsigned Next) const {
  if (!Text)
    return std::nullopt;
  if (Is == Form::Line)
    return {{replaceLine(New, Next)}};
  if (Is == Form::Operator)
    return {{New.empty() ? Text.remove() : Text.replace(printInline(New))}};

  // The macro may do more than make the pragma, so it is called just once.
  bool IsWholeCall = Is == Form::Words;
  if (New.empty() && IsWholeCall)
    return {{Call.remove()}};
  if (New.size() != 1 && !IsWholeCall)
    return std::nullopt;
  std::vector<std::string> Parts;

  for (Line Each : New) {
    if (!Each.Code.empty())
      return std::nullopt;
    for (auto &[Head, Items] : Each.Directive.Clauses) {
      for (std::string &Item : Items)
        Item = withParameters(Item);
      if (size_t Open = Head.find('('); Items.empty() && Open != Head.npos)
        Head = Head.substr(0, Open) + withParameters(Head.substr(Open));
    }
    std::string Words = llvm::join(Each.Directive.pieces(), " ");
    Parts.push_back(Is == Form::String ? stringLiteral(Words)
                    : Prefix           ? Words.substr(StringRef("omp ").size())
                                       : Words);
  }
  StringRef All = Text.File->Text;
  std::string Between = All.slice(Text.End, Call.End).str() + ' ' +
                        All.slice(Call.Begin, Text.Begin).str();
  std::vector Edits = {Text.replace(llvm::join(Parts, Between))};
  if (Prefix)
    Edits.push_back(Prefix.replace("omp"));
  return Edits;
}

std::optional<TextEdit> PragmaSite::addClause(const std::string &Clause) const {
  if (!Text || Prefix)
    return std::nullopt;
  unsigned End = Is == Form::Line || Is == Form::Words
                     ? Text.End
                     : Text.Begin + Text.text().rfind('"');
  return Text.File->replace(End, End, ' ' + Clause);
}

std::vector<unsigned> findDirectives(const RawFile &File) {
  std::vector<unsigned> Found;
  for (const RawDirective &Line : File.Directives)
    if (Line.word(0) == "pragma" && startsDirective(Line.word(1)))
      Found.push_back(Line.begin());
  for (auto [Index, Word] : llvm::enumerate(File.Tokens)) {
    if (File.word(Index + 1) != "(")
      continue;
    StringRef First = File.word(Index + 2), Second = File.word(Index + 3);
    if (Word.Text == "_Pragma" &&
        startsDirective(First.ltrim("\" ").take_until(
            [](char Letter) { return StringRef(" (\"").contains(Letter); })))
      Found.push_back(Word.Offset);
    else if ((First == "offload" && Second == "target") ||
             (First == "acc" &&
              llvm::is_contained({"parallel", "kernels", "serial", "loop",
                                  "data", "enter", "exit", "update", "wait",
                                  "routine", "declare", "atomic", "host_data"},
                                 Second)))
      Found.push_back(File.Tokens[Index + 2].Offset);
  }
  std::erase_if(Found,
                [&](unsigned Offset) { return File.isDisabled(Offset); });
  return Found;
}

} // namespace offloadcc::migrate
