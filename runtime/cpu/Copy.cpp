#include "cpu/Copy.h"
#include "cpu/ThreadPool.h"

namespace offloadcc::rt {

/// Calls \p Body with the offset and size of a piece for each thread.
template <typename Function>
static void shareOut(std::size_t Size, const Function &Body) {
  constexpr std::size_t MinPiece = std::size_t{512} << 10;
  if (Size < 2 * MinPiece)
    return Body(0, Size);
  ThreadPool &Threads = ThreadPool::shared();
  std::size_t Piece =
      alignUp(std::max(Size / Threads.threadCount() + 1, MinPiece), 4096);
  Threads.forEach((Size + Piece - 1) / Piece, [&](std::size_t Index) {
    Body(Index * Piece, std::min(Piece, Size - Index * Piece));
  });
}

/// A constant \p Width turns each narrow row into a move or two.
template <std::size_t Width> static void copyRows(Box Bytes) {
  for (std::size_t Slice = 0; Slice < Bytes.Slices; ++Slice) {
    Address To = Bytes.To + Slice * Bytes.ToSlicePitch;
    Address From = Bytes.From + Slice * Bytes.FromSlicePitch;
    for (std::size_t Row = 0; Row < Bytes.Rows; ++Row) {
      std::memcpy(pointerTo(To), pointerTo(From), Width ? Width : Bytes.Width);
      To += Bytes.ToRowPitch;
      From += Bytes.FromRowPitch;
    }
  }
}

void copyBox(const Box &Bytes) {
  if (Bytes.Rows == 1 && Bytes.Slices == 1) {
    if (Range::of(Bytes.To, Bytes.Width)
            .overlaps(Range::of(Bytes.From, Bytes.Width))) {
      std::memmove(pointerTo(Bytes.To), pointerTo(Bytes.From), Bytes.Width);
      return;
    }
    return shareOut(Bytes.Width, [&](std::size_t Offset, std::size_t Size) {
      std::memcpy(pointerTo(Bytes.To + Offset), pointerTo(Bytes.From + Offset),
                  Size);
    });
  }
  switch (Bytes.Width) {
  case 4:
    return copyRows<4>(Bytes);
  case 8:
    return copyRows<8>(Bytes);
  case 16:
    return copyRows<16>(Bytes);
  case 32:
    return copyRows<32>(Bytes);
  default:
    return copyRows<0>(Bytes);
  }
}

void zeroBytes(Range Bytes) {
  shareOut(Bytes.size(), [&](std::size_t Offset, std::size_t Size) {
    std::memset(pointerTo(Bytes.Begin + Offset), 0, Size);
  });
}

} // namespace offloadcc::rt
