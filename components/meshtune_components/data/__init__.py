"""Users' data sets as arrays, split in the same way for every trial."""
