"""Facts about flang: descriptor layouts, runtime calls and type-info tables."""
