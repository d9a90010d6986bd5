#include "Arguments.h"
#include "clang/Options/Options.h"
#include "llvm/Option/ArgList.h"

using namespace llvm;

namespace offloadcc::driver {

std::vector<const char *> pointersTo(ArrayRef<std::string> Words) {
  std::vector<const char *> Pointers;
  for (const std::string &Word : Words)
    Pointers.push_back(Word.c_str());
  return Pointers;
}

void forEachArgument(
    ArrayRef<const char *> Args,
    function_ref<void(const opt::Arg *, ArrayRef<const char *>)> Visit,
    function_ref<unsigned(ArrayRef<const char *>)> Intercept, Language Table) {
  opt::InputArgList List(Args.begin(), Args.end());
  for (unsigned Next = 0; Next < Args.size();) {
    unsigned First = Next;
    Next += Intercept ? Intercept(Args.drop_front(First)) : 0;
    if (Next != First)
      continue;
    std::unique_ptr<opt::Arg> Parsed = clang::getDriverOptTable().ParseOneArg(
        List, Next,
        opt::Visibility(Table == Language::Fortran
                            ? clang::options::FlangOption
                            : clang::options::ClangOption));
    Visit(Parsed.get(), Args.drop_front(First).take_front(Next - First));
  }
}

} // namespace offloadcc::driver
