#include "LibraryEffects.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

struct Family {
  Effect Kind;
  /// Matches the whole of a name, which for C++ is qualified and has no
  /// parameters.
  const char *Pattern;
};

// The first that matches counts. A function that takes a stream has the effect
// of the variable or the call that the stream came from.
constexpr Family Families[] = {
    {Effect::None,
     "offloadcc_(check|race)_.*|__(ub|a|t|m)san_.*|llvm_gc(da|ov)_.*"},
    {Effect::Answered, "getenv|offloadcc_.*|acc_(copyin|create|delete|copyout|"
                       "update_device|update_self|attach|detach|on_device)"},
    {Effect::Query,
     "_Offload_(get_.*|number_of_devices)|omp_(get|set)_.*|omp_in_parallel|"
     "kmp_set_.*|s?rand|time|clock|clock_gettime|gettimeofday|getpid|"
     "gethostname|sysconf|get_nprocs|std::thread::hardware_concurrency|"
     "std::chrono::.*::now|std::random_device::.*"},
    {Effect::Console, "(__)?v?printf(_chk)?|puts|putchar|perror|stdout|stderr|"
                      "std::w?(cout|cerr|clog)"},
    {Effect::None,
     "(m|c|re|v|aligned_)alloc|(posix_)?memalign|free|operator (new|delete).*|"
     "(__)?(mem(cpy|move|set|cmp|chr)|str(n?(len|cpy|cat|cmp|dup)|r?chr|str)|"
     "v?(sn?|f)printf)(_chk)?|fputs|f?putc|fwrite|fflush|"
     "(__isoc[0-9]+_)?(sscanf|strtou?ll?)|ato(i|ll?)|qsort|bsearch|"
     "to(upper|lower)|__ctype_.*_loc|__errno_location|rand_r|[ejn]rand48|"
     "(sincos|ll?round|ll?rint|ilogb|lgamma|[jy][01n]|c(exp|log|pow|sqrt|arg|"
     "a?(sin|cos|tan)h?))[fl]?|__(mul|div)[sdx]c3|__atomic_.*|"
     "pthread_mutex_.*|omp_(init|destroy|unset|test)_(nest_)?lock|__kmpc_.*|"
     "abort|exit|__assert_fail|__cxa_.*|__dynamic_cast|__dso_handle|"
     "__libc_single_threaded"},
    {Effect::None,
     "std::(__cxx11::)?(basic_)?([io]?string(stream|buf)?|[io]+stream|"
     "streambuf|ios|ios_base|allocator|locale|ctype|exception|"
     "[a-z]+_error)(<.*>)?::.*|std::(operator.*|(endl|flush|getline|"
     "__ostream_insert|use_facet)(<.*>)?|terminate|nothrow|__throw_.*|"
     "__glibcxx_assert_fail|_Rb_tree_.*|_Hash_bytes|"
     "__detail::_(List_node_base|Prime_rehash_policy)::.*)"}};

std::string qualifiedName(const GlobalValue &Symbol) {
  std::string Name =
      GlobalValue::dropLLVMManglingEscape(Symbol.getName()).str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Name.c_str()) || !Demangler.isFunction())
    return demangle(Name);
  std::unique_ptr<char, decltype(&std::free)> Text(
      Demangler.getFunctionName(nullptr, nullptr), std::free);
  return Text.get();
}

} // namespace

bool isMathematical(const Function &F) {
  LibFunc Which;
  TargetLibraryInfoImpl Known(F.getParent()->getTargetTriple());
  return F.getReturnType()->isFloatingPointTy() &&
         TargetLibraryInfo(Known).getLibFunc(F, Which);
}

Effect effectOf(const GlobalValue &Symbol) {
  const auto *F = dyn_cast<Function>(&Symbol);
  if (F && F->isIntrinsic())
    return (F->isTargetIntrinsic() && !F->onlyAccessesArgMemory()) ||
                   F->getIntrinsicID() == Intrinsic::readcyclecounter
               ? Effect::Query
               : Effect::None;

  static const std::vector<Regex> Matchers = [] {
    std::vector<Regex> All;
    for (const Family &Each : Families)
      All.emplace_back(std::string("^(") + Each.Pattern + ")$");
    return All;
  }();
  std::string Name = qualifiedName(Symbol);
  for (auto [Each, Matcher] : zip(Families, Matchers))
    if (Matcher.match(Name))
      return Each.Kind;

  const auto *Variable = dyn_cast<GlobalVariable>(&Symbol);
  // The names of virtual tables and type descriptions start with _ZT.
  bool IsInert =
      Variable ? Variable->isConstant() || Symbol.getName().starts_with("_ZT")
               : F && (F->doesNotAccessMemory() || isMathematical(*F));
  return IsInert ? Effect::None : Effect::Unknown;
}

} // namespace offloadcc::image
