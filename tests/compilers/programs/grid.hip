// build O2-amd: clang++-22 -x hip --cuda-device-only -nogpuinc -nogpulib --offload-arch=gfx90a -w -O2 -g

__attribute__((global)) void fill(unsigned *y) {
  y[__builtin_amdgcn_workitem_id_y()] = __builtin_amdgcn_workgroup_id_z(); // hint: y[threadIdx.y] = blockIdx.z
}

extern "C" __attribute__((device, const)) unsigned long __ockl_get_num_groups(unsigned axis);

__attribute__((global)) void sizes(unsigned long *y) {
  y[0] = __builtin_amdgcn_workgroup_size_y(); // hint: blockDim.y
  y[2] = __ockl_get_num_groups(2);            // hint: = gridDim.z
}
