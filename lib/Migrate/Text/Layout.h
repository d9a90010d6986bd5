// Lays out new lines as the file lays out its own.
#ifndef OFFLOADCC_MIGRATE_TEXT_LAYOUT_H
#define OFFLOADCC_MIGRATE_TEXT_LAYOUT_H

#include "Pragma.h"
#include "RawFile.h"

namespace offloadcc::migrate {

class Layout {
public:
  /// For lines that go beside the code at \p Offset. Pragmas imitate \p Model,
  /// or if that is null the file's nearest pragma.
  Layout(const RawFile &File, unsigned Offset, const RawDirective *Model);

  /// Keeps the indentation of the model, for text that replaces it.
  void indentAsModel();
  /// Whole lines, each with its line end.
  std::string print(const Lines &All) const;

private:
  void imitateContinuation(const RawDirective &Continued);
  std::string print(const Pragma &Directive, const std::string &Indent) const;

  const RawFile &File;
  const RawDirective *Model;
  std::string CodeIndent, PragmaIndent, Newline;
  /// From the `#` up to `omp`.
  std::string Introducer = "#pragma ";
  /// What a continuation line has beyond the indentation of its first.
  std::string Continuation = "    ";
  size_t Width = 80;
  /// Where backslashes line up, or 0.
  size_t BackslashColumn = 0;
};

/// \p All on one line, with `_Pragma` for each pragma.
std::string printInline(const Lines &All);

} // namespace offloadcc::migrate

#endif
