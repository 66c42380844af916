#include <array>
#include <memory>
#include <string>
#include <vector>
#define KEPT __attribute__((noinline))

struct Counter { int n = 0; };
struct Paid : Counter {};
struct Owed : Counter {};
struct Account : Paid, Owed {
  long balance = 0;
  std::string owner;
  long get() const { return balance; }
  void pay(Account &other, long amount) { balance -= amount; other.balance += amount; Paid::n++; other.Owed::n++; }
};
struct Node { int key; double weight; };

KEPT void settle(std::vector<Account> &accounts) {
  for (size_t i = 1; i < accounts.size(); i++)
    if (accounts[i].get() > accounts[i - 1].get()) accounts[i].pay(accounts[i - 1], accounts[i].get() / 3);
}

KEPT void spread(std::array<std::vector<int>, 4> &rows, const std::vector<Account> &accounts) {
  for (const Account &each : accounts) rows[each.balance & 3].push_back(each.Paid::n - each.Owed::n + each.owner.size());
}

KEPT double weigh(std::array<std::unique_ptr<Node>, 4> &nodes, const std::array<std::vector<int>, 4> &rows) {
  double total = 0;
  auto add = [&total](Node &node, int by) { node.weight += 0.5 * by; total -= node.weight; };
  for (int i = 0; i < 4; i++)
    for (size_t j = 0; j < rows[i].size(); j++)
      if (rows[i][j] != nodes[i]->key) add(*nodes[i], rows[i][j]);
  return total;
}

int main(int argc, char **) {
  std::vector<Account> accounts(60);
  for (int i = 0; i < 60; i++) accounts[i].balance = i * i * argc % 97, accounts[i].owner.assign(i % 23, 'a');
  std::array<std::vector<int>, 4> rows;
  std::array<std::unique_ptr<Node>, 4> nodes;
  for (int i = 0; i < 4; i++) nodes[i].reset(new Node{i, 1.0 / (i + argc)});
  settle(accounts);
  spread(rows, accounts);
  return weigh(nodes, rows) > 0;
}
