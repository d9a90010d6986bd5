// The runtime has a private copy of the C++ library, whose `catch` aborts when
// the program's unwinder calls on it. So the frame that calls device code has a
// personality routine of its own, which never asks the unwinder anything.
#include "cpu/Exceptions.h"
#include "core/Error.h"
#include <cxxabi.h>
#include <exception>
#include <typeinfo>
#include <unwind.h>

namespace offloadcc::rt {
namespace {

/// "GNUCC++\0": thrown by libstdc++'s __cxa_throw.
constexpr _Unwind_Exception_Class GnuException = 0x474e5543432b2b00;

/// As the Itanium C++ ABI lays it out, just before the thrown object.
struct ExceptionHeader {
  std::type_info *Type;
  void *Destructor, *UnexpectedHandler, *TerminateHandler, *Next;
  int HandlerCount, HandlerSwitchValue;
  void *ActionRecord, *LanguageSpecificData, *CatchTemp, *AdjustedPointer;
  _Unwind_Exception Unwind;
};

std::string describeException(_Unwind_Exception &Thrown) {
  if (Thrown.exception_class != GnuException)
    return "an exception";
  void *Object = &Thrown + 1;
  const std::type_info *Type = static_cast<ExceptionHeader *>(Object)[-1].Type;
  const char *Name = abi::__cxa_demangle(Type->name(), {}, {}, {});
  std::string Text =
      fmt::format("an exception of type '{}'", Name ? Name : Type->name());
  if (typeid(std::exception).__do_catch(Type, &Object, 1))
    Text += fmt::format(" ({})", static_cast<std::exception *>(Object)->what());
  return Text;
}

[[gnu::used]] _Unwind_Reason_Code
stopUnwinding(int, _Unwind_Action, _Unwind_Exception_Class, _Unwind_Exception *,
              _Unwind_Context *) asm("offloadcc.stop_unwinding");

_Unwind_Reason_Code stopUnwinding(int, _Unwind_Action Actions,
                                  _Unwind_Exception_Class,
                                  _Unwind_Exception *Thrown,
                                  _Unwind_Context *) {
  if (Actions & _UA_FORCE_UNWIND)
    fatal("the thread was cancelled, or called pthread_exit, in device code");
  fatal(acc_error_execution, "{} leaves {}{}", describeException(*Thrown),
        ThisThread.Kernel ? "the region" : "the constructor of a device global",
        note("catch it in device code, and pass the failure back as a value"));
}

} // namespace

[[gnu::naked, gnu::noinline]] void callDeviceCode(const offloadcc_arg *,
                                                  offloadcc_kernel) {
  // 0x1b is DW_EH_PE_pcrel | DW_EH_PE_sdata4.
  asm(R"(
    .cfi_personality 0x1b, offloadcc.stop_unwinding
    push %rax
    .cfi_def_cfa_offset 16
    call *%rsi
    pop %rax
    .cfi_def_cfa_offset 8
    ret)");
}

} // namespace offloadcc::rt
