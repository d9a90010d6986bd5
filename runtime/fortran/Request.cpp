#include "fortran/Request.h"
#include "check/Hooks.h"
#include "core/Error.h"
#include <cassert>
#include <cstring>
#include <pthread.h>

namespace offloadcc::rt::fortran {
namespace {

struct RequestStack {
  std::vector<std::unique_ptr<Request>> All;
  std::size_t Depth = 0;
};

constinit thread_local RequestStack *Requests = nullptr;

/// Unlike a thread_local object, the main thread's outlives the exit handlers,
/// which may have directives.
RequestStack *makeRequestStack() {
  static const pthread_key_t Key = [] {
    pthread_key_t New;
    pthread_key_create(&New, [](void *) {
      delete Requests;
      Requests = nullptr;
    });
    return New;
  }();
  auto *New = new RequestStack;
  pthread_setspecific(Key, New);
  return New;
}

offloadcc_dim select(const offloadcc_fortran_dim &Dim, Triplet Given,
                     const char *Text) {
  if (!Given.Step)
    fatal(acc_error_invalid_data_section, "'{}' has a stride of 0", Text);
  return {Given.First - Dim.lower,
          std::max<offloadcc_index>(
              (Given.Last - Given.First + Given.Step) / Given.Step, 0),
          Given.Step, static_cast<offloadcc_size>(Dim.stride), 0};
}

/// \p Selected is in C's order, last subscript first.
void requireInBounds(const offloadcc_descriptor &Data,
                     std::span<const offloadcc_dim> Selected,
                     const char *Text) {
  if (std::ranges::find(Selected, 0, &offloadcc_dim::length) != Selected.end())
    return;
  for (int Number = 1; Number <= Data.rank; ++Number) {
    const offloadcc_fortran_dim &Dim = Data.dims[Number - 1];
    const offloadcc_dim &Taken = Selected[Data.rank - Number];
    // Old programs write a(1) for a(*).
    if (Number == Data.rank && (Dim.extent == 1 || Dim.extent < 0))
      continue;
    offloadcc_index Last = Taken.start + (Taken.length - 1) * Taken.stride;
    if (std::min(Taken.start, Last) < 0 ||
        std::max(Taken.start, Last) >= Dim.extent)
      fatal(acc_error_invalid_data_section,
            "'{}' selects {}:{} in dimension {}, whose bounds are {}:{}", Text,
            Dim.lower + Taken.start, Dim.lower + Last, Number, Dim.lower,
            Dim.lower + Dim.extent - 1);
  }
}

} // namespace

void Request::addItem(unsigned Flags, const char *Text,
                      const offloadcc_descriptor *Data, void *Pointer) {
  offloadcc_item &New = Items.emplace_back();
  New.flags = Flags | (Pointer ? OFFLOADCC_DESCRIPTOR : 0);
  New.ref.text = Text;
  New.ref.pointer = Pointer;
  if (Data && Data->base) {
    New.ref.data = Data->base;
    New.ref.element_size = Data->element_size;
    if (Subscripts.empty() && isAssumedSize(*Data))
      New.flags |= OFFLOADCC_BARE_POINTER;
    else
      New.ref.rank = Data->rank;
    SiteScope InDirective(Directive.site);
    for (int I = New.ref.rank - 1; I >= 0; --I) {
      const offloadcc_fortran_dim &Dim = Data->dims[I];
      Dims.push_back(select(
          Dim,
          Subscripts.empty() ? Triplet{Dim.lower, Dim.lower + Dim.extent - 1, 1}
                             : Subscripts[I],
          Text));
    }
    if (!Subscripts.empty())
      requireInBounds(*Data, std::span(Dims).last(Data->rank), Text);
    check::described(*Data);
  }
  Subscripts.clear();
}

void Request::addValue(const char *Name, const void *Bytes, std::size_t Size) {
  assert(Size <= sizeof Values.front());
  Captures.push_back({OFFLOADCC_BY_VALUE, Name, nullptr, Size});
  Values.emplace_back();
  if (Bytes)
    std::memcpy(Values.back().data(), Bytes, Size);
}

const offloadcc_acc_directive *Request::finish() {
  const offloadcc_dim *NextDim = Dims.data();
  for (offloadcc_item &Each : Items) {
    Each.ref.dims = NextDim;
    NextDim += Each.ref.rank;
  }
  auto *NextValue = Values.data();
  for (offloadcc_capture &Each : Captures)
    if (Each.kind == OFFLOADCC_BY_VALUE)
      Each.host = NextValue++;
  Launch.captures = Captures.data();
  Launch.capture_count = static_cast<int>(Captures.size());
  Directive.items = Items.data();
  Directive.item_count = static_cast<int>(Items.size());
  Directive.waits = Waits.data();
  Directive.wait_count = static_cast<int>(Waits.size());
  return &Directive;
}

void beginRequest(const offloadcc_site *Site, unsigned Flags, int Queue) {
  if (!Requests)
    Requests = makeRequestStack();
  if (Requests->Depth++ == Requests->All.size())
    Requests->All.push_back(std::make_unique<Request>());
  Request &New = currentRequest();
  New.Directive = {Site, Flags, nullptr, 0, Queue, nullptr, 0, -1};
  New.Launch = {};
  New.Waits.clear();
  New.Items.clear();
  New.Dims.clear();
  New.Captures.clear();
  New.Values.clear();
  New.Reaches.clear();
}

Request &currentRequest() { return *Requests->All[Requests->Depth - 1]; }

FinishedRequest::~FinishedRequest() { --Requests->Depth; }

} // namespace offloadcc::rt::fortran
