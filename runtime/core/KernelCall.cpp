#include "core/KernelCall.h"
#include "core/Error.h"
#include "core/Monitor.h"

namespace offloadcc::rt {

static void validateSizes(const offloadcc_launch &Request) {
  constexpr offloadcc_index MaxGangs = INT32_MAX;
  offloadcc_index Total = 1;
  for (offloadcc_index Count : Request.gangs) {
    if (Count < 0)
      fatal(acc_error_invalid_argument, "num_gangs is {}, but must be positive",
            Count);
    if (Count > MaxGangs || (Total *= Count ? Count : 1) > MaxGangs)
      fatal(acc_error_invalid_argument, "num_gangs asks for more than {} gangs",
            MaxGangs);
  }
  if (Request.workers < 0)
    fatal(acc_error_invalid_argument, "num_workers is {}, but must be positive",
          Request.workers);
  if (Request.lanes < 0)
    fatal(acc_error_invalid_argument,
          "vector_length is {}, but must be positive", Request.lanes);
}

KernelCall::KernelCall(const Queue &On, const offloadcc_launch &Request,
                       Dialect Source, RegionWrapper Wrapper)
    : On(On), Request(Request), Source(Source), Wrapper(Wrapper),
      Kernel(On.Owner.images().kernel(Request.kernel)) {
  validateSizes(Request);
  Shape = On.Owner.device().chooseShape(Kernel.Handle, Request);
  Shape.NominalWorkers = std::max<offloadcc_index>(Request.workers, 1);
  Shape.NominalLanes = std::max<offloadcc_index>(Request.lanes, 1);
}

KernelCall::~KernelCall() {
  if (Temporaries.empty())
    return;
  Events LastUse;
  if (On.IsAsync)
    LastUse.push_back(On.Work.record());
  for (Range Block : Temporaries)
    On.Owner.pool().release(Block, LastUse);
}

Address KernelCall::temporary(std::size_t Size, const char *Name) {
  Range Block = On.Owner.pool().allocate(Size).Block;
  if (Block.empty())
    On.Owner.reportOutOfMemory(Size, Name);
  Temporaries.push_back(Block);
  return Block.Begin;
}

Address KernelCall::copyOf(const offloadcc_capture &Capture) {
  Address Copy = temporary(Capture.size, Capture.name);
  if (Capture.size)
    On.Work.write(Copy,
                  {static_cast<const std::byte *>(Capture.host), Capture.size});
  return Copy;
}

Address KernelCall::valueOf(const offloadcc_capture &Capture) {
  Address Bytes = 0;
  if (Capture.size > sizeof Bytes)
    return copyOf(Capture);
  std::memcpy(&Bytes, Capture.host, Capture.size);
  return Bytes;
}

bool KernelCall::bindUnmapped(const offloadcc_capture &Capture,
                              offloadcc_arg &Slot) {
  switch (Capture.kind) {
  case OFFLOADCC_BY_VALUE:
    Slot.address = pointerTo(valueOf(Capture));
    return true;
  case OFFLOADCC_BY_AXIS:
    std::memcpy(Slot.bytes, Capture.host, sizeof(offloadcc_index));
    return true;
  case OFFLOADCC_BY_COPY:
    Slot.address = pointerTo(copyOf(Capture));
    return true;
  case OFFLOADCC_BY_SCRATCH: {
    std::size_t Size;
    if (__builtin_mul_overflow(Capture.size, Shape.gangCount(), &Size))
      Size = SIZE_MAX;
    Slot.address = pointerTo(temporary(Size, Capture.name));
    return true;
  }
  default:
    return false;
  }
}

void KernelCall::launch() {
  TimedActivity Timed({.What = Action::Launch, .Where = On, .Shape = Shape});
  On.Work.launch(request());
}

} // namespace offloadcc::rt
