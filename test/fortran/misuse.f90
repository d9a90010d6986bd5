! Mistakes that only a run can find stop it, at their line.
! RUN: %offloadfc -O2 %s -o %t
! RUN: for n in 1 2 3 4; do not %t $n >>%t.log 2>&1 || exit 1; done
! RUN: FileCheck %s <%t.log && rm %t.log
subroutine old_style(a, n)
  real :: a(1)
  ! CHECK: misuse.f90:[[#@LINE+1]]: offload error: 'a' at {{.*}} is not present
  !$acc parallel loop
  do i = 1, n
    a(i) = 0
  end do
end subroutine

program misuse
  real :: a(-1:8, 2)
  real, allocatable :: v(:)
  character :: which
  call get_command_argument(1, which)
  n = 9
  allocate (v(3))
  select case (which)
  case ('1')
    call old_style(a, 10)
  case ('2')
    ! CHECK: misuse.f90:[[#@LINE+1]]: offload error: 'a(1:n, 1)' selects 1:9 in dimension 1, whose bounds are -1:8
    !$acc enter data copyin(a(1:n, 1))
  case ('3')
    ! CHECK: misuse.f90:[[#@LINE+1]]: offload error: 'v' at {{.*}} is not present
    !$acc kernels default(present)
    v(1) = 1
    !$acc end kernels
  case ('4')
    !$acc kernels
    ! CHECK: misuse.f90:[[#@LINE+1]]: offload error: 'v' does not have the shape of what is assigned to it
    v = a(:, 1)
    !$acc end kernels
  end select
end program
