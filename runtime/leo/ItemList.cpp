#include "offloadcc/item_list.h"
#include <deque>
#include <span>
#include <vector>

namespace {

struct Storage {
  offloadcc_ref copy(offloadcc_ref Ref) {
    Ref.dims = Dimensions.emplace_back(Ref.dims, Ref.dims + Ref.rank).data();
    return Ref;
  }

  const offloadcc_ref *copy(const offloadcc_ref *Ref) {
    return Ref ? &Refs.emplace_back(copy(*Ref)) : nullptr;
  }

  std::vector<offloadcc_item> Items;
  std::deque<offloadcc_ref> Refs;
  std::deque<std::vector<offloadcc_dim>> Dimensions;
};

} // namespace

void offloadcc_append_items(offloadcc_item_list *List,
                            const offloadcc_item *Items, int Count) {
  if (!List->storage)
    List->storage = new Storage;
  auto &Kept = *static_cast<Storage *>(List->storage);
  for (const offloadcc_item &Item : std::span(Items, Count))
    Kept.Items.push_back({Item.flags, Kept.copy(Item.ref), Kept.copy(Item.into),
                          Kept.copy(Item.alloc), Item.align});
  List->items = Kept.Items.data();
  List->item_count = static_cast<int>(Kept.Items.size());
}

void offloadcc_free_items(offloadcc_item_list *List) {
  delete static_cast<Storage *>(List->storage);
}
