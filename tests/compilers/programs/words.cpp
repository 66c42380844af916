// The same words must hold for both libraries, whether their classes are defined here or only declared.
// build O2: clang++-22 -std=c++20 -O2 -g -fstandalone-debug
// build O2-declared: clang++-22 -std=c++20 -O2 -g
// build O2-libcxx: clang++-22 -std=c++20 -O2 -g -fstandalone-debug -stdlib=libc++
// build O2-libcxx-declared: clang++-22 -std=c++20 -O2 -g -stdlib=libc++
#include <array>
#include <atomic>
#include <complex>
#include <coroutine>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

struct Item { int id; double price; };
void use(const std::string &text);
void full();

int last(const std::vector<Item> &v) { return v[v.size() - 1].id; }    // hint: v.back().id
bool none(const std::vector<Item> &v) { return v.empty(); }            // hint: return v.empty()
void test(std::vector<int> &v) { if (v.size() == v.capacity()) full(); } // hint: v.size() == v.capacity()
void add(std::vector<int> &v, int k) { v.push_back(k); }               // hint: v.end()
// never: &v.end()
int bucket(std::array<std::vector<int>, 4> &rows, int i, int j) { return rows[i][j]; } // hint: rows[i][j]
bool bit(std::vector<bool> &bits, int i) { return bits[i]; }           // never: bits[

size_t length(const std::string &s) { return s.size(); }               // hint: return s.size()
char at(const std::string &s, int i) { return s[i]; }                  // hint: s[i]
char tail(std::string_view s) { return s[s.size() - 1]; }              // hint: s[s.size()-1]
void pass(const char *p) { use(std::string(p)); }                      // hint: std::string(p)
struct Label { std::string text; };
std::string title(int id);
void show(const Label &label);
void wrap(const char *p) { show(Label{std::string(p)}); }              // never: ).text
void wrap(int id) { show(Label{title(id)}); }                          // never: ).text
size_t titled(int id) { return title(id).size(); }                     // hint: title(…)
void build(const char *p) { std::string word; word += p; use(word); }  // never: memcpy(&word
// never: word.data() == word.data()
float ends(std::span<float> &a) { return a[a.size() - 1]; }            // hint: a[a.size()-1]

int owned(std::unique_ptr<Item> &p) { return p->id; }                  // hint: p->id
int shared(std::array<std::shared_ptr<Item>, 4> &slots, int i) { return slots[i]->id; } // hint: slots[i]->id
int maybe(std::optional<Item> &o) { return o ? o->id : 0; }            // hint: o.has_value() ? o->id : 0
char third(std::tuple<int, long, char> &t) { return get<2>(t); }       // hint: get<2>(t)
int first(std::tuple<int, long, char> &t) { return get<0>(t); }        // hint: get<0>(t)
double second(std::variant<int, double> &x) { auto *d = get_if<1>(&x); return d ? *d : 0; } // hint: get<1>(x)
// hint: x.index()
double area(std::complex<double> &z) { return z.real() * z.imag(); }   // hint: z.real()*z.imag()
void raise(std::atomic<bool> &flag) { flag = true; }                   // hint: flag = true

double sum(const std::vector<double> &xs) {
  double total = 0;
  for (double each : xs) total += each; // hint: each
  return total;
}
double cost(const std::vector<Item> &items) {
  double total = 0;
  for (const Item &item : items) total += item.price; // never: (char *)
  return total;
}
double prices(const std::list<Item> &items) {
  double total = 0;
  for (auto &item : items) total += item.price; // hint: item.price
  return total + items.size();                  // hint: items.size()
}
double find(const std::map<int, double> &m, int k) {
  auto it = m.find(k);                   // hint: in m
  return it == m.end() ? 0 : it->second; // hint: it->second
}
double values(const std::unordered_map<int, double> &m) {
  double total = 0;
  for (auto &entry : m) total += entry.second; // hint: entry.second
  return total + m.bucket_count();             // hint: m.bucket_count()
}
int best(std::priority_queue<int> &q) { return q.empty() ? 0 : q.top(); } // hint: q.empty()
// hint: q.top()
int queued(std::deque<int> &d, int i) { return d[i]; } // hint: in d
size_t count(std::deque<int> &d) { return d.size(); }  // never: d.size() +
// never: + d.size()
int call(std::function<int(int)> &f) { return f(3); }
void run(std::function<void(int)> f);
void each(std::vector<int> &v, int k) { run([&v, k](int i) __attribute__((noinline)) { v[i] = k; }); } // hint: v[i] = k

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
struct Later { bool await_ready(); void await_suspend(std::coroutine_handle<>); void await_resume(); };
void see(int *values);
Task wait() { // hint: coroutine frame
  int values[8], *cursor = values;
  see(cursor);
  co_await Later();
  see(cursor);
}

struct Kernel { double (Kernel::*chosen)(int); double apply(int i); };
double Kernel::apply(int i) { return (this->*chosen)(i); } // hint: in the call of this->chosen
// never: (Kernel *)
// never: .*
