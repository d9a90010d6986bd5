! It has no directive, but the device's copy of u must follow its ALLOCATE.
module solver
  use field
contains
  subroutine start(n)
    allocate (u(n), source=2.0)
  end subroutine
end module
