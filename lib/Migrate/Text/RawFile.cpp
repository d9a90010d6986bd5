#include "RawFile.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace offloadcc::migrate {

static constexpr StringRef ByteOrderMark = "\xEF\xBB\xBF", Blanks = " \t";

std::optional<size_t> Conditional::branchAt(unsigned Offset) const {
  for (size_t Index = 0; Index + 1 < Lines.size(); ++Index)
    if (Lines[Index]->end() <= Offset && Offset < Lines[Index + 1]->begin())
      return Index;
  return std::nullopt;
}

RawFile::RawFile(std::string Path, StringRef Text)
    : Path(std::move(Path)), Text(Text) {
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  Lexer Raw(SourceLocation::getFromRawEncoding(1), Language, Text.begin(),
            Text.begin(), Text.end());
  std::vector<size_t> Hashes;
  bool InDirective = false;
  for (Token Next; Raw.LexFromRawLexer(Next), Next.isNot(tok::eof);) {
    if (Next.isAtStartOfLine() && (InDirective = Next.is(tok::hash)))
      Hashes.push_back(Tokens.size());
    unsigned Offset = Next.getLocation().getRawEncoding() - 1;
    StringRef Spelling = Text.substr(Offset, Next.getLength());
    // A token at the start of a continuation line includes the backslash.
    while (Spelling.starts_with("\\\n") || Spelling.starts_with("\\\r"))
      Spelling = Spelling.drop_front().ltrim("\r\n");
    Tokens.push_back({Next.getKind(),
                      static_cast<unsigned>(Spelling.begin() - Text.begin()),
                      Spelling, InDirective});
  }
  Hashes.push_back(Tokens.size());
  for (auto [First, Next] : llvm::zip(Hashes, llvm::drop_begin(Hashes)))
    Directives.push_back(
        {ArrayRef(Tokens)
             .slice(First, Next - First)
             .take_while(std::mem_fn(&RawToken::InDirective))});

  std::vector<size_t> Open;
  for (const RawDirective &Line : Directives) {
    StringRef Name = Line.word(0);
    if (Name.starts_with("if")) {
      Open.push_back(Conditionals.size());
      Conditionals.push_back({{&Line}});
    } else if ((Name.starts_with("el") || Name == "endif") && !Open.empty()) {
      Conditionals[Open.back()].Lines.push_back(&Line);
      if (Name == "endif")
        Open.pop_back();
    }
  }
}

size_t RawFile::tokenAt(unsigned Offset) const {
  return std::ranges::lower_bound(Tokens, Offset, {}, &RawToken::Offset) -
         Tokens.begin();
}

ArrayRef<RawToken> RawFile::tokensIn(unsigned Begin, unsigned End) const {
  return ArrayRef(Tokens).take_front(tokenAt(End)).drop_front(tokenAt(Begin));
}

std::string RawFile::joined(size_t First, size_t Last) const {
  std::string Line;
  for (size_t At = First; At <= Last && At < Tokens.size(); ++At)
    Line +=
        (At > First && Tokens[At - 1].end() < Tokens[At].Offset ? " " : "") +
        Tokens[At].Text.str();
  return Line;
}

size_t RawFile::closing(size_t Open) const {
  int Depth = 0;
  for (; Open < Tokens.size(); ++Open) {
    Depth += llvm::is_contained({"(", "[", "{"}, word(Open)) -
             llvm::is_contained({")", "]", "}"}, word(Open));
    if (Depth <= 0)
      break;
  }
  return Open;
}

const RawDirective *RawFile::directiveAt(unsigned Offset) const {
  auto Found =
      std::ranges::lower_bound(Directives, Offset + 1, {}, &RawDirective::end);
  return Found != Directives.end() && Found->begin() <= Offset ? &*Found
                                                               : nullptr;
}

bool RawFile::isDisabled(unsigned Offset) const {
  return llvm::any_of(Conditionals, [&](const Conditional &Group) {
    std::optional<size_t> Branch = Group.branchAt(Offset);
    for (size_t Index = 0; Branch && Index <= *Branch; ++Index) {
      const RawDirective &Line = *Group.Lines[Index];
      if (Line.word(2).empty() &&
          Line.word(1) == (Index == *Branch ? "0" : "1"))
        return true;
    }
    return false;
  });
}

unsigned RawFile::lineStart(unsigned Offset) const {
  size_t Break = Text.take_front(Offset).rfind('\n');
  if (Break != StringRef::npos)
    return Break + 1;
  return Text.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0;
}

unsigned RawFile::lineEnd(unsigned Offset) const {
  size_t Break = std::min(Text.find('\n', Offset), Text.size());
  return Break > Offset && Text[Break - 1] == '\r' ? Break - 1 : Break;
}

unsigned RawFile::nextLine(unsigned Offset) const {
  size_t Break = Text.find('\n', Offset);
  return Break == StringRef::npos ? Text.size() : Break + 1;
}

StringRef RawFile::indentAt(unsigned Offset) const {
  return Text.drop_front(lineStart(Offset)).take_while([](char Letter) {
    return Blanks.contains(Letter);
  });
}

bool RawFile::startsLine(unsigned Offset) const {
  return lineStart(Offset) + indentAt(Offset).size() >= Offset;
}

StringRef RawFile::newline(unsigned Offset) const {
  size_t Break = Text.find('\n', Offset);
  if (Break == StringRef::npos)
    Break = Text.rfind('\n');
  return Break != StringRef::npos && Text.take_front(Break).ends_with("\r")
             ? "\r\n"
             : "\n";
}

StringRef RawFile::indentStep() const {
  for (auto [Brace, Next] : llvm::zip(Tokens, llvm::drop_begin(Tokens))) {
    if (Brace.Kind != tok::l_brace || Next.InDirective)
      continue;
    StringRef Inner = indentAt(Next.Offset);
    if (Inner.consume_front(indentAt(Brace.Offset)) && !Inner.empty())
      return Inner;
  }
  return "  ";
}

unsigned RawFile::preambleEnd() const {
  if (Tokens.empty())
    return lineStart(0);
  bool HasGuard = Directives.size() > 2 && Tokens.front().InDirective &&
                  !Conditionals.empty() &&
                  Conditionals.front().Lines.front() == &Directives[0] &&
                  Conditionals.front().Lines.back() == &Directives.back() &&
                  Directives[1].word(0) == "define";
  auto Code = llvm::find_if_not(Tokens, std::mem_fn(&RawToken::InDirective));
  unsigned Limit = Code == Tokens.end() ? Text.size() : Code->Offset;
  // Macros such as _GNU_SOURCE must come first.
  std::optional<unsigned> AfterInclude, AfterDefine;
  int Depth = -HasGuard;
  bool HasInclude = false;
  for (const RawDirective &Line : Directives) {
    if (Line.begin() > Limit)
      break;
    StringRef Name = Line.word(0);
    Depth += Name.starts_with("if") - (Name == "endif");
    HasInclude |= Name == "include";
    // A comment may run on from the end of the line.
    StringRef Rest = Text.slice(Line.end(), lineEnd(Line.end()));
    if (Depth || Rest.count("/*") > Rest.count("*/"))
      continue;
    if (std::exchange(HasInclude, false))
      AfterInclude = nextLine(Line.end());
    else if (Name == "define" || Line.word(1) == "once")
      AfterDefine = nextLine(Line.end());
  }
  if (AfterInclude || AfterDefine)
    return AfterInclude ? *AfterInclude : *AfterDefine;
  // After the opening comment, but before one that is about the first token.
  StringRef Comments = Text.take_front(Tokens.front().Offset);
  for (StringRef End : {"*/\n\n", "*/\r\n\r\n"})
    if (size_t At = Comments.rfind(End); At != StringRef::npos)
      return At + End.size();
  return startsLine(Tokens.front().Offset) ? lineStart(Tokens.front().Offset)
                                           : lineStart(0);
}

TextEdit RawFile::remove(unsigned Begin, unsigned End) const {
  unsigned Stop = std::min(Text.find_first_not_of(Blanks, End), Text.size());
  if (Stop != lineEnd(End))
    return replace(Begin, Stop, "");
  // Without its last line, a macro would run on into the next.
  StringRef Before = Text.take_front(lineStart(Begin)).rtrim("\r\n");
  if (startsLine(Begin) && !Before.ends_with("\\"))
    return replace(lineStart(Begin), nextLine(End), "");
  return replace(Text.take_front(Begin).rtrim(Blanks).size(), Stop, "");
}

} // namespace offloadcc::migrate
