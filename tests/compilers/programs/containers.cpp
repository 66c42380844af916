// IR from the standard library's headers is not checked in, so this is compiled afresh.
#include <memory>
#include <vector>

struct Item { int id; double price; };
struct Store { std::vector<Item> items; std::unique_ptr<Item> best; };

void reprice(Store &store, long i) {
  store.items[i].price = 2;
  // expect O0: {"expr": "store.items[i].price"}
  // expect O2: {"user_expr": "store.items[i].price", "type": "double"}
}

void promote(Store &store) {
  store.best->price = 3;
  // expect O0: {"expr": "store.best->price"}
  // expect O2: {"user_expr": "store.best->price"}
}

int count_above(const Item *items, long n, double limit) {
  int count = 0;
  auto note = [&](const Item &item) __attribute__((noinline)) {
    count += item.price > limit; // expect O0: {"expr": "limit"}
  };
  for (long i = 0; i < n; i++) note(items[i]);
  return count;
}

void grow(Store &store, Item item) { store.items.push_back(item); }
