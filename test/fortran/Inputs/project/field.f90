module field
  type cell
    real :: value = 1
  end type
  real, parameter :: weights(2) = [1, 3]
  real, allocatable :: u(:)
  !$acc declare create(u)
contains
  pure real function weighted(i)
    !$acc routine seq
    integer, intent(in) :: i
    weighted = u(i)*weights(mod(i, 2) + 1)
  end function
end module
