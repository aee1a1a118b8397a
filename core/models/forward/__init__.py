"""Forward selection, and the kernel that runs it in every fold at once."""
