"""The Parzen sums of the TOPSIS panel."""
