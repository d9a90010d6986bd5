! The calls that stand for directives while flang compiles a file. None is left
! in its code; see lib/Fortran/Markers.h.
module offloadcc_markers
  implicit none
  interface
    pure subroutine offloadcc_mark_operand(directive)
      integer(4), value :: directive
    end subroutine
    pure subroutine offloadcc_mark_value(operand)
      class(*), dimension(..), intent(in) :: operand
    end subroutine
    pure subroutine offloadcc_mark_begin(directive)
      integer(4), value :: directive
    end subroutine
    pure subroutine offloadcc_mark_end(directive)
      integer(4), value :: directive
    end subroutine
  end interface
end module
