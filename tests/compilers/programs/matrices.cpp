// A library that irlens has no rows for.
// build O2: clang++-22 -isystem /usr/include/eigen3 -DNDEBUG -O2 -g -fstandalone-debug
// build O2-declared: clang++-22 -isystem /usr/include/eigen3 -DNDEBUG -O2 -g
#include <Eigen/Core>

struct Body { Eigen::Vector3d at, speed; Eigen::MatrixXd stiffness; };

double entry(Body &b, int i, int j) { return b.stiffness(i, j + 1); } // hint: b.stiffness(i, j+1)
void copy(Body &b, int i, int j) { b.at(i) = b.speed[j]; }            // hint: b.at(i) = b.speed[j]
double both(Eigen::Map<Eigen::MatrixXd> &m, int i) {
  double diagonal = m(i, i);
  return diagonal + m.transpose()(i, 0); // never: m(i, i)
}
