// The statements of hidden.cpp, each after the change that irlens suggests for the reason in its comment.
#include <string>
#include <string_view>
#include <vector>

extern "C" void counting(int on), sink(const void *data);
extern "C" int opaque(int value);

__attribute__((noinline)) void total(const std::vector<double> &all) { sink(&all); }
__attribute__((noinline)) void show(std::string_view text) { sink(&text); }

int main() {
  int n = opaque(7);
  std::vector<double> in(n), out;
  std::vector<int> scratch;
  std::string name(40, 'x'), path;
  out.reserve(n);
  for (int i = 0; i < n; i++) {
    counting(i > 0);  // what is declared before the loop gets its room on the first trip
    out.push_back(i);  // growth
    total(in);  // by-value
    show("a literal that is too long for the buffer");  // string
    show(path.assign(name).append(".txt"));  // string
    scratch.assign(n, 0);  // container
    const std::vector<double> &mine = in;  // copy
    sink(scratch.data());
    sink(mine.data());
  }
  counting(0);
  sink(&out);
}
