// No constructor is emitted here, so without -fstandalone-debug clang only declares the vectors and the string.
// build O2: clang++-22 -std=c++17 -O2 -g
#include <map>
#include <memory>
#include <string>
#include <vector>

struct Node { int id; double weight; std::vector<int> children; };
struct Graph {
  std::vector<Node> nodes;
  std::vector<std::vector<float>> rows;
  std::vector<const Node *> chosen;
  std::string title;
  std::map<int, double> costs;
  long edits;
};

void weigh(Graph &g, long i) { g.nodes[i].weight = 1; } // expect O2: {"user_expr": "g.nodes[i].weight", "basis": "inferred"}
void clear(Graph &g, long i, long j) { g.rows[i][j] = 0; } // expect O2: {"user_expr": "g.rows[i][j]", "type": "float"}
int pick(Graph &g, long i) { return g.chosen[i]->id; } // expect O2: {"user_expr": "g.chosen[i]->id"}
void mark(Graph &g, long i) { g.title[i] = '*'; } // expect O2: {"user_expr": "g.title[i]", "type": "char"}

double *copy(Graph &g) {
  return new double[g.nodes.size()]; // expect O2: {"allocation": {"type": "double", "count": "g.nodes.size()"}}
}

int count(Graph &g) {
  int sum = 0;
  for (auto &node : g.nodes)
    for (int child : node.children) sum += child * node.id;
  return sum;
}

void charge(Graph &g, int id) { g.costs[id] = 2; }

struct Label { std::string text; };
struct Owner { std::unique_ptr<Label> label; };
void relabel(Owner &owner) { owner.label = std::make_unique<Label>(); }

void adopt(Node *first, Node *second, bool which, int id) { (which ? first : second->id ? first + 1 : second)->children.push_back(id); }

struct Force { virtual void apply(Node &node); };
void Force::apply(Node &) {}
void push(std::vector<std::unique_ptr<Force>> &forces, Node &node) { forces[0]->apply(node); }
void resize(std::unique_ptr<double[]> &buffer, long n) { buffer = std::make_unique<double[]>(n); }
__attribute__((noinline)) void drop(std::vector<int>::iterator at) { *at = 0; }
void drop_first(Node &node) { drop(node.children.begin()); }

struct Tree { std::vector<std::pair<int, Tree>> branches; };
int key(Tree &tree, long i) { return tree.branches[i].first; } // hint: tree.branches[i].first
