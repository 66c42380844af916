"""What users see: plain data in, plain data out."""
