#include "offloadcc/Icc/Prelude.h"

using namespace clang;

namespace offloadcc {

/// Raising the processor must not change which branches are compiled.
constexpr StringRef ProcessorMacros[] = {
    "__SSE3__",     "__SSSE3__",    "__SSE4_1__",   "__SSE4_2__",
    "__POPCNT__",   "__AVX__",      "__AVX2__",     "__FMA__",
    "__BMI__",      "__BMI2__",     "__F16C__",     "__AVX512F__",
    "__AVX512BW__", "__AVX512CD__", "__AVX512DQ__", "__AVX512VL__"};

void addIccPrelude(Prelude &Start, const IccExtensions &Uses,
                   bool RaisesProcessor, const Preprocessor &PP) {
  if (Uses.UsesDeclspec)
    Start.Defined.push_back(DeclspecMacro.str());
  if (Uses.UsesBuiltins)
    Start.Headers.emplace_back("offloadcc/icc.h");
  for (StringRef Name : ProcessorMacros)
    if (RaisesProcessor && !PP.getIdentifierInfo(Name)->hasMacroDefinition())
      Start.Undefined.push_back(Name.str());
}

} // namespace offloadcc
