// build O2: clang++-22 -x cuda --cuda-device-only -nocudainc -nocudalib --cuda-gpu-arch=sm_70 --cuda-noopt-device-debug -w -O2 -g
#include <__clang_cuda_builtin_vars.h>

__attribute__((global)) void fill(unsigned *y) {
  y[blockIdx.x * blockDim.x + threadIdx.x] = gridDim.y; // hint: threadIdx.x] = gridDim.y
  // hint: blockIdx.x*blockDim.x
}
