#include "cuda/Driver.h"
#include "core/Process.h"
#include <dlfcn.h>
#include <fmt/format.h>

namespace offloadcc::rt::cuda {

std::string startDriver() {
  void *Library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!Library)
    return fmt::format("the NVIDIA driver did not load: {}", dlerror());
#define FUNCTION(Name, Suffix, ...)                                            \
  if (!((Name) =                                                               \
            reinterpret_cast<decltype(Name)>(dlsym(Library, #Name #Suffix))))  \
    return "the NVIDIA driver is too old: it lacks " #Name;
#include "cuda/Driver.def"
  SignalsBlocked ForDriverThreads;
  Result Status = cuInit(0);
  return Status == Result::Success
             ? ""
             : "the NVIDIA driver did not start: " + explain(Status);
}

std::string explain(Result Error) {
  const char *Name, *Text;
  if (cuGetErrorName(Error, &Name) != Result::Success ||
      cuGetErrorString(Error, &Text) != Result::Success)
    return fmt::format("CUDA error {}", static_cast<int>(Error));
  return fmt::format("{} ({})", Name, Text);
}

} // namespace offloadcc::rt::cuda
