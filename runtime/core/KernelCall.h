// Fills a kernel's argument block and launches it.
#ifndef OFFLOADCC_RUNTIME_CORE_KERNELCALL_H
#define OFFLOADCC_RUNTIME_CORE_KERNELCALL_H

#include "core/Context.h"
#include "core/SmallVector.h"
#include "core/ThreadState.h"

namespace offloadcc::rt {

class KernelCall {
public:
  KernelCall(const Queue &On, const offloadcc_launch &Request, Dialect Source,
             RegionWrapper Wrapper = nullptr);
  KernelCall(const KernelCall &) = delete;
  /// Releases the temporaries. A synchronous queue has been finished by then.
  ~KernelCall();

  bool isFromImage() const { return Kernel.IsFromImage; }

  static bool needsLocating(const offloadcc_capture &Capture) {
    return Capture.kind != OFFLOADCC_BY_VALUE &&
           Capture.kind != OFFLOADCC_BY_COPY &&
           Capture.kind != OFFLOADCC_BY_SCRATCH &&
           Capture.kind != OFFLOADCC_BY_AXIS;
  }

  static bool isLimit(const offloadcc_capture &Capture) {
    return Capture.kind == OFFLOADCC_BY_BEGIN ||
           Capture.kind == OFFLOADCC_BY_END;
  }

  /// \p Locate gives the device address for a capture that names mapped data.
  template <typename Locator> void bind(Locator &&Locate) {
    for (const offloadcc_capture &Capture :
         std::span(Request.captures, Request.capture_count)) {
      offloadcc_arg &Slot = Args.emplace_back();
      if (!bindUnmapped(Capture, Slot))
        Slot.address = pointerTo(Locate(Capture));
    }
  }

  /// Device memory for this launch alone.
  Address temporary(std::size_t Size, const char *Name);
  /// A temporary that holds the captured object's present value.
  Address copyOf(const offloadcc_capture &Capture);

  /// What a slot of kind OFFLOADCC_BY_VALUE holds.
  Address valueOf(const offloadcc_capture &Capture);

  /// See Device::fitShape().
  std::optional<LaunchShape> fittedShape() const {
    return On.Owner.device().fitShape(Kernel.Handle, Request, Shape);
  }
  void reshape(const LaunchShape &Fitted) { Shape = Fitted; }

  Launch request() const {
    return {Kernel.Handle, Args, Shape, Source, ThisThread.Site, Wrapper};
  }
  void launch();

private:
  bool bindUnmapped(const offloadcc_capture &Capture, offloadcc_arg &Slot);

  const Queue &On;
  const offloadcc_launch &Request;
  Dialect Source;
  RegionWrapper Wrapper;
  LoadedImages::Kernel Kernel;
  LaunchShape Shape;
  SmallVector<offloadcc_arg, 32> Args;
  SmallVector<Range, 8> Temporaries;
};

} // namespace offloadcc::rt

#endif
