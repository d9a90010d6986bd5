! What cannot be done is an error at its line. An error ends a procedure's
! lowering, so each case is compiled alone.
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: for n in $(seq 17); do not %offloadfc -c -DCASE=$n %s 2>>log || exit 1; done
! RUN: FileCheck %s --implicit-check-not=error: <log
subroutine cases(a, n, v, p, open_ended)
  implicit none
  integer :: n, i, j
  real :: a(n), x, open_ended(*)
  real, allocatable :: v(:)
  real, pointer :: p(:)
  real, target, save :: fixed(4)
#if CASE == 1
  ! CHECK: errors.F90:[[#@LINE+1]]:{{.*}} error: 'copyinn' is not an OpenACC clause
  !$acc data copyinn(a)
  !$acc end data
#elif CASE == 2
  ! CHECK: errors.F90:[[#@LINE+1]]:{{.*}} error: 'a[0:n]' is a section in C's notation
  !$acc enter data copyin(a[0:n])
#elif CASE == 3
  ! CHECK: errors.F90:[[#@LINE+1]]:{{.*}} error: this 'kernels' has no end
  !$acc kernels
  a = 1
#elif CASE == 4
  ! CHECK: error: Semantic errors
  ! CHECK: errors.F90:[[#@LINE+1]]:{{.*}} error: No explicit type declared for 'typo'
  !$acc update device(typo)
#elif CASE == 5
  ! CHECK: errors.F90:[[#@LINE+1]]:{{.*}} error: 'parallel loop' must be followed by a DO loop
  !$acc parallel loop
  x = 1
#elif CASE == 6
  ! CHECK: errors.F90:[[#@LINE+1]]:{{.*}} error: a branch enters or leaves this 'parallel loop'
  !$acc parallel loop
  do i = 1, n
    if (a(i) < 0) return
  end do
  a(1) = 0
#elif CASE == 7
  ! CHECK: errors.F90:[[#@LINE+1]]:{{.*}} error: 'a' is in no data clause, under default(none)
  !$acc parallel loop default(none)
  do i = 1, n
    a(i) = 0
  end do
#elif CASE == 8
  !$acc serial
  ! CHECK: errors.F90:[[#@LINE+1]]:{{.*}} error: 'update' cannot be inside a compute construct
  !$acc update self(a)
  !$acc end serial
#elif CASE == 9
  !$acc serial
  ! CHECK: errors.F90:[[#@LINE+1]]:{{.*}} error: a compute construct cannot allocate or deallocate 'v'
  allocate (v(3))
  !$acc end serial
#elif CASE == 10
  !$acc kernels
  ! CHECK: errors.F90:[[#@LINE+1]]:{{.*}} error: a compute construct cannot give the host's pointer 'p' a new target
  p => fixed
  !$acc end kernels
#elif CASE == 11
  ! CHECK: errors.F90:[[#@LINE+1]]:{{.*}} error: cannot tell how much of the assumed-size array 'open_ended' to copy
  !$acc enter data copyin(open_ended)
#elif CASE == 12
  ! CHECK: errors.F90:[[#@LINE+1]]:{{.*}} error: 'x' in 'reduction' must be an integer
  !$acc parallel loop reduction(iand:x)
  do i = 1, n
    x = x + 1
  end do
#elif CASE == 13
  ! CHECK: errors.F90:[[#@LINE+1]]:{{.*}} error: what follows this 'atomic' has no atomic form
  !$acc atomic update
  a(1) = a(2) + 1
#elif CASE == 14
  ! CHECK: errors.F90:[[#@LINE+1]]:{{.*}} error: Intel's offload directives are not supported
  !dir$ offload begin target(mic)
#elif CASE == 15
  ! CHECK: errors.F90:[[#@LINE+1]]:{{.*}} error: the argument of 'collapse' must be a positive constant
  !$acc parallel loop collapse(n)
  do i = 1, n
  end do
#endif
end subroutine

#if CASE == 16
module settings
  real :: factor
contains
  real function scaled(x)
    !$acc routine seq
    real :: x
    ! CHECK: errors.F90:[[#@LINE+2]]:{{.*}} error: the routine 'scaled' uses 'factor', of which the device has no copy
    ! CHECK: note: add '!$acc declare create(factor)'
    scaled = x*factor
  end function
end module
#endif

#if CASE == 17
real function doubled(x)
  !$acc routine seq
  real :: x, t = 0
  ! CHECK: errors.F90:[[#@LINE+1]]:{{.*}} error: 'doubled' writes 't', which is saved
  t = x
  doubled = 2*t
end function
#endif
