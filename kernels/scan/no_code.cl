// Stands for each part of the caller's code in a scan that has none.
