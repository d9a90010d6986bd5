#include "core/Section.h"
#include "core/Error.h"

namespace offloadcc::rt {

/// No object is this large, and sums of such offsets cannot overflow.
static constexpr std::ptrdiff_t MaxOffset = std::ptrdiff_t{1} << 56;

static std::ptrdiff_t scale(std::ptrdiff_t Count, std::ptrdiff_t Size,
                            const char *Text) {
  std::ptrdiff_t Product;
  if (__builtin_mul_overflow(Count, Size, &Product) || Product > MaxOffset ||
      Product < -MaxOffset)
    fatal(acc_error_invalid_data_section,
          "'{}' is too large: {} times {} bytes", Text, Count, Size);
  return Product;
}

static void validateBounds(const offloadcc_dim &Dim, const char *Text) {
  if (Dim.stride == 0 && Dim.length > 1)
    fatal(acc_error_invalid_data_section, "'{}' has a stride of 0", Text);
  // A trailing member of one element or none stands for any number.
  if (Dim.extent <= 1)
    return;
  offloadcc_index Last = Dim.start + scale(Dim.length - 1, Dim.stride, Text);
  if (std::min(Dim.start, Last) < 0 || std::max(Dim.start, Last) >= Dim.extent)
    fatal(acc_error_invalid_data_section,
          "'{}' selects indices {} to {} of a dimension that has {} elements{}",
          Text, Dim.start, Last, Dim.extent,
          note("a section is [start:length], not [first:last]"));
}

void Section::select(std::span<const offloadcc_dim> Dims, const char *Text) {
  for (const offloadcc_dim &Dim : Dims) {
    if (Dim.length < 0)
      fatal(acc_error_invalid_data_section, "'{}' has a negative length, {}",
            Text, Dim.length);
    if (Dim.length == 0)
      Width = 0;
    First += scale(Dim.start, Dim.pitch, Text);
  }
  Span = Range::of(First, Width);
  if (Width == 0)
    return;
  for (auto Dim = Dims.rbegin(); Dim != Dims.rend(); ++Dim) {
    validateBounds(*Dim, Text);
    if (Dim->length > 1)
      addAxis({static_cast<std::size_t>(Dim->length),
               scale(Dim->stride, Dim->pitch, Text)},
              Text);
  }
  if (Span.empty())
    fatal(acc_error_invalid_data_section,
          "'{}' reaches outside the address space", Text);
}

void Section::addAxis(Axis Outer, const char *Text) {
  std::ptrdiff_t Reach = scale(Outer.Count - 1, Outer.Step, Text);
  (Reach < 0 ? Span.Begin : Span.End) += Reach;

  if (AxisCount == 0 && Outer.Step == static_cast<std::ptrdiff_t>(Width)) {
    Width *= Outer.Count;
    return;
  }
  if (AxisCount > 0) {
    Axis &Inner = Axes[AxisCount - 1];
    if (Outer.Step == Inner.Step * static_cast<std::ptrdiff_t>(Inner.Count)) {
      Inner.Count *= Outer.Count;
      return;
    }
  }
  if (AxisCount == MaxAxes)
    fatal(acc_error_invalid_data_section,
          "'{}' has gaps in more than {} dimensions", Text, MaxAxes);
  Axes[AxisCount++] = Outer;
}

Range Section::run(std::size_t Index) const {
  assert(Index < runCount());
  Address Start = First;
  for (int I = 0; I < AxisCount; ++I) {
    Start += Index % Axes[I].Count * Axes[I].Step;
    Index /= Axes[I].Count;
  }
  return Range::of(Start, Width);
}

bool Section::hasShapeOf(const Section &Other) const {
  if (Width != Other.Width || AxisCount != Other.AxisCount)
    return false;
  for (int I = 0; I < AxisCount; ++I)
    if (Axes[I].Count != Other.Axes[I].Count ||
        (Axes[I].Step < 0) != (Other.Axes[I].Step < 0))
      return false;
  return true;
}

Section Section::packedAt(Address Start) const {
  Section Packed = *this;
  Packed.First = Start;
  std::size_t Size = Width;
  for (int I = 0; I < AxisCount; ++I) {
    Packed.Axes[I].Step = Size;
    Size *= Axes[I].Count;
  }
  Packed.Span = Range::of(Start, Size);
  return Packed;
}

static void copyRunByRun(Stream &Work, Direction Way, const Section &To,
                         const Section &From, const char *Variable) {
  Range Room;
  std::size_t NextRoom = 0;
  for (std::size_t I = 0, Runs = From.runCount(); I < Runs; ++I) {
    for (Range Rest = From.run(I); !Rest.empty();) {
      if (Room.empty())
        Room = To.run(NextRoom++);
      std::size_t Size = std::min(Room.size(), Rest.size());
      Work.copy(Way, {.To = Room.Begin,
                      .From = Rest.Begin,
                      .Width = Size,
                      .Variable = Variable});
      Room.Begin += Size;
      Rest.Begin += Size;
    }
  }
}

void copySection(Stream &Work, Direction Way, const Section &To,
                 const Section &From, const char *Variable) {
  if (From.empty())
    return;
  assert(To.bytes() >= From.bytes());
  if (To.isContiguous() && From.isContiguous())
    return Work.copy(Way, {.To = To.First,
                           .From = From.First,
                           .Width = From.Width,
                           .Variable = Variable});

  Section Target = To.isContiguous() ? From.packedAt(To.First) : To;
  Section Source = From.isContiguous() && From.bytes() == To.bytes()
                       ? To.packedAt(From.First)
                       : From;
  if (!Target.hasShapeOf(Source))
    return copyRunByRun(Work, Way, To, From, Variable);

  // Pitches are positive, so walk a descending axis from its far end.
  for (Section *Side : {&Target, &Source}) {
    for (Section::Axis &Each : std::span(Side->Axes).first(Side->AxisCount)) {
      if (Each.Step < 0) {
        Side->First += (Each.Count - 1) * Each.Step;
        Each.Step = -Each.Step;
      }
    }
  }

  Box Bytes{0, 0, Source.Width};
  Bytes.Variable = Variable;
  Bytes.Rows = Source.Axes[0].Count;
  Bytes.ToRowPitch = Target.Axes[0].Step;
  Bytes.FromRowPitch = Source.Axes[0].Step;
  if (Source.AxisCount > 1) {
    Bytes.Slices = Source.Axes[1].Count;
    Bytes.ToSlicePitch = Target.Axes[1].Step;
    Bytes.FromSlicePitch = Source.Axes[1].Step;
  }
  for (std::size_t I = 0, Runs = Source.runCount(); I < Runs;
       I += Bytes.Rows * Bytes.Slices) {
    Bytes.To = Target.run(I).Begin;
    Bytes.From = Source.run(I).Begin;
    Work.copy(Way, Bytes);
  }
}

} // namespace offloadcc::rt
