! The OpenACC 3.3 runtime routines, for free and fixed form alike. An
! argument of assumed type and rank is data of any kind, or an integer
! of any kind. A device address is a C_PTR or an array on the device.
      integer, parameter :: acc_device_kind = 4
      integer, parameter :: acc_device_property_kind = 4
      integer, parameter :: acc_device_property = 4
      integer, parameter :: acc_handle_kind = 4
      integer, parameter :: openacc_version = 202211
      integer(4), parameter :: acc_device_none = 0
      integer(4), parameter :: acc_device_default = 1
      integer(4), parameter :: acc_device_host = 2
      integer(4), parameter :: acc_device_not_host = 3
      integer(4), parameter :: acc_device_nvidia = 4
      integer(4), parameter :: acc_device_radeon = 5
      integer(4), parameter :: acc_device_xeonphi = 6
      integer(4), parameter :: acc_device_current = 10
      integer(4), parameter :: acc_device_cpu = 11
      integer(4), parameter :: acc_property_memory = 1
      integer(4), parameter :: acc_property_free_memory = 2
      integer(4), parameter :: acc_property_shared_memory_support = 3
      integer(4), parameter :: acc_property_name = 65537
      integer(4), parameter :: acc_property_vendor = 65538
      integer(4), parameter :: acc_property_driver = 65539
      integer(4), parameter :: acc_async_noval = -1
      integer(4), parameter :: acc_async_sync = -2
      integer(4), parameter :: acc_async_default = -3

      interface
        function acc_get_num_devices(dev_type) bind(c)
          integer(4), value :: dev_type
          integer(4) :: acc_get_num_devices
        end function
        subroutine acc_set_device_type(dev_type) bind(c)
          integer(4), value :: dev_type
        end subroutine
        subroutine acc_set_device(dev_type) bind(c)
          integer(4), value :: dev_type
        end subroutine
        function acc_get_device_type() bind(c)
          integer(4) :: acc_get_device_type
        end function
        function acc_get_device() bind(c)
          integer(4) :: acc_get_device
        end function
        subroutine acc_set_device_num(dev_num, dev_type) bind(c)
          integer(4), value :: dev_num, dev_type
        end subroutine
        function acc_get_device_num(dev_type) bind(c)
          integer(4), value :: dev_type
          integer(4) :: acc_get_device_num
        end function
        function acc_get_property(dev_num, dev_type, property) bind(c)
          integer(4), value :: dev_num, dev_type, property
          integer(8) :: acc_get_property
        end function
        subroutine acc_get_property_string(dev_num, dev_type, property, &
     &      string) bind(c, name='acc_get_property_string_f')
          integer(4), value :: dev_num, dev_type, property
          character(*) :: string
        end subroutine
        subroutine acc_init(dev_type) bind(c)
          integer(4), value :: dev_type
        end subroutine
        subroutine acc_init_device(dev_num, dev_type) bind(c)
          integer(4), value :: dev_num, dev_type
        end subroutine
        subroutine acc_shutdown(dev_type) bind(c)
          integer(4), value :: dev_type
        end subroutine
        subroutine acc_shutdown_device(dev_num, dev_type) bind(c)
          integer(4), value :: dev_num, dev_type
        end subroutine
        pure function acc_on_device(dev_type) bind(c)
          integer(4), value :: dev_type
          logical(4) :: acc_on_device
        end function
        function acc_async_test(wait_arg) bind(c)
          integer(4), value :: wait_arg
          logical(4) :: acc_async_test
        end function
        function acc_async_test_device(wait_arg, dev_num) bind(c)
          integer(4), value :: wait_arg, dev_num
          logical(4) :: acc_async_test_device
        end function
        function acc_async_test_all() bind(c)
          logical(4) :: acc_async_test_all
        end function
        function acc_async_test_all_device(dev_num) bind(c)
          integer(4), value :: dev_num
          logical(4) :: acc_async_test_all_device
        end function
        subroutine acc_wait(wait_arg) bind(c)
          integer(4), value :: wait_arg
        end subroutine
        subroutine acc_async_wait(wait_arg) bind(c)
          integer(4), value :: wait_arg
        end subroutine
        subroutine acc_wait_device(wait_arg, dev_num) bind(c)
          integer(4), value :: wait_arg, dev_num
        end subroutine
        subroutine acc_wait_async(wait_arg, async_arg) bind(c)
          integer(4), value :: wait_arg, async_arg
        end subroutine
        subroutine acc_wait_device_async(wait_arg, async_arg, dev_num)  &
     &      bind(c)
          integer(4), value :: wait_arg, async_arg, dev_num
        end subroutine
        subroutine acc_wait_all() bind(c)
        end subroutine
        subroutine acc_async_wait_all() bind(c)
        end subroutine
        subroutine acc_wait_all_device(dev_num) bind(c)
          integer(4), value :: dev_num
        end subroutine
        subroutine acc_wait_all_async(async_arg) bind(c)
          integer(4), value :: async_arg
        end subroutine
        subroutine acc_wait_all_device_async(async_arg, dev_num) bind(c)
          integer(4), value :: async_arg, dev_num
        end subroutine
        function acc_wait_any(count, wait_arg) bind(c,                  &
     &      name='acc_wait_any_f')
          integer(4), value :: count
          integer(4), dimension(*) :: wait_arg
          integer(4) :: acc_wait_any
        end function
        function acc_get_default_async() bind(c)
          integer(4) :: acc_get_default_async
        end function
        subroutine acc_set_default_async(async_arg) bind(c)
          integer(4), value :: async_arg
        end subroutine
        subroutine acc_copyin(data_arg, bytes) bind(c,                  &
     &      name='acc_copyin_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes
        end subroutine
        subroutine acc_copyin_async(data_arg, bytes, async_arg) bind(c, &
     &      name='acc_copyin_async_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes, async_arg
        end subroutine
        subroutine acc_create(data_arg, bytes) bind(c,                  &
     &      name='acc_create_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes
        end subroutine
        subroutine acc_create_async(data_arg, bytes, async_arg) bind(c, &
     &      name='acc_create_async_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes, async_arg
        end subroutine
        subroutine acc_copyout(data_arg, bytes) bind(c,                 &
     &      name='acc_copyout_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes
        end subroutine
        subroutine acc_copyout_async(data_arg, bytes, async_arg)        &
     &      bind(c, name='acc_copyout_async_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes, async_arg
        end subroutine
        subroutine acc_copyout_finalize(data_arg, bytes) bind(c,        &
     &      name='acc_copyout_finalize_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes
        end subroutine
        subroutine acc_copyout_finalize_async(data_arg, bytes,          &
     &      async_arg) bind(c, name='acc_copyout_finalize_async_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes, async_arg
        end subroutine
        subroutine acc_delete(data_arg, bytes) bind(c,                  &
     &      name='acc_delete_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes
        end subroutine
        subroutine acc_delete_async(data_arg, bytes, async_arg) bind(c, &
     &      name='acc_delete_async_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes, async_arg
        end subroutine
        subroutine acc_delete_finalize(data_arg, bytes) bind(c,         &
     &      name='acc_delete_finalize_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes
        end subroutine
        subroutine acc_delete_finalize_async(data_arg, bytes,           &
     &      async_arg) bind(c, name='acc_delete_finalize_async_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes, async_arg
        end subroutine
        subroutine acc_update_device(data_arg, bytes) bind(c,           &
     &      name='acc_update_device_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes
        end subroutine
        subroutine acc_update_device_async(data_arg, bytes, async_arg)  &
     &      bind(c, name='acc_update_device_async_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes, async_arg
        end subroutine
        subroutine acc_update_self(data_arg, bytes) bind(c,             &
     &      name='acc_update_self_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes
        end subroutine
        subroutine acc_update_self_async(data_arg, bytes, async_arg)    &
     &      bind(c, name='acc_update_self_async_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes, async_arg
        end subroutine
        subroutine acc_update_host(data_arg, bytes) bind(c,             &
     &      name='acc_update_host_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes
        end subroutine
        subroutine acc_update_host_async(data_arg, bytes, async_arg)    &
     &      bind(c, name='acc_update_host_async_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes, async_arg
        end subroutine
        subroutine acc_pcopyin(data_arg, bytes) bind(c,                 &
     &      name='acc_pcopyin_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes
        end subroutine
        subroutine acc_present_or_copyin(data_arg, bytes) bind(c,       &
     &      name='acc_present_or_copyin_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes
        end subroutine
        subroutine acc_pcreate(data_arg, bytes) bind(c,                 &
     &      name='acc_pcreate_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes
        end subroutine
        subroutine acc_present_or_create(data_arg, bytes) bind(c,       &
     &      name='acc_present_or_create_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes
        end subroutine
        function acc_is_present(data_arg, bytes) bind(c,                &
     &      name='acc_is_present_f')
          type(*), dimension(..) :: data_arg
          type(*), dimension(..), optional :: bytes
          logical(4) :: acc_is_present
        end function
        function acc_deviceptr(data_arg) bind(c, name='acc_deviceptr_f')
          use, intrinsic :: iso_c_binding, only: c_ptr
          type(*), dimension(..) :: data_arg
          type(c_ptr) :: acc_deviceptr
        end function
        function acc_hostptr(data_dev) bind(c, name='acc_hostptr_f')
          use, intrinsic :: iso_c_binding, only: c_ptr
          type(*), dimension(..) :: data_dev
          type(c_ptr) :: acc_hostptr
        end function
        function acc_malloc(bytes) bind(c, name='acc_malloc_f')
          use, intrinsic :: iso_c_binding, only: c_ptr
          type(*), dimension(..) :: bytes
          type(c_ptr) :: acc_malloc
        end function
        subroutine acc_free(data_dev) bind(c, name='acc_free_f')
          type(*), dimension(..) :: data_dev
        end subroutine
        subroutine acc_map_data(data_arg, data_dev, bytes) bind(c,      &
     &      name='acc_map_data_f')
          type(*), dimension(..) :: data_arg, data_dev, bytes
        end subroutine
        subroutine acc_unmap_data(data_arg) bind(c,                     &
     &      name='acc_unmap_data_f')
          type(*), dimension(..) :: data_arg
        end subroutine
        subroutine acc_memcpy_to_device(dest, src, bytes) bind(c,       &
     &      name='acc_memcpy_to_device_f')
          type(*), dimension(..) :: dest, src, bytes
        end subroutine
        subroutine acc_memcpy_to_device_async(dest, src, bytes,         &
     &      async_arg) bind(c, name='acc_memcpy_to_device_async_f')
          type(*), dimension(..) :: dest, src, bytes, async_arg
        end subroutine
        subroutine acc_memcpy_from_device(dest, src, bytes) bind(c,     &
     &      name='acc_memcpy_from_device_f')
          type(*), dimension(..) :: dest, src, bytes
        end subroutine
        subroutine acc_memcpy_from_device_async(dest, src, bytes,       &
     &      async_arg) bind(c, name='acc_memcpy_from_device_async_f')
          type(*), dimension(..) :: dest, src, bytes, async_arg
        end subroutine
        subroutine acc_memcpy_device(dest, src, bytes) bind(c,          &
     &      name='acc_memcpy_device_f')
          type(*), dimension(..) :: dest, src, bytes
        end subroutine
        subroutine acc_memcpy_device_async(dest, src, bytes, async_arg) &
     &      bind(c, name='acc_memcpy_device_async_f')
          type(*), dimension(..) :: dest, src, bytes, async_arg
        end subroutine
        subroutine acc_memcpy_d2d(dest, src, bytes, dev_num_dest,       &
     &      dev_num_src) bind(c, name='acc_memcpy_d2d_f')
          integer(4), value :: dev_num_dest, dev_num_src
          type(*), dimension(..) :: dest, src, bytes
        end subroutine
        subroutine acc_memcpy_d2d_async(dest, src, bytes, dev_num_dest, &
     &      dev_num_src, async_arg_src) bind(c,                         &
     &      name='acc_memcpy_d2d_async_f')
          integer(4), value :: dev_num_dest, dev_num_src, async_arg_src
          type(*), dimension(..) :: dest, src, bytes
        end subroutine
        subroutine acc_attach(ptr_addr, async_arg) bind(c,              &
     &      name='acc_attach_f')
          type(*), dimension(..) :: ptr_addr
          type(*), dimension(..), optional :: async_arg
        end subroutine
        subroutine acc_attach_async(ptr_addr, async_arg) bind(c,        &
     &      name='acc_attach_async_f')
          type(*), dimension(..) :: ptr_addr, async_arg
        end subroutine
        subroutine acc_detach(ptr_addr, async_arg) bind(c,              &
     &      name='acc_detach_f')
          type(*), dimension(..) :: ptr_addr
          type(*), dimension(..), optional :: async_arg
        end subroutine
        subroutine acc_detach_async(ptr_addr, async_arg) bind(c,        &
     &      name='acc_detach_async_f')
          type(*), dimension(..) :: ptr_addr, async_arg
        end subroutine
        subroutine acc_detach_finalize(ptr_addr, async_arg) bind(c,     &
     &      name='acc_detach_finalize_f')
          type(*), dimension(..) :: ptr_addr
          type(*), dimension(..), optional :: async_arg
        end subroutine
        subroutine acc_detach_finalize_async(ptr_addr, async_arg)       &
     &      bind(c, name='acc_detach_finalize_async_f')
          type(*), dimension(..) :: ptr_addr, async_arg
        end subroutine
        function acc_get_memory() bind(c)
          integer(8) :: acc_get_memory
        end function
        function acc_get_free_memory() bind(c)
          integer(8) :: acc_get_free_memory
        end function
        function acc_bytesalloc() bind(c)
          integer(8) :: acc_bytesalloc
        end function
        subroutine acc_clear_freelists() bind(c)
        end subroutine
        subroutine acc_present_dump() bind(c)
        end subroutine
        function acc_get_cuda_stream(async_arg) bind(c)
          integer(4), value :: async_arg
          integer(8) :: acc_get_cuda_stream
        end function
      end interface
