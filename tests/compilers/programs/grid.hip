// build O2-amd: clang++-22 -x hip --cuda-device-only -nogpuinc -nogpulib --offload-arch=gfx90a -w -O2 -g

__attribute__((global)) void fill(unsigned *y) {
  y[__builtin_amdgcn_workitem_id_y()] = __builtin_amdgcn_workgroup_id_z(); // hint: y[threadIdx.y] = blockIdx.z
}
