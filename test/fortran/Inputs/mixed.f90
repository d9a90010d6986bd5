subroutine double_in_fortran(a, n) bind(c)
  use iso_c_binding
  integer(c_int), value :: n
  real(c_float) :: a(n)
  !$acc serial loop present(a)
  do i = 1, n
    a(i) = 2*a(i)
    if (i == n) print '(a)', 'from the device'
  end do
  flush (6)
end subroutine
