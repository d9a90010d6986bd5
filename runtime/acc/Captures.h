// Finds the device addresses that an OpenACC kernel is given.
#ifndef OFFLOADCC_RUNTIME_ACC_CAPTURES_H
#define OFFLOADCC_RUNTIME_ACC_CAPTURES_H

#include "acc/DataEnvironment.h"
#include "core/KernelCall.h"

namespace offloadcc::rt {

class CaptureLocator {
public:
  /// \p Data has been entered, and \p Present is locked while this is called.
  CaptureLocator(DataEnvironment &Present, const Pieces &Data, KernelCall &Call,
                 const Queue &On)
      : Present(Present), Data(Data), Call(Call), On(On) {}

  Address operator()(const offloadcc_capture &Capture);

  /// After the launch: returns the parts of assembled objects to their
  /// mappings.
  void scatter() const;

private:
  Address locatePointer(const offloadcc_capture &Capture);
  Address locateObject(const offloadcc_capture &Capture);
  Address copyClosure(const offloadcc_capture &Capture);
  Address assemble(const offloadcc_capture &Capture,
                   std::span<Mapping *const> Parts);

  DataEnvironment &Present;
  const Pieces &Data;
  KernelCall &Call;
  const Queue &On;
  std::vector<Box> Returns;
};

} // namespace offloadcc::rt

#endif
