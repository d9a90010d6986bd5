// The routines of openacc_lib.h that differ from C's. They take descriptors, so
// that one routine serves every type, kind and rank.
#include "core/Error.h"
#include "fortran/Request.h"
#include "openacc.h"
#include <cstring>

namespace offloadcc::rt::fortran {
namespace {

using Argument = const offloadcc_descriptor *;

/// From flang's ISO_Fortran_binding.h.
constexpr int LastIntegerType = 24, DerivedType = 42;

offloadcc_index integerOf(Argument Given) {
  if (!Given || Given->rank || Given->type < 1 || Given->type > LastIntegerType)
    fatal(acc_error_invalid_argument,
          "a length or a queue of an OpenACC routine must be an integer");
  offloadcc_index Bits = 0;
  std::size_t Size = std::min(Given->element_size, sizeof Bits);
  std::memcpy(&Bits, Given->base, Size);
  int Spare = static_cast<int>(8 * (sizeof Bits - Size));
  return Bits << Spare >> Spare;
}

int queueOf(Argument Given) { return static_cast<int>(integerOf(Given)); }

/// A device address is a C_PTR, or else an array that is on the device.
void *deviceAddressOf(Argument Given) {
  void *Found = Given->base;
  if (!Given->rank && Given->type == DerivedType &&
      Given->element_size == sizeof Found)
    std::memcpy(static_cast<void *>(&Found), Given->base, sizeof Found);
  return Found;
}

struct DataRoutine {
  offloadcc_site Site;
  void (*Run)();
  unsigned ItemFlags, DirectiveFlags;
};

void runRoutine(const DataRoutine &Routine, Argument Data, Argument Bytes,
                int Queue) {
  SiteScope InRoutine(&Routine.Site);
  offloadcc_descriptor Run{};
  if (Bytes) {
    if (integerOf(Bytes) < 0)
      fatal(acc_error_invalid_argument, "the length, {}, is negative",
            integerOf(Bytes));
    Run.base = Data ? Data->base : nullptr;
    Run.element_size = integerOf(Bytes);
  } else if (Data && isAssumedSize(*Data)) {
    fatal(acc_error_invalid_argument,
          "an assumed-size array needs a section or a length");
  }
  offloadcc_fortran_begin(&Routine.Site, Routine.DirectiveFlags, Queue);
  offloadcc_fortran_item(Routine.ItemFlags, "the data", Bytes ? &Run : Data,
                         nullptr);
  Routine.Run();
}

void runOnPointer(void (*Run)(), unsigned Flags, void *Pointer,
                  Argument Queue) {
  static constexpr offloadcc_site Site = {OFFLOADCC_ABI_VERSION, 0, nullptr,
                                          "acc_attach"};
  offloadcc_fortran_begin(&Site, Flags,
                          Queue ? queueOf(Queue) : acc_async_sync);
  offloadcc_fortran_item(OFFLOADCC_ATTACH, "the pointer", nullptr, Pointer);
  Run();
}

} // namespace

extern "C" {

// With two arguments, the second of an _async form is its queue.
#define OFFLOADCC_DATA_ROUTINE(Name, Run, ItemFlags, DirectiveFlags)           \
  static constexpr DataRoutine Routine_##Name = {                              \
      {OFFLOADCC_ABI_VERSION, 0, nullptr, "acc_" #Name},                       \
      offloadcc_fortran_##Run,                                                 \
      ItemFlags,                                                               \
      DirectiveFlags};                                                         \
  void acc_##Name##_f(Argument Data, Argument Bytes) {                         \
    runRoutine(Routine_##Name, Data, Bytes, acc_async_sync);                   \
  }                                                                            \
  void acc_##Name##_async_f(Argument Data, Argument Bytes, Argument Queue) {   \
    runRoutine(Routine_##Name, Data, Queue ? Bytes : nullptr,                  \
               queueOf(Queue ? Queue : Bytes));                                \
  }

OFFLOADCC_DATA_ROUTINE(copyin, enter_data, OFFLOADCC_IN, 0)
OFFLOADCC_DATA_ROUTINE(pcopyin, enter_data, OFFLOADCC_IN, 0)
OFFLOADCC_DATA_ROUTINE(present_or_copyin, enter_data, OFFLOADCC_IN, 0)
OFFLOADCC_DATA_ROUTINE(create, enter_data, 0, 0)
OFFLOADCC_DATA_ROUTINE(pcreate, enter_data, 0, 0)
OFFLOADCC_DATA_ROUTINE(present_or_create, enter_data, 0, 0)
OFFLOADCC_DATA_ROUTINE(copyout, exit_data, OFFLOADCC_OUT, 0)
OFFLOADCC_DATA_ROUTINE(copyout_finalize, exit_data, OFFLOADCC_OUT,
                       OFFLOADCC_FINALIZE)
OFFLOADCC_DATA_ROUTINE(delete, exit_data, 0, 0)
OFFLOADCC_DATA_ROUTINE(delete_finalize, exit_data, 0, OFFLOADCC_FINALIZE)
OFFLOADCC_DATA_ROUTINE(update_device, update, OFFLOADCC_IN, 0)
OFFLOADCC_DATA_ROUTINE(update_self, update, OFFLOADCC_OUT, 0)
OFFLOADCC_DATA_ROUTINE(update_host, update, OFFLOADCC_OUT, 0)

int acc_is_present_f(Argument Data, Argument Bytes) {
  if (Bytes)
    return acc_is_present(Data->base, integerOf(Bytes));
  Range Span = spanOf(Data);
  return acc_is_present(pointerTo(Span.Begin), Span.size());
}

void *acc_deviceptr_f(Argument Data) { return acc_deviceptr(Data->base); }

void *acc_hostptr_f(Argument OnDevice) {
  return acc_hostptr(deviceAddressOf(OnDevice));
}

void *acc_malloc_f(Argument Bytes) { return acc_malloc(integerOf(Bytes)); }

void acc_free_f(Argument OnDevice) { acc_free(deviceAddressOf(OnDevice)); }

void acc_map_data_f(Argument Data, Argument OnDevice, Argument Bytes) {
  acc_map_data(Data->base, deviceAddressOf(OnDevice), integerOf(Bytes));
}

void acc_unmap_data_f(Argument Data) { acc_unmap_data(Data->base); }

void acc_memcpy_to_device_f(Argument To, Argument From, Argument Bytes) {
  acc_memcpy_to_device(deviceAddressOf(To), From->base, integerOf(Bytes));
}

void acc_memcpy_to_device_async_f(Argument To, Argument From, Argument Bytes,
                                  Argument Queue) {
  acc_memcpy_to_device_async(deviceAddressOf(To), From->base, integerOf(Bytes),
                             queueOf(Queue));
}

void acc_memcpy_from_device_f(Argument To, Argument From, Argument Bytes) {
  acc_memcpy_from_device(To->base, deviceAddressOf(From), integerOf(Bytes));
}

void acc_memcpy_from_device_async_f(Argument To, Argument From, Argument Bytes,
                                    Argument Queue) {
  acc_memcpy_from_device_async(To->base, deviceAddressOf(From),
                               integerOf(Bytes), queueOf(Queue));
}

void acc_memcpy_device_f(Argument To, Argument From, Argument Bytes) {
  acc_memcpy_device(deviceAddressOf(To), deviceAddressOf(From),
                    integerOf(Bytes));
}

void acc_memcpy_device_async_f(Argument To, Argument From, Argument Bytes,
                               Argument Queue) {
  acc_memcpy_device_async(deviceAddressOf(To), deviceAddressOf(From),
                          integerOf(Bytes), queueOf(Queue));
}

void acc_memcpy_d2d_f(Argument To, Argument From, Argument Bytes, int ToNumber,
                      int FromNumber) {
  acc_memcpy_d2d(To->base, From->base, integerOf(Bytes), ToNumber, FromNumber);
}

void acc_memcpy_d2d_async_f(Argument To, Argument From, Argument Bytes,
                            int ToNumber, int FromNumber, int Queue) {
  acc_memcpy_d2d_async(To->base, From->base, integerOf(Bytes), ToNumber,
                       FromNumber, Queue);
}

void offloadcc_fortran_attach(void *Pointer, Argument Queue) {
  runOnPointer(offloadcc_fortran_enter_data, 0, Pointer, Queue);
}

void offloadcc_fortran_detach(void *Pointer, Argument Queue) {
  runOnPointer(offloadcc_fortran_exit_data, 0, Pointer, Queue);
}

void offloadcc_fortran_detach_finalize(void *Pointer, Argument Queue) {
  runOnPointer(offloadcc_fortran_exit_data, OFFLOADCC_FINALIZE, Pointer, Queue);
}

int acc_wait_any_f(int Count, int *Queues) {
  int Found = acc_wait_any(Count, Queues);
  return Found < 0 ? Found : Found + 1;
}

void acc_get_property_string_f(int Number, acc_device_t Type,
                               acc_device_property_t Property,
                               Argument Result) {
  std::memset(Result->base, ' ', Result->element_size);
  if (const char *Text = acc_get_property_string(Number, Type, Property))
    std::memcpy(Result->base, Text,
                std::min(std::strlen(Text), Result->element_size));
}

} // extern "C"

} // namespace offloadcc::rt::fortran
