subroutine in_range(n, mode)
  if (mode >= 1 .and. mode <= 2) n = 0
end
