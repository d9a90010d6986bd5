#include "cuda/Copies.h"
#include "cpu/Copy.h"

namespace offloadcc::rt::cuda {
namespace {

/// A third lets either side fall behind for a moment.
constexpr std::size_t BufferCount = 3;

/// The part of \p Whole that starts at the given slice, row and byte.
Box from(Box Whole, std::size_t Slice, std::size_t Row, std::size_t Byte = 0) {
  Whole.To += Slice * Whole.ToSlicePitch + Row * Whole.ToRowPitch + Byte;
  Whole.From += Slice * Whole.FromSlicePitch + Row * Whole.FromRowPitch + Byte;
  Whole.Slices -= Slice;
  Whole.Rows -= Row;
  Whole.Width -= Byte;
  return Whole;
}

/// Cuts \p Whole into boxes of at most the given size.
template <typename Visitor>
void forEachPart(const Box &Whole, std::size_t Slices, std::size_t Rows,
                 std::size_t Width, Visitor Visit) {
  for (std::size_t Z = 0; Z < Whole.Slices; Z += Slices)
    for (std::size_t Y = 0; Y < Whole.Rows; Y += Rows)
      for (std::size_t X = 0; X < Whole.Width; X += Width) {
        Box Part = from(Whole, Z, Y, X);
        Part.Slices = std::min(Part.Slices, Slices);
        Part.Rows = std::min(Part.Rows, Rows);
        Part.Width = std::min(Part.Width, Width);
        Visit(Part);
      }
}

std::vector<Box> cutToBuffers(const Box &Whole) {
  std::vector<Box> Parts;
  constexpr std::size_t Room = PinnedBuffer::Size;
  forEachPart(Whole,
              std::max<std::size_t>(Room / (Whole.Width * Whole.Rows), 1),
              std::max<std::size_t>(Room / Whole.Width, 1), Room,
              [&](const Box &Part) { Parts.push_back(Part); });
  return Parts;
}

/// The first and the second leg of a copy that passes through a buffer.
Box into(const PinnedBuffer &Buffer, Box Part) {
  Part.To = Buffer.Begin;
  Part.ToRowPitch = Part.Width;
  Part.ToSlicePitch = Part.Width * Part.Rows;
  return Part;
}

Box outOf(const PinnedBuffer &Buffer, Box Part) {
  Part.From = Buffer.Begin;
  Part.FromRowPitch = Part.Width;
  Part.FromSlicePitch = Part.Width * Part.Rows;
  return Part;
}

Result enqueueRun(StreamHandle *Queue, Direction Way, const Box &Run) {
  if (Way == Direction::ToDevice)
    return cuMemcpyHtoDAsync(Run.To, pointerTo(Run.From), Run.Width, Queue);
  if (Way == Direction::ToHost)
    return cuMemcpyDtoHAsync(pointerTo(Run.To), Run.From, Run.Width, Queue);
  // Unlike cuMemcpyDtoDAsync, this is documented to cross between GPUs.
  return cuMemcpyAsync(Run.To, Run.From, Run.Width, Queue);
}

/// The driver refuses to copy memory that a kernel got from malloc, as LEO's
/// `preallocated` buffers are. A kernel can, by way of a block of ours.
void copyThroughKernel(Gpu &Owner, StreamHandle *Queue, Direction Way,
                       const Box &Run) {
  constexpr unsigned Threads = 256;
  const char *Doing = "copy data";
  DevicePointer Between = 0;
  Owner.require(cuMemAlloc(&Between, Run.Width), Doing);
  Box Inner = Run;
  if (Way == Direction::ToDevice) {
    Inner.From = Between;
    Owner.require(enqueueRun(Queue, Way, {Between, Run.From, Run.Width}),
                  Doing);
  } else if (Way == Direction::ToHost) {
    Inner.To = Between;
  }
  void *Parameters[] = {&Inner.To, &Inner.From, &Inner.Width};
  Owner.require(cuLaunchKernel(Owner.helpers().CopyBytes,
                               (Run.Width + Threads - 1) / Threads, 1, 1,
                               Threads, 1, 1, 0, Queue, Parameters, nullptr),
                Doing);
  if (Way == Direction::ToHost)
    Owner.require(enqueueRun(Queue, Way, {Run.To, Between, Run.Width}), Doing);
  Owner.require(cuStreamSynchronize(Queue), Doing);
  Owner.require(cuMemFree(Between), Doing);
}

CopyEnd endOf(Address At, bool OnHost, std::size_t Pitch, std::size_t Height) {
  return {.Type = OnHost ? MemoryType::Host : MemoryType::Device,
          .Host = OnHost ? pointerTo(At) : nullptr,
          .Device = OnHost ? 0 : At,
          .Pitch = Pitch,
          .Height = Height};
}

// The 2-D call may refuse pitches that the driver did not choose.
Result enqueuePitched(StreamHandle *Queue, Direction Way, const Box &Bytes) {
  auto Height = [&](std::size_t SlicePitch, std::size_t RowPitch) {
    return Bytes.Slices == 1 ? Bytes.Rows : SlicePitch / RowPitch;
  };
  Copy3D Copy = {endOf(Bytes.From, Way == Direction::ToDevice,
                       Bytes.FromRowPitch,
                       Height(Bytes.FromSlicePitch, Bytes.FromRowPitch)),
                 endOf(Bytes.To, Way == Direction::ToHost, Bytes.ToRowPitch,
                       Height(Bytes.ToSlicePitch, Bytes.ToRowPitch)),
                 Bytes.Width, Bytes.Rows, Bytes.Slices};
  return cuMemcpy3DAsync(&Copy, Queue);
}

} // namespace

void enqueueCopy(Gpu &Owner, StreamHandle *Queue, Direction Way,
                 const Box &Bytes) {
  auto RowsFit = [&](std::size_t Pitch) {
    return Bytes.Rows > 1 && Pitch >= Bytes.Width && Pitch <= Owner.maxPitch();
  };
  auto SlicesFit = [&](std::size_t SlicePitch, std::size_t RowPitch) {
    return SlicePitch % RowPitch == 0 && SlicePitch / RowPitch >= Bytes.Rows &&
           SlicePitch <= Owner.maxPitch();
  };
  bool TakesRows = RowsFit(Bytes.ToRowPitch) && RowsFit(Bytes.FromRowPitch);
  bool TakesSlices = TakesRows &&
                     SlicesFit(Bytes.ToSlicePitch, Bytes.ToRowPitch) &&
                     SlicesFit(Bytes.FromSlicePitch, Bytes.FromRowPitch);
  forEachPart(Bytes, TakesSlices ? Bytes.Slices : 1, TakesRows ? Bytes.Rows : 1,
              Bytes.Width, [&](const Box &Part) {
                Result Status = TakesRows ? enqueuePitched(Queue, Way, Part)
                                          : enqueueRun(Queue, Way, Part);
                if (Status != Result::InvalidValue)
                  return Owner.require(Status, "copy data");
                forEachPart(Part, 1, 1, Part.Width, [&](const Box &Run) {
                  copyThroughKernel(Owner, Queue, Way, Run);
                });
              });
}

void enqueueTask(Gpu &Owner, StreamHandle *Queue, std::function<void()> Task) {
  using Closure = std::function<void()>;
  auto Run = [](void *Data) {
    (*std::unique_ptr<Closure>(static_cast<Closure *>(Data)))();
  };
  Owner.require(cuLaunchHostFunc(Queue, Run, new Closure(std::move(Task))),
                "queue work for the host");
}

StagedCopies::~StagedCopies() {
  for (PinnedBuffer Buffer : Buffers)
    Owner.giveBack(Buffer);
  if (!HostSide)
    return;
  Owner.checkUnlessGone(cuEventDestroy(Handover), "destroy an event");
  Owner.checkUnlessGone(cuStreamDestroy(HostSide), "destroy a stream");
}

const PinnedBuffer &StagedCopies::buffer(std::size_t Part) {
  if (Part % BufferCount == Buffers.size())
    Buffers.push_back(Owner.takeBuffer());
  return Buffers[Part % BufferCount];
}

void StagedCopies::order(StreamHandle *First, StreamHandle *Second) {
  if (First == Second)
    return;
  Owner.require(cuEventRecord(Handover, First), "copy data");
  Owner.require(cuStreamWaitEvent(Second, Handover, 0), "copy data");
}

void StagedCopies::enqueue(StreamHandle *Queue, Direction Way,
                           const Box &Bytes) {
  std::vector<Box> Parts = cutToBuffers(Bytes);
  if (Parts.size() > 1 && !HostSide) {
    Owner.require(cuStreamCreate(&HostSide, StreamNonBlocking),
                  "create a stream");
    Handover = Owner.createEvent();
  }
  StreamHandle *Host = Parts.size() > 1 ? HostSide : Queue;
  bool IsUpload = Way == Direction::ToDevice;
  StreamHandle *Filling = IsUpload ? Host : Queue,
               *Emptying = IsUpload ? Queue : Host;
  auto Move = [&](bool ByHost, const Box &Leg) {
    if (ByHost)
      enqueueTask(Owner, Host, [Leg] { copyBox(Leg); });
    else
      enqueueCopy(Owner, Queue, Way, Leg);
  };

  order(Queue, Filling);
  for (std::size_t I = 0; I < Parts.size(); ++I) {
    const PinnedBuffer &Buffer = buffer(I);
    if (I >= BufferCount)
      Owner.require(cuStreamWaitEvent(Filling, Buffer.LastUse, 0), "copy data");
    Move(IsUpload, into(Buffer, Parts[I]));
    order(Filling, Emptying);
    Move(!IsUpload, outOf(Buffer, Parts[I]));
    if (I + BufferCount < Parts.size())
      Owner.require(cuEventRecord(Buffer.LastUse, Emptying), "copy data");
  }
  order(Emptying, Queue);
}

// The host fills or empties one buffer while the GPU works on another.
void copyNow(Gpu &Owner, StreamHandle *Queue, Direction Way, const Box &Bytes) {
  std::vector<Box> Parts = cutToBuffers(Bytes);
  std::vector<PinnedBuffer> Buffers(std::min(Parts.size(), BufferCount));
  for (PinnedBuffer &Buffer : Buffers)
    Buffer = Owner.takeBuffer();
  const std::size_t Lag = Buffers.size();
  for (std::size_t I = 0; I < Parts.size() + Lag; ++I) {
    const PinnedBuffer &Buffer = Buffers[I % Lag];
    if (I >= Lag) {
      Owner.require(cuEventSynchronize(Buffer.LastUse), "copy data");
      if (Way == Direction::ToHost)
        copyBox(outOf(Buffer, Parts[I - Lag]));
    }
    if (I >= Parts.size())
      continue;
    if (Way == Direction::ToDevice)
      copyBox(into(Buffer, Parts[I]));
    enqueueCopy(Owner, Queue, Way,
                Way == Direction::ToDevice ? outOf(Buffer, Parts[I])
                                           : into(Buffer, Parts[I]));
    Owner.require(cuEventRecord(Buffer.LastUse, Queue), "copy data");
  }
  for (PinnedBuffer Buffer : Buffers)
    Owner.giveBack(Buffer);
}

} // namespace offloadcc::rt::cuda
