#include "Layout.h"
#include "offloadcc/Source/Edits.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc::migrate {

/// A directive that was written on one very long line is wrapped all the same.
static constexpr size_t WidestLine = 120;

Layout::Layout(const RawFile &File, unsigned Offset, const RawDirective *Model)
    : File(File), Model(Model), CodeIndent(File.indentAt(Offset)),
      PragmaIndent(CodeIndent), Newline(File.newline(Offset)) {
  // A block may hold nothing but the directive.
  if (size_t At = File.tokenAt(Offset);
      Model && File.word(At) == "{" && Model->begin() > Offset)
    PragmaIndent = CodeIndent += File.indentStep();
  auto IsContinued = [&](const RawDirective &Line) {
    return Line.word(0) == "pragma" && Line.end() > File.lineEnd(Line.begin());
  };
  for (const RawDirective &Line : File.Directives)
    if (!Model && Line.word(0) == "pragma" && Line.word(1) != "once" &&
        (!this->Model || Line.begin() <= Offset))
      this->Model = &Line;
  Model = this->Model;
  if (!Model)
    return;
  if (File.indentAt(Model->begin()).empty())
    PragmaIndent.clear();
  if (Model->Tokens.size() > 2 &&
      Model->Tokens[2].Offset < File.lineEnd(Model->begin()) &&
      isSpace(File.Text[Model->Tokens[2].Offset - 1]))
    Introducer = File.Text.slice(Model->begin(), Model->Tokens[2].Offset);
  for (StringRef Line : split(
           File.Text.slice(File.lineStart(Model->begin()), Model->end()), '\n'))
    Width = std::clamp(Line.rtrim().size(), Width, WidestLine);
  if (IsContinued(*Model))
    imitateContinuation(*Model);
  else if (auto Other = find_if(File.Directives, IsContinued);
           Other != File.Directives.end())
    imitateContinuation(*Other);
  else if (CodeIndent.ends_with('\t'))
    Continuation = "\t";
}

void Layout::imitateContinuation(const RawDirective &Continued) {
  unsigned Begin = Continued.begin();
  StringRef Second = File.indentAt(File.nextLine(Begin));
  Second.consume_front(File.indentAt(Begin));
  // Lined up under some clause, it would leave the new ones no room.
  if (Second.size() <= Width / 3)
    Continuation = Second;
  StringRef First = File.Text.slice(File.lineStart(Begin), File.lineEnd(Begin));
  if (First.ends_with("  \\") && First.size() >= 72 && !First.contains('\t'))
    Width = BackslashColumn = First.size();
}

void Layout::indentAsModel() { PragmaIndent = File.indentAt(Model->begin()); }

std::string Layout::print(const Pragma &Directive,
                          const std::string &Indent) const {
  std::vector<std::string> Pieces = Directive.pieces();
  std::string Text, Row = Indent + Introducer + Pieces.front();
  // The length of what should stay together: a clause, if a line can hold it.
  auto Needs = [&](size_t Index) {
    size_t Length = Pieces[Index].size();
    if (Pieces[Index - 1].ends_with(','))
      return Length;
    for (size_t Next = Index; Pieces[Next].ends_with(',');)
      Length += 1 + Pieces[++Next].size();
    return Indent.size() + Continuation.size() + Length + 2 <= Width
               ? Length
               : Pieces[Index].size();
  };
  for (size_t Index = 1; Index < Pieces.size(); ++Index) {
    size_t Backslash = Index + 1 < Pieces.size() ? 2 : 0;
    if (Row.size() + 1 + Needs(Index) + Backslash <= Width) {
      Row += ' ' + Pieces[Index];
      continue;
    }
    Row.resize(std::max(Row.size() + 2, BackslashColumn) - 1, ' ');
    Text += Row + '\\' + Newline;
    Row = Indent + Continuation + Pieces[Index];
  }
  return Text + Row + Newline;
}

std::string Layout::print(const Lines &All) const {
  std::string Text, Nesting;
  StringRef Step = File.indentStep();
  for (const Line &Each : All) {
    if ((Each.Code == "}" || Each.Code == "};") && !Nesting.empty())
      Nesting.resize(Nesting.size() - Step.size());
    if (Each.Code.empty())
      Text += print(Each.Directive,
                    PragmaIndent.empty() ? "" : PragmaIndent + Nesting);
    else if (Each.Code.starts_with('#'))
      Text += Each.Code + Newline;
    else
      Text += CodeIndent + Nesting + Each.Code + Newline;
    // A brace of its own goes around the user's lines, which stay as they are.
    if (Each.Code.ends_with(" {"))
      Nesting += Step;
  }
  return Text;
}

std::string printInline(const Lines &All) {
  std::vector<std::string> Parts;
  for (const Line &Each : All)
    Parts.push_back(
        Each.Code.empty()
            ? "_Pragma(" + stringLiteral(join(Each.Directive.pieces(), " ")) +
                  ")"
            : Each.Code);
  return join(Parts, " ");
}

} // namespace offloadcc::migrate
