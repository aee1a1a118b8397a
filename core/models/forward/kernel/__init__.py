"""Forward selection for many training sets at once, compiled with Numba."""
