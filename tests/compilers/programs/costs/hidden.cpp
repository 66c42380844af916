// Each kind of hidden allocation, with n = 7. The comment on a line gives the reason for it.
#include <list>
#include <map>
#include <string>
#include <vector>

extern "C" void counting(int on), sink(const void *data);
extern "C" int opaque(int value);

struct Row { std::vector<int> cells; int id; };

__attribute__((noinline)) void total(std::vector<double> all) { sink(&all); }
__attribute__((noinline)) void take(Row row) { sink(&row); }
__attribute__((noinline)) void show(const std::string &text) { sink(&text); }

__attribute__((noinline)) void work(const std::vector<double> &in, const std::string &name, Row &row, int n) {
  std::vector<double> out, other;
  std::map<int, int> seen;
  std::list<int> order;
  std::string log;
  for (int i = 0; i < n; i++) {
    out.push_back(i);  // growth
    total(in);  // by-value
    take(row);  // by-value
    show(name + ".txt");  // string
    show("a literal that is too long for the buffer");  // string
    show(name.substr(1));  // string
    show("short");
    std::vector<int> scratch(n);  // container
    std::vector<double> mine = in;  // copy
    other = mine;  // assignment
    seen[i] = i;  // node
    order.push_back(i);  // node
    log += name;  // growth
    sink(scratch.data());
    sink(mine.data());
  }
  sink(&out), sink(&other), sink(&seen), sink(&order), sink(&log);
}

int main() {
  int n = opaque(7);
  std::vector<double> in(n);
  std::string name(40, 'x');
  Row row{std::vector<int>(n), 1};
  counting(1);
  work(in, name, row, n);
  counting(0);
}
