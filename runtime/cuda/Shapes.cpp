#include "cuda/Shapes.h"
#include "core/Error.h"
#include "cuda/ImageFormat.h"

namespace offloadcc::rt::cuda {
namespace {

using Extent = std::array<offloadcc_index, 3>;

constexpr offloadcc_index WarpSize = 32, DefaultThreads = 256;
constexpr offloadcc_index MaxGridHeight = 65535, MaxBlockDepth = 64;
/// Past this many full loads of the GPU, a gang takes several iterations.
constexpr offloadcc_index MaxWaves = 32;
/// Strips add gangs until a partly filled last wave matters little.
constexpr offloadcc_index StripWaves = 8, MaxStrips = 64;
constexpr offloadcc_index ManyRows = 2048;
/// A thread's place along an axis is a positive 32-bit number.
constexpr offloadcc_index MaxAxisTrips = INT32_MAX - 1024;

offloadcc_index divideUp(offloadcc_index Count, offloadcc_index Each) {
  return (Count - 1) / Each + 1;
}

std::span<const offloadcc_capture> capturesOf(const offloadcc_launch &Request) {
  return {Request.captures, static_cast<std::size_t>(Request.capture_count)};
}

bool hasScratch(const offloadcc_launch &Request) {
  return std::ranges::count(capturesOf(Request), OFFLOADCC_BY_SCRATCH,
                            &offloadcc_capture::kind);
}

offloadcc_index defaultLanes(const offloadcc_launch &Request) {
  if (Request.levels & OFFLOADCC_WORKER)
    return 2 * WarpSize;
  // One warp combines without barriers, but then it takes many to fill a GPU.
  if (Request.levels & OFFLOADCC_REDUCING_LANES &&
      Request.levels & OFFLOADCC_GANG &&
      (Request.iterations <= 0 || Request.iterations >= ManyRows))
    return WarpSize;
  return DefaultThreads;
}

void chooseBlock(const offloadcc_launch &Request, offloadcc_index MaxThreads,
                 LaunchShape &Shape) {
  if (Request.levels & OFFLOADCC_VECTOR)
    Shape.Lanes = std::min(
        Request.lanes ? Request.lanes : defaultLanes(Request), MaxThreads);
  if (Request.levels & OFFLOADCC_WORKER) {
    offloadcc_index Default =
        std::max<offloadcc_index>(DefaultThreads / Shape.Lanes, 1);
    Shape.Workers = std::min(Request.workers ? Request.workers : Default,
                             MaxThreads / Shape.Lanes);
  }
}

void chooseGangs(Gpu &Owner, Kernel &Code, const offloadcc_launch &Request,
                 LaunchShape &Shape) {
  // Each thread that runs holds its own part of the heap.
  offloadcc_index Wave =
      Code.UsesHeap ? Owner.multiprocessors()
                    : Code.residentBlocks(Owner, Shape.Workers * Shape.Lanes);
  // A reduction costs each gang a fixed amount, and OpenMP's do not show here.
  bool GangsAreCheap =
      !Code.UsesHeap && !Code.IsOneLoop && !hasScratch(Request);
  offloadcc_index EachTakes =
      Shape.Workers *
      (Request.levels & OFFLOADCC_INNER_LANES ? 1 : Shape.Lanes);
  Shape.Gangs[0] = Request.iterations <= 0
                       ? Wave
                       : std::min(GangsAreCheap ? Wave * MaxWaves : Wave,
                                  divideUp(Request.iterations, EachTakes));
  if (Request.levels & OFFLOADCC_STRIP && Request.iterations > 0)
    Shape.Gangs[1] = std::clamp<offloadcc_index>(
        (GangsAreCheap ? Wave * StripWaves : Wave) / Shape.Gangs[0], 1,
        MaxStrips);
}

/// A block for a nest of \p Trips, innermost first. It has about \p Threads, of
/// which few fall past the end of a loop. \p Tile has the user's sizes, or 0.
Extent fitBlock(const Extent &Trips, const Extent &Tile,
                offloadcc_index Threads, offloadcc_index MaxThreads) {
  constexpr offloadcc_index UsualWidth = 2 * WarpSize;
  offloadcc_index Rows = Trips[1] * Trips[2];
  Extent Block = {1, 1, 1};
  if (Tile[0])
    Block[0] = std::min(Tile[0], MaxThreads);
  else if (Rows > 1 && Trips[0] <= 2 * UsualWidth)
    Block[0] = std::min(Trips[0], Threads);
  else
    Block[0] =
        Rows * UsualWidth < Threads ? Threads : std::min(UsualWidth, Threads);
  for (int Axis : {1, 2}) {
    offloadcc_index Room = std::clamp<offloadcc_index>(
        (Tile[Axis] ? MaxThreads : Threads) / (Block[0] * Block[1]), 1,
        Axis == 2 ? MaxBlockDepth : MaxThreads);
    Block[Axis] = Tile[Axis]
                      ? std::min(Tile[Axis], Room)
                      : divideUp(Trips[Axis], divideUp(Trips[Axis], Room));
  }
  return Block;
}

} // namespace

LaunchShape chooseShape(Gpu &Owner, Kernel &Code,
                        const offloadcc_launch &Request) {
  LaunchShape Shape;
  if (Code.NeedsTeam || Code.IsOneLoop) {
    if (std::ranges::max(Request.gangs) > 1)
      fatal("on a GPU, a region of several gangs cannot start OpenMP threads");
    Shape.Lanes = offloadcc::cuda::TeamBlockSize;
    if (Code.NeedsTeam)
      Shape.Gangs[0] = Code.residentBlocks(Owner, Shape.Lanes);
    else
      chooseGangs(Owner, Code, Request, Shape);
    return Shape;
  }
  chooseBlock(Request, Code.maxThreads(Owner), Shape);
  for (int I : {0, 1, 2})
    Shape.Gangs[I] = std::clamp<offloadcc_index>(Request.gangs[I], 1,
                                                 I ? MaxGridHeight : INT32_MAX);
  if (!Request.gangs[0] && Request.levels & OFFLOADCC_GANG)
    chooseGangs(Owner, Code, Request, Shape);
  return Shape;
}

std::optional<LaunchShape> fitShape(Gpu &Owner, Kernel &Fitted,
                                    const offloadcc_launch &Request,
                                    const LaunchShape &Chosen) {
  offloadcc_index Threads = Chosen.Workers * Chosen.Lanes;
  if (Fitted.UsesHeap || Threads > Fitted.maxThreads(Owner) ||
      (Fitted.Lanes && (Chosen.Lanes != Fitted.Lanes || Chosen.Workers != 1)))
    return std::nullopt;
  Extent Trips = {1, 1, 1}, Tile = {};
  std::size_t Axes = 0;
  for (const offloadcc_capture &Each : capturesOf(Request)) {
    if (Each.kind != OFFLOADCC_BY_AXIS)
      continue;
    Trips.at(Axes) = *static_cast<const offloadcc_index *>(Each.host);
    // With nothing to do, one block of the usual build is enough.
    if (Trips[Axes] == 0)
      return LaunchShape{.Workers = Chosen.Workers, .Lanes = Chosen.Lanes};
    if (Trips[Axes] < 0 || Trips[Axes] > MaxAxisTrips)
      return std::nullopt;
    Tile[Axes++] = std::max<offloadcc_index>(Each.size, 0);
  }
  LaunchShape Shape = Chosen;
  Shape.IsFitted = true;
  if (!Axes)
    return Shape;

  // The iterations that a block takes along each axis.
  Extent Block = {1, 1, 1};
  bool IsTiled = Request.levels & OFFLOADCC_WORKER;
  if (IsTiled || !(Request.levels & OFFLOADCC_INNER_LANES)) {
    if (Fitted.Lanes || (IsTiled && Request.lanes))
      Tile[0] = Chosen.Lanes;
    Block = fitBlock(Trips, Tile, Threads, Fitted.maxThreads(Owner));
    Shape.Lanes = Block[0];
    Shape.Workers = Block[1] * Block[2];
    Shape.Layers = Block[2];
  }
  for (int Axis : {0, 1, 2})
    Shape.Gangs[Axis] = divideUp(Trips[Axis], Block[Axis]);
  if (std::max(Shape.Gangs[1], Shape.Gangs[2]) > MaxGridHeight)
    return std::nullopt;
  return Shape;
}

} // namespace offloadcc::rt::cuda
