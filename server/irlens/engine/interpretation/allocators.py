"""The allocators of the C and C++ libraries, CUDA, HIP, OpenMP and MPI."""

from irlens.settings import Allocator


def _known() -> dict[str, Allocator]:
    returning = {
        (0,): "malloc valloc pvalloc omp_alloc omp_target_alloc __kmpc_alloc_shared __cxa_allocate_exception "
        "_aligned_malloc _mm_malloc llvm_omp_target_alloc_host llvm_omp_target_alloc_shared __rust_alloc",
        (1,): "realloc reallocf aligned_alloc memalign omp_aligned_alloc omp_realloc __kmpc_alloc",
        (): "strdup strndup",
        (2,): "__kmpc_aligned_alloc",
        (0, 1): "calloc omp_calloc",
        (1, 2): "reallocarray omp_aligned_calloc",
    }
    known = [Allocator(name, size) for size, names in returning.items() for name in names.split()]
    known += [Allocator("posix_memalign", (2,), 0), Allocator("MPI_Alloc_mem", (0,), 2)]
    for prefix in ("cuda", "hip"):
        suffixes = ("Malloc", "MallocManaged", "MallocHost", "HostAlloc", "HostMalloc", "MallocAsync")
        known += (Allocator(prefix + suffix, (1,), 0) for suffix in suffixes)
    for stem in ("_Znw", "_Zna"):
        for size in "mjy":
            forms = ("", "RKSt9nothrow_t", "St11align_val_t", "St11align_val_tRKSt9nothrow_t")
            known += (Allocator(stem + size + form, (0,)) for form in forms)
    table = {f"@{allocator.name}": allocator for allocator in known}
    for name in ("??2@YAPEAX_K@Z", "??_U@YAPEAX_K@Z", "??2@YAPAXI@Z", "??_U@YAPAXI@Z"):
        table[f'@"{name}"'] = Allocator(name, (0,))
    return table


ALLOCATORS = _known()
DEALLOCATORS = frozenset({"@free", "@_ZdlPv", "@_ZdaPv", "@_ZdlPvm", "@_ZdaPvm"})
