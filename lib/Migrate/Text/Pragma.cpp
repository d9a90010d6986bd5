#include "Pragma.h"
#include "llvm/ADT/STLExtras.h"
#include <fmt/format.h>

using namespace llvm;

namespace offloadcc::migrate {

static bool isSectionOf(StringRef Item, StringRef Base) {
  return Item.consume_front(Base) && Item.starts_with('[');
}

void Pragma::add(std::string Whole) {
  if (!Whole.empty())
    Clauses.push_back({std::move(Whole)});
}

void Pragma::list(const std::string &Head, const std::string &Item) {
  auto Found = std::ranges::find(Clauses, Head, &Clause::Head);
  if (Found == Clauses.end())
    Clauses.push_back({Head, {Item}});
  else if (!is_contained(Found->Items, Item))
    Found->Items.push_back(Item);
}

void Pragma::append(const Pragma &Other) {
  for (const auto &[Head, Items] : Other.Clauses) {
    if (Items.empty())
      add(Head);
    for (const std::string &Item : Items)
      list(Head, Item);
  }
}

bool Pragma::hasClause(StringRef Head) const {
  return any_of(Clauses, [&](const Clause &Each) { return Each.Head == Head; });
}

bool Pragma::lists(StringRef Item) const {
  return any_of(Clauses, [&](const Clause &Each) {
    return is_contained(Each.Items, Item);
  });
}

bool Pragma::listsArrayOf(StringRef Item) const {
  return any_of(Clauses, [&](const Clause &Each) {
    return any_of(Each.Items, [&](StringRef Other) {
      return Other.split('[').first == Item.split('[').first;
    });
  });
}

std::vector<std::string> Pragma::pieces() const {
  std::vector<std::string> All = {"omp " + Name};
  for (const auto &[Head, Items] : Clauses) {
    if (Items.empty())
      All.push_back(Head);
    for (const std::string &Item : Items)
      All.push_back((&Item == &Items.front() ? Head : "") + Item +
                    (&Item == &Items.back() ? ')' : ','));
  }
  return All;
}

void Maps::add(Entry New) {
  auto Found = std::ranges::find(Entries, New.Item, &Entry::Item);
  if (Found == Entries.end())
    return Entries.push_back(std::move(New));
  Found->To |= New.To;
  Found->From |= New.From;
  Found->Always |= New.Always;
  Found->Present &= New.Present;
}

bool Maps::has(StringRef Item) const {
  return any_of(Entries, [&](const Entry &Each) { return Each.Item == Item; });
}

bool Maps::hasSectionOf(StringRef Base) const {
  return any_of(
      Entries, [&](const Entry &Each) { return isSectionOf(Each.Item, Base); });
}

void Maps::removeAllOf(StringRef Base) {
  erase_if(Entries, [&](const Entry &Each) {
    return Each.Item == Base || isSectionOf(Each.Item, Base);
  });
}

void Maps::addTo(Pragma &Directive, StringRef Neither) const {
  for (const auto &[Item, To, From, Always, Present] : Entries)
    Directive.list(
        fmt::format(
            "map({}{}{}{}{}: ", Always && (To || From) ? "always, " : "",
            Present ? "present, " : "", To ? "to" : "", From ? "from" : "",
            To || From ? "" : Neither.str()),
        Item);
}

} // namespace offloadcc::migrate
