#include "offloadcc/Icc/Extensions.h"
#include "IccAttributes.h"
#include "IccDialect.h"

using namespace clang;

namespace offloadcc {
namespace {

/// `__declspec` is a macro here, so the filters never see it.
class DeclspecWatcher : public PPCallbacks {
public:
  DeclspecWatcher(const SourceManager &Sources, IccExtensions &Found)
      : Sources(Sources), Found(Found) {}

  /// The first definition is ours. A program may have its own, for Windows.
  void MacroDefined(const Token &Name, const MacroDirective *Macro) override {
    if (!Name.getIdentifierInfo()->isStr("__declspec") || Ours ||
        !Sources.isWrittenInCommandLineFile(Name.getLocation()))
      return;
    Ours = const_cast<MacroInfo *>(Macro->getMacroInfo());
    Ours->setIsAllowRedefinitionsWithoutWarning(true);
  }

  void MacroExpands(const Token &, const MacroDefinition &Macro, SourceRange,
                    const MacroArgs *) override {
    Found.UsesDeclspec |= Macro.getMacroInfo() == Ours;
  }

private:
  const SourceManager &Sources;
  IccExtensions &Found;
  MacroInfo *Ours = nullptr;
};

} // namespace

TokenFilters createIccFilters(Preprocessor &PP, Diagnostics &Diags,
                              Reading &Result, IccExtensions &Found) {
  PP.addPPCallbacks(
      std::make_unique<DeclspecWatcher>(PP.getSourceManager(), Found));
  TokenFilters Filters;
  Filters.push_back(std::make_unique<IccAttributes>(PP, Result));
  Filters.push_back(std::make_unique<IccDialect>(PP, Diags, Result, Found));
  return Filters;
}

} // namespace offloadcc
