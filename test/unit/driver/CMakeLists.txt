offloadcc_unit_test(DriverTests
  SOURCES CommandLineTest.cpp UnitRecordTest.cpp
  LIBRARIES offloadccDriver)
