"""The allocations that the source does not show: those of flang, of its runtime, and of the C++ library."""
