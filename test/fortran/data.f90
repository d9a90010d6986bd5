! Data moves when a clause says so, and only what it names.
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: %offloadfc -O2 --devices=cpu,cuda %s -o program
! RUN: env OFFLOADCC_DEVICE=cpu ./program | FileCheck %s --match-full-lines
! RUN: %{on-gpu} ./program | FileCheck %s --match-full-lines
module state
  implicit none
  integer :: limit = 2, linked(3)
  integer, allocatable :: table(:)
  !$acc declare copyin(limit) create(table) link(linked)
  type node
    integer, pointer :: p(:) => null()
  end type
contains
  integer function from_device(i)
    !$acc routine seq
    integer, value :: i
    from_device = limit + table(i) + linked(i) + lbound(table, 1)
  end function

  integer function which()
    !$acc routine seq bind(on_device)
    which = 1
  end function
  integer function on_device()
    !$acc routine seq
    on_device = 2
  end function

  subroutine scoped(a, n)
    integer :: n, a(n), work(n), i
    integer, allocatable :: more(:)
    !$acc declare copy(a(2:n)) create(work, more)
    allocate (more(n))
    !$acc parallel loop present(more)
    do i = 2, n
      work(i) = a(i)
      more(i) = 1
    end do
    a = -1
    !$acc parallel loop default(present)
    do i = 2, n
      a(i) = work(i)*2 + more(i)
    end do
  end subroutine

  subroutine on_addresses(d, n)
    integer :: n, d(n), i
    !$acc parallel loop deviceptr(d)
    do i = 1, n
      d(i) = d(i) + 100
    end do
  end subroutine

  subroutine leaves_early(a)
    integer :: a(4)
    !$acc data copy(a)
    !$acc serial
    a(1) = 8
    !$acc end serial
    if (size(a) == 4) return
    a(2) = 9
    !$acc end data
  end subroutine

  subroutine leaves_local(first, result)
    integer :: first, result, local(4)
    local = first
    !$acc enter data copyin(local)
    !$acc serial copyout(result)
    result = local(1)
    !$acc end serial
  end subroutine
end module

program data
  use state
  use openacc
  use iso_c_binding
  implicit none
  integer, target :: a(8), b(4, 3), c(8)
  integer :: i, n, r(3)
  integer, pointer :: view(:)
  type(node) :: link
  type(c_ptr) :: block
  character(*), parameter :: row = '(a,*(1x,i0))'

  a = 1
  !$acc data copyin(a)
  a = 0
  !$acc update self(a(1:7:2))
  print row, 'stride', a
  ! CHECK: stride 1 0 1 0 1 0 1 0
  a = 5
  !$acc update device(a(8:2:-3))
  !$acc update host(a)
  !$acc end data
  print row, 'backwards', a
  ! CHECK: backwards 1 5 1 1 5 1 1 5

  b = 1
  !$acc data copy(b(2:3, 2:))
  b = 0
  !$acc kernels
  b(2:3, 2:3) = b(2:3, 2:3) + 1
  !$acc end kernels
  !$acc end data
  print row, 'box', b
  ! CHECK: box 0 0 0 0 0 2 2 0 0 2 2 0

  ! Two sections are present at once, and each region names its own.
  b = 1
  !$acc enter data copyin(b(:, 1), b(:, 3))
  do n = 1, 3, 2
    !$acc parallel loop present(b(:, n)) async(n)
    do i = 1, 4
      b(i, n) = n*10
    end do
    !$acc exit data copyout(b(:, n)) async(n)
  end do
  !$acc wait
  print row, 'columns', b(1, :)
  ! CHECK: columns 10 1 30

  ! `kernels` takes a present scalar from the device, and `parallel` from the host.
  n = 2
  a = 0
  !$acc enter data copyin(n)
  n = 4
  !$acc kernels
  do i = 1, n
    a(i) = 1
  end do
  n = n + 1
  !$acc end kernels
  !$acc parallel loop
  do i = 1, n
    a(i) = a(i) + 1
  end do
  !$acc exit data copyout(n)
  print row, 'scalar', n, a(1:5)
  ! CHECK: scalar 3 2 2 1 1 0

  a = 1
  !$acc data copy(a)
  !$acc kernels if(n < 0)
  a = 7
  !$acc end kernels
  print row, 'if', a(1)
  ! CHECK: if 7
  !$acc host_data use_device(a)
  call on_addresses(a(3), 2)
  !$acc end host_data
  !$acc end data
  print row, 'host_data', a(2:5)
  ! CHECK: host_data 1 101 101 1

  table = [10, 20, 30]
  deallocate (table)
  allocate (table(0:3), source=7)
  linked = 100
  limit = 50
  !$acc update device(table)
  !$acc parallel loop copyin(linked) copyout(r)
  do i = 1, 3
    r(i) = from_device(i) + 1000*which()
  end do
  print row, 'declare', r, which()
  ! CHECK: declare 2109 2109 2109 1

  a = 3
  call scoped(a, 3)
  call leaves_early(c)
  call leaves_local(1, r(1))
  call leaves_local(2, r(2))
  print row, 'scopes', a(1:3), c(1), r(1:2)
  ! CHECK: scopes -1 7 7 8 1 2

  a = 1
  c = 2
  link%p => a
  !$acc enter data copyin(link, a, c) attach(link%p)
  !$acc exit data detach(link%p)
  link%p(5:) => c(3:4)
  call acc_attach(link%p)
  !$acc serial present(link)
  link%p = size(link%p) + lbound(link%p, 1)
  !$acc end serial
  call acc_detach(link%p)
  !$acc exit data copyout(a, c) delete(link)
  print row, 'attach', a(3), c(2:5)
  ! CHECK: attach 1 2 7 7 2

  block = acc_malloc(32)
  call c_f_pointer(block, view, [8])
  call acc_memcpy_to_device(block, a, 32_8)
  !$acc kernels deviceptr(view)
  view = view*9
  !$acc end kernels
  call acc_memcpy_from_device(c, block, 32)
  call acc_free(block)
  call acc_copyin(b(1, :))
  b = 0
  call acc_copyout_async(b(1, :), 2)
  call acc_wait_all()
  print row, 'routines', c(8), b(1:2, 3), merge(1, 0, acc_is_present(b(1, 1)))
  ! CHECK: routines 9 30 0 0
end program
