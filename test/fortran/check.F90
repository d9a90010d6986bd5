! --check names the variable, the element and the line.
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: %offloadfc --check -O2 %s -o wrong && not ./wrong 2>&1 | FileCheck %s --implicit-check-not=check:
! RUN: %offloadfc --check %s -o wrong && not ./wrong 2>&1 | FileCheck %s --implicit-check-not=check:
program wrong
  implicit none
  type grid
    real, allocatable :: rho(:)
  end type
  type(grid) :: g
  real :: a(0:9, 3), b(50), c(50), d(50), e(50), work(2), total
  integer :: i, bin(50)

  a = 1
  !$acc data copyin(a) copyout(b)
  a(4, 2) = 2
  !$acc parallel loop
  do i = 1, 9
    ! CHECK: check.F90:[[#@LINE+4]]: offload check: the device reads 'a', which the host has changed since
    ! CHECK: note: the element is 'a(4,2)'
    ! CHECK: check.F90:[[#@LINE-5]]: note: the host changed it here
    ! CHECK: note: send it again first, with 'update device'
    b(i) = a(i, 2)
  end do
  !$acc end data

  c = 0
  !$acc kernels copyin(c)
  c(3:) = 5
  !$acc end kernels
  ! CHECK: check.F90:[[#@LINE+2]]: offload check: the host reads 'c', but the device's result was never copied back
  ! CHECK: note: the element is 'c(3)'
  print *, c

  !$acc parallel loop copyout(d(1:20))
  do i = 1, 21
    ! CHECK: check.F90:[[#@LINE+2]]: offload check: the device writes 'd' just past the end of its section
    ! CHECK: note: the element is 'd(21)'
    d(i) = i
  end do

  allocate (g%rho(5), source=1.0)
  total = 0
  !$acc parallel loop create(g%rho) reduction(+:total)
  do i = 1, 5
    ! CHECK: check.F90:[[#@LINE+1]]: offload check: the device reads 'g%rho', which was never sent or written there
    total = total + g%rho(i)
  end do

  e = 0
  bin = [(mod(i, 4) + 1, i=1, 50)]
  !$acc parallel loop
  do i = 1, 50
    ! CHECK: check.F90:[[#@LINE+3]]: offload check: iterations race on 'e': iteration i = 5 updates what iteration i = 1 wrote
    ! CHECK: note: the element is 'e(2)'
    ! CHECK: note: put '!$acc atomic update' before each update of 'e'
    e(bin(i)) = e(bin(i)) + 1
  end do
  !$acc parallel loop
  do i = 1, 50
    ! CHECK: check.F90:[[#@LINE+2]]: offload check: iterations race on 'work'
    ! CHECK: note: if 'work' is a temporary, add 'private(work)' to this loop
    work(min(bin(i), 1)) = i
    e(i) = work(1)
  end do

  !$acc data copyin(total)
  !$acc parallel loop reduction(+:total)
  do i = 1, 5
    total = total + i
  end do
  ! CHECK: check.F90:[[#@LINE+1]]: offload check: the host reads 'total', which the device has changed since
  print *, total
  !$acc end data
  ! CHECK: offload check: 7 faults
end program
