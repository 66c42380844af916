subroutine absent(x, y)
  use callees
  call outer(x, y)
  call outer(x)  ! warn: absent-argument
  call weigh(x)  ! warn O0: absent-argument
  call by_mode(1, x)
  call by_mode(2, x)  ! warn: absent-argument
  call report()  ! warn: absent-argument
end
subroutine constants(k)
  integer, parameter :: steps = 5
  call relay(k)
  call relay(steps)  ! warn: constant-argument
  call sometimes(3, 1)
  call sometimes(3, 2)  ! warn: constant-argument
  call shout('hello')  ! warn O0: constant-argument
  j = 4
  call relay(j)
end
subroutine strings(n)
  call title(n, 'four', 'twelve chars')
  call title(n, 'four', 'short')  ! warn: call-interface
end
