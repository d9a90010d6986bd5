// Memory. As with the driver, a copy from pageable memory reads it at once, one
// to pageable memory waits, and the others happen in their stream's order.
#include "libcuda/StandIn.h"
#include <cstring>
#include <fmt/format.h>

namespace offloadcc::rt::cuda {

static bool isPinned(const void *At, std::size_t Size) {
  const auto *Begin = static_cast<const char *>(At);
  auto After = state().Pinned.upper_bound(Begin);
  if (After == state().Pinned.begin())
    return false;
  auto [Block, BlockSize] = *std::prev(After);
  require(Begin >= Block + BlockSize || Begin + Size <= Block + BlockSize,
          "a copy runs past its pinned block");
  return Begin < Block + BlockSize;
}

Result cuMemAlloc_v2(DevicePointer *At, std::size_t Bytes) {
  return serve(__func__, Needs::Context, [&] {
    require(Bytes > 0, "an allocation of 0 bytes");
    simt::Memory &Global = state().Gpu.Global;
    if (Bytes > state().Memory || Global.used() > state().Memory - Bytes)
      throw Refusal{Result::OutOfMemory};
    *At = Global.allocate(Bytes);
    state().Allocations[*At] = currentContext();
    log(fmt::format("allocate {}", Bytes));
  });
}

Result cuMemFree_v2(DevicePointer At) {
  return serve(__func__, Needs::Context, [&] {
    require(state().Allocations.erase(At), "freeing what was not allocated");
    state().Gpu.Global.release(At);
  });
}

Result cuMemGetInfo_v2(std::size_t *Free, std::size_t *Total) {
  return serve(__func__, Needs::Context, [&] {
    *Total = state().Memory;
    *Free = *Total - std::min<std::size_t>(*Total, state().Gpu.Global.used());
  });
}

Result cuMemHostAlloc(void **At, std::size_t Bytes, unsigned Flags) {
  return serve(__func__, Needs::Context, [&] {
    require(Flags < 8, "unknown allocation flags");
    *At = std::malloc(Bytes);
    state().Pinned[static_cast<char *>(*At)] = Bytes;
  });
}

Result cuPointerGetAttribute(void *Value, PointerAttribute, DevicePointer At) {
  return serve(__func__, Needs::Context, [&] {
    bool OnDevice = state().Gpu.Global.find(At, 1);
    if (!OnDevice && !isPinned(reinterpret_cast<void *>(At), 1))
      throw Refusal{Result::InvalidValue};
    *static_cast<MemoryType *>(Value) =
        OnDevice ? MemoryType::Device : MemoryType::Host;
  });
}

static std::size_t span(const Copy3D &Copy, const CopyEnd &End) {
  return ((Copy.Depth - 1) * End.Height + Copy.Height - 1) * End.Pitch +
         Copy.Width;
}

static unsigned char *bytes(const Copy3D &Copy, const CopyEnd &End) {
  if (End.Type == MemoryType::Host)
    return static_cast<unsigned char *>(End.Host);
  return state().Gpu.Global.find(End.Device, span(Copy, End));
}

static void perform(const Copy3D &Copy) {
  unsigned char *To = bytes(Copy, Copy.To), *From = bytes(Copy, Copy.From);
  if (!To || !From)
    throw simt::Fault("memory was freed before a copy ran");
  for (std::size_t Z = 0; Z < Copy.Depth; ++Z)
    for (std::size_t Y = 0; Y < Copy.Height; ++Y)
      std::memcpy(To + (Z * Copy.To.Height + Y) * Copy.To.Pitch,
                  From + (Z * Copy.From.Height + Y) * Copy.From.Pitch,
                  Copy.Width);
}

static void submit(Copy3D Copy, StreamHandle *Queue) {
  require(bytes(Copy, Copy.To) && bytes(Copy, Copy.From),
          "a copy is not within one allocation");
  for (const CopyEnd &End : {Copy.From, Copy.To}) {
    auto After = state().Gpu.Heap.upper_bound(End.Device);
    // Memory from a kernel's malloc is not the driver's to copy.
    if (After != state().Gpu.Heap.begin() &&
        End.Device - std::prev(After)->first < std::prev(After)->second)
      throw Refusal{Result::InvalidValue};
  }
  auto KindOf = [&](const CopyEnd &End) -> std::string_view {
    return End.Type == MemoryType::Device        ? "device"
           : isPinned(End.Host, span(Copy, End)) ? "pinned"
                                                 : "pageable";
  };
  std::string_view From = KindOf(Copy.From), To = KindOf(Copy.To);
  log(fmt::format("copy {} to {} {}x{}x{}", From, To, Copy.Width, Copy.Height,
                  Copy.Depth));
  std::shared_ptr<std::string> Staged;
  if (From == "pageable") {
    Staged = std::make_shared<std::string>(static_cast<char *>(Copy.From.Host),
                                           span(Copy, Copy.From));
    Copy.From.Host = Staged->data();
  }
  enqueue(Queue, [Copy, Staged] { perform(Copy); });
  if (To == "pageable")
    drain(*Queue);
}

static CopyEnd onDevice(DevicePointer At) {
  return {.Type = MemoryType::Device, .Device = At};
}

static CopyEnd onHost(const void *At) {
  return {.Type = MemoryType::Host, .Host = const_cast<void *>(At)};
}

Result cuMemcpyHtoDAsync_v2(DevicePointer To, const void *From,
                            std::size_t Bytes, StreamHandle *Queue) {
  return serve(__func__, Needs::Context, [&] {
    submit({onHost(From), onDevice(To), Bytes, 1, 1}, Queue);
  });
}

Result cuMemcpyDtoHAsync_v2(void *To, DevicePointer From, std::size_t Bytes,
                            StreamHandle *Queue) {
  return serve(__func__, Needs::Context, [&] {
    submit({onDevice(From), onHost(To), Bytes, 1, 1}, Queue);
  });
}

Result cuMemcpyAsync(DevicePointer To, DevicePointer From, std::size_t Bytes,
                     StreamHandle *Queue) {
  return serve(__func__, Needs::Context, [&] {
    submit({onDevice(From), onDevice(To), Bytes, 1, 1}, Queue);
  });
}

Result cuMemcpy3DAsync_v2(const Copy3D *Copy, StreamHandle *Queue) {
  return serve(__func__, Needs::Context, [&] {
    for (const CopyEnd &End : {Copy->From, Copy->To}) {
      require(!End.X && !End.Y && !End.Z, "offsets are not simulated");
      require(!End.Lod && !End.Reserved, "a reserved field is set");
      require(End.Pitch >= Copy->Width, "a pitch is less than the width");
      require(End.Pitch <= MaxPitch, "a pitch is over the maximum");
      require(End.Height >= Copy->Height, "a height is less than the copy's");
    }
    submit(*Copy, Queue);
  });
}

Result cuMemsetD8Async(DevicePointer At, unsigned char Value, std::size_t Bytes,
                       StreamHandle *Queue) {
  return serve(__func__, Needs::Context, [&] {
    require(state().Gpu.Global.find(At, Bytes),
            "a fill is not within one allocation");
    enqueue(Queue, [=] {
      unsigned char *To = state().Gpu.Global.find(At, Bytes);
      if (!To)
        throw simt::Fault("memory was freed before a fill ran");
      std::memset(To, Value, Bytes);
    });
  });
}

} // namespace offloadcc::rt::cuda
