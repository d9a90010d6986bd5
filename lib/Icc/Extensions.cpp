#include "offloadcc/Icc/Extensions.h"
#include "IccAttributes.h"
#include "IccDialect.h"

using namespace clang;

namespace offloadcc {
namespace {

/// `__declspec` is a macro here, so the filters never see it.
class DeclspecWatcher : public PPCallbacks {
public:
  explicit DeclspecWatcher(IccExtensions &Found) : Found(Found) {}

  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    Found.UsesDeclspec |= Name.getIdentifierInfo()->isStr("__declspec");
  }

private:
  IccExtensions &Found;
};

} // namespace

TokenFilters createIccFilters(Preprocessor &PP, Diagnostics &Diags,
                              Reading &Result, IccExtensions &Found) {
  PP.addPPCallbacks(std::make_unique<DeclspecWatcher>(Found));
  TokenFilters Filters;
  Filters.push_back(std::make_unique<IccAttributes>(PP, Result));
  Filters.push_back(std::make_unique<IccDialect>(PP, Diags, Result, Found));
  return Filters;
}

} // namespace offloadcc
