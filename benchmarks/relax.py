"""Times examples/relax.f90 before and after the change that `irlens costs` suggests: `python benchmarks/relax.py`."""

import subprocess
import tempfile
from pathlib import Path

KERNEL = (Path(__file__).resolve().parents[1] / "examples" / "relax.f90").read_text()
DRIVER = """
program main
  interface
    subroutine relax(u, flux, dt)
      real(8), pointer :: u(:, :), flux(:, :)
      real(8) :: dt
    end subroutine
  end interface
  real(8), pointer :: u(:, :), flux(:, :)
  allocate(u(64, 64), flux(64, 64), source=1d0)
  call cpu_time(start)
  do k = 1, 200000
    call relax(u, flux, 1d-3)
  end do
  call cpu_time(finish)
  print *, finish - start, sum(u)
end program
"""
RUNS = 5


def build(folder: Path, attribute: str) -> Path:
    for name, text in (("kernel", KERNEL), ("driver", DRIVER)):
        (folder / f"{name}.f90").write_text(text.replace("pointer", attribute))
    subprocess.run(["flang-22", "-O2", "kernel.f90", "driver.f90", "-o", attribute], cwd=folder, check=True)
    return folder / attribute


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        programs = [build(Path(scratch), attribute) for attribute in ("pointer", "allocatable")]
        runs = [[subprocess.check_output([program], text=True).split() for program in programs] for _ in range(RUNS)]
    if len({total for run in runs for _, total in run}) != 1:
        raise SystemExit("the two versions give different results")
    before, after = (min(float(run[version][0]) for run in runs) for version in (0, 1))
    print(f"pointer {before:.2f} s, allocatable {after:.2f} s: {before / after:.1f} times as fast")


if __name__ == "__main__":
    main()
